import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from driven import TRUTH, catchment, driven, response

from chaoswf.cli.app import main


@pytest.fixture
def identify(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(flow, rain, *options, **columns):
        days = pd.date_range("2001-01-01", periods=len(flow), name="date")
        pd.DataFrame({"rain": rain, "flow": flow, **columns}, days).to_csv("river.csv")
        status = main(["identify", "river.csv", "--input", "rain", "--output", "flow", *options])
        return status, *capsys.readouterr()

    return run


def test_it_prints_the_table_and_writes_the_results(identify):
    status, text, _ = identify(*driven(1000), "--delay", "3:4", "-o", "fit.nc", "--plot", "fit.png")
    assert status == 0
    assert text.split()[:8] == ["rank", "na", "nb", "delay", "bic", "yic", "r2", "aic"]
    assert "na = 2, nb = 2, delay = 4" in text
    assert "longest that was tried" in text
    saved = xr.load_dataset("fit.nc")
    np.testing.assert_allclose(saved.estimate, TRUTH, atol=0.1)
    assert (saved.output - saved.simulated).var() == pytest.approx(saved.variance[0].item())


def test_json_and_csv_hold_the_coefficients(identify):
    options = "--delay", "4", "--method", "recursive_sriv", "--json", "-o", "fits.csv"
    best = json.loads(identify(*driven(1000), *options)[1])["best"]
    first = pd.read_csv("fits.csv").iloc[0]
    assert [first.a1, first.a2, first.b0, first.b1] == pytest.approx(best["a"][1:] + best["b"])
    assert first.a3 == first.b2 == 0


def test_a_temperature_column_feeds_the_wetness_index(identify):
    flow, rain, temperature = catchment(800)
    options = "--rainfall", "wetness", "--temperature", "air", "--na", "1", "--delay", "2"
    assert "sensitivity 0.8" in identify(flow, rain, *options, air=temperature)[1]


def test_an_unstable_fit_is_called_so(identify):
    u = np.random.default_rng(0).normal(size=100)
    options = "--method", "ls", "--na", "1", "--nb", "1", "--delay", "4", "--plot", "fit.png"
    text = identify(response(u, [1, -1.05], [1]), u, *options)[1]
    assert "No fit can be trusted. This one is unstable" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--input", "flow"], "same column"), (["--method", "x"], "method must be one of")],
)
def test_bad_options(identify, options, message):
    status, _, errors = identify(*driven(100), *options)
    assert status == 1
    assert message in errors
