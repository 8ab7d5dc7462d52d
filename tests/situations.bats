#!/usr/bin/env bats
# The whole pipeline in unusual checkouts, and over a damaged cache: never a wrong answer.

load helpers

BROKEN='selected tests/test_cart.py::test_coupon tests/test_price.py::test_discounted'
EVERYTHING="run_all tests/test_cart.py::test_coupon tests/test_cart.py::test_receipt \
tests/test_cart.py::test_total tests/test_price.py::test_discounted tests/test_price.py::test_label"

setup() { new_project; }

# The example's two tests of the discount are run, and fail.
catches_the_break() {
  run gerenuk "$@" -- -q
  assert_equal "$status" 1
  assert_contains "$output" "2 failed"
}

with_each_cache_file() {
  break_discount
  assert_equal "$(selection)" "$BROKEN"
  cp -R .git/gerenuk ../sound
  files=$(cd ../sound && find . -type f -size +0)
  assert_contains "$files" blobs/
  for file in $files; do
    rm -rf .git/gerenuk && cp -R ../sound .git/gerenuk
    "$1" ".git/gerenuk/$file"
    assert_equal "$file $(selection)" "$file $BROKEN"
  done
}

@test "a pre-commit hook stops a commit that breaks a test" {
  write .git/hooks/pre-commit '#!/bin/sh' 'exec gerenuk -- -q' && chmod +x .git/hooks/pre-commit
  break_discount
  run ! git commit -am broken
  assert_contains "$output" "2 failed"
}

@test "a linked worktree" {
  git worktree add -q ../linked -b work && cd ../linked
  break_discount && commit
  assert_equal "$(selection)" "$BROKEN"
}

@test "a project in a sub-folder" {
  mkdir api && git mv shop tests pyproject.toml api && commit
  cd api && break_discount
  assert_equal "$(selection)" "$BROKEN"
  catches_the_break
}

@test "a shallow clone" {
  break_discount && commit
  git clone -q --depth 1 "file://$PWD" ../clone && cd ../clone
  assert_equal "$(selection)" "$EVERYTHING"
  catches_the_break
}

@test "no commit yet, and no git at all" {
  break_discount
  rm -rf .git && git init -q
  catches_the_break
  rm -rf .git
  catches_the_break
}

@test "a merge conflict" {
  git checkout -qb work && break_discount && commit
  git checkout -q main && replace shop/price.py 'total - total' '0 - total' && commit
  run ! git merge work
  assert_equal "$(selection)" "$EVERYTHING"
}

@test "code in a submodule" {
  mv shop ../library && (cd ../library && git init -q && commit)
  git rm -qr shop
  git -c protocol.file.allow=always submodule -q add ../library shop && commit
  gerenuk --changed -- -q
  break_discount
  catches_the_break
  catches_the_break --changed
}

@test "a module that is a symlink" {
  mkdir real && git mv shop/price.py real/ && ln -s ../real/price.py shop/price.py && commit
  gerenuk --changed -- -q
  break_discount
  catches_the_break
  catches_the_break --changed
}

@test "a package that is a symlink" {
  mkdir real && git mv shop real/ && ln -s real/shop shop && commit
  break_discount
  catches_the_break
}

@test "a script that is no longer executable" {
  write tool.py '#!/usr/bin/env python' 'print(1)' && chmod +x tool.py
  write tests/test_tool.py 'import subprocess' 'def test_tool(): subprocess.run(["./tool.py"])'
  commit
  chmod -x tool.py
  run gerenuk -- -q
  assert_contains "$output" "1 failed"
}

@test "autocrlf" {
  git clone -q -c core.autocrlf=true . ../clone && cd ../clone
  touch -d '1 hour ago' shop/*.py
  assert_equal "$(selection --base HEAD)" nothing
  break_discount
  assert_equal "$(selection)" "$BROKEN"
}

@test "an assume-unchanged file" {
  git update-index --assume-unchanged shop/price.py
  break_discount
  assert_equal "$(selection)" "$BROKEN"
}

@test "an edit that keeps the size and the modification time" {
  cp -p shop/price.py ../before
  assert_equal "$(selection --base HEAD)" nothing
  break_discount && touch -r ../before shop/price.py
  assert_equal "$(selection --base HEAD)" "$BROKEN"
}

@test "a truncated cache" {
  halve() { truncate -s "$(($(wc -c <"$1") / 2))" "$1"; }
  with_each_cache_file halve
}

@test "a cache with flipped bits" {
  flip() {
    python - "$1" <<'END'
import pathlib, sys
path = pathlib.Path(sys.argv[1])
data = bytearray(path.read_bytes())
for at in range(min(40, len(data) - 1), len(data), 397):
    data[at] ^= 1 << at % 8
path.write_bytes(data)
END
  }
  with_each_cache_file flip
}

@test "a cache that cannot be written" {
  break_discount
  # Permissions would not stop root, but a file in the way does.
  : >../file
  assert_equal "$(GERENUK_CACHE_DIR=../file/cache selection)" "$BROKEN"
  mkdir .git/gerenuk && chmod a-w .git/gerenuk
  assert_equal "$(selection)" "$BROKEN"
}

@test "a full disk" {
  break_discount
  assert_equal "$(ulimit -f 1 && selection)" "$BROKEN"
  assert_equal "$(find .git/gerenuk -name '.unfinished-*')" ""
  assert_equal "$(selection)" "$BROKEN"
}

@test "what a killed writer left is passed over, and later removed" {
  break_discount
  write .git/gerenuk/blobs/.unfinished-1-1 junk
  touch -d '2 hours ago' .git/gerenuk/blobs/.unfinished-1-1
  assert_equal "$(selection)" "$BROKEN"
  [ ! -e .git/gerenuk/blobs/.unfinished-1-1 ]
}

@test "eight runs at once on a cold cache" {
  break_discount
  runs=()
  for number in {1..8}; do
    selection >"../answer-$number" 3>&- &
    runs+=($!)
  done
  wait "${runs[@]}"
  assert_equal "$(cat ../answer-* | uniq -c | xargs)" "8 $BROKEN"
}
