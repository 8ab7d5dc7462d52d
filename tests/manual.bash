# Takes examples out of the manual, and runs them.
# shellcheck disable=SC2154 # bats sets status and output

SOURCE=$(cd "$BATS_TEST_DIRNAME/.." && pwd)

# The project that the manual's examples are set in.
edited_example() {
  new_project
  replace shop/price.py 'total * percent' 'percent * total'
}

unescape() {
  sed -e 's/\\f[BIR]//g; s/\\&//g; s/\\-/-/g; s/\\(aq/'"'"'/g; s/\\(dq/"/g; s/\\(ga/`/g' \
    -e 's/\\(ti/~/g; s/\\(ha/^/g; s/\\e/\\/g'
}

# blocks PAGE HEADING: the examples in that section or subsection, each followed by a NUL.
blocks() {
  awk -v heading="$2" '
    /^\.SH / { section = substr($0, 5); subsection = "" }
    /^\.SS / { subsection = substr($0, 5) }
    section != heading && subsection != heading { next }
    /^\.(EE|fi)$/ { inside = 0; printf "\001" }
    inside { print }
    /^\.(EX|nf)$/ { inside = 1 }' "$SOURCE/man/$1" | unescape | tr '\001' '\0'
}

# block PAGE HEADING: the first of them.
block() {
  local text
  IFS= read -rd '' text < <(blocks "$@") && printf '%s' "$text"
}

# try_command COMMAND [OUTPUT]: in OUTPUT, `...` and timings stand for any text.
try_command() {
  local pattern
  run bash -c "$1" </dev/null
  ((status <= 1)) && [[ $output != *'error:'* ]] || ! echo "$1 gave $status: $output" || return
  (($# > 1)) || return 0
  pattern=$(sed -E 's/[0-9.]+( ms\)|s$)/.../; s/[][*?\\()]/\\&/g; s/ ?\.\.\. ?/*/g' <<<"$2")
  # shellcheck disable=SC2053 # a pattern
  [[ $output == ${pattern//\*$'\n'/*} ]] || assert_equal "$output" "$2"
}

# try_example TEXT: plain commands, or a session of `$ command` lines, each with its output.
# A command goes on over indented lines.
try_example() {
  local line command='' shown=''
  [[ $1 == '$ '* ]] || { try_command "$1"; return; }
  while IFS= read -r line; do
    if [[ $line == '$ '* ]]; then
      [ -z "$command" ] || try_command "$command" "${shown%$'\n'}" || return
      command=${line#\$ } shown=''
    elif [[ $line == '    '* && -z $shown ]]; then
      command+=$'\n'$line
    else
      shown+=$line$'\n'
    fi
  done <<<"${1%$'\n'}"$'\n$ '
}
