# shellcheck shell=bash
# bash completion for gerenuk. Flags and their choices come from --help, so they cannot go stale.

_gerenuk() {
  local word=$2 before=$3 command=run words='' candidate
  COMPREPLY=()
  [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " != *" -- "* ]] || return 0
  ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == -* ]] || command=${COMP_WORDS[1]}
  if [[ $word == -* ]]; then
    words=$(gerenuk "$command" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*' | sort -u)
  elif ((COMP_CWORD == 1)); then
    words=$(printf '%s\n' run changed-symbols impacted-tests why graph audit doctor)
  elif [[ $before == --base ]]; then
    words=$(git for-each-ref --format='%(refname:short)' 2>/dev/null)
  elif [[ $before == --* ]]; then
    words=$(gerenuk "$command" --help 2>/dev/null | grep -oE -- "${before}[ =][a-z]+(\|[a-z]+)+" |
      tr ' =|' '\n' | tail -n +2)
  fi
  # Not compgen -W, which would run a $(...) in the name of a branch.
  while IFS= read -r candidate; do
    if [[ -n $candidate && $candidate == "$word"* ]]; then
      COMPREPLY+=("$(printf %q "$candidate")")
    fi
  done <<<"$words"
}

complete -o default -F _gerenuk gerenuk
