"""The quick way through a long file gives what the general way does, faults included."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chaoswf.series.reading import long_text
from chaoswf.series.reading.options import Options

VALUES = np.random.default_rng(5).normal(size=3000).round(5)
TIMES = pd.date_range("2020-01-01", periods=3000, freq="h")
ROWS = {
    "x": [str(x) for x in VALUES],
    "t,x": [f"{i / 2},{x}" for i, x in enumerate(VALUES)],
    "t x y": [f" {i}  {x} {-x}" for i, x in enumerate(VALUES)],
    "date,x": [f"{t:%Y-%m-%dT%H:%MZ},{x}" for t, x in zip(TIMES, VALUES, strict=True)],
    "site,x": [f"north,{x}" for x in VALUES],
    "date;x": [
        f"{t:%d/%m/%Y %H:%M};{x}".replace(".", ",") for t, x in zip(TIMES, VALUES, strict=True)
    ],
}
ODDITIES = [
    lambda row: row,
    lambda row: "",
    lambda row: "  ",
    lambda row: "NaN",
    lambda row: "# " + row,
    lambda row: row + " # checked",
    lambda row: row + "x",
    lambda row: row + ",7",
    lambda row: row + " 7",
    lambda row: '"' + row,
    lambda row: row + "\n" + row,
    lambda row: row[:3],
]


def outcome(read, text):
    try:
        series = read(text, "x")
    except ValueError as error:
        return str(error)
    return series.summary, series.values.tobytes(), series.time.values.tobytes()


@settings(
    derandomize=True,
    deadline=None,
    max_examples=120,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    header=st.sampled_from(list(ROWS)),
    oddity=st.sampled_from(ODDITIES),
    row=st.sampled_from([0, 1777, 2999]),
    title=st.sampled_from([[], ["\ufeff# Température", ""], ['A 5" gauge']]),
    footer=st.sampled_from([[], [""], ["", " ", ""], ["End"]]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_both_ways_agree(read, monkeypatch, header, oddity, row, title, footer, ending):
    rows = ROWS[header].copy()
    rows[row] = oddity(rows[row])
    text = "\n".join([*title, header, *rows, *footer]).replace("\n", ending)
    monkeypatch.setattr(long_text, "MIN_BYTES", 10**9)
    general = outcome(read, text)
    monkeypatch.setattr(long_text, "MIN_BYTES", 0)
    assert outcome(read, text) == general


@pytest.mark.parametrize("header", ROWS)
def test_a_regular_file_goes_the_quick_way(tmp_path, monkeypatch, header):
    monkeypatch.setattr(long_text, "MIN_BYTES", 0)
    (path := tmp_path / "x.csv").write_text("\n".join(["# Title", header, *ROWS[header], ""]))
    table = long_text.read_long_text(path, Options())
    np.testing.assert_array_equal(next(c.cells for c in table.columns if c.name == "x"), VALUES)
