#!/usr/bin/env python3
"""Weighs each layout of the suit by dealing its cards, one at a time, into the hands' vacant places."""

import sys
from math import comb, perm

words = sys.stdin.read().split()
m, q = int(words[0]), float(words[1])
west = sum(comb(m, low) * perm(13, low + 1) * perm(13, m - low + 1) for low in range(2, m + 1))
east = sum(comb(m, low) * perm(13, low) * perm(13, m - low + 2) for low in range(2, m + 1))
print(f"{west / (west + q * east):.9f} {west / east:.9f}")
