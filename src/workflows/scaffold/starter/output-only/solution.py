from math import isqrt

n = int(input())
best: list[list[int]] = [[]]
for m in range(1, n + 1):
    best.append(min((best[m - root * root] + [root] for root in range(1, isqrt(m) + 1)), key=len))
print(len(best[n]))
print(*best[n])
