# Completion of runview for bash. The program itself says what may come next.

_runview() {
    local cur prev words cword
    _init_completion -n =: || return
    local program=${words[0]/#\~\//$HOME/} offer
    local -a offers
    mapfile -t offers < <("$program" --complete "${words[@]:1:cword}" 2>/dev/null)
    [[ $cur == --*=* ]] && cur=${cur#*=}
    for offer in "${offers[@]%%$'\t'*}"; do
        case $offer in
        :files) _filedir ;;
        :folders) _filedir -d ;;
        "$cur"*) COMPREPLY+=("$offer") ;;
        esac
    done
    __ltrim_colon_completions "$cur"
}

complete -F _runview runview
