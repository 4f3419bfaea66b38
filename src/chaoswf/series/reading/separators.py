"""Finding what separates the cells of a line of text."""

import csv
import re
from itertools import pairwise

from chaoswf.series.reading.cells import kind_of

SPACES = " "
# Stands in for the separator of a file with one column. It is ASCII's "unit separator".
LONE = "\x1f"

_MAX_WORDS_IN_NAME = 4
_FIRST_FIELD = re.compile(r" *([-+]?\d{1,20}),")
_PROVES_ONE_NUMBER = re.compile(r" *(?:-0,\d+|[-+]?\d+,0\d+|[-+]?\d+) *")


def split(line: str, separator: str) -> list[str]:
    """The cells of one line, without their quotes and padding."""
    if separator == SPACES:
        line = line.replace("\t", " ").strip()
    if '"' not in line:
        cells = line.split(None if separator == SPACES else separator)
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def find_separator(lines: list[str], heading: str, decimal: str | None) -> str:
    """The separator of most of `lines`, a sample of the file. `heading` is its last header line."""
    for separator in "\t;|":
        if _separates(separator, lines) and not (separator == "\t" and _also_spaced(lines)):
            return separator
    if _separates(",", lines) and not _commas_are_in_numbers(lines, heading, decimal):
        return ","
    return SPACES if _separates(SPACES, lines) and not _spaced_thousands(lines) else LONE


def _most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _separates(separator: str, lines: list[str]) -> bool:
    rows = (split(line, separator) if separator in line + SPACES else [] for line in lines)
    return _most([len(row) > 1 and any(kind_of(cell) != "text" for cell in row) for row in rows])


def _also_spaced(lines: list[str]) -> bool:
    """Whether tabs only help to line up columns that spaces separate too."""

    def is_spaced(line: str) -> bool:
        cells = split(line, "\t")
        return any(kind_of(cell) == "text" and _all_values(cell.split()) for cell in cells)

    return _most([is_spaced(line) for line in lines])


def _all_values(cells: list[str]) -> bool:
    return all(kind_of(cell) != "text" for cell in cells)


def _spaced_thousands(lines: list[str]) -> bool:
    """Whether the lines are like "1 234,5" and "987,6": one number each, and not all spaced."""
    counts = {len(line.split()) for line in lines}
    return 1 in counts and all(kind_of(line) == "number" for line in lines)


def _commas_are_in_numbers(lines: list[str], heading: str, decimal: str | None) -> bool:
    words = [word for line in lines for word in line.split() if "," in word]
    inside = [kind_of(w) == "number" and "," not in (w[0], w[-1]) for w in words]
    if sum(inside) < 0.9 * len(inside):
        return False
    if _most([len(line.split()) > 1 for line in lines]):
        few_names = len(heading.split()) < len(lines[-1].split())
        names_joined = few_names and re.search(r"\S,\S", heading)
        return not (names_joined or _most([_splits_cleanly_at_commas(line) for line in lines]))
    return decimal == "," or _is_one_column(lines, heading, decimal)


def _splits_cleanly_at_commas(line: str) -> bool:
    """In "0,5 500,2" the middle, "0 500", is no number with its thousands spaced."""
    cells = split(line, ",")
    return _all_values(cells) and not any(" " in c and kind_of(c) == "number" for c in cells)


def _is_one_column(lines: list[str], heading: str, decimal: str | None) -> bool:
    """Lines like "12,5" are one number with a decimal comma, or two whole numbers."""
    if _first_counts_up(lines):
        return False
    proofs = sum(bool(_PROVES_ONE_NUMBER.fullmatch(line)) for line in lines)
    if "," in heading:  # Two names, unless it is like "Level, m".
        return not decimal and proofs > 1 + len(lines) // 20
    if 0 < len(heading.split()) <= _MAX_WORDS_IN_NAME or any("," not in line for line in lines):
        return True
    if decimal or proofs:
        return not decimal
    raise ValueError(
        f"a line such as {lines[0].strip()!r} could be one number or two; "
        "use `decimal=,` if the comma is a decimal mark, and `decimal=.` if it separates columns"
    )


def _first_counts_up(lines: list[str]) -> bool:
    firsts = [int(match[1]) for match in map(_FIRST_FIELD.match, lines) if match]
    return len(firsts) > 3 and all(a < b for a, b in pairwise(firsts))
