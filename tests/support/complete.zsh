# Prints what an interactive zsh offers at the end of a line: complete.zsh FUNCTIONS LINE
zmodload zsh/zpty
export FUNCTIONS=$1 OFFERED=$(mktemp)
zpty shell zsh -f -i
zpty -w shell 'fpath+=($FUNCTIONS); autoload -U compinit; compinit -u -i -D -C; comppostfuncs=(finish)'
zpty -w shell 'compadd() { local -a hits; [[ " $* " == *" -"[DOA]" "* ]] || { builtin compadd -O hits "$@"; print -l -- $hits >>$OFFERED }; builtin compadd "$@" }'
zpty -w shell 'finish() { print "FIN""ISHED" }; print "REA""DY"'
zpty -r shell seen '*READY*'
zpty -w -n shell "$2"$'\t'
zpty -r shell seen '*FINISHED*'
zpty -d shell
cat $OFFERED
rm $OFFERED
