"""Codes for missing values are never data, and honest data are not taken for codes."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import chaoswf as cw

RANDOM = np.random.default_rng(3)
NORMAL = RANDOM.normal(size=3000)
COUNTS = RANDOM.poisson(40, 3000).astype(float)


def coded(values, code, rows=(17,)):
    return [str(code if i in rows else value) for i, value in enumerate(values)]


@pytest.mark.parametrize(
    ("values", "code", "rows"),
    [
        (NORMAL, -999, [17]),
        (NORMAL, 9999, [0]),
        (NORMAL, 1e20, [2999]),
        (NORMAL, -9.99, [17]),
        (NORMAL * 10, -99.99, [17]),
        (NORMAL * 10, -200, [17]),
        (NORMAL * 10, -32768, range(2000)),
        (NORMAL * 2000, -999, [5, 900]),
        (NORMAL, -555, [5, 6, 900]),
        (COUNTS, -1, [17]),
        (COUNTS * 100, -200, [17]),
        (COUNTS.clip(40, 42) - 40, -1, [17]),
        (1013 + NORMAL, 0, [5, 6, 900]),
    ],
)
def test_an_undeclared_code_stops_and_a_declared_one_is_a_gap(read, values, code, rows):
    lines = coded(values, code, rows)
    with pytest.raises(ValueError, match=f"line {rows[0] + 1}\\).*missing={re.escape(str(code))}`"):
        read(lines)
    assert_array_equal(np.flatnonzero(read(lines, missing=code).isnull()), rows)
    assert read(lines, missing="none")[rows[0]] == code


def test_declaring_one_code_does_not_excuse_another(read):
    lines = ["-9999", "999.9", *coded(NORMAL, -999)]
    for declared in ([], [-999], [-999, "-9999"]):
        with pytest.raises(ValueError, match="looks like a code"):
            read(lines, missing=declared)
    assert read(lines, missing=[-999, -9999, 999.9]).isnull().sum() == 3


def test_words_can_be_codes(read):
    assert np.isnan(read(coded(NORMAL, "ice"), missing="Ice")[17])


def test_a_code_in_single_precision(tmp_path):
    np.save(path := tmp_path / "x.npy", np.append(NORMAL, -99.99).astype(np.float32))
    with pytest.raises(ValueError, match=r"missing=-99\.99`"):
        cw.read_series(path)
    assert np.isnan(cw.read_series(path, missing=-99.99)[-1])


@pytest.mark.parametrize(
    "values",
    [
        np.sign(NORMAL),
        np.sign(NORMAL.round()),
        np.sin(np.arange(400) * np.pi / 10).round(6),
        (NORMAL * 8).round(),
        (NORMAL * 700).round(),
        np.exp(2 * NORMAL).round(1),
        np.where(NORMAL > 0, 1000 + NORMAL, 0),
        np.arange(-200, 1000),
        np.append(NORMAL, 57.3),
        NORMAL * 1e25,
        np.full(20, 7.5),
    ],
)
def test_honest_data_pass(read, values):
    assert_array_equal(read([str(value) for value in values]), values)
