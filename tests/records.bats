#!/usr/bin/env bats
# How a stage reads and writes its stream.

load helpers

setup() {
  new_project
  break_discount
  saved=$BATS_TEST_TMPDIR/saved
  gk-diff >"$saved"
}

reading() { printf '%s\n' "$@" | gk-symbols; }

@test "a saved stream is read from any folder, and its records are passed on" {
  cd /
  run gk-symbols <"$saved"
  assert_contains "$output" "$(sed '$d' "$saved")"
  assert_equal "$(fields change .symbol <<<"$output")" shop.price:discounted
  assert_equal "${lines[-1]}" '{"type":"end"}'
}

@test "a BOM, CRLF, blank lines and another order of fields give the same answer" {
  expected=$(gk-symbols --format json <"$saved")
  assert_equal "$({ printf '\xef\xbb\xbf' && jq -cS . "$saved" | sed 's/$/\r\n/'; } |
    gk-symbols --format json)" "$expected"
}

@test "records of an unknown type are passed on" {
  assert_contains "$(reading '{"type":"note","text":"hi"}')" '{"type":"note","text":"hi"}'
}

@test "an empty or cut-off stream is an error" {
  refused "the input is empty" gk-symbols </dev/null
  refused "stops before its end" reading "$(sed '$d' "$saved")"
  refused "line 2 of the input" reading "$(head -c -30 "$saved")"
  refused "in the middle of a stream" reading "$(cat "$saved" "$saved")"
}

@test "a malformed record is an error that names its line" {
  refused "line 2 of the input: not valid JSON" reading '{"type":"note"}' 'hello'
  refused "a record needs a 'type'" reading '{"path":"a.py"}'
  refused "'path' must be a string" reading '{"type":"file","path":7}'
  refused "'path' is missing" reading '{"type":"file","file":"a.py"}'
  refused "nested more than 32" reading "$(printf '[%.0s' {1..5000})"
}

@test "an endless line is refused" {
  refused "longer than 4 MiB" gk-symbols </dev/zero
}

@test "one failure gives one message, however many stages follow" {
  pipeline() { gk-diff "$@" | gk-symbols | gk-closure | gk-fixtures | gk-select; }
  refused "is not a branch" pipeline --base nowhere
  refused "unknown option" pipeline --nonsense
}

@test "a closed pipe ends quietly" {
  for number in {1..1500}; do : >"a-file-with-quite-a-long-name-$number.txt"; done
  first_line() { gk-diff | head -n 1; }
  run --separate-stderr first_line
  assert_equal "${stderr?}" ""
  assert_contains "$output" '"type":"begin"'
}

@test "output that cannot be written is an error" {
  [ -w /dev/full ] || skip "no /dev/full"
  to_full() { gk-diff >/dev/full; }
  refused "cannot write the output" to_full
}

@test "colour follows the terminal and NO_COLOR" {
  on_terminal() {
    TERM=xterm python -c 'import pty; pty.spawn(["gk-diff", "--format", "human"])' </dev/null
  }
  assert_contains "$(on_terminal)" $'\e[33mmodified'
  refute_contains "$(NO_COLOR=1 on_terminal)" $'\e'
  assert_equal "$(gk-diff --format human)" "modified  shop/price.py"
}
