import sys

from game import play

n, u = map(int, sys.stdin.read().split())
lead, move = play(n, u)
print(f"{(n + lead) / 2:.9f} {move}")
