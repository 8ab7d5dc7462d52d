#!/usr/bin/env bats
# What gk-diff reports in each situation that git can be in.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

setup() { new_project; }

# "STATUS PATH" for each file and "!REASON" for each verdict, on one line.
changes() {
  gk-diff "$@" | jq -rs 'if .[-1].type != "end" then "cut off" else
    map(if .type == "file" then "\(.status) \(.path)"
        elif .type == "verdict" then "!\(.reason)" else empty end) | join(", ") end'
}

base_of() { gk-diff "$@" | fields begin .base; }

why_no_base() { gk-diff "$@" | fields verdict 'select(.reason == "no_base") | .detail'; }

clone() {
  git clone -q "$@" "file://$PWD" ../clone
  cd ../clone || return
}

@test "committed, staged, unstaged, untracked, deleted and renamed files are all listed" {
  git checkout -qb work
  write committed.py 'a = 1' && commit
  write staged.py 'b = 1' && git add staged.py
  write intended.py 'c = 1' && git add -N intended.py
  write untracked.py 'd = 1'
  break_discount
  rm tests/test_cart.py
  git mv shop/cart.py shop/basket.py
  assert_equal "$(changes)" "added committed.py, added intended.py, added shop/basket.py, \
deleted shop/cart.py, modified shop/price.py, added staged.py, deleted tests/test_cart.py, \
added untracked.py"
}

@test "old names the blob at the base" {
  break_discount
  assert_equal "$(gk-diff | fields file .old)" "git:$(git rev-parse HEAD:shop/price.py)"
}

@test "files that are touched, restored, or only taken out of the index are not changes" {
  touch -d '1 hour ago' shop/cart.py
  break_discount && git add shop/price.py && git show HEAD:shop/price.py >shop/price.py
  git rm -q --cached tests/conftest.py
  assert_equal "$(changes --base HEAD)" ""
}

@test "a file taken out of the index and edited is modified" {
  git rm -q --cached shop/price.py
  break_discount
  assert_equal "$(changes --base HEAD)" "modified shop/price.py"
}

@test "nothing of git's, and nothing in the work tree, is written" {
  touch -d '1 hour ago' shop/cart.py
  break_discount
  state() { find . -path ./.git/gerenuk -prune -o -type f -exec cksum {} + | sort; }
  before=$(state)
  gk-diff >/dev/null
  assert_equal "$(state)" "$before"
}

@test "equal trees give equal bytes" {
  break_discount
  first=$(gk-diff)
  touch shop/cart.py
  assert_equal "$(gk-diff)" "$first"
}

@test "the base is where the branch forked, not the tip of main" {
  git checkout -qb work && break_discount && commit
  git checkout -q main && write later.py 'x = 1' && commit
  git checkout -q work
  assert_equal "$(changes)" "modified shop/price.py"
  assert_equal "$(base_of)" main
}

@test "the remote's default branch comes before a local main" {
  git branch -m trunk
  clone
  break_discount && commit
  git branch main
  assert_equal "$(base_of)" origin/trunk
  assert_equal "$(changes)" "modified shop/price.py"
}

@test "on the default branch, edits are measured from HEAD, and a clean tree from HEAD~1" {
  break_discount && commit
  write notes.py 'x = 1'
  assert_equal "$(base_of)" HEAD~1
  assert_equal "$(changes)" "added notes.py, modified shop/price.py"
  echo '# more' >>shop/cart.py
  assert_equal "$(changes)" "added notes.py, modified shop/cart.py"
}

@test "under CI the default branch runs everything, unless a base is named" {
  break_discount && commit
  assert_equal "$(CI=true changes)" '!no_base'
  assert_equal "$(CI=true changes --base HEAD~1)" "modified shop/price.py"
  assert_equal "$(CI=false changes)" "modified shop/price.py"
}

@test "a base from the settings is a default too, and the flag overrides it" {
  git checkout -qb develop
  printf '[tool.gerenuk]\nbase = "develop"\n' >>pyproject.toml && commit
  break_discount && commit
  assert_equal "$(changes)" "modified shop/price.py"
  assert_equal "$(CI=true changes)" '!no_base'
  assert_equal "$(base_of --base main)" main
}

@test "no default branch, no parent, and unrelated history each run everything" {
  assert_contains "$(why_no_base)" "HEAD has no parent"
  git checkout -q --orphan other && commit other
  assert_contains "$(why_no_base)" "shares no history with main"
  git branch -qD main
  assert_contains "$(why_no_base)" "no default branch"
}

@test "no commit yet runs everything" {
  rm -rf .git && git init -q
  assert_contains "$(why_no_base)" "no commit yet"
  assert_contains "$(why_no_base --base HEAD)" "no commit yet"
}

@test "a shallow clone runs everything, and says how to fetch more" {
  git checkout -qb work && break_discount && commit
  git checkout -q main && commit later
  clone --depth 1 --branch work
  assert_contains "$(why_no_base)" "shallow clone"
  assert_contains "$(why_no_base --base HEAD~1)" "shallow clone"
  git fetch -q --depth 1 origin main:refs/remotes/origin/main
  assert_contains "$(why_no_base --base origin/main)" "shares no history"
  assert_contains "$(gk-diff --format human)" "git fetch --unshallow"
}

@test "a ref that does not exist is an error, and stays text" {
  refused "'mian' is not a branch, tag or commit" gk-diff --base mian
  assert_contains "$stderr" "did you mean 'main'?"
  refused "is not a branch" gk-diff --base ''
  refused "is not a branch" gk-diff --base=--all
  refused "is not a branch" gk-diff --base "\$(touch made)"
  [ ! -e made ]
}

@test "outside git, or in a folder that git ignores, everything runs" {
  write .gitignore /scratch/ && commit
  copy_example scratch
  assert_equal "$(cd scratch && why_no_base --base HEAD)" "git ignores this folder"
  rm -rf .git
  assert_contains "$(why_no_base)" "not in a git repository"
}

@test "without git everything runs, and a wrong GERENUK_GIT is an error" {
  run env PATH="$BUILD/bin" gk-diff --format human
  assert_equal "$status" 0
  assert_contains "$output" "git was not found on PATH"
  refused "cannot start './no-git'" env GERENUK_GIT=./no-git gk-diff
}

@test "a damaged index is an error, never an empty diff" {
  break_discount
  echo junk >.git/index
  refused "git failed" gk-diff --base HEAD
}

@test "inside a pre-commit hook, in a linked worktree's sub-folder" {
  git worktree add -q ../linked -b work
  write .git/hooks/pre-commit '#!/bin/sh' "cd tests && gk-diff >'$BATS_TEST_TMPDIR/seen'"
  chmod +x .git/hooks/pre-commit
  cd ../linked
  break_discount
  echo '# more' >>shop/cart.py
  git commit -qm partial shop/cart.py
  assert_equal "$(fields file .path <../seen | xargs)" "shop/cart.py shop/price.py"
  assert_equal "$(fields begin .top <../seen)" "$PWD"
}

@test "a linked worktree has a cache of its own" {
  git worktree add -q ../linked -b work
  assert_equal "$(cd ../linked && gk-diff | fields begin .cache)" \
    "$PWD/.git/worktrees/linked/gerenuk"
}

@test "for a project in a sub-folder, paths are relative to it and siblings count" {
  copy_example services/api && commit
  break_discount . && break_discount services/api
  cd services/api/tests
  assert_equal "$(changes)" "modified shop/price.py, modified ../../shop/price.py"
  assert_equal "$(gk-diff | fields begin .root)" "${PWD%/tests}"
}

@test "files in a merge conflict are listed" {
  git checkout -qb work && break_discount && git rm -q shop/cart.py && commit
  git checkout -q main && replace shop/price.py 'total - total' '0 - total'
  echo '# more' >>shop/cart.py && commit
  git checkout -q work
  run ! git merge main
  assert_equal "$(changes --base HEAD)" "added shop/cart.py, modified shop/price.py"
}

@test "a submodule that is edited or moved runs everything, even if git is told to ignore it" {
  git clone -q . ../library
  git -c protocol.file.allow=always submodule -q add ../library vendor/library
  git config -f .gitmodules submodule.vendor/library.ignore all && commit
  assert_equal "$(changes --base HEAD)" ""
  before=$(gk-diff | fields begin .snapshot)
  break_discount vendor/library
  assert_equal "$(changes --base HEAD)" 'modified vendor/library, !submodule_changed'
  [ "$(gk-diff | fields begin .snapshot)" != "$before" ]
  (cd vendor/library && commit)
  assert_equal "$(changes --base HEAD)" 'modified vendor/library, !submodule_changed'
}

@test "the files of an untracked repository inside ours are added" {
  write inner/tool.py 'x = 1' && git init -q inner
  assert_equal "$(changes --base HEAD)" "added inner/tool.py"
}

@test "an edit behind a symlink is listed under both paths" {
  ln -s price.py shop/cost.py && ln -s ../shop tests/store && ln -s .. tests/top && commit
  touch -h -d '1 hour ago' shop/cost.py
  assert_equal "$(changes --base HEAD)" ""
  break_discount
  assert_equal "$(changes --base HEAD)" \
    "modified shop/cost.py, modified shop/price.py, \
modified tests/store/cost.py, modified tests/store/price.py"
  rm shop/price.py
  assert_contains "$(changes --base HEAD)" "deleted shop/cost.py"
}

@test "a symlink that is pointed elsewhere or removed runs everything" {
  ln -s price.py shop/cost.py && commit
  ln -sf cart.py shop/cost.py
  assert_equal "$(changes --base HEAD)" 'modified shop/cost.py, !symlink_changed'
  rm shop/cost.py
  assert_equal "$(changes --base HEAD)" 'deleted shop/cost.py, !symlink_changed'
}

@test "a new symlink to a folder adds the files below it" {
  ln -s shop store
  assert_equal "$(changes --base HEAD)" \
    "added store, added store/__init__.py, added store/cart.py, added store/price.py"
}

@test "a change of mode alone is listed" {
  chmod +x shop/price.py
  assert_equal "$(gk-diff --base HEAD | fields file '"\(.path) \(.mode_changed)"')" \
    "shop/price.py true"
}

@test "line ends are a change, unless autocrlf made them" {
  sed 's/$/\r/' shop/price.py >crlf && mv crlf shop/price.py
  assert_equal "$(changes --base HEAD)" "modified shop/price.py"
  git config core.autocrlf true
  assert_equal "$(changes --base HEAD)" ""
  break_discount
  assert_equal "$(changes --base HEAD)" "modified shop/price.py"
}

@test "edits to assume-unchanged and skip-worktree files are seen" {
  git update-index --assume-unchanged shop/price.py tests/conftest.py tests/test_cart.py
  git update-index --skip-worktree shop/cart.py tests/test_price.py
  assert_equal "$(changes --base HEAD)" ""
  break_discount && echo '# more' >>shop/cart.py && rm tests/conftest.py
  assert_equal "$(changes --base HEAD)" \
    "modified shop/cart.py, modified shop/price.py, deleted tests/conftest.py"
}

@test "files outside a sparse checkout are not deleted" {
  git sparse-checkout set --sparse-index shop
  break_discount
  assert_equal "$(changes --base HEAD)" "modified shop/price.py"
}

@test "unusual configuration changes nothing" {
  for setting in diff.noprefix=true diff.relative=true diff.renames=copies diff.external=false \
    color.ui=always core.abbrev=4 status.showUntrackedFiles=no core.splitIndex=true \
    core.untrackedCache=true core.ignoreStat=true core.pager=false; do
    git config "${setting%=*}" "${setting#*=}"
  done
  rm .git/index && git reset -q
  break_discount && write new.py 'x = 1'
  cd tests
  assert_equal "$(changes)" "added new.py, modified shop/price.py"
}

@test "a file-system monitor that misses an edit is not believed" {
  write ../monitor '#!/bin/sh' 'printf "token\\0"' && chmod +x ../monitor
  touch -d '1 hour ago' shop/price.py
  git config core.fsmonitor "$BATS_TEST_TMPDIR/monitor"
  git status >/dev/null && git status >/dev/null
  break_discount
  assert_equal "$(changes --base HEAD)" "modified shop/price.py"
}

@test "a SHA-256 repository works" {
  rm -rf .git && git init -q --object-format=sha256 && commit
  touch -d '1 hour ago' shop/cart.py
  break_discount
  assert_equal "$(changes)" "modified shop/price.py"
}

@test "untracked environments, tools' caches and our own cache are left out" {
  for path in env/pyvenv.cfg env/lib/site.py conda/conda-meta/history conda/x.py node_modules/a.js \
    shop/__pycache__/a.pyc .pytest_cache/README.md shop.egg-info/PKG-INFO .coverage pyvenv.cfg \
    bin/activate real.py; do
    write "$path" x
  done
  export GERENUK_CACHE_DIR=$PWD/our-cache
  gk-diff >/dev/null
  assert_equal "$(changes --base HEAD)" "added real.py"
}

@test "odd file names survive, and reach a terminal as text" {
  names=($'new\nline.py' $'latin\xe9.py' "café '\$(x)\".py" $'\e[31mred.py' '-rf.py' 'back\slash.py')
  for name in "${names[@]}"; do write "./$name" 'x = 1'; done
  commit
  touch -d '1 hour ago' -- "${names[@]}"
  assert_equal "$(changes --base HEAD)" ""
  for name in "${names[@]}"; do write "./$name" 'x = 2'; done
  gk-diff --base HEAD | python -c '
import json, os, sys
paths = [r["path"] for r in map(json.loads, sys.stdin) if r["type"] == "file"]
assert len(paths) == 6 and all(map(os.path.isfile, paths)), paths'
  run gk-diff --base HEAD --format human
  assert_equal "${#lines[@]}" 6
  assert_contains "$output" '\x1b[31mred.py'
}

@test "a project folder with spaces, quotes and a newline in its name works" {
  folder=$'../my "pro\nject" é'
  mv "$PWD" "$folder" && cd -P .
  break_discount
  assert_equal "$(changes)" "modified shop/price.py"
}
