#!/usr/bin/env python3
"""Searches the game, valuing a win at 1 and a loss at -1, and remembers each position."""

import sys
from functools import lru_cache


def gamble(n: int, c: int, lead: int) -> float:
    known = n - c - 1
    total = value(n - 1, c, lead + 1) - known * value(n - 1, c, 1 - lead)
    if c:
        total -= 2 * c * value(n, c - 1, -lead)
    return total / (n + c)


@lru_cache(maxsize=None)
def value(n: int, u: int, lead: int) -> float:
    if u == 0 or abs(lead) > n:
        return (lead + n > 0) - (lead + n < 0)
    if u == n:
        return gamble(n, u - 1, lead)
    new = max(gamble(n, u - 1, lead), -value(n, u - 1, -lead))
    return ((n - u) * value(n - 1, u, lead + 1) + 2 * u * new) / (n + u)


pairs, unseen, margin = map(int, sys.stdin.read().split())
print(f"{(1 + gamble(pairs, unseen, margin)) / 2:.9f} {(1 - value(pairs, unseen, -margin)) / 2:.9f}")
