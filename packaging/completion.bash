# shellcheck shell=bash
# Bash completion for opari. Commands and options are read from the help of the opari being typed.

# _opari_words OPARI [COMMAND]: the commands, or the options of one, with "=" if they take a value.
_opari_words() {
    if (($# == 1)); then
        "$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
    else
        "$@" --help | sed -n '/Options:$/,/^$/s/^  \(-., \)\?\(--[a-z0-9+-]*=\?\).*/\2/p'
    fi 2>/dev/null
}

# _opari_values OPARI COMMAND OPTION: the choices, if the help shows them as OPTION=a|b.
_opari_values() {
    "$1" "$2" --help 2>/dev/null | sed -n "s/^  \(-., \)\?$3=\([^ ]*|[^ ]*\) .*/\2/p" | tr '|' ' '
}

# When nothing is offered, bash completes file names.
_opari() {
    local opari=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]}
    local before=${COMP_WORDS[COMP_CWORD - 1]} commands command=rewrite choices=
    commands=$(_opari_words "$opari")
    grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands" && command=${COMP_WORDS[1]}

    # Bash parts --option=value into three words.
    [[ $word == = ]] && word=
    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}

    COMPREPLY=()
    if [[ $command == cc && $COMP_CWORD -gt 1 || " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        return
    elif [[ $word == -* ]]; then
        choices=$(_opari_words "$opari" "$command")
    elif ((COMP_CWORD == 1)); then
        choices=$commands
    elif [[ $before =~ ^--[a-z-]+$ ]]; then
        choices=$(_opari_values "$opari" "$command" "$before")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _opari opari
