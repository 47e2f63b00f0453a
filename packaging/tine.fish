# The program knows its own options; where it offers nothing, files are completed.
function __tine_choices
    set -l current (commandline -ct)
    tine --complete (commandline -opc)[2..-1] "$current" 2>/dev/null | string match -r '.+'
end
complete -c tine -n '__tine_choices >/dev/null' -f -a '(__tine_choices)'
