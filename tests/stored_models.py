"""Saved models that every release must open. Run this to add new cases; it replaces no file."""

import json
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

import chaoswf as cw
from chaoswf.forecasting.fitted import FittedModel
from chaoswf.models.adjusted import Detrended, Differenced, SquareRoot
from chaoswf.models.ar import AR
from chaoswf.models.base import Record

FOLDER = Path(__file__).parent / "forecasting" / "stored"


def latest_forecast(model):
    return model.predict_interval(model.record.x, u=model.record.u)


def adjusted(x):
    model, record, leads = SquareRoot(Differenced(Detrended(AR(1)))), Record(x), np.array([1, 2])
    return FittedModel(model, model.fit(record, leads), record, leads)


def main():
    x, random = cw.simulate("henon", 50), np.random.default_rng(0)
    rain = random.gamma(1, size=120)
    flow = 1 + lfilter([0, 1], [1, -0.5], rain) + 0.01 * random.normal(size=120)
    transfer = {"u": rain, "na": 1, "nb": 1, "delay": 1, "future_input": "expected"}
    network = {"m": 2, "units": 2, "epochs": 2}
    cases = {
        "auto": lambda: cw.fit(x, 2),
        "local": lambda: cw.fit(x, 2, "local", m=2, tau=1, k=6, q=2),
        "kernel": lambda: cw.fit(x, 2, "kernel", m=2, tau=1, width=1, ridge=1e-3),
        "tuned": lambda: cw.fit(x, 2, "local", m=2),
        "arma": lambda: cw.fit(x, 2, "arma", p=1, q=1),
        "ar": lambda: cw.fit(x, 2, "ar"),
        "adjusted": lambda: adjusted(x),
        "mean": lambda: cw.fit(x, 2, "mean"),
        "persistence": lambda: cw.fit(x, 2, "persistence"),
        "seasonal": lambda: cw.fit(x, 2, "seasonal", period=3),
        "rnn": lambda: cw.fit(x, 2, "rnn", **network),
        "lstm": lambda: cw.fit(x, 2, "lstm", layers=1, **network),
        "hybrid": lambda: cw.fit(x, 2, "hybrid", optimiser="adam", **network),
        "transfer": lambda: cw.fit(flow, 2, "transfer", **transfer),
        "transfer_wetness": lambda: cw.fit(flow, 2, "transfer", rainfall="wetness", **transfer),
        "transfer_flow": lambda: cw.fit(flow, 2, "transfer", rainfall="flow", **transfer),
    }
    index = FOLDER / "forecasts.json"
    forecasts = json.loads(index.read_text())
    for name, fit in cases.items():
        if name not in forecasts:
            model = fit()
            forecasts[name] = latest_forecast(model).forecast.values[0].tolist()
            model.save(FOLDER / f"{name}.npz")
    index.write_text(json.dumps(forecasts, indent=2) + "\n")


if __name__ == "__main__":
    main()
