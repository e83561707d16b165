"""Reads the input, calls the submission, and prints what it returns."""

import sys

from largest import largest

n, *a = map(int, sys.stdin.read().split())
print(largest(a))
