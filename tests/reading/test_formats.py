"""Workbooks, and NumPy, MATLAB and NetCDF files."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_array_equal
from scipy.io import savemat

import chaoswf as cw

VALUES = np.random.default_rng(4).normal(5, 2, 30).round(3)
DAYS = pd.date_range("2021-03-05", periods=30)
TABLE = pd.DataFrame({"date": DAYS, "level": VALUES})


def test_a_workbook_with_a_cover_and_an_offset_table(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame([["Gauge", 7]]).to_excel(book, sheet_name="Cover", header=False, index=False)
        TABLE.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=2)
    series = cw.read_series(path, 2)
    assert_array_equal(series, VALUES)
    assert_array_equal(series.time, DAYS)


def test_several_sheets_of_data_need_a_choice(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        TABLE.to_excel(book, sheet_name="North", index=False)
        TABLE.assign(level=-VALUES).to_excel(book, sheet_name="South", index=False)
    with pytest.raises(ValueError, match="`sheet`: 'North', 'South'"):
        cw.read_series(path)
    for sheet in ("south", 2):
        assert_array_equal(cw.read_series(path, sheet=sheet), -VALUES)


def test_an_empty_cell_in_a_lone_column_of_a_sheet_is_a_gap(tmp_path):
    values = np.where(np.arange(30) == 9, np.nan, VALUES)
    pd.DataFrame({"x": values}).to_excel(path := tmp_path / "book.xlsx", index=False)
    assert_array_equal(cw.read_series(path), values)


@pytest.mark.parametrize("arrange", [np.ravel, np.atleast_2d, np.vstack])
def test_vectors_of_any_orientation(tmp_path, arrange):
    np.save(tmp_path / "x.npy", arrange(VALUES))
    savemat(tmp_path / "x.mat", {"x": arrange(VALUES), "rate": 100, "note": "text"})
    for name in ("x.npy", "x.mat"):
        assert_array_equal(cw.read_series(tmp_path / name), VALUES)


def test_a_matrix_with_a_time_column(tmp_path):
    np.save(path := tmp_path / "x.npy", np.array([np.arange(30) / 2, VALUES]))
    series = cw.read_series(path)
    assert_array_equal(series, VALUES)
    assert series.attrs["dt"] == 0.5


def test_matlab_structs_and_arrays_of_several_lengths(tmp_path):
    contents = {"run": {"y": VALUES, "t": np.arange(30) / 2}, "gains": VALUES[:12]}
    savemat(path := tmp_path / "x.mat", contents)
    with pytest.raises(ValueError, match=r"'run\.y', 'run\.t', 'gains'"):
        cw.read_series(path)
    assert cw.read_series(path, "y").attrs["dt"] == 0.5


def test_netcdf_with_a_fill_value_and_a_single_place(tmp_path):
    values = np.where(np.arange(30) == 9, np.nan, VALUES)
    level = ("place", "time"), values[None], {"units": "m"}
    dataset = xr.Dataset({"level": level}, {"time": DAYS, "place": [3]})
    dataset.to_netcdf(path := tmp_path / "x.nc", encoding={"level": {"_FillValue": -999}})
    series = cw.read_series(path)
    assert_array_equal(series, values)
    assert_array_equal(series.time, DAYS)
    assert series.units == "m"


@pytest.mark.parametrize(("unit", "calendar"), [("day", "360_day"), ("month", "standard")])
def test_netcdf_times_that_are_not_dates(tmp_path, unit, calendar):
    time = "time", np.arange(30), {"units": f"{unit}s since 2000-01-01", "calendar": calendar}
    xr.Dataset({"x": ("time", VALUES)}, {"time": time}).to_netcdf(path := tmp_path / "x.nc")
    series = cw.read_series(path)
    assert (series.attrs["dt"], series.dt_unit) == (1, unit)


def test_one_realisation_of_a_study(tmp_path):
    xr.Dataset({"x": (("realisation", "time"), [VALUES, -VALUES])}).to_netcdf(tmp_path / "x.nc")
    assert_array_equal(cw.read_series(tmp_path / "x.nc", "x_2"), -VALUES)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((3, 4, 5)), r"no vector or matrix.*\(3, 4, 5\)"),
        (VALUES * 1j, "complex128 values"),
        (np.array([{}, {}]), "not a readable NumPy file"),
    ],
)
def test_arrays_that_are_no_series(tmp_path, array, message):
    np.save(path := tmp_path / "x.npy", array)
    with pytest.raises(ValueError, match=message):
        cw.read_series(path)


@pytest.mark.parametrize("suffix", ["xlsx", "npy", "mat", "nc", "xls", "csv"])
def test_damaged_and_absent_files(tmp_path, suffix):
    path = tmp_path / f"x.{suffix}"
    with pytest.raises(ValueError, match="no such file"):
        cw.read_series(path)
    path.write_bytes(bytes(range(256)))
    with pytest.raises(ValueError, match=rf"x\.{suffix}: .* not "):
        cw.read_series(path)
