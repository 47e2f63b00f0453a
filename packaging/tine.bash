# Completion for bash. The program knows its own options; where it offers nothing, files are completed.
_tine() {
    mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _tine tine
