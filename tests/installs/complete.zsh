# complete.zsh SET-UP LINE: prints what Tab makes of the line, in an interactive zsh that has run SET-UP.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "$1; bindkey -e; show() { print -r -- \"<\"\"<\$BUFFER>\"\">\"; exit; }; zle -N show; bindkey '^T' show; print re''ady"
zpty -r shell screen '*ready*'
zpty -n -w shell "$2"$'\t\C-T'
zpty -r shell screen '*<<*>>*'
print -r -- "${${screen##*<<}%%>>*}"
