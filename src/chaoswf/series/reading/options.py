"""What a caller can say about a file, where the file does not say it."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

_CHOICES = {"dates": ("day-first", "month-first"), "decimal": (".", ",")}


@dataclass(frozen=True)
class Options:
    """The options of `read_series`, which describes them."""

    missing: Any = None
    time: str | int | None = None
    dt: float | None = None
    dates: str | None = None
    decimal: str | None = None
    resample: str | float | None = None
    sheet: str | int | None = None
    encoding: str = "utf-8-sig"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise ValueError(
                    f"`{name}` is {value!r}; expected {choices[0]!r} or {choices[1]!r}"
                )
        try:
            "".encode(self.encoding)
        except LookupError:
            raise ValueError(f"there is no encoding called {self.encoding!r}") from None
        if self.dt is not None and not (isinstance(self.dt, Real) and 0 < self.dt < math.inf):
            raise ValueError(f"`dt` must be a number above zero, not {self.dt!r}")

    @property
    def gap_numbers(self) -> list[float]:
        """The numbers that stand for a missing value."""
        return [code for code in self._declared() if isinstance(code, float)]

    @property
    def gap_words(self) -> list[str]:
        """The words that stand for a missing value; "" for an empty line."""
        words = [code for code in self._declared() if isinstance(code, str)]
        return ["" if word.lower() == "blank" else word for word in words]

    @property
    def trusts_values(self) -> bool:
        """Whether "none" was declared: numbers that look like codes are then data."""
        return "none" in {word.lower() for word in self.gap_words}

    @property
    def ignores_times(self) -> bool:
        """Whether the rows are to be taken as they come."""
        return isinstance(self.time, str) and self.time.lower() == "none"

    def _declared(self) -> list[float | str]:
        return [] if self.missing is None else listed_codes(self.missing)


def listed_codes(missing: Any) -> list[float | str]:
    """One code or several. "-99,9" is one number, and "-999,-99" a list."""
    if np.iterable(missing) and not isinstance(missing, str):
        return [code for item in missing for code in listed_codes(item)]
    code = _number_or_word(missing)
    return [code] if isinstance(code, float) else [*map(_number_or_word, code.split(","))]


def _number_or_word(code: Any) -> float | str:
    """A missing-value code as a number if it is one, however it was typed."""
    try:
        return float(code.replace(",", ".") if isinstance(code, str) else code)
    except (TypeError, ValueError):
        return str(code).strip()
