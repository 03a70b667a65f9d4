# Bash completion for heaplab. It asks the program, so it knows whatever that one does.
# shellcheck shell=bash disable=SC2207

# The first words of one section of `heaplab list`.
_heaplab_listed() {
    "$1" list | sed -n "/^$2/,/^\$/s/^  \([^ ][^ ]*\).*/\1/p"
}

_heaplab() {
    local program=$1 word=$2 previous=$3 verb=${COMP_WORDS[1]} words='' prefix=''
    if [ "$COMP_CWORD" = 1 ]; then
        words=$("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        return
    elif [[ $word == -* ]]; then
        words=$("$program" "$verb" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
    elif [ "$previous" = --strategy ]; then
        prefix=${word%"${word##*,}"}
        words=$(_heaplab_listed "$program" Strategies)
    elif [ "$previous" = --set ] || [ "$previous" = --vary ]; then
        words=$(_heaplab_listed "$program" Settings | sed 's/$/=/')
        compopt -o nospace 2>/dev/null
    elif [[ $previous == --* ]]; then
        # Help shows an option's choices as a|b|c.
        words=$("$program" "$verb" --help 2>/dev/null |
            awk -v option="$previous" '$1 == option && gsub(/\|/, " ", $2) { print $2 }')
    elif [[ $previous != -* ]]; then
        words=$(_heaplab_listed "$program" Workloads)
    fi
    COMPREPLY=($(compgen -P "$prefix" -W "$words" -- "${word#"$prefix"}"))
}

complete -o default -F _heaplab heaplab
