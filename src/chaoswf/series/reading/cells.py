"""Telling from its spelling whether a cell holds a number, a date, nothing or text."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

Kind = Literal["number", "date", "clock", "empty", "text"]

NOT_A_NUMBER = frozenset({"nan", "-nan", "na", "n/a", "#n/a", "#na", "<na>", "null", "none"})
NO_VALUE = NOT_A_NUMBER | {
    *("", "-", "--", "---", "–", "—", ".", "..", "...", "?", "n.a.", "missing", "nodata"),
    *("#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"),
}

# Typographic minus signs, no-break spaces and full-width characters, as their plain forms.
_PLAIN = {0x2212: "-", 0x2013: "-", 0x2019: "'", 0xA0: " ", 0x2009: " ", 0x202F: " "} | {
    code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)
}
_GROUPED = r"[1-9]\d{0,2}(?:%s\d{3})+"
_UNSIGNED = "|".join(
    (
        r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[ed][-+]?\d+)?",
        _GROUPED % "," + r"(?:\.\d*)?",
        _GROUPED % r"\." + r"(?:,\d*)?",
        _GROUPED % "[ ']" + r"(?:[.,]\d*)?",
        "inf(?:inity)?",
    )
)
# Accounts write a negative number in brackets, or with the minus after it.
NUMBER = re.compile(
    rf"(?:(?P<bracket>\()|(?P<sign>[-+]))?(?:[$€£] ?)?(?P<digits>{_UNSIGNED})(?: ?[%€])?"
    r"(?(bracket)\)|(?(sign)|(?P<minus>-)?))",
    re.IGNORECASE,
)
CLOCK = re.compile(
    r"(?P<hour>\d+):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?P<fraction>[.,]\d+)?"
    r"(?P<half> ?[ap]m)?(?P<zone> ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?))?",
    re.IGNORECASE,
)
ELAPSED = re.compile(rf"(?:(?P<days>\d+) days?,? )?{CLOCK.pattern}", re.IGNORECASE)
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +"
MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(MONTH_NAMES)})[a-z]*\.?"
_DAY = "|".join(
    (
        r"\d{1,4}(?P<mark>[-/.])\d{1,2}(?P=mark)\d{1,4}",
        r"\d{4}[-/m]\d\d?|\d\d?[-/]\d{4}|\d{4}[- ]?q[1-4]",
        rf"(?:\d{{1,4}}[-/ .]{{0,2}})?{_MONTH}[-/ ]?\d{{1,4}}(?:,? \d{{4}})?",
        rf"\d{{4}}[-/ ]{_MONTH}",
        r"\d{8}(?=[t ]\d\d:)",
    )
)
DATE = re.compile(
    rf"(?:{WEEKDAY})?(?P<day>{_DAY})(?:(?P<joint>,? +|[t_])(?P<clock>{CLOCK.pattern}))?",
    re.IGNORECASE,
)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?)?")


def plain(cell: str) -> str:
    """The cell without its padding, in plain characters."""
    return (cell if cell.isascii() else cell.translate(_PLAIN)).strip()


def plain_time(cell: str) -> str:
    """The same, without the brackets or apostrophes that logs put round a time."""
    return plain(cell).strip("[]'")


def kind_of(cell: str) -> Kind:
    """What one cell holds."""
    text = plain(cell)
    if text.lower() in NO_VALUE:
        return "empty"
    if NUMBER.fullmatch(text):
        return "number"
    if DATE.fullmatch(time := plain_time(text)):
        return "date"
    return "clock" if ELAPSED.fullmatch(time) else "text"


def usual_kind(cells: Iterable[str]) -> Kind:
    """What a column holds. Stray text does not make it text: it is reported when it is read."""
    counts = Counter(map(kind_of, cells))
    text = counts.pop("text", 0)
    counts.pop("empty", None)
    for kind, count in counts.most_common(1):
        if 3 * count >= text:
            return kind
    return "text" if text else "empty"
