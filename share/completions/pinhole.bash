# Completion for bash. The words come from the program itself, so they are never out of date.

_pinhole_words() {
    local program=$1 word=$2 previous=$3 prefix
    if [[ $previous == --target ]]; then
        "$program" --help | sed -n 's/^targets://p' | sed 's/([^)]*)//g'
    elif [[ $word == -f* ]]; then
        [[ $word == -fno-* ]] && prefix=-fno- || prefix=-f
        { "$program" rules && "$program" passes; } |
            sed -nE "s|^(// )?([a-z][a-z0-9-]*)[:. ].*|$prefix\2|p"
        echo -fno- -fopt-info -fopt-info-missed -ftime-report
    elif [[ $word == -* ]]; then
        { "$program" --help && "$program" prove --help; } | grep -oE -- ' --?[A-Za-z][a-z0-9-]*'
    elif [[ $previous == rules ]]; then
        "$program" rules | sed -nE 's|^(// )?([a-z][a-z0-9-]*)[:.].*|\2|p'
    elif ((COMP_CWORD == 1)); then
        "$program" --help | sed -nE 's/^(usage:)? +pinhole ([a-z]+).*/\2/p'
    fi
}

_pinhole() {
    local word=$2 previous=$3 words
    if [[ $word == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    words=$(_pinhole_words "$1" "$word" "$previous" 2>/dev/null)
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | sort -u)
}

complete -o default -F _pinhole pinhole
