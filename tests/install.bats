#!/usr/bin/env bats
# make install, the wheel, a git URL, and the completions.
# shellcheck disable=SC2016 # the odd names are meant as text

load helpers
load manual
load installing

setup() {
  new_project
  break_discount
  offline_tools
  PATH=${PATH//"$BUILD/bin:"/}
}

run_make() { make -s -C "$SOURCE" --assume-old=all BUILD="$BUILD" "$@"; }
new_venv() { "$TOOLS/uv" venv -q "$1"; }

# Built once for this file.
wheel() {
  [ -d "$BATS_FILE_TMPDIR/dist" ] || "$TOOLS/pip" wheel -q -w "$BATS_FILE_TMPDIR/dist" "$SOURCE" >&2
  echo "$BATS_FILE_TMPDIR"/dist/*.whl
}

@test "make install honours DESTDIR and PREFIX, and uninstall leaves only what was there" {
  stage="$BATS_TEST_TMPDIR/it's a \"stage\" \`x\`"
  write "$stage/opt/my tools/bin/other" ''
  run_make install DESTDIR="$stage" PREFIX='/opt/my tools'
  for file in bin/gerenuk bin/gk-audit share/man/man1/gerenuk.1 share/man/man5/gerenuk-records.5 \
    share/man/man7/gerenuk-recipes.7 share/bash-completion/completions/gerenuk \
    share/zsh/site-functions/_gerenuk share/fish/vendor_completions.d/gerenuk.fish \
    share/doc/gerenuk/NOTICES; do
    [ -s "$stage/opt/my tools/$file" ]
  done
  run_make uninstall DESTDIR="$stage" PREFIX='/opt/my tools'
  assert_equal "$(find "$stage" ! -type d)" "$stage/opt/my tools/bin/other"
}

@test "the installed tree works when moved, and through a symlink" {
  # shellcheck disable=SC2088 # as dash and zsh leave it
  run_make install PREFIX='~/first'
  mv "$HOME/first" "$HOME/second place"
  mkdir "$HOME/bin"
  ln -s '../second place/bin/gerenuk' "$HOME/bin/gerenuk"
  PATH=$HOME/bin:$PATH does_the_main_job gerenuk
}

@test "pip installs the wheel with no compiler, and puts no Python before the wrapper" {
  assert_contains "$(wheel)" "gerenuk_select-$("$BUILD/bin/gerenuk" --version | cut -d' ' -f2)-py3-none-"
  refute_contains "$(wheel)" -any.whl
  new_venv ../env
  MAKE=false CXX=false "$TOOLS/pip" --python ../env install -q "$(wheel)"
  cmp ../env/bin/gerenuk "$BUILD/bin/gerenuk"
  [ -s ../env/share/man/man1/gerenuk.1 ]
  does_the_main_job ../env/bin/gerenuk
  "$TOOLS/pip" --python ../env uninstall -qy gerenuk-select
  assert_equal "$(find ../env -name 'g[ke]*' ! -type d)" ''
}

@test "pipx installs the wheel" {
  PIPX_HOME=$HOME/pipx PIPX_BIN_DIR=$HOME/bin PATH=$TOOLS:$PATH pipx install -q "$(wheel)"
  PATH=$HOME/bin:$PATH does_the_main_job gerenuk
}

@test "uv installs the wheel as a tool" {
  UV_TOOL_BIN_DIR=$HOME/bin "$TOOLS/uv" tool install -q "$(wheel)"
  PATH=$HOME/bin:$PATH does_the_main_job gerenuk
}

@test "uv installs from a git URL" {
  source_repository "$BATS_TEST_TMPDIR/source"
  UV_TOOL_BIN_DIR=$HOME/bin "$TOOLS/uv" tool install -q "git+file://$BATS_TEST_TMPDIR/source"
  PATH=$HOME/bin:$PATH does_the_main_job gerenuk
}

@test "pip installs from a git URL, and builds a pinned commit only once" {
  source_repository "$BATS_TEST_TMPDIR/source"
  url=git+file://localhost$BATS_TEST_TMPDIR/source@$(git -C ../source rev-parse HEAD)
  new_venv ../first
  new_venv ../second
  "$TOOLS/pip" --python ../first install -q "gerenuk-select @ $url"
  MAKE=false "$TOOLS/pip" --python ../second install -q "gerenuk-select @ $url"
  does_the_main_job ../second/bin/gerenuk
}

@test "a build from source names the packages that it lacks" {
  write ../fake/c++ '#!/bin/sh' 'exit 1'
  chmod +x ../fake/c++
  PATH=$PWD/../fake:$PATH run ! "$TOOLS/uv" build --wheel --out-dir ../dist "$SOURCE"
  assert_contains "$output" 'missing, by their Debian names: libcxxopts-dev'
}

@test "with no way to become root, the missing packages are named" {
  write ../fake/id '#!/bin/sh' 'echo 1000'
  write ../fake/apt-get '#!/bin/sh' 'exit 1'
  chmod +x ../fake/*
  run -2 env PATH="$PWD/../fake" "$SOURCE/scripts/install-packages" build
  assert_contains "$output" 'missing, by their Debian names: g++'
}

@test "the demo runs on the example, or on the project that is named" {
  demo() { GERENUK_BUILD=$BUILD GERENUK_VENVS=$PWD/../venvs "$SOURCE/scripts/demo"; }
  mkdir ../venvs
  ln -s "$VENVS/main" ../venvs/demo
  run -0 demo
  assert_contains "$output" '2 passed, 3 deselected'
  # shellcheck disable=SC2088 # as dash and zsh leave it
  HOME=${PWD%/*} PROJECT="~/${PWD##*/}" run -1 demo
  assert_contains "$output" '2 failed, 3 deselected'
  PROJECT=nowhere run -2 demo
  assert_contains "$output" "cannot enter 'nowhere'"
}

# Each prints what its shell offers for the last word of a line.
complete_in_bash() {
  bash -c '. "$0"; read -ra COMP_WORDS <<<"$1"; [[ $1 != *" " ]] || COMP_WORDS+=("")
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _gerenuk gerenuk "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    printf "%s\n" "${COMPREPLY[@]}"' "$SOURCE/scripts/completions/gerenuk.bash" "$1"
}

complete_in_fish() {
  fish --no-config -c 'source $argv[1]; complete -C $argv[2]' \
    "$SOURCE/scripts/completions/gerenuk.fish" "$1"
}

# zsh completes only in a line editor, so it gets a terminal, and we read its list.
complete_in_zsh() {
  mkdir -p ../functions
  cp "$SOURCE/scripts/completions/gerenuk.zsh" ../functions/_gerenuk
  TERM=dumb zsh -fc 'zmodload zsh/zpty; zpty shell zsh -fi
    zpty -w shell "fpath=($PWD/../functions \$fpath); autoload compinit; compinit -uD"
    zpty -w shell "compadd() { local -a m; builtin compadd -O m \"\$@\"; print -l -- \$m >>../offers; }"
    zpty -w shell "finish() { exit; }; zle -N finish; bindkey ^X finish"
    zpty -wn shell "$0"$'"'\\t\\C-x'"'; zpty -r shell >/dev/null' "$1"
  cat ../offers && rm ../offers
}

@test "bash, zsh and fish complete commands, flags, choices and branches" {
  PATH=$BUILD/bin:$PATH
  git branch 'x$(>run)'
  for shell in bash zsh fish; do
    offers() { "complete_in_$shell" "$1" | sort -u | xargs; }
    echo "in $shell"
    assert_equal "$(offers 'gerenuk im')" impacted-tests
    assert_equal "$(offers 'gerenuk --gran')" --granularity
    assert_equal "$(offers 'gerenuk graph --cy')" --cycles
    assert_equal "$(offers 'gerenuk run --order ')" 'foundations pytest'
    assert_equal "$(offers 'gerenuk --format n')" ndjson
    assert_equal "$(offers 'gerenuk --base m')" main
    assert_equal "$(offers 'gerenuk -- --gran')" ''
    [ ! -e run ]
  done
}
