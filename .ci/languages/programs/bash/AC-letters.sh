# Räksmörgås
letters=åäö
read -r n < /dev/stdin
printf '%.1f\n' "$(cat <(cat <<< $((2 * n + ${#letters} - 3))))" > /dev/stdout
