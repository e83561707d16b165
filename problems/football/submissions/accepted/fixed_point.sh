#!/bin/bash
# The shell has only integers, so chances are counted in billionths. A match of at most 199 goals
# then gathers an error below 2e-7.
one=1000000000
read -r -d '' n p1 p2
printf -v p1 %.9f "$p1"
printf -v p2 %.9f "$p2"
halves=($((10#${p1/./})) $((10#${p2/./})))
for ((b = 0; b < n; b++)); do wins[b]=$one; done
wins[n]=0
for ((a = n - 1; a >= 0; a--)); do
    for ((b = n - 1; b >= 0; b--)); do
        ((p = halves[(a > b ? a : b) / 5 % 2], wins[b] = (p * wins[b] + (one - p) * wins[b + 1] + one / 2) / one))
    done
done
printf '%d.%09d\n' $((wins[0] / one)) $((wins[0] % one))
