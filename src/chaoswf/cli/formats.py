"""Results as aligned text, JSON and CSV."""

import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 4) -> str:
    """Columns lined up: text to the left, numbers to the right, and "-" for NaN."""
    body = [list(row) for row in rows]
    lines = [list(header), *([shown(cell, digits) for cell in row] for row in body)]
    for i in range(len(header)):
        width = max(len(line[i]) for line in lines)
        align = str.ljust if all(isinstance(row[i], str) for row in body) else str.rjust
        for line in lines:
            line[i] = align(line[i], width)
    return "\n".join("  ".join(line).rstrip() for line in lines)


def shown(cell: Any, digits: int = 4) -> str:
    """A value to `digits` significant figures; a large one keeps all of its whole part."""
    if not isinstance(cell, float):
        return "".join(letter if letter.isprintable() else " " for letter in str(cell))
    if math.isnan(cell):
        return "-"
    return f"{cell:.0f}" if 10 ** (digits - 1) <= abs(cell) < 1e12 else f"{cell:.{digits}g}"


def as_json(record: Any) -> str:
    """Strict JSON, with null for NaN. It may hold arrays, and DataFrames (a record a row)."""
    return json.dumps(_plain(record), indent=2, allow_nan=False)


def write_csv(table: "pd.DataFrame", path: Path) -> None:
    """Write a table in which no text, in a cell or a name, can run as a spreadsheet's formula."""
    safe = table.rename(columns=_as_text)
    for i, dtype in enumerate(safe.dtypes):
        if dtype.kind == "O":
            safe.isetitem(i, safe.iloc[:, i].map(_as_text))
    safe.to_csv(path, index=False, lineterminator="\n")


def _as_text(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_STARTS_A_FORMULA)
    return f"'{cell}" if is_formula else cell


def _plain(value: Any) -> Any:
    import numpy as np
    import pandas as pd

    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, np.datetime64 | pd.Timestamp):
        return pd.Timestamp(value).isoformat()
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, list | tuple | range | np.ndarray):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, Path) else value
