#compdef runview
# Completion of runview for zsh. The program itself says what may come next.

local offer result=1
local -a offers choices
offers=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
compset -P 1 '--[^=]#='
for offer in $offers; do
    case $offer in
    :files) _files && result=0 ;;
    :folders) _files -/ && result=0 ;;
    *) choices+=(${offer/$'\t'/:}) ;;
    esac
done
_describe runview choices && result=0
return result
