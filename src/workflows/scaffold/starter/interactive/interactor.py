"""Run as `interactor INPUT ANSWER FEEDBACK/`, with stdin and stdout joined to the submission."""

import re
import sys
from pathlib import Path
from typing import NoReturn

MAX_QUESTIONS = 10


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(43)


n, x = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
questions = 0
while True:
    # The submission may print anything, and nothing that it prints may crash the interactor.
    move = re.fullmatch(rb"\s*([?!])\s+(\d{1,9})\s*", sys.stdin.buffer.readline(100))
    if not move or not 1 <= int(move[2]) <= n:
        reject("expected ? or !, and a number from 1 to n")
    y = int(move[2])
    if move[1] == b"!":
        break
    questions += 1
    if questions > MAX_QUESTIONS:
        reject("too many questions")
    print(int(x <= y), flush=True)
if y != x:
    reject("that is not the hidden number")
if any(line.strip() for line in sys.stdin.buffer):
    reject("output after the answer")
sys.exit(42)
