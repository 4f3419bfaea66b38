"""Time columns: the step, the dates, skipped rows and uneven sampling."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from chaoswf.series.reading.read import read_columns
from chaoswf.series.timeline import Timeline

VALUES = np.random.default_rng(2).normal(size=2000).round(3)


def lines(times, header="time,x"):
    return [header, *(f"{time},{x}" for time, x in zip(times, VALUES, strict=False))]


@pytest.mark.parametrize(
    ("spelling", "frequency", "step"),
    [
        ("%Y-%m-%dT%H:%M:%SZ", "6h", (6, "h")),
        ("%Y-%m-%d %H:%M:%S UTC", "90s", (90, "s")),
        ("%Y-%m-%d %H:%M:%S.%f", "20ms", (0.02, "s")),
        ("%m.%d.%Y", "D", (1, "day")),
        ("%d/%m/%Y", "D", (1, "day")),
        ("%m/%d/%y", "7D", (7, "day")),
        ("%d-%m-%Y %H:%M", "h", (1, "h")),
        ("%m/%d/%Y %I:%M:%S %p", "30min", (30, "min")),
        ("%d.%m.%Y", "MS", (1, "month")),
        ("%d/%m/%Y", "MS", (1, "month")),
        ("%m/%d/%Y", "MS", (1, "month")),
        ("%d %b %Y", "ME", (1, "month")),
        ('"%B %d, %Y"', "D", (1, "day")),
        ("%d-%b-%y", "30D", (30, "day")),
        ("%a %d %b %Y", "D", (1, "day")),
        ("%Y-%m", "QS", (3, "month")),
        ("%b-%y", "MS", (1, "month")),
        ("%YM%m", "MS", (1, "month")),
        ("%Y-%m-%d", "YE", (1, "year")),
        ("%Y%m%d", "D", (1, "day")),
        ("%Y%m", "MS", (1, "month")),
        ("%Y%m%d%H", "h", (1, "h")),
    ],
)
def test_dates_with_skipped_rows(read, spelling, frequency, step):
    dates = pd.date_range("2003-02-01", periods=50, freq=frequency)
    series = read(np.delete(lines(dates.strftime(spelling)), [8, 9, 30]))
    assert (series.attrs["dt"], series.dt_unit) == step
    assert_array_equal(series.time, dates)
    assert_array_equal(series, np.where(np.isin(range(50), [7, 8, 29]), np.nan, VALUES[:50]))
    following = pd.date_range(dates[-1], periods=15, freq=frequency)[1:]
    assert_array_equal(Timeline.of(series).after(np.arange(1, 15)), following)


@pytest.mark.parametrize(
    ("header", "spelling", "frequency"),
    [
        ("Date,Time,x", "%d/%m/%Y,%H:%M", "15min"),
        ("Date,Time,x", "%d/%m/%Y,%H.%M.%S", "h"),
        ("Time,Date,x", "%I:%M %p,%Y-%m-%d", "h"),
        ("Date,Time,x", "%Y-%m-%d,%H:%M", "25h"),
        ("date,time,x", "%Y-%m-%d,%H%M", "30min"),
        ("date,hour,x", "%Y-%m-%d,%H", "3h"),
        ("Year,Month,x", "%Y,%b", "MS"),
        ("day,month,year,x", "%d,%m,%Y", "D"),
        ("YEAR,DOY,x", "%Y,%j", "D"),
        ("YY,MM,DD,hh,mm,x", "%Y,%m,%d,%H,%M", "10min"),
        ("", "%Y,%m", "MS"),
        ("", "%Y,%m,%d,%H", "h"),
    ],
)
def test_time_in_several_columns(read, header, spelling, frequency):
    dates = pd.date_range("2003-12-01", periods=400, freq=frequency)
    series = read(lines(dates.strftime(spelling), header))
    assert_array_equal(series.time, dates)
    assert_array_equal(series, VALUES[:400])


def test_dates_written_as_counts(read):
    dates = pd.date_range("2021-03-10 20:00", periods=30, freq="20min")
    days = (dates - pd.Timestamp("1899-12-30")) / pd.Timedelta("1D")
    assert_array_equal(read(lines(days.round(8), "date,x")).time, dates)
    assert_array_equal(read(lines(dates.as_unit("s").astype(int), "timestamp,x")).time, dates)


def test_midnight_without_its_time(read):
    dates = pd.date_range("2021-03-13", periods=30, freq="6h")
    written = dates.strftime("%d/%m/%Y %H:%M").str.removesuffix(" 00:00")
    assert_array_equal(read(lines(written)).time, dates)


def test_midnight_as_the_end_of_the_day(read):
    written = [f"2021-03-{day} {hour:02}:00" for day in (13, 14) for hour in range(1, 25)]
    expected = pd.date_range("2021-03-13 01:00", periods=48, freq="h")
    assert_array_equal(read(lines(written)).time, expected)


def test_elapsed_times_as_pandas_writes_them(read):
    series = read(lines(pd.timedelta_range(0, periods=9, freq="18h")))
    assert (series.attrs["dt"], series.size) == (18 * 3600, 9)


def test_weekends_are_gaps_and_the_summary_says_so(read):
    series = read(lines(pd.bdate_range("2021-03-01", periods=20).date))
    assert "6 gaps (weekends are gaps" in series.summary


def test_two_digit_years_across_1969(read):
    dates = pd.date_range("1950-01-01", periods=400, freq="MS")
    assert_array_equal(read(lines(dates.strftime("%b-%y"))).time, dates)


@pytest.mark.parametrize("frequency", ["h", "D"])
def test_summer_time_with_offsets_is_even(read, frequency):
    dates = pd.date_range("2021-10-29", periods=100, freq=frequency, tz="Europe/Athens")
    series = read(lines(dates))
    assert_array_equal(series, VALUES[:100])
    assert series.attrs["dt"] == 1


def test_a_clock_runs_past_midnight(read):
    clock = pd.date_range("2021-01-01 23:00", periods=300, freq="10min").strftime("%H:%M:%S")
    series = read(lines(clock))
    assert (series.attrs["dt"], series.dt_unit, series.size) == (600, "s", 300)


def test_day_or_month_first_is_asked_when_both_are_even(read):
    written = lines(f"{day:02}/03/2021" for day in range(1, 13))
    with pytest.raises(ValueError, match=r"2021-03-01 or 2021-01-03.*dates=day-first"):
        read(written)
    assert read(written, dates="day-first").dt_unit == "day"
    assert read(written, dates="month-first").dt_unit == "month"


@pytest.mark.parametrize(
    ("dt", "places"), [(0.01, 2), (1 / 3, 3), (1 / 256, 3), (1e-9, 12), (5, 0)]
)
def test_rounded_times_and_a_long_gap(read, dt, places):
    written = lines(f"{i * dt:.{places}f}" for i in range(2000))
    series = read(written[:500] + written[1100:])
    assert series.attrs["dt"] == pytest.approx(dt, rel=1e-4)
    assert_array_equal(np.flatnonzero(series.isnull()), range(499, 1099))


@pytest.mark.parametrize("header", ["", "time,x", "Zeitpunkt,x"])
def test_uneven_sampling_stops_and_the_suggested_step_works(read, header):
    times = np.cumsum(np.random.default_rng(0).uniform(0.5, 1.5, 300)).round(3)
    with pytest.raises(ValueError, match=r"uneven.*`resample=1\.5`"):
        read(lines(times, header))
    expected = pd.Series(VALUES[:300]).groupby((times - times[0]) // 1.5).mean()
    assert_allclose(read(lines(times, header), resample=1.5), expected)
    assert_array_equal(read(lines(times, header), time="none"), VALUES[:300])


@pytest.mark.parametrize(("step", "rule"), [("1day", "D"), ("6h", "6h"), ("month", "MS")])
def test_resampling_dates_agrees_with_pandas(read, step, rule):
    minutes = np.random.default_rng(0).integers(0, 200_000, 900)
    dates = pd.Timestamp("2020-01-15") + pd.to_timedelta(minutes, "min")
    expected = pd.Series(VALUES[:900], dates).resample(rule).mean()
    series = read(lines(dates), resample=step)
    assert_allclose(series, expected)
    assert_array_equal(series.time, expected.index)


def test_resampling_jittered_times_keeps_one_row_a_step(read):
    times = np.arange(200) + np.random.default_rng(0).uniform(-0.15, 0.15, 200)
    assert_array_equal(read(lines(times), resample=1), VALUES[:200])


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([0, 1, 2, 2, 3, 4], "time 2 repeats at line 5.*resample"),
        ([0, 1, 2, 3, 0, 1, 2], "out of order at line 6"),
        ([0, 1, 2, 3, 4, 5e12], "jumps from 4 to 5e\\+12 at line 7"),
        (["2020-01-01", "2020-01-02", "2020-01-03", "2200-01-04"], "jumps.*line 5"),
    ],
)
def test_faulty_times_are_named(read, times, message):
    with pytest.raises(ValueError, match=message):
        read(lines(times))


def test_a_temperature_called_t_is_not_the_time(read):
    with pytest.raises(ValueError, match=r"several columns.*'T', 'x'"):
        read(lines(VALUES[::-1], "T,x"))


def test_time_is_found_in_any_place_and_beside_a_row_number(read):
    rows = [f"{i + 1},{x},{i / 8}" for i, x in enumerate(VALUES[:30])]
    series = read(["id,x,time_s", *rows])
    assert (series.name, series.attrs["dt"], series.dt_unit) == ("x", 0.125, "s")


def test_a_given_step_replaces_the_files_but_keeps_its_gaps(read):
    series = read(lines([0, 1, 2, 3, 4, 6, 7], "index,x"), dt=0.01)
    assert (series.attrs["dt"], series.size, int(series.count())) == (0.01, 8, 7)
    assert_allclose(Timeline.of(series).after(np.array([1, 2])), [0.08, 0.09])


@pytest.mark.parametrize(
    "header", ["1990 1994", "Year Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"]
)
def test_a_year_a_row(read, header):
    rows = [" ".join(map(str, [1990 + i, *VALUES[12 * i : 12 * i + 12]])) for i in range(5)]
    series = read([header, *rows, "-99.9", "From gauge 7"])
    assert_array_equal(series, VALUES[:60])
    assert_array_equal(series.time, pd.date_range("1990", periods=60, freq="MS"))


def test_columns_share_one_axis(tmp_path):
    path = tmp_path / "two.csv"
    path.write_text("t,u,y\n4,5,50\n3,4,\n1,2,20\n0,1,10\n")
    y, u = read_columns(path, ["y", "u"])
    assert_array_equal([y, u], [[10, 20, np.nan, np.nan, 50], [1, 2, np.nan, 4, 5]])
