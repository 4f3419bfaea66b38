"""Finding the rows of data in a text, between its title and header and its footer."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile

from chaoswf.series.reading.cells import ISO_DATE, NOT_A_NUMBER, Kind, kind_of, usual_kind
from chaoswf.series.reading.numbers import shown_marks
from chaoswf.series.reading.separators import LONE, SPACES, find_separator, split

# A comment fills a line or ends one. "#N/A" and "#DIV/0!" are values.
_NOT_AN_ERROR = r"(?!N/A|NA\b|[A-Z/0]+[!?])"
COMMENT = re.compile(rf'^[ \t]*(?:#{_NOT_AN_ERROR}|%|//).*|[ \t]#[ \t][^\n",;\t]*$', re.MULTILINE)

_COMMENT_MARKS = (f"#{_NOT_AN_ERROR}", "%", "//")
_OFFSET_FROM_UTC = re.compile(r":\d\d(?:\.\d+)?[-+](?!00:00)")
_LINE = re.compile(r".+")
_SAMPLE_LINES = 120
_LONGEST_PREAMBLE = 10_000
_LINES_TO_LOOK_AHEAD = 4
_STARTS_WITH_VALUE = re.compile(r"[\s\"(]*[-+−–]?[.,]?\d")
_ENDS_WITH_DECIMAL = re.compile(r"\d[.,]\d+$")
_SUMMARY_WORD = re.compile(
    r"(?:grand |sub)?(?:totals?|sum|mean|average|median|min|max|count"
    r"|st(?:d|andard)?\.? ?(?:dev\w*)?):?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    """How the rows of data are written."""

    separator: str
    kinds: tuple[Kind, ...]  # Of each cell of a usual row.
    widest: int
    decimal: str | None  # The decimal mark, if it is known.
    labels: set[str]  # Words such as "mean" that many rows have, and so mark no row of totals.
    iso_dates: tuple[int, ...]  # The cells that pandas can read as dates while it parses.

    @property
    def typed(self) -> list[int]:
        """Which cells hold a number or a time."""
        return [i for i, kind in enumerate(self.kinds) if kind not in ("text", "empty")]

    @property
    def used_width(self) -> int:
        """How many cells there are up to the last that holds a number or a time."""
        return self.typed[-1] + 1

    def is_header(self, line: str) -> bool:
        """Whether a line gives each of several columns its own name, as no faulty row would."""
        cells = [] if COMMENT.match(line) else split(line, self.separator)
        names = {cells[i] for i in self.typed if i < len(cells) and kind_of(cells[i]) == "text"}
        return len(names) == len(self.typed) > 1 and len(cells) == len(self.kinds)

    def is_clean(self, line: str) -> bool:
        """Whether a line has no text where values belong."""
        pairs = zip(split(COMMENT.sub("", line), self.separator), self.kinds, strict=False)
        return not any(kind_of(cell) == "text" and kind != "text" for cell, kind in pairs)

    def is_data(self, line: str) -> bool:
        """Whether a line is a row of data. One with a bad value is, so that it gets reported."""
        cells = split(COMMENT.sub("", line), self.separator)
        needed = self.used_width if self.separator == SPACES else min(2, len(self.kinds))
        if len(cells) < needed or any(_is_total(c) and c not in self.labels for c in cells):
            return False
        if self.kinds[0] != "empty" and _is_pandas_header(cells):
            return False
        cells += [""] * (len(self.kinds) - len(cells))
        key = next((i for i in self.typed if self.kinds[i] != "number"), self.typed[0])
        others = {kind_of(cells[i]) for i in self.typed if i != key}
        if kind_of(cells[key]) == self.kinds[key]:
            return True
        if kind_of(cells[key]) == "empty" and self.kinds[key] == "number":
            has_value = "number" in others or cells[key].lower() in NOT_A_NUMBER
            return has_value and "text" not in others
        is_value = _STARTS_WITH_VALUE.match(cells[key]) or _ENDS_WITH_DECIMAL.search(cells[key])
        return bool(is_value) and "number" in others


def find_layout(text: str, decimal: str | None, separator: str | None = None) -> Layout:
    """Judge the layout from lines spread over the whole text."""
    lines = _likely_data(text)
    if not lines:
        raise ValueError("it has no rows of numbers")
    separator = separator or find_separator(lines, _heading(text), decimal)
    rows = [split(line, separator) for line in lines]
    rows = [row for row in rows if any(kind_of(cell) not in ("text", "empty") for cell in row)]
    if not rows:
        raise ValueError(f"it has no rows of numbers; a line reads {lines[-1][:60]!r}")
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width))
    usual = [row for row in rows if len(row) == width]
    kinds = tuple(usual_kind(cells) for cells in zip(*usual, strict=True))
    if not set(kinds) - {"text", "empty"}:
        raise ValueError("it has no column of numbers")
    marks = shown_marks(cell for row in usual for cell in row)
    decimal = decimal or (marks.pop() if len(marks) == 1 else None)
    words = Counter(cell for row in usual for cell in row if _is_total(cell))
    labels = {word for word, count in words.items() if count > 2}
    iso_dates = tuple(i for i in range(width) if all(_is_plain_iso(row[i]) for row in usual))
    return Layout(separator, kinds, max(widths), decimal, labels, iso_dates)


def data_span(text: str, layout: Layout) -> tuple[int, int]:
    """Where the first row of data starts in `text`, and where the last one ends."""
    for line in _LINE.finditer(text):
        if layout.is_data(line[0]) and _starts_data(line, layout):
            return line.start(), _end_of_data(text, layout)
    raise ValueError("it has no rows of numbers")


def _starts_data(line: re.Match[str], layout: Layout) -> bool:
    """Whether a line that looks like data is not a title or an instrument's settings."""
    text = line.string
    ahead = [m[0] for m in islice(_LINE.finditer(text, line.end()), _LINES_TO_LOOK_AHEAD)]
    above = text[: line.start()].split("\n")
    for header, row in pairwise(ahead):
        if layout.is_header(header) and header not in above and layout.is_data(row):
            return False
    # A title may begin with a number. Unlike a faulty first row, no data follow it.
    return layout.is_clean(line[0]) or any(map(layout.is_data, ahead[:1]))


def _end_of_data(text: str, layout: Layout) -> int:
    text = text.rstrip("\n")
    stop = len(text)
    while not layout.is_data(text[(begin := text.rfind("\n", 0, stop) + 1) : stop]):
        stop = begin - 1
    return stop


def without_comments(text: str) -> str:
    """The text with its comments blanked. Only lines with a mark are looked at, for speed."""
    marks = (pattern for pattern in _COMMENT_MARKS if pattern[0] in text)
    starts = {text.rfind("\n", 0, m.start()) + 1 for mark in marks for m in re.finditer(mark, text)}
    pieces, done = [], 0
    for start in sorted(starts):
        end = len(text) if (end := text.find("\n", start)) < 0 else end
        pieces += [text[done:start], COMMENT.sub("", text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def is_blank(line: str, separator: str) -> bool:
    """Whether a line is an empty row. In a lone column, "" is how programs write an empty cell."""
    return not line.strip(" \t" if separator == LONE else f' \t"{separator}')


def _is_plain_iso(cell: str) -> bool:
    """Offsets change with summer time, and pandas does not mix them while it parses."""
    return bool(ISO_DATE.fullmatch(cell)) and not _OFFSET_FROM_UTC.search(cell)


def _likely_data(text: str) -> list[str]:
    """Lines with digits, evenly spread; of those, the ones that start with a value if any do."""
    if len(text) < 40 * _SAMPLE_LINES:
        lines = text.split("\n")
    else:
        spread = range(0, len(text), len(text) // _SAMPLE_LINES)
        starts = sorted({text.rfind("\n", 0, at) + 1 for at in spread})
        lines = [text[at : end if (end := text.find("\n", at)) >= 0 else None] for at in starts]
    lines = [line for line in (COMMENT.sub("", line) for line in lines) if re.search(r"\d", line)]
    starting = [line for line in lines if _STARTS_WITH_VALUE.match(line)]
    return starting if 2 * len(starting) >= len(lines) else lines


def _heading(text: str) -> str:
    """The line right above the first that starts with a value, leaving out comments."""
    lines = (line for line in text[:_LONGEST_PREAMBLE].split("\n") if not COMMENT.match(line))
    above = ["", *takewhile(lambda line: not _STARTS_WITH_VALUE.match(line), lines)]
    named = [line for line in above if kind_of(line) == "text"]
    # A line of several words that stands apart from the data is a title.
    return named[-1] if named and (above[-1].strip() or " " not in named[-1].strip()) else ""


def _is_total(cell: str) -> bool:
    return bool(_SUMMARY_WORD.fullmatch(cell))


def _is_pandas_header(cells: list[str]) -> bool:
    """pandas heads an index and unnamed columns with ",0,1"."""
    return len(cells) > 1 and cells == ["", *map(str, range(len(cells) - 1))]
