# fish completion for gerenuk. Flags and their choices come from --help, so they cannot go stale.

function __gerenuk_words
    set -l words (commandline -opc)
    set -l command run
    contains -- -- $words; and return 1
    string match -qr -- '^[a-z]' "$words[2]"; and set command $words[2]
    if string match -q -- '-*' (commandline -ct)
        gerenuk $command --help 2>/dev/null | string match -ar -- '--[a-z][a-z-]*'
    else if test (count $words) = 1
        printf '%s\n' run changed-symbols impacted-tests why graph audit doctor
    else if test "$words[-1]" = --base
        git for-each-ref --format='%(refname:short)' 2>/dev/null
    else
        set -l flag (string escape --style=regex -- $words[-1])
        gerenuk $command --help 2>/dev/null |
            string match -r -- "(?<=$flag"'[ =])[a-z]+(?:\|[a-z]+)+' | string split '|'
    end
end

complete -c gerenuk -n '__gerenuk_words >/dev/null' -f -a '(__gerenuk_words)'
