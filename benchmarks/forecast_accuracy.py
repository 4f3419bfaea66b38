"""The accuracy of `auto`, with default settings, on public benchmarks and measured series."""

import argparse
import gzip
import json
import warnings
from pathlib import Path

import numpy as np

import chaoswf as cw
from benchmarks.side_by_side import print_header, print_row
from chaoswf.forecasting.backtest import outcomes
from chaoswf.series.subsets import thinned

# Name: file, column, code for a missing value, horizon.
MEASURED = {
    "Sunspots, monthly": ("series/SN_m_tot_V2.0.csv", 4, None, 36),
    "Fulda flow, daily": ("series/fulda_climate.csv", "Q", None, 14),
    "Niño 3.4, monthly": ("untidy/nina34.data", None, -99.99, 12),
    "Chua circuit": ("series/Chua_ai0_6_10.dat", None, None, 10),
    "Air temperature, hourly": ("untidy/AirQualityUCI.csv", "T", -200, 24),
    "Santa Fe B, physiological": ("untidy/br1.dat", None, None, 10),
}
# Name: system, its settings, horizon.
NOISY = {
    "Hénon, 5 % noise": ("henon", {"noise": 0.05}, 10),
    "Lorenz, 10 % noise": ("lorenz", {"noise": 0.1, "dt": 0.05}, 40),
    "Mackey-Glass 30, 10 % noise": ("mackey_glass", {"noise": 0.1, "delay": 30}, 100),
}


def auto_forecasts(x, training, origins, horizon):
    return cw.fit(x[:training], horizon).predict(x, origins).to_numpy()


def scored(forecaster, x, training, origins, horizon):
    """Forecasts, and what happened."""
    actual = outcomes(x, origins, np.arange(1, horizon + 1))
    return forecaster(x, training, origins, horizon), actual


def dysts(data, forecaster):
    print_header("Points a period", "Systems", "Median sMAPE", "N-BEATS, published")
    for points in (100, 15):
        with gzip.open(data / "dysts" / f"{points}_per_period.json.gz") as file:
            systems = [system for _, system in sorted(json.load(file).items())]
        scores = np.array([(smape(one, forecaster), one["nbeats_smape"]) for one in systems])
        # The defaults were developed on the first, third, fifth... system in alphabetical order.
        for name, part in ("all", scores), ("development", scores[::2]), ("held out", scores[1::2]):
            print_row(points, f"{len(part)}, {name}", *np.median(part, axis=0).round(1))


def smape(system, forecaster):
    x, truth = np.array(system["train"]), np.array(system["truth"])
    forecast = forecaster(x, len(x), np.array([len(x) - 1]), len(truth))[0]
    return 200 * np.mean(np.abs(truth - forecast) / (np.abs(truth) + np.abs(forecast)))


def classics(data, forecaster):
    print_header("Benchmark", "Measure", "Value")
    x = cw.simulate("mackey_glass", 7300, delay=17)
    forecasts, actual = scored(forecaster, x, 3000, 2999 + 84 * np.arange(50), 84)
    error = np.sqrt(np.mean((forecasts - actual)[:, -1] ** 2)) / x.std()
    print_row("Mackey-Glass 17", "NRMSE at step 84", f"{error:.1e}")

    x = cw.simulate("lorenz", 25_200, dt=0.01)
    x = (x - x.min()) / np.ptp(x)
    forecasts, actual = scored(forecaster, x, 17_640, np.arange(17_639, len(x) - 16, 5), 16)
    print_row("Lorenz", "MAE at step 16", f"{np.abs(forecasts - actual)[:, -1].mean():.1e}")

    x = cw.read_series(data / "series/santa_fe_laser.txt").to_numpy()
    forecasts, actual = scored(forecaster, x, 1000, np.arange(999, 9900, 100), 100)
    for name, rows in ("90 segments", slice(None)), ("points 1,001-1,100", 0):
        error = np.mean((forecasts - actual)[rows] ** 2) / actual[rows].var()
        print_row("Santa Fe laser", f"MSE over variance, {name}", f"{error:.3f}")


def noisy_series(data):
    """Each series with its training length and horizon."""
    for name, (file, column, missing, horizon) in MEASURED.items():
        series = cw.read_series(data / file, column, missing)
        yield name, series, int(0.7 * len(series)), horizon
    for name, (system, settings, horizon) in NOISY.items():
        yield name, cw.simulate(system, 8000, **settings), 2000, horizon


def noisy(data, forecaster):
    print_header(
        "Series", "Horizon", "Best baseline", "RMSE over it", "At the worst lead",
        "90 % coverage", "In the highest tenth",
    )  # fmt: skip
    for name, series, training, horizon in noisy_series(data):
        x, origins = np.asarray(series), np.arange(training - 1, len(series) - horizon)
        origins = origins[thinned(len(origins), 1000)]
        actual = outcomes(x, origins, np.arange(1, horizon + 1))
        if forecaster is auto_forecasts:
            result = cw.fit(series[:training], horizon).predict_interval(series, origins)
            forecasts, covered = result["forecast"].to_numpy(), coverage(result, actual)
        else:
            forecasts, covered = forecaster(x, training, origins, horizon), ["-", "-"]
        baselines = {
            model: cw.fit(series[:training], horizon, model).predict(series, origins).to_numpy()
            for model in ("ar", "seasonal", "persistence")
        }
        print_row(name, horizon, *against(baselines, forecasts, actual), *covered)


def against(baselines, forecasts, actual):
    """The best baseline over all leads, the ratio to it, and the worst to the best at any lead."""
    ours = np.nanmean((forecasts - actual) ** 2, axis=0)
    theirs = {name: np.nanmean((one - actual) ** 2, axis=0) for name, one in baselines.items()}
    best = min(theirs, key=lambda name: theirs[name].mean())
    ratios = ours.mean() / theirs[best].mean(), np.max(ours / np.min(list(theirs.values()), axis=0))
    return best, *(f"{np.sqrt(ratio):.2f}" for ratio in ratios)


def coverage(result, actual):
    known = ~np.isnan(actual)
    inside = ((result["lower"] <= actual) & (actual <= result["upper"])).to_numpy()
    high = (result["forecast"] >= result["forecast"].quantile(0.9, "origin")).to_numpy()
    return [f"{100 * inside[part].mean():.0f} %" for part in (known, known & high)]


PARTS = {"dysts": dysts, "classics": classics, "noisy": noisy}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public series")
    parser.add_argument("--part", choices=PARTS, action="append", help="default: all")
    parser.add_argument("--esn", action="store_true", help="score an echo state network instead")
    arguments = parser.parse_args()
    forecaster = auto_forecasts
    if arguments.esn:
        from benchmarks.echo_state import echo_state_forecasts as forecaster

        warnings.filterwarnings("ignore", message=".*ill-conditioned")
    for part in arguments.part or PARTS:
        PARTS[part](arguments.data, forecaster)


if __name__ == "__main__":
    main()
