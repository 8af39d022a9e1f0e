# Completion for bash. It reads hqlc's own help, so it knows every command, option and rule.
_hqlc() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current == = ]] && current=
    if ((COMP_CWORD == 1)) || [[ $COMP_CWORD == 2 && $previous == help ]]; then
        words=$("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    elif [[ $COMP_CWORD == 2 && $previous == catalog ]]; then
        words='pull infer'
    else
        local help argument command=("${COMP_WORDS[1]}")
        [[ ${COMP_WORDS[1]} == catalog ]] && command+=("${COMP_WORDS[2]}")
        help=$("$1" "${command[@]}" --help 2> /dev/null)
        [[ $previous =~ ^--[a-z-]+$ ]] && argument=$(sed -n "s/^.\{6\}$previous \([^ ]*\).*/\1/p" <<< "$help")
        if [[ $argument == *'|'* ]]; then
            words=${argument//|/ }
        elif [[ $current == -* ]]; then
            words=$(sed -n 's/^.\{6\}\(--[a-z-]*\).*/\1/p' <<< "$help")
        elif [[ $argument == RULES || ${COMP_WORDS[1]} == rule ]]; then
            words=$("$1" rule | cut -d ' ' -f 1)
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _hqlc hqlc
