"""A network against the transfer function, forecasting the Fulda's flow from its rain."""

import argparse
from pathlib import Path

import numpy as np

import chaoswf as cw
from benchmarks.side_by_side import print_header, print_row
from chaoswf.forecasting.backtest import outcomes
from chaoswf.series.reading.read import read_columns

HORIZON, SEEDS = 3, range(3)
# The last two weeks, a day a step. Every other setting is the default.
NETWORK = {"model": "rnn", "m": 14, "tau": 1}


def nrmse(flow, training, rain=None, known_ahead=False, **settings):
    inputs = {} if rain is None else {"u": rain, "u_known_ahead": known_ahead}
    past = inputs and inputs | {"u": rain[:training]}
    fitted = cw.fit(flow[:training], HORIZON, **past, **settings)
    origins = np.arange(training - 1, len(flow) - HORIZON)
    errors = fitted.predict(flow, origins, **inputs).values - outcomes(flow, origins, fitted.leads)
    return np.sqrt(np.mean(errors**2, axis=0)) / flow.std()


def compare(folder):
    columns = read_columns(folder / "series/fulda_climate.csv", ["Q", "Prec", "tmean"])
    training = int((columns[0].time.dt.year < 1985).sum())
    flow, rain, temperature = (column.values for column in columns)
    transfer = {"model": "transfer", "future_input": "expected"}
    wetness = transfer | {"rainfall": "wetness", "temperature": temperature}

    def row(name, given, *runs):
        print_row(name, given, *(f"{error:.3f}" for error in np.median(runs, axis=0)))

    def networks(*inputs):
        return [nrmse(flow, training, *inputs, **NETWORK, seed=seed) for seed in SEEDS]

    print_header("Model", "Rain given", "NRMSE, 1 day", "2 days", "3 days")
    row("Persistence", "none", nrmse(flow, training, model="persistence"))
    row("RNN", "none", *networks())
    for given, ahead in (("past", False), ("past and future", True)):
        row("Transfer function", given, nrmse(flow, training, rain, ahead, **transfer))
        row("The same, after wetness", given, nrmse(flow, training, rain, ahead, **wetness))
        row("RNN", given, *networks(rain, ahead))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds series/fulda_climate.csv")
    compare(parser.parse_args().data)
