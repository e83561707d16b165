#!/usr/bin/env python3
"""Tracks the mover's expected margin over the opponent, which changes sign when the move passes."""

import sys


def main() -> None:
    pairs, unseen = map(int, sys.stdin.read().split())
    row, choice = [0.0], "none"
    for n in range(1, pairs + 1):
        previous, row = row, [float(n)]
        for u in range(1, min(n, unseen) + 1):
            known = n - u
            # The pair goes to the mover once, and to the opponent once for each known card.
            new = ((1 - known) * (1 + previous[u - 1]) - 2 * (u - 1) * row[u - 2]) / (n + u - 1)
            choice = "gamble"
            if known and -row[u - 1] > new:
                new, choice = -row[u - 1], "safe"
            twin = known * (1 + previous[u]) if known else 0
            row.append((twin + 2 * u * new) / (n + u))
    print(f"{(pairs + row[unseen]) / 2:.9f} {choice}")


main()
