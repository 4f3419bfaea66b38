"""Files as pandas, numpy, R, MATLAB and loggers write them."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_array_equal
from scipy.io import savemat

import chaoswf as cw

X, Y = np.random.default_rng(4).normal(size=(2, 60)).round(3)
HOURS = pd.date_range("2021-03-02", periods=60, freq="h")
WITH_GAP = np.where(np.arange(60) == 7, np.nan, X)


def rows(times, separator=","):
    """The row at index 7 is skipped, which only a time that was understood can show."""
    return [f"{time}{separator}{x}" for time, x in zip(times, WITH_GAP, strict=True) if x == x]


@pytest.mark.parametrize("values", [X + 20, np.append(X, 1.0), np.arange(100, 160) % 7 + 50])
def test_the_header_of_an_unnamed_series_without_its_index(read, values):
    series = read(pd.Series(values).to_csv(index=False))
    assert_array_equal(series, values)
    assert "taken as a header" in series.summary


def test_the_header_of_an_unnamed_frame(read):
    series = read(pd.DataFrame(np.column_stack([np.arange(60) / 4, X])).to_csv(index=False))
    assert_array_equal(series, X)
    assert series.attrs["dt"] == 0.25


def test_a_first_zero_that_may_be_data_is_kept_and_mentioned(read):
    sine = np.sin(np.arange(60) / 5).round(4)
    series = read([f"{value:g}" for value in sine])
    assert_array_equal(series, sine)
    assert "taken as data" in series.summary
    assert "taken as" not in read(["0", "0", "1.5", "0", "2.25"]).summary


def test_weeks_as_pandas_writes_them(read):
    weeks = pd.period_range("2020-01-06", periods=60, freq="W")
    series = read(pd.Series(WITH_GAP, weeks).dropna().to_csv())
    assert_array_equal(series, WITH_GAP)
    assert_array_equal(series.time, weeks.start_time)


@pytest.mark.parametrize("separator", ["\t", " "])
@pytest.mark.parametrize("quote", ['"', ""])
@pytest.mark.parametrize("labelled", [False, True])
def test_r_gives_its_row_numbers_no_name(read, separator, quote, labelled):
    table = [["'x'", "'y'", "'flag'"]]
    table += [[f"'{i + 1}'", str(X[i]), str(Y[i]), "'ok'"] for i in range(60)]
    lines = [separator.join(row if labelled else row[:-1]).replace("'", quote) for row in table]
    assert_array_equal(read(lines, "x"), X)
    assert_array_equal(read(lines, "y"), Y)


def test_a_header_that_leaves_out_a_last_column_of_text(read):
    lines = ["time\tx\ty", *(f"{i + 1}\t{X[i]}\t{Y[i]}\tok" for i in range(60))]
    assert_array_equal(read(lines, "y"), Y)


def test_series_along_lines(read, tmp_path):
    path = tmp_path / "wide.txt"
    np.savetxt(path, [np.arange(60) / 4, X], header="t, then x")
    assert_array_equal(cw.read_series(path), X)
    np.savetxt(path, [X, Y], delimiter=",")
    assert_array_equal(cw.read_series(path, 2), Y)
    assert_array_equal(read(str(X.tolist())), X)


@pytest.mark.parametrize(
    ("lines", "step"),
    [
        (["Time,x", *rows(f"{i / 4:g} sec" for i in range(60))], (0.25, "s")),
        (["when,x", *rows(hour.ctime() for hour in HOURS)], (1, "h")),
        (rows((f"[{hour}]" for hour in HOURS), " "), (1, "h")),
        (["'Elapsed','x'", *rows(f"'0:{i / 4:06.3f}'" for i in range(60))], (0.25, "s")),
        (["n,millis,x", *(f"{n},{r}" for n, r in enumerate(rows(range(0, 600, 10))))], (10, "ms")),
        (["created,time,x", *rows(f"2022-01-01,{hour}" for hour in HOURS)], (1, "h")),
        (["Samples,Rate", "60,4", "t,x", *rows(range(60))], (1, "")),
        (["Exported,Station", "2022-01-05,4711", "", "date,x", *rows(HOURS)], (1, "h")),
        (["t,x", *rows(range(60))[:2], "t,x", *rows(range(60))[2:]], (1, "")),
        (["date,x,event", *rows(HOURS), "2021-03-04 11:07:00,,stopped"], (1, "h")),
        (
            [
                "TIMESTAMP_START,TIMESTAMP_END,x",
                *rows(f"{hour:%Y%m%d%H%M},{hour:%Y%m%d%H}59" for hour in HOURS),
            ],
            (1, "h"),
        ),
    ],
)
def test_loggers(read, lines, step):
    series = read(lines)
    assert_array_equal(series, WITH_GAP)
    assert (series.attrs["dt"], series.dt_unit) == step


@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H:%M CET", "%d:%H:%M:000"])
def test_times_in_an_unknown_spelling_are_not_passed_over(read, spelling):
    lines = ["measured,x", *rows(HOURS.strftime(spelling))]
    with pytest.raises(ValueError, match="time=none"):
        read(lines)
    assert_array_equal(read(lines, time="none"), np.delete(X, 7))


def test_a_faulty_first_row_is_no_header(read):
    with pytest.raises(ValueError, match=r"'about 0\.0'.*line 2"):
        read(["t,x", "about 0.0,0.5", *rows(range(1, 61))])


@pytest.mark.parametrize("is_coordinate", [False, True])
def test_netcdf_times_along_numbered_observations(tmp_path, is_coordinate):
    dataset = xr.Dataset({"x": ("obs", X), "time": ("obs", HOURS)}).drop_isel(obs=7)
    (dataset.set_coords("time") if is_coordinate else dataset).to_netcdf(tmp_path / "station.nc")
    series = cw.read_series(tmp_path / "station.nc")
    assert_array_equal(series, WITH_GAP)
    assert_array_equal(series.time, HOURS)


def test_a_matlab_workspace_with_its_parameters(tmp_path):
    savemat(tmp_path / "run.mat", {"t": np.arange(60) / 4, "x": X, "start": [1.0, 2.0, 3.0]})
    assert_array_equal(cw.read_series(tmp_path / "run.mat"), X)


def test_codes_in_one_list_and_a_code_that_never_occurs(read):
    lines = ["x", "0", "-5", *map(str, X + 9)]
    assert_array_equal(read(lines, missing="0,-5"), [np.nan, np.nan, *X + 9])
    assert "0.99 does not occur in column 'x'" in read(lines, missing=["0,99", "none"]).summary


@pytest.mark.parametrize("step", ["1e30day", "1e30year", "1.2.3h"])
def test_an_absurd_step_is_refused(read, step):
    with pytest.raises(ValueError, match="expected a step"):
        read(rows(HOURS), resample=step)
