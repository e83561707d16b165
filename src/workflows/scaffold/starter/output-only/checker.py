"""Run as `checker INPUT ANSWER OUTPUT`. Prints a fraction from 0 to 1, and a message on stderr."""

import sys
from pathlib import Path
from typing import NoReturn


def score(fraction: float, message: str) -> NoReturn:
    print(fraction)
    print(message, file=sys.stderr)
    sys.exit(0)


given, answer, output = (Path(name).read_bytes().split() for name in sys.argv[1:4])
n, best = int(given[0]), int(answer[0])

# The output may hold anything, and nothing in it may crash the checker.
if not output or not all(word.isdigit() and len(word) <= 9 and 1 <= int(word) <= n for word in output):
    score(0, "expected numbers from 1 to n")
k, *roots = map(int, output)
if len(roots) != k:
    score(0, "expected k, and then k numbers")
if sum(root * root for root in roots) != n:
    score(0, "the squares do not add up to n")
if k < best:
    sys.exit("the output is better than the jury's answer")
score(best / k, f"{k} squares, and the best is {best}")
