#!/usr/bin/env bats
# gerenuk graph: imports, cycles, hubs and pictures.
# shellcheck disable=SC2154,SC2016

load helpers

setup() { new_project; }

records() { gerenuk graph --format ndjson "${@:3}" | fields "$1" "$2" | paste -sd ' ' -; }
arrows() { records import '"\(.from)>\(.to)"' "$@"; }
closers() { records cycle '.closed_by[] | "\(.file):\(.line)"' --cycles "$@"; }
# The labels of a picture, as Graphviz reads them.
labels() { gerenuk graph --format dot "$@" | dot -Tjson | jq -r '.objects[]._ldraw_[].text // empty'; }

# big.a and big.b, with twenty modules each; big.b builds on big.a.
wide_project() {
  write big/__init__.py ''
  for package in a b; do
    write big/$package/__init__.py ''
    for i in {1..20}; do write "big/$package/m$i.py" "from ..a import m$((i % 20 + 1))"; done
  done
}

@test "each import has its line and kind; examples and strings are none" {
  write shop/kinds.py 'import os, typing' 'from . import price' \
    'if typing.TYPE_CHECKING:' '    from shop.a import A' \
    'try:' '    import shop.b' 'except ImportError:' '    pass' \
    'def f():' '    """>>> import shop.cart"""' '    from .c import x' '    import shop.price' \
    '    return "import shop.cart"'
  touch shop/{a,b,c}.py
  assert_equal "$(records import '"\(.to):\(.line):\(.kind)"' shop.kinds)" \
    'shop.a:4:typing shop.b:6:conditional shop.c:11:local shop.price:2:top'
  assert_equal "$(arrows shop.kinds --omit typing --omit local --omit conditional)" \
    'shop.kinds>shop.price'
}

@test "the text lists each module and what it imports, in git or not" {
  rm -rf .git
  run -0 gerenuk graph --omit tests
  assert_equal "$output" $'shop\nshop.cart\n  -> shop.price  shop/cart.py:1\nshop.price'
  assert_equal "$(gerenuk graph --format json | jq '[.records[] | select(.test)] | length')" 3
  assert_equal "$(gerenuk graph --format ndjson | tail -1)" '{"type":"end"}'
}

@test "around a module means its importers and its imports, not their other neighbours" {
  assert_equal "$(arrows shop.cart)" 'shop.cart>shop.price tests.conftest>shop.cart'
  assert_equal "$(arrows shop.cart --distance 9)" "$(arrows shop.cart)"
  assert_equal "$(arrows tests/conftest.py)" 'tests.conftest>shop.cart'
  assert_equal "$(arrows tests/conftest.py --distance 2)" "$(arrows shop.cart)"
  assert_equal "$(arrows shop --distance 0)" 'shop.cart>shop.price'
  cd shop
  assert_equal "$(arrows cart.py)" "$(arrows shop.cart)"
}

@test "modules that share a name go by their paths" {
  write one/pyproject.toml ''
  write two/pyproject.toml ''
  touch one/util.py two/util.py
  assert_equal "$(records module .module util)" 'one/util.py two/util.py'
}

@test "a cycle is blamed on its lazy import, and one for type checkers is no cycle" {
  assert_equal "$(gerenuk graph --cycles)" 'no import cycle'
  printf '%s\n' 'from typing import TYPE_CHECKING' 'if TYPE_CHECKING:' '    import shop.cart' \
    >>shop/price.py
  assert_equal "$(gerenuk graph --cycles)" 'no import cycle'
  printf '%s\n' 'def empty():' '    from shop.cart import Cart' >>shop/price.py
  run -0 gerenuk graph --cycles
  assert_equal "$output" 'a cycle of 2 modules: shop.cart, shop.price
closed by 1 import:
  shop/price.py:11 (local)  shop.price -> shop.cart -> shop.price'
  assert_equal "$(closers --omit local)" ''
  assert_equal "$(closers tests)" ''
  assert_equal "$(labels --cycles | paste -sd ' ' -)" 'shop.cart shop.price'
}

@test "without the closing imports no cycle is left, and each of them is needed" {
  RANDOM=7
  for i in {0..11}; do
    for step in $((RANDOM % 3 + 1)) $((RANDOM % 3 + 4)) $((RANDOM % 5 + 7)); do
      echo "import m$(((i + step) % 12))"
    done >"m$i.py"
  done
  commit
  read -ra sites <<<"$(closers)"
  ((${#sites[@]} > 1 && ${#sites[@]} < 18))
  for kept in none "${sites[@]}"; do
    git checkout -q .
    for site in "${sites[@]}"; do
      [ "$site" = "$kept" ] || replace "${site%:*}" "$(sed -n "${site#*:}p" "${site%:*}")"$'\n' $'\n'
    done
    if [ "$kept" = none ]; then assert_equal "$(closers)" ''; else [ -n "$(closers)" ]; fi
  done
}

@test "hubs are ranked by the tests that reach them, as why counts those" {
  assert_equal "$(records hub '"\(.symbol)=\(.tests)"' --hubs --top 2)" \
    'shop.price=4 shop.cart=3 shop.cart:Cart=3 shop.cart:Cart.__init__=3'
  for hub in $(records hub 'select(.kind == "symbol") | "\(.symbol)=\(.tests)"' --hubs --top 0); do
    assert_contains "$(gerenuk why "${hub%=*}")" "is reached by ${hub#*=} of 5"
  done
  run -0 gerenuk graph --hubs shop.price
  assert_contains "$output" '   80.0%   40.0%  shop.price'
  assert_contains "$output" '   40.0%  shop.price:label  shop/price.py:5'
  refute_contains "$output" shop.cart
}

@test "a small picture shows everything" {
  assert_equal "$(labels | wc -l | tr -d ' ')" 6
  run -0 gerenuk graph --format mermaid shop.cart --omit tests
  assert_equal "$output" 'flowchart LR
  n0("shop.cart")
  n1("shop.price")
  n0 --> n1
  style n0 fill:#ffe9a8,color:#000'
}

@test "a large picture folds packages, opens the one asked about, and says what it left out" {
  wide_project
  assert_contains "$(labels --max-nodes 9 | paste -sd ' ' -)" 'big.a 21 modules big.b 21 modules'
  assert_contains "$(gerenuk graph --format dot)" 'not drawn: 3 test modules'
  assert_contains "$(labels big.b | paste -sd ' ' -)" 'big.a 20 modules big.b big.b.m1 '
  assert_equal "$(labels --max-nodes 0 | wc -l | tr -d ' ')" 49
  (($(gerenuk graph --format mermaid --max-nodes 12 big.a | grep -c '"') <= 12))
}

@test "a crowded picture drops the imports that others imply" {
  for i in {1..8}; do
    for ((j = 1; j < i; j++)); do echo "import m$j"; done >"m$i.py"
  done
  run -0 gerenuk graph --format dot --max-nodes 14
  assert_contains "$output" 'not drawn: 21 implied imports'
  assert_equal "$(grep -c -- ' -> ' <<<"$output")" 10
}

@test "odd paths stay text" {
  name=$'a"];x->y[\\N &lt; <b>%%{init}`_z_ é\e\n'
  write "$name.py" 'import shop.price'
  assert_equal "$(labels | head -1)" 'a"];x->y[\N &lt; <b>%%{init}`_z_ é\x1b\x0a'
  assert_equal "$(gerenuk graph --format dot | dot -Tjson | jq '.objects | length')" 7
  label=$(gerenuk graph --format mermaid | sed -n 's/^  n0("\(.*\)")$/\1/p')
  assert_equal "$(sed -E 's/#[0-9]+;//g' <<<"$label")" 'axyN lt binitz éx1bx0a'
  refute_contains "$(gerenuk graph && gerenuk graph --hubs)" $'\e'
}

@test "mistakes get one message" {
  refused "did you mean 'shop.cart'?" gerenuk graph shop.crat
  refused 'cannot be used with --format dot' gerenuk graph --hubs --format dot
  refused 'cannot be used with --cycles' gerenuk graph --hubs --cycles
  refused 'svg' gerenuk graph --format svg
}

@test "a folder without Python gives an empty graph" {
  rm -rf shop tests
  assert_equal "$(gerenuk graph)" 'no Python module'
  gerenuk graph --format dot | dot -Tsvg >/dev/null
  assert_contains "$(gerenuk graph --hubs)" '0 tests'
}
