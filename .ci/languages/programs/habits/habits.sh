# Bash copies a string to assign it, so what it holds is in pieces: 64 KiB ones for the array, 1 KiB ones as objects.
[[ $ONLINE_JUDGE ]] || exit 1
export LC_ALL=C
read -r depth array objects garbage lines
down() { if (($1)); then down $(($1 - 1)); reached=$((reached + 1)); fi; }
reached=0
down "$depth"
printf -v large %65000s ""
small=${large:0:950}
for ((i = 0; i < array * 16; i++)); do held[i]=$large; done
for ((i = 0; i < objects * 1024; i++)); do kept[i]=$small; done
for ((i = 0; i < garbage * 16; i++)); do blocks[i % 4]=$large; done
for ((i = 0; i < lines; i++)); do printf '%0499d\n' 0; done
echo $((reached + ${#held[@]} / 16 + ${#kept[@]} / 1024))
exit 0
