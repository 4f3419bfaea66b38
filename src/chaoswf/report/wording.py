"""How axes, settings and numbers are written in figures and on the page."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from chaoswf.report.statistics import BAND

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SYMBOLS = {"tau": "τ", "length": "N", "horizon": "T"}
AXIS_LABELS = {
    "m": "Embedding dimension m",
    "window": "Window (samples)",
    "tau": "Delay τ (samples)",
    "k": "Neighbours k",
    "q": "Principal components q",
    "noise": "Noise (% of the standard deviation)",
    "length": "Length N (samples)",
    "horizon": "Horizon T (samples)",
}
AXIS_NAMES = {
    "m": "embedding dimension",
    "tau": "delay",
    "k": "number of neighbours",
    "q": "number of principal components",
    "noise": "noise level",
}


def symbol(axis: str) -> str:
    return SYMBOLS.get(axis, axis)


def axis_name(axis: str) -> str:
    return AXIS_NAMES.get(axis, axis)


def value_text(axis: str, value: Any) -> str:
    if axis == "noise":
        return f"{100 * value:g} %"
    return value if axis == "strategy" else f"{int(value):,}"


def settings_text(settings: Mapping[str, Any]) -> str:
    """Such as "τ = 5, k = 16, noise = 5 %, iterated"."""
    return ", ".join(
        value if axis == "strategy" else f"{symbol(axis)} = {value_text(axis, value)}"
        for axis, value in settings.items()
    )


def grid_text(axes: Mapping[Any, Sequence[Any]]) -> str:
    """Such as "m = 2 to 20 (19 values); k = 8, 16"."""
    return "; ".join(f"{symbol(axis)} = {_values_text(axis, v)}" for axis, v in axes.items())


def _values_text(axis: str, values: Sequence[Any]) -> str:
    texts = [value_text(axis, value) for value in sorted(values)]
    if len(texts) > 5:
        return f"{texts[0]} to {texts[-1]} ({len(texts)} values)"
    return ", ".join(texts)


def series_text(settings: Mapping[str, Any]) -> str:
    """Where a series comes from, and its settings."""
    source = settings.get("system") or settings.get("file")
    hidden = ("name", "system", "file")
    given = {k: v for k, v in settings.items() if v is not None and k not in hidden}
    texts = (f"{k} = {v:.6g}" if isinstance(v, float) else f"{k} = {v}" for k, v in given.items())
    return ", ".join([str(source), *texts])


def with_units(name: str, attributes: Mapping[Any, Any]) -> str:
    """Such as "flow (m3/s)", from a variable's attributes. A pure number has only its name."""
    units = attributes.get("units")
    return name if units in (None, "", "1") else f"{name} ({units})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number_text(value: float) -> str:
    """Three significant digits, or a dash for NaN."""
    if math.isnan(value):
        return "–"
    text = f"{value:,.0f}" if 99.95 <= abs(value) < 1e6 else f"{value:#.3g}"
    return "0" if value == 0 else typeset(text)


def typeset(number: str) -> str:
    """Turn "-2.5e-06" into "−2.5×10⁻⁶", and "1e+04" into "10⁴"."""
    digits, _, power = number.partition("e")
    digits = digits.replace("-", "−")
    if not power:
        return digits
    factor = "" if digits == "1" else f"{digits}×"
    return f"{factor}10{str(int(power)).translate(_SUPERSCRIPTS)}"


def unbroken(text: str) -> str:
    """Keep each "name = value" on one line."""
    return text.replace(" = ", "\xa0=\xa0").replace(" %", "\xa0%")


def uncertain_text(value: float, uncertainty: float) -> str:
    """An estimate, to the two digits of its uncertainty."""
    if math.isnan(value):
        return "no estimate"
    if not 0 < uncertainty < math.inf:
        return number_text(value)
    places = min(max(1 - math.floor(math.log10(uncertainty)), 0), 8)
    return f"{value:z.{places}f} ± {uncertainty:.{places}f}".replace("-", "−")


def range_text(low: float, high: float) -> str:
    return "–" if math.isnan(low) else f"{number_text(low)} to {number_text(high)}"


def band_text() -> str:
    return f"{100 * BAND[0]:g}–{100 * BAND[1]:g} %"
