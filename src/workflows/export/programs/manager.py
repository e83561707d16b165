#!/usr/bin/env python3
"""A CMS manager that runs a Python manager or interactor in its own process, since CMS may allow no second one.

Usage: manager FROM_SUBMISSION TO_SUBMISSION ... < INPUT

What is particular to the problem is at the end of this file.
"""

from __future__ import annotations

import base64
import contextlib
import gc
import io
import os
import re
import runpy
import sys
import tempfile
from pathlib import Path

ROUNDING = 1e-9


def unpack(files: dict[str, str], main: str) -> Path:
    """Gives the main file's path."""
    try:
        folder = Path(tempfile.mkdtemp())
    except OSError:
        # CMS lets a manager write only here.
        folder = Path(tempfile.mkdtemp(dir="/dev/shm"))
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(base64.b64decode(content))
    return folder / main


def flush_files() -> None:
    """Does what the end of a process would."""
    for thing in gc.get_objects():
        if isinstance(thing, (io.TextIOWrapper, io.BufferedWriter)):
            with contextlib.suppress(OSError, ValueError):
                thing.flush()


def run(program: Path, args: list[str]) -> int:
    """Gives its exit code."""
    sys.argv, sys.path[0] = [str(program), *args], str(program.parent)
    try:
        runpy.run_path(str(program), run_name="__main__")
    except SystemExit as end:
        flush_files()
        if end.code is None or isinstance(end.code, int):
            return int(end.code or 0)
        print(end.code, file=sys.stderr)
        return 1
    flush_files()
    return 0


def testlib_outcome(status: int, said: str) -> float:
    if re.search(r"^partially correct \(", said, re.MULTILINE):
        raise ValueError("testlib's `_pc` is not supported")
    if status == 7:
        # The verdict follows any debug output.
        points = re.findall(r"^points\s+(\S+)", said, re.MULTILINE) or re.findall(r"points\s+(\S+)", said)
        return float(points[-1] if points else said.split()[0])
    return {0: 1, 42: 1, 1: 0, 2: 0, 4: 0, 8: 0, 43: 0}[status]


def kattis_outcome(status: int, feedback: Path) -> float:
    score, multiplier = feedback / "score.txt", feedback / "score_multiplier.txt"
    if status != 42 or not (score.exists() or multiplier.exists()):
        return {42: 1, 43: 0}[status]
    given = float((score if score.exists() else multiplier).read_text())
    # A score off the scale counts in full.
    return 1 if abs(given - 1) <= ROUNDING or (score.exists() and not 0 <= given <= 1) else given


def interact(program: Path, args: list[str], is_testlib: bool, has_answers: bool, gives_scores: bool) -> int:
    folder = Path(tempfile.mkdtemp(dir=program.parent))
    with open(0, "rb", closefd=False) as test:
        (folder / "input").write_bytes(test.read(int(test.readline()) if has_answers else -1))
        (folder / "answer").write_bytes(test.read())
    stdout, stderr = os.dup(1), os.dup(2)
    # The submission opens its input first.
    for stream, path, flags in [
        (1, sys.argv[2], os.O_WRONLY),
        (0, sys.argv[1], os.O_RDONLY),
        (2, str(folder / "stderr"), os.O_WRONLY | os.O_CREAT),
    ]:
        opened = os.open(path, flags)
        os.dup2(opened, stream)
        os.close(opened)
    sys.stdin, sys.stdout = os.fdopen(0, closefd=False), os.fdopen(1, "w", closefd=False)
    names = ["input", "output", "answer"] if is_testlib else ["input", "answer", ""]
    try:
        status = run(program, args + [f"{folder}/{name}" for name in names])
    except EOFError:
        # The submission has ended too soon. CMS would blame the manager for this, even if the submission crashed.
        status = 43
    finally:
        os.dup2(stderr, 2)
    said = (folder / "stderr").read_text(errors="replace")
    outcome = testlib_outcome(status, said) if is_testlib else kattis_outcome(status, folder)
    if not 0 <= outcome <= 1:
        raise ValueError(f"the interactor gave {outcome}, which is not between 0 and 1")
    if outcome < 1 and not gives_scores:
        outcome = 0
    os.write(stdout, f"{outcome}\n".encode())
    os.write(stderr, b"translate:%s\n" % {1.0: b"success", 0.0: b"wrong"}.get(outcome, b"partial"))
    # A flush at exit would fail if the submission has ended.
    os._exit(0)
