"""A text file as people save it gives the values that were written, or says why it cannot."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import chaoswf as cw

VALUES = np.random.default_rng(1).normal(0, 30, 40).round(2)
DAYS = pd.date_range("2021-03-05", periods=40)
ROWS = [f"{day:%Y-%m-%d},{value}" for day, value in zip(DAYS, VALUES, strict=True)]
LONE = [str(value) for value in VALUES]
COUNTS = [2850, 12, 987, 1204, 43, 15230, 7, 3001, 640, 2]


@settings(
    derandomize=True,
    deadline=None,
    max_examples=300,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.data())
def test_any_mixture_of_habits(read, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    count = pick(15, 40, 700)
    values = np.random.default_rng(pick(0, 1, 2)).normal(pick(0, 500), pick(1, 30), count).round(4)
    separator, mark = pick(",.", ";.", ";,", "\t.", "\t,", " .", " ,", "|.")
    spelling = pick(None, "number", "%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y/%m/%d %H:%M")
    columns = {"Level": [str(value).replace(".", mark) for value in values]}
    if spelling == "number":
        columns = {"time": [f"{i / 4}".replace(".", mark) for i in range(count)]} | columns
    elif spelling:
        columns = {"Date": pd.date_range("2021-03-05", periods=count).strftime(spelling)} | columns
    if pick(False, True):
        columns["site"] = ["north"] * count
    joint = separator + pick("", " ")
    rows = [joint.join(row) for row in zip(*columns.values(), strict=True)]
    if spelling and pick(False, True):
        rows.reverse()
    rows.insert(at := pick(0, 1, 9, count), extra := pick("", "  ", "# checked 12 May, by hand"))
    units = joint.join({"Level": "(m)"}.get(name, "-") for name in columns)
    header = pick([], [joint.join(columns)], [joint.join(columns), units])
    title = pick([], ["River levels, 2021 survey", ""], ["# Source: gauge 7; raw", "# v1.2"])
    footer = pick([], ["", ""], ["End of data"], ["", "Exported 2021-06-01, 700 rows"])
    text = pick("", "\ufeff") + pick("\n", "\r\n", "\r").join(title + header + rows + footer)
    bare = len(columns) == 1 and not header  # Then "12,5" can be two columns.
    options = {"column": pick(None, "level") if header else None, "decimal": mark if bare else None}
    if (
        not (spelling or extra.strip())
        and 0 < at < count
        and (len(columns) == 1 or separator == " ")
    ):
        with pytest.raises(ValueError, match="missing=blank"):
            read(text, **options)
        options["time"] = "none"
    series = read(text, **options)
    assert_array_equal(series, values)
    assert series.attrs["dt"] == (0.25 if spelling == "number" else 1)


@pytest.mark.parametrize(
    "lines",
    [
        ["sep=,", "date,level", *ROWS],
        ["Report,", ",", "date,level", *ROWS, ",", ","],
        ["Station,1204", "Start,2021-03-05", "date,level", *ROWS, "Total,812.5"],
        ["2021-03-04,export", "date,level", *ROWS],
        ["timestamp,level", "TS,Deg C", ",Avg", *ROWS],
        ["site,level", *(f"north,{value}" for value in VALUES), "max,3", "Std dev,4"],
        ["date,level,statistic", *(row + ",mean" for row in ROWS)],
        ["When,Values", "date,level", *ROWS],
        ["date,level", "yyyy-mm-dd,m", *ROWS],
        ["date,level", "#,m³/s", *ROWS],
        ["date,level,", *(row + "," for row in ROWS)],
        ["date,level", *(row + "," for row in ROWS)],
        ['"date","level"', *('"' + row.replace(",", '","') + '"' for row in ROWS)],
        ["date,level,note", ROWS[0] + ',"wet,\nvery wet"', *ROWS[1:]],
        ["date,level", *ROWS[:9], ROWS[9] + " # recalibrated", *ROWS[10:]],
        ["# date level", *(row.replace(",", "  \t ") for row in ROWS)],
        ["Date   Level (m)", *("  " + row.replace(",", "   ") for row in ROWS)],
        ['"level"', *(f'"{i + 1}" {value}' for i, value in enumerate(VALUES))],
        [",level", *(f"{i},{value}" for i, value in enumerate(VALUES))],
        ["level", *(f"{value:.4E}".replace("E", "D") for value in VALUES)],
        ["level", *(f"({-value})" if value < 0 else str(value) for value in VALUES)],
        ["level", *(cell.replace("-", "−") for cell in LONE)],
        ["level", *LONE, "40 rows"],
        [",".join(["level", *LONE])],
    ],
)
def test_layouts(read, lines):
    assert_array_equal(read(lines, "LEVEL"), VALUES)
    assert_array_equal(read(lines), VALUES)


def test_the_header_that_pandas_gives_an_unnamed_series(read):
    assert_array_equal(read(pd.Series(VALUES).to_csv()), VALUES)


def test_names_and_units(read):
    series = read(["date,level", ",m³/s", *ROWS])
    assert (series.name, series.units) == ("level", "m³/s")
    assert read(["t (ms),U [mV]", *(f"{i},{x}" for i, x in enumerate(VALUES))], "u").units == "mV"


def test_the_summary_says_what_was_understood(read):
    assert read(["date,level", *ROWS[:5], *ROWS[7:], "The end"]).summary == (
        "series.csv: column 'level', 40 points from 2021-03-05 to 2021-04-13, step 1 day, "
        "2 gaps (1 line of footer left out)"
    )


@pytest.mark.parametrize(
    ("row", "group"),
    [('{},0.5,"{}"', ","), ("{};0,5;{}", "."), ("{};0,5;{}", "\xa0"), ("{}\t0.5\t{}", "'")],
)
def test_thousands_follow_the_decimal_mark_of_the_file(read, row, group):
    lines = [row.format(i, f"{n:,}".replace(",", group)) for i, n in enumerate(COUNTS)]
    assert_array_equal(read(lines, 3), COUNTS)


@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_marks_that_could_be_either_are_asked_about(read, mark, other):
    lines = [f"{i};" + f"{n:,}".replace(",", mark) for i, n in enumerate(COUNTS)]
    with pytest.raises(ValueError, match=r"decimals or thousands.*decimal"):
        read(lines)
    assert_array_equal(read(lines, decimal=other), COUNTS)
    assert read(lines, decimal=mark)[0] == 2.85


def test_a_comma_between_digits(read):
    lines = ["12,5", "3,25", "7,1", "4,75", "9,5", "2,5"]
    with pytest.raises(ValueError, match="one number or two"):
        read(lines)
    assert read(lines, decimal=",")[0] == read(["level", *lines])[0] == 12.5
    assert read([*lines, "3,05"])[0] == 12.5
    assert read(lines, 2, decimal=".")[0] == read(["a,b", *lines], "b")[0] == 5
    assert read(["Pressure", *(f"{i + 1},10{i % 3}.5" for i in range(9))])[0] == 100.5
    assert_array_equal(read([f"{i},{n}" for i, n in enumerate(COUNTS)]), COUNTS)


@pytest.mark.parametrize("cell", ["", "NaN", "n/a", "-", "#DIV/0!", "#N/A", "NULL", "?"])
@pytest.mark.parametrize("row", [0, 20, 39])
def test_a_cell_with_no_value_is_a_gap_in_its_place(read, cell, row):
    expected = np.where(np.arange(40) == row, np.nan, VALUES)
    lines = [*ROWS[:row], f"{DAYS[row]:%Y-%m-%d},{cell}", *ROWS[row + 1 :]]
    assert_array_equal(read(["date,level", *lines]), expected)


@pytest.mark.parametrize("cell", ['""', "nan", "NA", "#N/A"])
@pytest.mark.parametrize("row", [0, 20, 39])
def test_gaps_in_a_lone_column(read, cell, row):
    expected = np.where(np.arange(40) == row, np.nan, VALUES)
    assert_array_equal(read(["level", *LONE[:row], cell, *LONE[row + 1 :]]), expected)


@pytest.mark.parametrize(("end", "line"), [("\n", 8), ("\r\n", 8), ("\n\n", 15), ("\r\r\n", 15)])
@pytest.mark.parametrize(("label", "empty"), [("", ""), (",ok", ",")])
def test_without_times_an_empty_line_must_be_declared(read, end, line, label, empty):
    rows = [cell + label for cell in LONE]
    text = end.join([*rows[:7], empty, *rows[7:]])
    with pytest.raises(ValueError, match=f"line {line} has no values.*missing=blank.*time=none"):
        read(text)
    assert_array_equal(read(text, missing="blank"), np.insert(VALUES, 7, np.nan))
    assert_array_equal(joined := read(text, time="none"), VALUES)
    assert "skipped" in joined.summary


@pytest.mark.parametrize("missing", [None, "blank"])
@pytest.mark.parametrize(
    "lines",
    [
        ["", "level", "", *LONE, "", ""],
        ["\n\n".join(["level", *LONE])],
        [*LONE[:7], "# recalibrated", *LONE[7:]],
    ],
)
def test_lines_that_are_layout_are_never_gaps(read, lines, missing):
    assert_array_equal(read(lines, missing=missing), VALUES)


def test_between_full_rows_an_empty_line_is_layout_but_a_second_header_is_not(read):
    rows = [f"{x},{y}" for x, y in zip(VALUES, VALUES[::-1], strict=True)]
    assert_array_equal(read(["x,y", *rows[:7], "", *rows[7:]], "x"), VALUES)
    with pytest.raises(ValueError, match="line 9 has no values"):
        read(["x,y", *rows[:7], "x,y", *rows[7:]], "x")


def labelled_rows(name, labels):
    return [f"{name},level", *(f"{a},{x}" for a, x in zip(labels, VALUES, strict=True))]


@pytest.mark.parametrize(
    ("name", "labels", "line"),
    [
        ("river", ["Elbe"] * 25 + ["Oder"] * 15, 27),
        ("river", ["Elbe", "Oder"] * 20, 3),
        ("Station ID", [4711] * 25 + [815] * 15, 27),
        ("site", ["north"] + [""] * 24 + ["south"] + [""] * 14, 27),
    ],
)
def test_stacked_series_are_joined_only_on_request(read, name, labels, line):
    with pytest.raises(ValueError, match=f"'{name}' changes at line {line}.*several series"):
        read(labelled_rows(name, labels), "level")
    assert_array_equal(read(labelled_rows(name, labels), "level", time="none"), VALUES)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("station", ["Elbe"] * 40),
        ("station", ["Elbe", "elbe"] + ["Elbe"] * 38),
        ("flag", ["ok"] * 10 + ["estimated"] * 10 + ["ok"] * 20),
        ("weekday", DAYS.day_name()),
        ("month", DAYS.month_name()),
        ("id", [f"s{i}" for i in range(40)]),
    ],
)
def test_other_labels_are_no_sign_of_stacking(read, name, labels):
    assert_array_equal(read(labelled_rows(name, labels)), VALUES)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("", "it is empty"),
        (["date,level"], "no rows of numbers"),
        (["date,level", "2021-03-04,about 5", *ROWS], "'about 5' in column 'level', line 2"),
        (["date,level", *ROWS, "2021-04-14,<0.1"], "'<0.1' in column 'level', line 42"),
        (["date,level", *ROWS, "2021-04-41,3"], "'2021-04-41'.*line 42.*not a date"),
        (["date,level", *ROWS, "2021-04-14,inf"], "infinite at line 42"),
        (["date,level", *ROWS[:9], ",3", *ROWS[10:]], "line 11 has a value but no time"),
        (["date,level", *ROWS, "2021-04-14,1,234.5"], "line 42 has more values"),
        (
            ["date;level", *(r.replace(",", ";") for r in ROWS), "2021-04-14;1;5"],
            "line 42 has more",
        ),
        (["# from the gauge", *LONE[:9], "", "1.2.3x", *LONE[9:]], "'1.2.3x' in column 1, line 12"),
        ([*LONE[:9], "1,5", *LONE[9:]], "'1,5'.*if the decimal mark is '.'"),
        ([f"{i} {i % 3}.5 {'' if i == 4 else 0.5}" for i in range(9)], "line 5 has too few"),
        ([f"{r},{chr(34) * (i in (3, 8))}x" for i, r in enumerate(ROWS)], "quotation mark"),
        (["date,low,high", *(f"{r},{i % 7}" for i, r in enumerate(ROWS))], "'low', 'high'"),
        (["date,level", *(row.replace(".", ",") for row in ROWS)], "2 names, but rows have 3"),
        (["date,level", *(f"{i} März,{i % 3}" for i in range(1, 9))], "'1 März'.*not a date"),
        (["1614556800.0", "4.0", *LONE], "line 1, .1614556800.0.*may be a header"),
        (["date,level", *ROWS, "2021-04-14,1\0\0"], "line 42 holds a NUL"),
        (["40", *(str(value / 100) for value in VALUES)], "line 1, '40'.*may be a header"),
        (["t,level", *(f"{i},{i % 3} mm" for i in range(9))], "'0 mm' in column 'level'"),
        ([",level", *(f"{i}," for i in range(9))], "column 'level' has no values"),
        ([f"{i // 2},{value}" for i, value in enumerate(VALUES)], "repeats at line 2"),
        (["date,level", *(row[:11] for row in ROWS)], "column 'level' has no values"),
    ],
)
def test_faults_are_named(read, lines, message):
    with pytest.raises(ValueError, match=message):
        read(lines)


def test_choosing_a_column(read):
    lines = ["x,X,y,y", *(f"{a},{2 * a},{3 * a},0" for a in VALUES)]
    assert read(lines, "X")[0] == read(lines, 2)[0] == read(lines, "2")[0] == 2 * VALUES[0]
    for column, message in [("y", "3 or 4"), ("z", "no column 'z'.*'x'"), (0, "no column 0")]:
        with pytest.raises(ValueError, match=message):
            read(lines, column)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_has_to_be_named(tmp_path, encoding):
    path = tmp_path / "series.txt"
    path.write_text("\n".join(["date,°C", *ROWS]), encoding=encoding)
    with pytest.raises(ValueError, match=r"not utf-8 text.*encoding"):
        cw.read_series(path)
    assert_array_equal(cw.read_series(path, "°C", encoding=encoding), VALUES)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=300,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.lists(
        st.sampled_from([*'\n\n\n,;\t "#-.:e', "1", "20", "0.5", "2020-01-02", "1:30", "nan", "t"]),
        max_size=40,
    )
)
def test_rubbish_gives_a_series_or_one_line(read, pieces):
    try:
        assert np.isfinite(read("".join(pieces))).any()
    except ValueError as error:
        assert "series.csv: " in str(error)
        assert "\n" not in str(error)
