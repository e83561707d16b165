from math import isqrt

n = int(input())
roots = []
while n > 0:
    roots.append(isqrt(n))
    n -= roots[-1] ** 2
print(len(roots))
print(*roots)
