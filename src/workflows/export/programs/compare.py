#!/usr/bin/env python3
"""An output validator that compares as domare's built-in checkers do.

Usage: compare.py INPUT ANSWER FEEDBACK/ MODE [absolute E] [relative E] < OUTPUT

MODE is the name of one of them. A tolerance is inclusive, and is decided on the decimal text.
"""

from __future__ import annotations

import itertools
import re
import sys
from collections.abc import Sequence
from pathlib import Path

ACCEPTED, REJECTED = 42, 43
NUMBER = re.compile(rb"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?)([0-9]+))?")
# Digits kept beyond the answer's own. They cover every tolerance from 1e-300 to 1e300.
SPARE_DIGITS = 1000


class Exact:
    """The number `units` * 10^`exponent`."""

    def __init__(self, units: int, exponent: int) -> None:
        self.units, self.exponent = units, exponent

    def __neg__(self) -> Exact:
        return Exact(-self.units, self.exponent)


def parse(token: bytes, longest: int) -> Exact:
    """Digits past the `longest` become a single one, which compares the same and keeps this linear."""
    match = NUMBER.fullmatch(token)
    if not match:
        raise ValueError(f"{show(token)} is not a number")
    sign, whole, decimals, power_sign, power = match.groups(b"")
    written = (whole + decimals).lstrip(b"0")
    digits = written.rstrip(b"0")
    if len(digits) > longest:
        digits = digits[:longest] + b"1"
    exponent = int(power_sign + (power.lstrip(b"0")[:longest] or b"0"))
    return Exact(int(sign + (digits or b"0")), exponent - len(decimals) + len(written) - len(digits))


def sum_is_negative(*terms: Exact) -> bool:
    """A gap between exponents that the smaller terms cannot bridge is narrowed, so 1e-999999999 is cheap."""
    unbridgeable = max(term.units.bit_length() for term in terms) // 3 + 2
    total, exponent = 0, max(term.exponent for term in terms)
    for term in sorted(terms, key=lambda term: -term.exponent):
        total = total * 10 ** min(exponent - term.exponent, unbridgeable) + term.units
        exponent = term.exponent
    return total < 0


class Tolerance:
    def __init__(self, flags: list[str]) -> None:
        given = dict(zip(flags[::2], flags[1::2]))
        bounds = [given.get(kind, "0") for kind in ("absolute", "relative")]
        self.absolute, self.relative = (parse(bound.encode(), SPARE_DIGITS) for bound in bounds)
        self.rough_absolute, self.rough_relative = (float(bound) for bound in bounds)

    def allows(self, answer: bytes, output: bytes) -> bool:
        # Doubles pass a number only where their rounding cannot matter.
        near, far = float(answer), float(output)
        rounding = (abs(near) + abs(far)) * 1e-15 + (1 + self.rough_relative) * 1e-305
        if abs(near - far) + rounding < 0.999 * max(self.rough_absolute, self.rough_relative * abs(near)):
            return True
        expected, got = (parse(token, len(answer) + SPARE_DIGITS) for token in (answer, output))
        share = Exact(self.relative.units * abs(expected.units), self.relative.exponent + expected.exponent)
        return any(
            not sum_is_negative(bound, expected, -got) and not sum_is_negative(bound, got, -expected)
            for bound in (self.absolute, share)
        )


def show(text: bytes | None) -> str:
    return "nothing" if text is None else ascii(text[:80].decode(errors="replace"))


def token_matches(answer: bytes, output: bytes, tolerance: Tolerance) -> bool:
    is_zero_padded = len(answer) > 1 and answer.startswith(b"0") and answer.isdigit()
    if is_zero_padded or not NUMBER.fullmatch(answer):
        return answer.lower() == output.lower()
    return bool(NUMBER.fullmatch(output)) and tolerance.allows(answer, output)


def compare_tokens(answer: bytes, output: bytes, tolerance: Tolerance) -> str | None:
    for place, (expected, got) in enumerate(itertools.zip_longest(answer.split(), output.split()), 1):
        if expected != got and not (expected and got and token_matches(expected, got, tolerance)):
            return f"token {place}: expected {show(expected)}, got {show(got)}"
    return None


def compare_lines(answer: bytes, output: bytes, _: Tolerance) -> str | None:
    texts = ([line.rstrip() for line in text.rstrip().splitlines()] for text in (answer, output))
    for place, (expected, got) in enumerate(itertools.zip_longest(*texts), 1):
        if expected != got:
            return f"line {place}: expected {show(expected)}, got {show(got)}"
    return None


# A byte that is not UTF-8, which decodes as a surrogate, is most likely a letter of Windows-1252.
PIECE = re.compile(
    r"(?P<colour>\x1b\[[ -?]*.?)"
    r"|(?P<word>[\w\u221e\u207b\u0300-\u036f\udc80-\udcff]+)"
    r"|(?P<dots>\.\.+)"
    r"|(?P<point>[.,])"
    r"|(?P<sign>[-+\u2212\xb1\u2010-\u2015\ufe63\uff0d])"
    r"|(?P<operator>[/^*\xd7\xb7#'\u2019\xa0\u2009\u202f])"
    r"|(?P<other>.)",
    re.DOTALL,
)
NUMERIC = re.compile(
    r"[0-9]+(e[0-9]+)?|(?<=[0-9]\.)e[0-9]+|nan|inf|infinity|\u221e|(?<=\.#).+", re.IGNORECASE | re.ASCII
)
# The first point of `ca.0,55`: the number after it has one of its own.
PUNCTUATION = re.compile(r"[.,][0-9]+[.,][0-9]")
# The power of a unit, as in `m^2`, and the last group of `1 012`.
POWER = re.compile(r"\^-?[0-9]+")
THOUSANDS = re.compile(r" 0[0-9]{2}(?![0-9])")


def numbers(raw: bytes) -> list[bytes | None]:
    """One for each run of joined words with a numeric one in it. It is None unless it is one number: not `1/2`."""
    text = raw.decode(errors="surrogateescape")
    runs: list[str] = []
    found, run_start, at, previous = "", 0, 0, "other"
    while piece := PIECE.match(text, at):
        kind, end, ends_run = str(piece.lastgroup), piece.end(), False
        if kind == "word":
            kind = "digit" if "0" <= text[at] <= "9" else "letter"
            if NUMERIC.fullmatch(text, at, end):
                found = text[run_start:end]
            elif kind == "letter" and PUNCTUATION.match(text, end):
                end, ends_run = end + 1, True
            else:
                found = found if kind == "letter" else ""
                end = power.end() if (power := POWER.match(text, end)) else end
        elif kind == "operator":
            ends_run = not (found and previous in ("digit", "point", "operator"))
        elif kind == "other":
            ends_run = not (found and previous == "digit" and THOUSANDS.match(text, at))
        else:
            ends_run = kind not in ("point", "sign")
        if ends_run:
            runs.append(found)
            found, run_start = "", end
        at, previous = end, kind
    plain = (run.replace(",", ".").replace("\u2212", "-").encode(errors="replace") for run in [*runs, found] if run)
    return [number if NUMBER.fullmatch(number) else None for number in plain]


def compare_ends(wanted: Sequence[bytes | None], given: Sequence[bytes | None], tolerance: Tolerance) -> str | None:
    if not wanted or None in wanted:
        raise ValueError("the answer file has nothing to compare with")
    for expected, got in itertools.zip_longest(wanted, given[-len(wanted) :]):
        if not (expected and got and token_matches(expected, got, tolerance)):
            return f"expected {show(expected)}, got {show(got)}"
    return None


def compare_last_number(answer: bytes, output: bytes, tolerance: Tolerance) -> str | None:
    return compare_ends(numbers(answer)[-1:], numbers(output), tolerance)


def compare_last_numbers(answer: bytes, output: bytes, tolerance: Tolerance) -> str | None:
    return compare_ends(numbers(answer), numbers(output), tolerance)


def compare_last_tokens(answer: bytes, output: bytes, tolerance: Tolerance) -> str | None:
    return compare_ends(answer.split(), output.split(), tolerance)


def main() -> int:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    _, answer, feedback, mode, *flags = sys.argv[1:]
    compare = {
        "tokens": compare_tokens,
        "exact": compare_lines,
        "last-number": compare_last_number,
        "last-numbers": compare_last_numbers,
        "last-tokens": compare_last_tokens,
    }[mode]
    difference = compare(Path(answer).read_bytes(), sys.stdin.buffer.read(), Tolerance(flags))
    if difference is None:
        return ACCEPTED
    Path(feedback, "judgemessage.txt").write_text(difference + "\n")
    return REJECTED


if __name__ == "__main__":
    sys.exit(main())
