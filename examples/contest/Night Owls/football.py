from functools import cache
import sys

n, *chances = sys.stdin.read().split()
n, chances = int(n), [float(chance) for chance in chances]


@cache
def win(ours, theirs):
    if n in (ours, theirs):
        return float(ours == n)
    p = chances[max(ours, theirs) // 5 % 2]
    return p * win(ours + 1, theirs) + (1 - p) * win(ours, theirs + 1)


print(f"{win(0, 0):.9f}")
