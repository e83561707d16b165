#!/usr/bin/env python3
"""An input validator, written by domare from the problem's declaration.

Usage: declared.py [SUBTASK] < INPUT

What is particular to the problem is at the end of this file.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

VALID, INVALID = 42, 43
LONGEST_NUMBER, LARGEST_EXPONENT, LARGEST_POWER = 64, 240, 4096
INTEGER = re.compile(rb"[+-]?(0|[1-9][0-9]*)")
REAL = re.compile(rb"[+-]?(?=\.?[0-9])(0|[1-9][0-9]*)?(\.[0-9]*)?([eE](?P<exponent>[+-]?[0-9]+))?")


class InvalidError(Exception):
    """Says why the input is refused."""


def require(holds: object, what: str) -> None:
    if not holds:
        raise InvalidError(f"it breaks `{what}`")


def over(dividend: int, divisor: int) -> int:
    require(divisor > 0, "a divisor is positive")
    return dividend // divisor


def remainder(dividend: int, divisor: int) -> int:
    return dividend - over(dividend, divisor) * divisor


def power(base: int, exponent: int) -> int:
    require(exponent >= 0 and base.bit_length() * exponent <= LARGEST_POWER, "an exponent is in range")
    return int(base**exponent)


def rounds(count: int) -> range:
    require(count >= 0, "a count is not negative")
    return range(count)


class Reader:
    """Takes the input's values in turn, and notes where its lines should end."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.tokens = text.split()
        self.taken = 0
        self.line_ends = [0]
        self.last_rounds = 0

    def token(self, name: str) -> bytes:
        if self.taken == len(self.tokens):
            raise InvalidError(f"the input ends before {name}")
        self.taken += 1
        return self.tokens[self.taken - 1]

    def refuse(self, name: str, cause: str) -> InvalidError:
        return InvalidError(f"{name} is {self.tokens[self.taken - 1][:80].decode(errors='replace')!a}, {cause}")

    def integer(self, name: str, low: int, high: int) -> int:
        token = self.token(name)
        if len(token) > LONGEST_NUMBER or not INTEGER.fullmatch(token):
            raise self.refuse(name, "which is not a plain integer")
        value = int(token)
        if not low <= value <= high:
            raise self.refuse(name, f"outside {low}..{high}")
        return value

    def real(self, name: str, low: Fraction | int, high: Fraction | int, decimals: int | None = None) -> Fraction:
        token = self.token(name)
        match = len(token) <= LONGEST_NUMBER and REAL.fullmatch(token)
        if not match or abs(int(match["exponent"] or 0)) > LARGEST_EXPONENT:
            raise self.refuse(name, "which is not a plain number")
        value = Fraction(token.decode())
        if decimals is not None and 10**decimals % value.denominator:
            raise self.refuse(name, f"with more than {decimals} decimals")
        if not low <= value <= high:
            raise self.refuse(name, f"outside {low}..{high}")
        return value

    def word(self, name: str, low: int, high: int, pattern: str, any_case: bool = False) -> str:
        """Gives it as words are told apart and ordered."""
        token = self.token(name)
        word = (token.upper() if any_case else token).decode()
        if not re.fullmatch(pattern, word, re.ASCII | (re.IGNORECASE if any_case else 0)):
            raise self.refuse(name, f"which does not fit {pattern!a}")
        if not low <= len(word) <= high:
            raise self.refuse(name, f"of length {len(word)}, outside {low}..{high}")
        return word

    def rounds_to_end(self, most: int) -> Iterator[int]:
        """Stops early after a round that reads nothing, since no later one would read more."""
        start = None
        for number in rounds(most):
            if self.taken in (start, len(self.tokens)):
                return
            start, self.last_rounds = self.taken, number + 1
            yield number

    def count(self, name: str, low: int, high: int) -> int:
        """How many rounds there were to the end of the input."""
        require(low <= self.last_rounds <= high, f"{name} in {low}..{high}")
        return self.last_rounds

    def end_line(self) -> None:
        self.line_ends.append(self.taken)

    def end(self, strict_layout: bool) -> None:
        require(self.taken == len(self.tokens), "nothing follows the last value")
        if strict_layout:
            lines = (self.tokens[start:end] for start, end in zip(self.line_ends, self.line_ends[1:]))
            tidy = b"".join(b" ".join(line) + b"\n" for line in lines)
            require(self.text == tidy, "the values are on their declared lines, one space apart")


class Column:
    """The values that some variables take in the rounds of one repeat."""

    def __init__(self, names: str, *promises: str) -> None:
        self.names, self.promises = names, promises
        self.rows: list[tuple[Any, ...]] = []

    def add(self, *row: object) -> None:
        self.rows.append(row)

    def check_values(self) -> None:
        if "sorted" in self.promises:
            require(self.rows == sorted(self.rows), f"{self.names} are sorted")
        if "distinct" in self.promises:
            require(len(set(self.rows)) == len(self.rows), f"{self.names} are distinct")

    def check_graph(self, vertices: int) -> None:
        edges, graph = self.rows, f"the graph of {self.names}"
        if "loops" not in self.promises:
            require(all(start != end for start, end in edges), f"{graph} has no loop")
        if "parallel" not in self.promises:
            different = {edge if "directed" in self.promises else (min(edge), max(edge)) for edge in edges}
            require(len(different) == len(edges), f"{graph} has no edge twice")
        if "connected" in self.promises:
            joins = self.count_joins()
            require(vertices - joins <= 1, f"{graph} is connected")
            require("tree" not in self.promises or joins == len(edges), f"{graph} is a tree")
        if "acyclic" in self.promises:
            require(not self.has_directed_cycle(), f"{graph} is acyclic")

    def count_joins(self) -> int:
        """How many edges join two parts, by union-find."""
        parents: dict[int, int] = {}

        def root(vertex: int) -> int:
            while vertex in parents:
                parents[vertex] = parents.get(parents[vertex], parents[vertex])
                vertex = parents[vertex]
            return vertex

        for start, end in self.rows:
            if root(start) != root(end):
                parents[root(start)] = root(end)
        return len(parents)

    def has_directed_cycle(self) -> bool:
        """Peels off the vertices that nothing points to. A cycle is what remains."""
        targets: dict[int, list[int]] = defaultdict(list)
        arrivals: dict[int, int] = defaultdict(int)
        for start, end in self.rows:
            targets[start].append(end)
            arrivals[end] += 1
        free = [vertex for vertex in targets if not arrivals[vertex]]
        while free:
            for target in targets[free.pop()]:
                arrivals[target] -= 1
                if not arrivals[target]:
                    free.append(target)
        return any(arrivals.values())


def main(validate: Callable[[Reader, str | None], None], strict_layout: bool) -> int:
    read = Reader(sys.stdin.buffer.read())
    try:
        validate(read, sys.argv[1] if sys.argv[1:] else None)
        read.end(strict_layout)
    except (InvalidError, UnicodeDecodeError) as cause:
        print(f"after {read.taken} values: {cause}", file=sys.stderr)
        return INVALID
    return VALID
