import json

import numpy as np
import pandas as pd
import pytest
from driven import driven
from matplotlib.figure import Figure

import chaoswf as cw
from chaoswf.cli.app import main


@pytest.fixture
def ramp(tmp_path):
    dates = pd.date_range("2020-01-01", periods=200)
    table = pd.DataFrame({"date": dates, "$level_^$": np.arange(1, 201)})
    table.to_csv(tmp_path / "ramp.csv", index=False)
    return str(tmp_path / "ramp.csv")


def test_it_prints_writes_and_draws_a_dated_forecast(ramp, tmp_path, capsys):
    table, picture = tmp_path / "out.csv", tmp_path / "out.png"
    assert main(["forecast", ramp, "--horizon", "3", "-o", str(table), "--plot", str(picture)]) == 0
    written = pd.read_csv(table)
    assert list(written) == ["time", "horizon", "forecast", "lower", "upper"]
    assert written.time.tolist() == ["2020-07-19", "2020-07-20", "2020-07-21"]
    np.testing.assert_allclose(written.forecast, [201, 202, 203])
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert "nothing beats a linear model" in capsys.readouterr().out


def test_settings_reach_the_model(ramp, capsys):
    options = ["--horizon", "2", "--model", "seasonal", "--set", "period=10", "--json"]
    assert main(["forecast", ramp, *options]) == 0
    assert [row["forecast"] for row in json.loads(capsys.readouterr().out)["forecast"]] == [
        191,
        192,
    ]


@pytest.mark.parametrize("options", [["--set", "m"], ["--set", "level=1"], ["--level", "90"]])
def test_a_bad_option_gives_one_line(ramp, capsys, options):
    assert main(["forecast", ramp, *options]) == 1
    assert capsys.readouterr().err.splitlines()[-1].startswith("chaoswf: error:")


def test_rows_with_input_alone_are_the_future_input(tmp_path, capsys):
    y, u = driven(400, noise=0.001)
    table = pd.DataFrame({"flow": np.where(np.arange(400) < 390, y, np.nan), "rain": u})
    table.to_csv(tmp_path / "in.csv", index=False)
    options = ["-c", "flow", "--input", "rain", "--model", "transfer", "--horizon", "10", "--json"]
    assert main(["forecast", str(tmp_path / "in.csv"), *options]) == 0
    rows = json.loads(capsys.readouterr().out)["forecast"]
    np.testing.assert_allclose([row["forecast"] for row in rows], y[390:], atol=0.02)


def test_the_plot_shows_history_forecast_band_and_the_end_of_skill():
    x = cw.simulate("henon", 500, noise=0.01)
    result = cw.forecast(x, 30, model="local", m=2, tau=1, k=8, q=0)
    ax = Figure().subplots()
    cw.plot.forecast(result, ax, x)
    history, forecast, end = ax.lines
    np.testing.assert_array_equal(history.get_ydata(), x[-90:])
    np.testing.assert_array_equal(forecast.get_xydata()[1:].T, [result.time, result.forecast])
    assert end.get_xdata()[0] == 499 + result.attrs["skill_horizon"]
    assert ax.collections[0].get_paths()[0].vertices[:, 1].max() == result.upper.max()
