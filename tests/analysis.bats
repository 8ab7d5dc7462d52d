#!/usr/bin/env bats
# gk-symbols, gk-closure and gk-fixtures through their records, and the settings that steer them.
# shellcheck disable=SC2154,SC2016

load helpers

setup() { new_project; }

COUPON=tests/test_cart.py::test_coupon
DISCOUNTED=tests/test_price.py::test_discounted
LABEL=tests/test_price.py::test_label
RECEIPT=tests/test_cart.py::test_receipt
TOTAL=tests/test_cart.py::test_total

changes() { gk-diff --base HEAD | gk-symbols; }
impacts() { changes | gk-closure; }
whole_stream() { impacts | gk-fixtures | gk-select; }
line_of() { fields "$@" | paste -sd ' ' -; }
tests_of() { printf '%s\n' "$@" | gk-closure | gk-fixtures | line_of test .node_id; }
assert_selects() { assert_equal "$(selection --base HEAD)" "$*"; }
setting() { printf '%s\n' "$@" >>pyproject.toml && commit; }
undo() { git reset -q --hard && git clean -qfd; }
file_order() {
  gerenuk --dry-run --format json "$@" | jq -r '.node_ids[].node_id | sub("::.*"; "")' | uniq |
    sed 's/.*test_//; s/.py$//' | paste -sd ' ' -
}

# assert_runs_all REASON FILE: with a cause that names the file, and a next step.
assert_runs_all() {
  assert_equal "$(whole_stream | line_of decision '"\(.decision) \(.reason)"')" "run_all $1"
  assert_equal "$(impacts | line_of verdict 'select(.hint != "") | .file')" "$2"
  assert_contains "$(impacts | line_of verdict .detail)" "$2"
  undo
}

@test "a bare change asks which tests reach a function, method, class, module or file" {
  write tests/rates.csv 1
  echo 'def test_rates(): open("tests/rates.csv")' >>tests/test_price.py
  change() { printf '{"type":"change","symbol":"%s"%s}' "$1" "${2-}"; }
  assert_equal "$(tests_of "$(change shop.price:label)")" "$RECEIPT $LABEL"
  assert_equal "$(tests_of "$(change shop.cart:Cart.total)")" "$TOTAL $COUPON"
  assert_equal "$(tests_of "$(change shop.cart:Cart)")" "$TOTAL $COUPON $RECEIPT"
  assert_equal "$(tests_of "$(change shop.price)")" "$COUPON $RECEIPT $DISCOUNTED $LABEL"
  assert_equal "$(tests_of "$(change tests/rates.csv ',"kind":"data"')")" \
    tests/test_price.py::test_rates
  refused "no symbol 'shop.price:gone'" gk-closure <<<"$(change shop.price:gone)"
}

@test "where two files share a module name, file decides" {
  for name in one two; do
    write $name/pyproject.toml ''
    write $name/util.py 'def f(): pass'
    write $name/test_$name.py 'from util import f' 'def test_f(): f()'
  done
  assert_equal "$(tests_of '{"type":"change","symbol":"util:f"}')" \
    'one/test_one.py::test_f two/test_two.py::test_f'
  assert_contains "$(tests_of '{"type":"change","symbol":"util:f","file":"two/util.py"}')" two/
}

@test "a bare file is a new one, and a bare impact becomes its tests" {
  assert_equal "$(gk-symbols <<<'{"type":"file","path":"shop/price.py","status":"added"}' |
    line_of change .symbol)" 'shop.price shop.price:discounted shop.price:label'
  expand() {
    printf '{"type":"impact","symbol":"%s","kind":"%s"}\n' "$@" | gk-fixtures | line_of test .node_id
  }
  assert_equal "$(expand tests.conftest:cart fixture)" "$TOTAL $COUPON $RECEIPT"
  assert_equal "$(expand tests.test_price:test_label test)" "$LABEL"
  refused "cannot be 'spell'" gk-fixtures <<<'{"type":"impact","symbol":"a:b","kind":"spell"}'
}

@test "each stage runs alone on a saved stream, even with no cache, and only adds records" {
  break_discount
  replace tests/conftest.py 'add(500)' 'add(501)'
  gk-diff --base HEAD >../in
  for stage in gk-symbols gk-closure gk-fixtures gk-select; do
    rm -rf .git/gerenuk
    (cd / && $stage) <../in >../out
    assert_equal "$(head -n $(($(wc -l <../in) - 1)) ../out)" "$(sed '$d' ../in)"
    (($(wc -l <../out) > $(wc -l <../in)))
    mv ../out ../in
  done
  assert_equal "$(cat ../in)" "$(whole_stream)"
}

@test "a change has its kind, status, part and line" {
  break_discount
  replace shop/price.py 'def label(cents)' 'def tag(cents)'
  replace shop/cart.py 'def total(self)' 'def total(self, tax=0)'
  assert_equal "$(changes | fields change '"\(.symbol) \(.kind) \(.status) \(.part):\(.line)"')" \
    'shop.cart:Cart.total method modified signature:11
shop.price:discounted function modified body:1
shop.price:tag function added :5
shop.price:label function deleted :5'
}

@test "a test's impact has its origin and the symbols between" {
  break_discount
  assert_equal "$(impacts | fields impact '"\(.symbol):\(.line) \(.via) \(.origin)"')" \
    'tests.test_cart:test_coupon:5 ["shop.cart:Cart.total_with_coupon"] shop.price:discounted
tests.test_price:test_discounted:4 [] shop.price:discounted'
}

@test "a fixture stands for its users only if it reaches the change by itself" {
  write tests/test_own.py 'import pytest' '@pytest.fixture' 'def cart(): return 1' \
    'def test_own(cart): pass'
  commit
  replace tests/conftest.py 'add(500)' 'add(501)'
  assert_equal "$(impacts | line_of impact '"\(.kind) \(.symbol)"')" 'fixture tests.conftest:cart'
  assert_selects selected $COUPON $RECEIPT $TOTAL
  undo
  replace shop/cart.py 'label(cents) for' 'str(cents) for'
  assert_equal "$(impacts | line_of impact .kind)" test
  assert_selects selected $RECEIPT
}

@test "a hook stands for the tests below its conftest" {
  write tests/deep/conftest.py 'def pytest_runtest_setup(item):' '    item.n = 1'
  write tests/deep/test_deep.py 'def test_deep(): pass'
  commit
  replace tests/deep/conftest.py 'n = 1' 'n = 2'
  assert_equal "$(impacts | line_of impact 'select(.kind != "module") | "\(.kind) \(.symbol)"')" \
    'hook tests.deep.conftest:pytest_runtest_setup'
  assert_selects selected tests/deep/test_deep.py::test_deep
}

@test "a change that runs at import has its importers collected, and no test selected" {
  echo 'RATE = int("7")' >>shop/cart.py
  assert_selects selected
  assert_equal "$(whole_stream | line_of collect .file)" 'tests/test_cart.py tests/test_price.py'
}

@test "each inert change says why, and together they start nothing" {
  write scripts/tidy.py 'def main(): return 1'
  replace shop/cart.py 'def total(self):' $'def total(self):\n        "Old."'
  commit
  echo '# a note' >>shop/price.py
  replace shop/cart.py Old New
  replace scripts/tidy.py 1 2
  write README.md Words
  assert_equal "$(impacts | fields inert '"\(.file): \(.why)"' | LC_ALL=C sort)" \
    'README.md: no test reads it
scripts/tidy.py: no test imports or names it
shop/cart.py: docstrings that nothing reads
shop/price.py: comments or layout'
  assert_selects nothing
}

@test "code that no test reaches is untested, and pytest still starts" {
  echo 'def fresh(): return 1' >>shop/price.py
  assert_equal "$(impacts | line_of untested '"\(.symbol) \(.file):\(.line)"')" \
    'shop.price:fresh shop/price.py:7'
  assert_selects selected
  break_discount
  assert_equal "$(impacts | line_of untested .symbol)" shop.price:fresh
}

@test "what cannot be placed runs everything, and names the file and a next step" {
  echo 'def broken(:' >>shop/price.py
  assert_runs_all parse_errors shop/price.py
  write shop/orphan.py 'X = 1'
  assert_runs_all unplaced_module shop/orphan.py
  for file in schema.bin requirements.txt shop/fast.c; do
    write $file 1
    assert_runs_all non_python_changes $file
  done
  echo 'addopts = "-x"' >>pyproject.toml
  assert_runs_all non_python_changes pyproject.toml
  printf '[tool.ruff]\nline-length = 9\n' >>pyproject.toml
  assert_selects nothing
}

@test "data that is named like a doctest file is still data" {
  write tests/test_input.txt 1
  commit
  write tests/test_input.txt 2
  assert_selects selected $COUPON $RECEIPT $TOTAL $DISCOUNTED $LABEL
}

@test "links tie files to a symbol, a module, a test or a test file" {
  setting '[tool.gerenuk.links]' '"a/*.bin" = ["shop.price:label"]' '"b" = ["shop.cart"]' \
    "\"c/**/*.bin\" = [\"$TOTAL\"]" '"d.bin" = ["tests/test_price.py"]'
  write a/x.bin 1
  assert_selects selected $RECEIPT $LABEL
  undo
  write b/x/y.bin 1
  assert_selects selected $COUPON $RECEIPT $TOTAL
  undo
  write c/x.bin 1
  assert_selects selected $TOTAL
  undo
  write d.bin 1
  assert_selects selected $DISCOUNTED $LABEL
  undo
  write a/x.other 1
  assert_runs_all non_python_changes a/x.other
}

@test "a link places a module that is loaded unseen, and must name something" {
  write shop/extra.py 'def f(): return 1'
  setting '[tool.gerenuk.links]' '"shop/extra.py" = ["shop.price:label"]'
  replace shop/extra.py 1 2
  assert_selects selected $RECEIPT $LABEL
  setting '"*.bin" = ["shop.price:gone"]'
  break_discount
  refused "names 'shop.price:gone'" gerenuk --base HEAD --dry-run
}

@test "ignore-paths makes any change inert, and only those" {
  setting '[tool.gerenuk]' 'ignore-paths = ["vendor", "*.bin"]'
  write vendor/broken.py 'def (:'
  write deep/x.bin 1
  assert_equal "$(changes | line_of inert .why)" 'ignore-paths ignore-paths'
  assert_selects nothing
  break_discount
  assert_selects selected $COUPON $DISCOUNTED
}

@test "ignore-decorators says that a decorator registers nothing" {
  replace shop/cart.py '    def receipt' $'    @tracing.span("x")\n    def receipt'
  replace shop/cart.py 'from shop' $'import tracing\nfrom shop'
  commit
  replace shop/cart.py 'label(cents) for' 'str(cents) for'
  assert_contains "$(selection --base HEAD)" $TOTAL
  undo
  setting '[tool.gerenuk]' 'ignore-decorators = ["tracing.*"]'
  replace shop/cart.py 'label(cents) for' 'str(cents) for'
  assert_selects selected $RECEIPT
}

@test "a change outside source-dirs, or rut's, cannot be placed" {
  write tools/tidy.py 'X = 1'
  commit
  for table in $'[tool.rut]\nsource_dirs' $'[tool.gerenuk]\nsource-dirs'; do
    copy_example .
    setting "$table = [\"shop\"]"
    break_discount
    assert_selects selected $COUPON $DISCOUNTED
    replace tools/tidy.py 1 2
    assert_runs_all unplaced_module tools/tidy.py
    replace tests/test_price.py 1205 1206
    assert_contains "$(selection --base HEAD)" $LABEL
    undo
  done
}

@test "our source-dirs comes before rut's" {
  setting '[tool.rut]' 'source_dirs = ["tests"]' '[tool.gerenuk]' 'source-dirs = ["shop"]'
  break_discount
  assert_selects selected $COUPON $DISCOUNTED
}

@test "a test that reaches a change through code outside source-dirs is not lost" {
  write glue/__init__.py 'from shop.price import discounted' 'def half(x): return discounted(x, 50)'
  write tests/test_glue.py 'from glue import half' 'def test_half(): assert half(2) == 1'
  setting '[tool.gerenuk]' 'source-dirs = ["shop"]'
  break_discount
  assert_contains "$(selection --base HEAD)" test_half
}

@test "--granularity module selects whole files by their imports, lazy ones too" {
  rm tests/conftest.py tests/test_cart.py
  write shop/alone.py 'def f(): return 1'
  write tests/test_alone.py 'import shop.alone' 'def test_a(): pass'
  write tests/test_far.py 'import shop.cart' 'def test_b(): pass'
  write tests/test_lazy.py 'def test_c(): import shop.price' 'def test_d(): pass'
  commit
  break_discount
  assert_selects selected $DISCOUNTED
  expected="selected tests/test_far.py::test_b tests/test_lazy.py::test_c"
  expected+=" tests/test_lazy.py::test_d $DISCOUNTED $LABEL"
  assert_equal "$(selection --base HEAD --granularity module)" "$expected"
  undo
  setting '[tool.gerenuk]' 'granularity = "module"'
  echo '# a note' >>shop/price.py
  assert_selects nothing
  break_discount
  assert_selects "$expected"
}

# c is the foundation and a the roof, against the order of their names.
tower() {
  rm -r tests
  write pkg/__init__.py "$1"
  write pkg/c.py "$2" 'def c(): return 1'
  write pkg/b.py "$2" 'from pkg.c import c' 'def b(): return c()'
  write pkg/a.py "$2" 'from pkg.b import b' 'def a(): return b()'
  for name in a b c; do write tests/test_$name.py "from pkg.$name import $name" "def test(): $name()"; done
  commit
}

@test "tests of foundations come first" {
  tower '' ''
  assert_equal "$(file_order --all)" 'c b a'
  assert_equal "$(file_order --all --order pytest)" 'a b c'
  replace pkg/b.py 'return c()' 'return -c()'
  assert_equal "$(file_order --base HEAD)" 'b a'
}

@test "they do so too where the package is one import cycle" {
  tower 'from . import a, b, c' 'import pkg'
  assert_contains "$(gerenuk graph --cycles)" 'a cycle of 4 modules'
  assert_equal "$(file_order --all)" 'c b a'
}

# A sanitizer reserves terabytes of address space, so there only time is capped.
capped() {
  (
    ulimit -t 20
    if (ulimit -v 1500000 && gk-symbols --version) >/dev/null 2>&1; then ulimit -v 1500000; fi
    "$@"
  )
}

@test "past the limits on size and nesting, everything runs, in bounded time and memory" {
  while IFS='|' read -r cause code; do
    python -c "import sys; sys.stdout.write($code)" >>shop/price.py
    run -0 capped gerenuk --base HEAD --dry-run
    assert_contains "$output" "$cause"
    assert_contains "$output" '[parse_errors]'
    undo
  done <<'END'
larger than 8 MiB|"x = [" + "1," * 5_000_000 + "]"
200 nested brackets|"x = " + "[" * 100_000 + "]" * 100_000
100 levels|"".join(" " * i + "if x:\n" for i in range(600)) + " " * 600 + "'a'"
NUL bytes|"\0\1" * 500_000
nested too deeply|"x = a" + "+a" * 100_000
more than 400 MiB|"x = [" + "1," * 4_000_000 + "]"
END
}

@test "other extreme files give an answer that holds the failing tests" {
  while read -r code; do
    python -c "import sys; sys.stdout.write($code)" >>shop/price.py
    break_discount
    assert_contains "$(capped selection --base HEAD)" $DISCOUNTED
    undo
  done <<'END'
"x = a" + ".b()" * 100_000
"x = a" + "+a" * 100_000
"x = 1\n" + "# a note\n" * 200_000
"x = '" + "a" * 7_000_000 + "'"
"x = '" + r"\x00" * 1_500_000 + "'"
"x = [" + "1," * 3_900_000 + "]"
"".join(f"def f{i}(): return f{i + 1}()\n" for i in range(20_000))
"".join(f"a{i} = a{i + 1}\n" for i in range(20_000))
"class C0: pass\n" + "".join(f"class C{i + 1}(C{i}):\n  def m(self): pass\n" for i in range(500))
END
}

@test "an unchanged file that cannot be read still leads to what it names" {
  write shop/odd.py 'from shop.price import discounted' 'def odd(): return *[discounted(1, 1)], 2'
  python -c 'print("x = " + "[" * 300 + "]" * 300)' >>shop/odd.py
  write tests/test_odd.py 'from shop.odd import odd' 'def test_odd(): odd()'
  commit
  break_discount
  assert_selects selected $COUPON tests/test_odd.py::test_odd $DISCOUNTED
}

# Leaves the project as some kind of edit would. Some put back content that the cache has seen.
random_edit() {
  local n=$((RANDOM % 3)) other=$((RANDOM % 3)) value=$((RANDOM % 2))
  case $((RANDOM % 8)) in
    0 | 1) write shop/m$n.py "from shop import m$other" "def f(): return m$other.g() + $value" \
      "def g(): return $value" ;;
    2) write tests/test_m$n.py "import shop.m$other" "def test_$value(cart): shop.m$other.f()" ;;
    3) write shop/m$n.py 'from shop.price import *' "def g(): return label($value)" 'f = g' ;;
    4) rm -f shop/m$n.py tests/test_m$other.py ;;
    5) write tests/m$n.json $value ;;
    6) [ ! -e shop/m$n.py ] || [ $n = $other ] || cp -p shop/m$n.py shop/m$other.py ;;
    7) commit ;;
  esac
}

@test "a warm cache gives the bytes of a cold one, along random edits" {
  RANDOM=3
  for n in 0 1 2; do
    write shop/m$n.py 'def f(): return g()' 'def g(): return 9'
    write tests/test_m$n.py "import shop.m$n" "def test_f(): shop.m$n.f()"
  done
  commit
  for step in {1..30}; do
    random_edit
    warm=$(whole_stream | sed 1d)
    assert_equal "$warm" "$(GERENUK_CACHE_DIR=$PWD/../cold$step whole_stream | sed 1d)"
    line_of decision .decision <<<"$warm" >>../decisions
  done
  (($(grep -c selected ../decisions) > 10))
}
