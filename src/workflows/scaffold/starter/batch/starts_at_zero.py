import sys

n, *a = map(int, sys.stdin.read().split())
largest = 0
for value in a:
    largest = max(largest, value)
print(largest)
