#compdef tine
# The program knows its own options; where it offers nothing, files are completed.
local -a choices=(${(f)"$(${words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (( $#choices )); then compadd -a choices; else _files; fi
