from functools import cache
import sys

n, first, second = map(float, sys.stdin.read().split())


@cache
def win(ours, theirs):
    if n in (ours, theirs):
        return float(ours == n)
    leader = max(ours, theirs)
    p = second if 5 <= leader % 11 else first
    return p * win(ours + 1, theirs) + (1 - p) * win(ours, theirs + 1)


print(f"{win(0, 0):.9f}")
