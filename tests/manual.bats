#!/usr/bin/env bats
# The README and the manual, against the product.

load helpers
load manual

setup() { edited_example; }

# each_in_page PAGE: every line of stdin, of which there must be some, is a word of that page.
each_in_page() {
  local word page count=0
  page=$(unescape <"$SOURCE/man/$1")
  while read -r word; do
    grep -qwF -e "$word" <<<"$page" || ! echo "$1 lacks $word" || return
    count=$((count + 1))
  done
  ((count > 3))
}

@test "the README's session is real" {
  session=$(awk '/^```/ { inside = /console/; next } inside' "$SOURCE/README.md")
  assert_contains "$session" '$ gerenuk'
  try_example "$session"
}

@test "an example whose output differs is noticed" {
  run ! try_example $'$ echo one two\none ... three'
  run ! try_example 'gerenuk --no-such-flag'
}

@test "every page has examples that run, and print what it shows" {
  original=$PWD
  for page in "$SOURCE"/man/*.[157]; do
    count=0
    while IFS= read -rd '' example; do
      count=$((count + 1))
      cp -R "$original" "$original-${page##*/}-$count"
      cd "$original-${page##*/}-$count"
      echo "${page##*/}, example $count"
      try_example "$example"
    done < <(blocks "${page##*/}" EXAMPLES)
    [[ $page == *.7 ]] || ((count > 0))
  done
}

@test "the example settings work" {
  block gerenuk.1 'Example settings' >>pyproject.toml
  commit
  write deploy/site.yaml 'a: b'
  assert_equal "$(selection)" "$(selection --base HEAD~1)"
  assert_equal "$(selection --base HEAD)" nothing
  write rates/vat.csv 'de,19'
  assert_equal "$(selection --base HEAD)" \
    'selected tests/test_cart.py::test_coupon tests/test_price.py::test_discounted'
}

@test "every command has a page, and every page that is named exists" {
  for command in "$SOURCE"/cmd/*.cpp; do [ -f "$SOURCE/man/$(basename "$command" .cpp).1" ]; done
  while read -r page; do
    [ -f "$SOURCE/man/$page" ] || ! echo "there is no man/$page" || return
  done < <(
    cat "$SOURCE"/man/*.[157] | unescape | grep -oE '(gk-|gerenuk)[a-z-]* ?\([157]\)' |
      tr -d ' )' | tr '(' .
    grep -oE '\(man/[^)]+' "$SOURCE/README.md" | cut -d/ -f2
  )
}

@test "the manual has every option, setting, record type and reason" {
  { gerenuk --help && gk-diff --help; } | grep -oE -- '--[a-z][a-z-]+' | each_in_page gerenuk.1
  printf '[tool.gerenuk]\nzzzzzzzz = 1\n' >>pyproject.toml
  gk-diff 2>&1 | sed -n 's/^hint: the settings are //p' | tr -s ', ' '\n' | each_in_page gerenuk.1
  sources=$(cat "$SOURCE"/lib/*/*.?pp | tr -s '\n ' ' ')
  grep -oE '(kType = |Verdict( verdict)?\{ ?(\.reason = )?|Failure\()"[a-z_]+"' <<<"$sources" | cut -d'"' -f2 |
    each_in_page gerenuk-records.5
}

@test "the folders of lib/ are those of the architecture, and use only the ones above them" {
  listed=$(block gerenuk-architecture.7 FOLDERS | cut -d' ' -f1)
  assert_equal "$(sort <<<"$listed")" "$(ls "$SOURCE/lib")"
  above=
  for folder in $listed; do
    above+="${above:+|}$folder"
    assert_equal "$(grep -rE '^#include "[a-z]+/' "$SOURCE/lib/$folder" | grep -vE "\"($above)/")" ''
  done
}
