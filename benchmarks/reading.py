"""Reading a million rows with `read_series`, against `pandas.read_csv` told the right options.

Run as `python -m benchmarks.reading`. The target is a ratio of at most 2.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import chaoswf as cw

ROWS = 1_000_000
REPEATS = 5


def cases() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any], dict[str, Any]]]:
    """Each case: its name, its table, and the options of `to_csv` and of `read_csv`."""
    x = cw.simulate("lorenz", ROWS)
    short, t = x.round(4), np.arange(ROWS) / 100
    dates = np.datetime64("2020-01-01T00:00:00") + np.arange(ROWS) * np.timedelta64(1, "m")
    iso = {"parse_dates": ["date"], "date_format": "ISO8601"}
    german = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y %H:%M"}
    gaps = np.where(np.arange(ROWS) % 997 == 5, np.nan, short)
    yield "one column, 17 digits", pd.DataFrame({"x": x}), {}, {}
    yield "one column, 4 decimals", pd.DataFrame({"x": short}), {}, {}
    yield "time and value", pd.DataFrame({"t": t, "x": short}), {}, {}
    yield "time and value, with gaps", pd.DataFrame({"t": t, "x": gaps}), {}, {}
    yield "ISO dates", pd.DataFrame({"date": dates, "x": short}), {}, iso
    skipped = pd.DataFrame({"date": dates, "x": gaps}).dropna()
    yield "ISO dates, with skipped rows", skipped, {}, iso
    yield (
        "day-first dates, decimal commas",
        pd.DataFrame({"date": dates, "x": short}),
        german,
        german | {"parse_dates": ["date"]},
    )
    others = {f"y{i}": np.roll(short, i) for i in range(1, 5)}
    yield "one of six columns", pd.DataFrame({"t": t, "x": short, **others}), {}, {}


def seconds(read: Callable[[], Any]) -> float:
    start = time.perf_counter()
    read()
    return time.perf_counter() - start


def main() -> None:
    print("| File | pandas (s) | chaoswf (s) | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "series.csv")
        for name, table, writing, reading in cases():
            table.to_csv(path, index=False, **writing)
            readers = partial(pd.read_csv, path, **reading), partial(cw.read_series, path, "x")
            np.testing.assert_allclose(readers[1]().dropna("time"), table["x"].dropna(), rtol=1e-12)
            timings = [[seconds(read) for read in readers] for _ in range(REPEATS)]
            theirs, ours = np.min(timings, axis=0)
            print(f"| {name} | {theirs:.3f} | {ours:.3f} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
