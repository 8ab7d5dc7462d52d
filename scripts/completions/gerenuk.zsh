#compdef gerenuk
# zsh completion for gerenuk. Flags and their choices come from --help, so they cannot go stale.

local before=$words[CURRENT-1] command=run found
(( CURRENT == 2 )) || [[ $words[2] == -* ]] || command=$words[2]
if (( ${words[(i)--]} < CURRENT )); then
  found=
elif [[ $PREFIX == -* ]]; then
  found=$(gerenuk $command --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*')
elif (( CURRENT == 2 )); then
  found=$(print -l run changed-symbols impacted-tests why graph audit doctor)
elif [[ $before == --base ]]; then
  found=$(git for-each-ref --format='%(refname:short)' 2>/dev/null)
elif [[ $before == --* ]]; then
  found=$(gerenuk $command --help 2>/dev/null | grep -oE -- "${before}[ =][a-z]+(\|[a-z]+)+" |
    tr ' =|' '\n' | tail -n +2)
fi
if [[ -n $found ]]; then compadd -- ${(f)found}; else _files; fi
