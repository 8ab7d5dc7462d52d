#!/usr/bin/env bats
# gerenuk why: the chain to a change, the reason for a skip, and the tests that reach a symbol.
# shellcheck disable=SC2154,SC2016

load helpers

setup() { new_project; }

why() { gerenuk why --base HEAD "$@"; }
why_json() { gerenuk why --format json "${@:2}" | jq -r "$1" | paste -sd ' ' -; }
fates() { why_json '.tests[] | "\(.node_id | sub(".*::"; ""))=\(.reason)"' "$@"; }

@test "a selected test gets each step, with its place, its rule and the line that makes it" {
  break_discount
  run -0 why tests/test_cart.py::test_coupon
  assert_equal "$output" "$(
    cat <<'END'
tests/test_cart.py::test_coupon runs: it reaches shop.price:discounted, whose body was modified
     tests.test_cart:test_coupon  tests/test_cart.py:5
  -> shop.cart:Cart.total_with_coupon  shop/cart.py:14
       its class is in use and its name is used, at tests/test_cart.py:6
  -> shop.price:discounted  shop/price.py:1
       it is used by name, at shop/cart.py:15
END
  )"
  assert_equal "$(why_json '.tests[0].steps[] | "\(.rule)@\(.from_line)"' --base HEAD test_coupon)" \
    'test@0 member@6 name@15'
}

@test "a chain goes through a fixture, and ends at a data file" {
  write tests/prices.txt 1500
  replace tests/conftest.py 'add(1500)' 'add(int(open("tests/prices.txt").read()))'
  commit
  write tests/prices.txt 1600
  assert_equal "$(why_json '.tests[0].steps[1:][] | "\(.rule):\(.file)"' --base HEAD test_total)" \
    'fixture:tests/conftest.py file:tests/prices.txt'
}

@test "a test is named by id, with parameters, by name, by class, by file or by folder" {
  write tests/test_kinds.py 'from shop.price import discounted' 'class TestKinds:' \
    '    def test_a(self): assert discounted(1, 0)' '    def test_b(self): pass'
  commit
  break_discount
  for name in 'tests/test_kinds.py::TestKinds::test_a[a::b-[1]]' 'test_a[1]' TestKinds::test_a \
    tests.test_kinds:TestKinds.test_a "$PWD/tests/test_kinds.py::TestKinds::test_a"; do
    assert_equal "$(fates --base HEAD "$name")" test_a=reaches
  done
  for name in tests/test_kinds.py::TestKinds TestKinds ./tests/test_kinds.py test_kinds; do
    assert_equal "$(fates --base HEAD "$name")" 'test_a=reaches test_b=not_reached'
  done
  assert_equal "$(why_json '.tests | length' --base HEAD tests)" 7
  cd tests
  assert_equal "$(fates --base HEAD test_price.py::test_label)" test_label=not_reached
  assert_equal "$(fates --base HEAD tests/test_price.py::test_label)" test_label=not_reached
}

@test "the tests that are said to run are those that a run selects" {
  break_discount
  assert_equal "selected $(why_json '.tests[] | select(.runs) | .node_id' --base HEAD tests)" \
    "$(selection --base HEAD)"
  for shard in 1/2 2/2; do
    assert_equal "$(why_json '[.tests[] | select(.runs)] | length' --all --shard $shard tests)" \
      "$(gerenuk --all --shard $shard --dry-run --format json | jq '.node_ids | length')"
  done
}

@test "a skipped test says what did change, or that nothing did" {
  assert_contains "$(why test_label)" 'is skipped: no code has changed against HEAD'
  echo '# a note' >>shop/price.py
  assert_contains "$(why test_label)" 'is skipped: no test can see what changed against HEAD'
  break_discount
  assert_contains "$(why test_label)" \
    'is skipped: it reaches nothing that changed against HEAD (shop.price:discounted)'
}

@test "a file that is only imported says what its import reaches" {
  echo 'RATE = int("7")' >>shop/price.py
  run -0 why test_label
  assert_contains "$output" 'test_label is skipped'
  assert_contains "$output" 'tests/test_price.py is imported: it reaches shop.price:RATE'
  assert_contains "$output" 'it runs when the module is imported'
}

@test "a full run gives its cause and the next step" {
  write schema.bin 1
  run -0 why test_label
  assert_contains "$output" 'test_label runs: the whole suite runs'
  assert_contains "$output" schema.bin
  assert_contains "$output" 'hint: '
  rm schema.bin
  echo 'def broken(:' >>shop/price.py
  assert_equal "$(why_json '.verdicts[].reason' --base HEAD test_label)" parse_errors
  assert_equal "$(fates --all test_label)" test_label=run_all
}

@test "with --changed, a test runs because it failed or has not passed, and asking changes nothing" {
  assert_equal "$(why_json '.verdicts[].reason' --changed test_label)" no_state
  break_discount
  run -1 gerenuk --changed -- tests/test_price.py
  for _ in 1 2; do
    assert_equal "$(fates --changed tests/test_price.py)" \
      'test_discounted=failed test_label=no_changes'
    assert_equal "$(fates --changed test_total)" test_total=not_passed
  done
}

@test "with --changed, what a test was seen to do is given as such" {
  write shop/route.py 'def left(): return 1' 'def right(): return 2' \
    'def go(way): return left() if way else right()'
  write tests/test_route.py 'import pickle' 'from shop.route import go' \
    'def test_left(): assert go(True) == 1' 'def test_right(): assert go(False) == 2' \
    'def test_hidden(): assert pickle.loads(bytes.fromhex(' \
    '    "6373686f702e726f7574650a6c6566740a2e"))() == 1'
  run -0 gerenuk --changed
  replace shop/route.py 'return 1' 'return 3'
  assert_equal "$(fates --changed tests/test_route.py)" \
    'test_left=reaches test_right=not_entered test_hidden=reaches'
  assert_equal "$(why_json '.tests[0].steps[-1].rule' --changed test_hidden)" observed
}

@test "a symbol lists the tests that reach it, whatever changed" {
  expected='shop.price:label is reached by 2 of 5 tests
  tests/test_cart.py::test_receipt -> shop.cart:Cart.receipt -> shop.price:label
  tests/test_price.py::test_label -> shop.price:label'
  for name in shop.price:label shop.price.label price:label label shop/price.py::label; do
    assert_equal "$(why "$name")" "$expected"
  done
  break_discount
  write schema.bin 1
  assert_equal "$(why label)" "$expected"
  rm -rf .git
  assert_equal "$(gerenuk why label)" "$expected"
}

@test "a method, a module, a fixture and unused code are symbols too" {
  echo 'def unused(): pass' >>shop/price.py
  assert_equal "$(fates Cart.receipt)" test_receipt=reaches
  assert_equal "$(why_json '.tests | length' shop.price)" 4
  assert_equal "$(why_json '.tests | length' shop/price.py)" 4
  assert_equal "$(why_json '.tests | length' conftest:cart)" 3
  assert_equal "$(why unused)" 'shop.price:unused is reached by 0 of 5 tests'
}

@test "a function's tests are those that an edit to its body selects, even in a registry" {
  write shop/tools.py 'TOOLS = {}' 'def tool(f):' '    TOOLS[f.__name__] = f' '    return f' \
    '@tool' 'def saw(): return 1'
  write tests/test_tools.py 'from shop.tools import TOOLS, saw' 'def test_call(): saw()' \
    'def test_listed(): assert "saw" in TOOLS'
  commit
  assert_equal "$(fates saw)" test_call=reaches
  assert_contains "$(gerenuk graph --hubs shop.tools)" '14.3%  shop.tools:saw'
  replace shop/tools.py 'return 1' 'return 2'
  assert_equal "$(selection --base HEAD)" 'selected tests/test_tools.py::test_call'
}

@test "an unknown name gets the nearest one, and an ambiguous name its meanings" {
  refused "did you mean 'test_coupon'?" why test_cuopon
  refused "did you mean 'test_coupon'?" why tests/test_cart.py::test_copon
  refused "did you mean 'tests/test_cart.py::test_coupon'?" why test/test_cart.py::test_coupon
  refused "did you mean 'shop.price:label'?" why shop.price:lable
  refused 'write a node id' why 'nothing like it'
  echo 'def label(): pass' >>shop/cart.py
  refused 'shop/cart.py::label, shop/price.py::label' why label
}

@test "a missing subject or stage is refused" {
  refused 'name one test or symbol' gk-why
  break_discount
  refused 'were not analysed' sh -c 'gk-diff | gk-why test_label'
}

@test "odd names stay text" {
  write $'tests/test_$(touch x) \e[31m.py' 'from shop.price import label' 'def test_odd(): label(1)'
  run -0 why label
  assert_contains "$output" 'tests/test_$(touch x) \x1b[31m.py::test_odd'
  refute_contains "$output" $'\e'
  assert_equal "$(fates --base HEAD $'tests/test_$(touch x) \e[31m.py')" test_odd=reaches
  [ ! -e x ]
}
