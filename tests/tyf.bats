#!/usr/bin/env bats
# --references tyf, with the real tyf and ty. A stub stands in only to fail.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

setup() { new_project; }

# Only a daemon that this test started.
teardown() {
  if [[ $(tyf daemon status) == *"$BATS_TEST_TMPDIR"* ]]; then tyf daemon stop; fi
}

checked() { selection --base HEAD --references tyf; }

reason() {
  gerenuk --base HEAD --references tyf --dry-run --format json "$@" |
    jq -r '"\(.decision) \(.reason)"'
}

closure() { gk-diff --base HEAD --references tyf | gk-symbols | gk-closure; }

# stub LINE...: what tyf does for `refs`, with the first query in $query.
stub() {
  export GERENUK_TYF=$BATS_TEST_TMPDIR/tyf
  # shellcheck disable=SC2016 # the stub expands it
  write "$GERENUK_TYF" '#!/bin/sh' 'case "$*" in *daemon*) exit 0 ;; esac' 'read -r query' "$@"
  chmod +x "$GERENUK_TYF"
}

# A stub that counts references and lists none.
withhold() {
  stub "printf '{\"symbol\":\"%s\",\"reference_count\":$1,\"test_reference_count\":$2}' \"\$query\""
}

# A test reaches close_day by its annotation, though it builds no Ledger.
add_ledger() {
  write shop/ledger.py 'class Ledger:' '    def close_day(self):' '        return 1' \
    'def finish(ledger: Ledger):' '    return ledger.close_day()'
  write tests/test_ledger.py 'from unittest.mock import Mock' 'from shop.ledger import finish' \
    'def test_finish():' '    assert finish(Mock())'
  commit
  replace shop/ledger.py 'return 1' 'return 2'
}

@test "the walk selects through functions, methods and fixtures, with the chain" {
  break_discount
  assert_equal "$(checked)" \
    'selected tests/test_cart.py::test_coupon tests/test_price.py::test_discounted'
  assert_equal "$(closure |
    fields impact 'select(.symbol | endswith("test_coupon")) | .via | join(" ")')" \
    'shop.cart:Cart.total_with_coupon'
  git checkout -q . && replace shop/cart.py 'prices = []' 'prices = None'
  assert_equal "$(checked | sed 's|tests/test_cart.py::||g')" \
    'selected test_coupon test_receipt test_total'
}

@test "tyf's references are edges of the graph, also in a folder with a space" {
  mv "$PWD" "$BATS_TEST_TMPDIR/a prøject" && cd -P "$BATS_TEST_TMPDIR/a prøject"
  add_ledger
  refute_contains "$(selection --base HEAD)" test_finish
  assert_equal "$(checked)" 'selected tests/test_ledger.py::test_finish'
}

@test "why shows the step that the type checker found, and a failure of tyf as the reason" {
  add_ledger
  why() { gerenuk why --base HEAD "$@" test_finish; }
  assert_contains "$(why)" 'is skipped: it reaches nothing that changed'
  run -0 why --references tyf
  assert_contains "$output" 'runs: it reaches shop.ledger:Ledger.close_day'
  assert_contains "$output" 'the type checker reports the reference, at shop/ledger.py:5'
  assert_equal "$(why --references tyf --format json |
    jq -r '[.tests[0].steps[1:][] | "\(.rule) \(.symbol)"] | join(", ")')" \
    'type-checker shop.ledger:finish, type-checker shop.ledger:Ledger.close_day'
  stub 'echo "ty crashed" >&2' 'exit 1'
  assert_equal "$(why --references tyf --format json |
    jq -r '"\(.tests[0].reason) \(.verdicts[0].reason)"')" 'run_all tyf_unavailable'
}

@test "an import that renames is followed, as a level of its own" {
  write shop/deep.py 'def base(): return 1'
  write shop/user.py 'from shop.deep import base as renamed' 'def user(): return renamed()'
  commit && replace shop/deep.py 1 2
  assert_equal "$(reason --max-depth 2)" 'run_all max_depth'
  refute_contains "$(reason --max-depth 3)" max_depth
}

@test "answers never come from a stale daemon" {
  write shop/ledger.py '' '' '' 'def earlier(): pass'
  tyf daemon restart
  tyf --workspace "$PWD" refs shop/ledger.py:4:5
  add_ledger
  assert_equal "$(checked)" 'selected tests/test_ledger.py::test_finish'
}

@test "a deleted function selects its callers, which no type checker can list" {
  replace shop/price.py 'def label' 'def tag'
  assert_contains "$(checked)" tests/test_cart.py::test_receipt
}

@test "each limit runs everything, with its reason" {
  break_discount
  assert_equal "$(reason --max-depth 1)" 'run_all max_depth'
  assert_equal "$(reason --max-symbols 1)" 'run_all max_symbols'
  stub 'exec sleep 30'
  assert_equal "$(reason --budget-ms 300)" 'run_all budget'
}

@test "a tyf that is missing, fails, babbles, withholds or will not restart runs everything" {
  break_discount
  assert_equal "$(GERENUK_TYF=/no/such/tyf reason)" 'run_all tyf_unavailable'
  for fault in 'echo "ty crashed" >&2; exit 1' 'echo "not json"' 'echo "[]"'; do
    stub "$fault"
    assert_equal "$(reason)" 'run_all tyf_unavailable'
  done
  withhold 3 0
  assert_equal "$(reason)" 'run_all tyf_unavailable'
  write "$GERENUK_TYF" '#!/bin/sh' 'echo "PID: 7"'
  assert_contains "$(closure | fields verdict .detail)" stale
}

@test "a change with no symbol in it needs no tyf" {
  write README.md hello
  assert_equal "$(GERENUK_TYF=/no/such/tyf checked)" nothing
}

@test "the audit counts the uses that only tyf sees, and sorts tests by the root" {
  mkdir -p "$BATS_TEST_TMPDIR/tests/shop" && cd -P "$BATS_TEST_TMPDIR/tests/shop"
  write pyproject.toml '[tool.ty.environment]' 'extra-paths = ["stubs"]'
  write core.py 'def spare(): pass' 'def tested(): pass' 'def typed(): return below()' \
    'def below(): pass'
  write stubs/bridge.pyi 'from core import typed as typed'
  write main.py 'import bridge' 'bridge.typed()'
  write test_core.py 'from core import tested' 'def test_it(): tested()'
  findings() {
    gk-audit --format json "$@" . | jq -r '[.findings[] | "\(.rule) \(.symbol)"] | join(", ")'
  }
  assert_contains "$(findings)" 'core:below'
  assert_equal "$(findings --references tyf)" 'unused core:spare, test-only core:tested'
}

@test "the audit takes withheld references for uses, and exits 2 without an answer" {
  write shop/old.py 'def spare(): pass'
  rules() { gk-audit --references tyf --format json shop/old.py | jq -r '.findings[0].rule'; }
  withhold 1 0
  assert_equal "$(rules)" unused
  withhold 1 2
  assert_equal "$(rules)" test-only
  withhold 2 0
  assert_equal "$(rules)" null
  stub 'echo "ty crashed" >&2' 'exit 1'
  refused 'tyf failed: ty crashed' gk-audit --references tyf .
}
