#!/usr/bin/env python3
"""Spreads the probability forwards from 0-0, and adds up the scores at which team 1 has won."""

import sys

words = sys.stdin.read().split()
n, halves = int(words[0]), (float(words[1]), float(words[2]))
reached = [[0.0] * (n + 1) for _ in range(n + 1)]
reached[0][0] = 1.0
for a in range(n):
    for b in range(n):
        p = halves[max(a, b) // 5 % 2]
        reached[a + 1][b] += reached[a][b] * p
        reached[a][b + 1] += reached[a][b] * (1 - p)
print(sum(reached[n]))
