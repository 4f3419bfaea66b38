"""Each feature and its baseline as one call on a table. `benchmarks.features` runs them.

As a program it makes one call in a process of its own. Imports wait until they are needed, so that
no process pays for those of another.
"""

import sys
import time
from itertools import product

import numpy as np
import pandas as pd

HORIZON, EPOCHS = 30, 5
GRID = {"m": [2, 3, 4, 6, 8], "tau": [3, 7, 14], "k": [8, 24], "q": [0, 2], "horizon": HORIZON}


def tested_points(length):
    return min(length // 4, 5000)


def package():
    import chaoswf

    return chaoswf


def with_odeint(table):
    from scipy.integrate import odeint

    def rossler(state, _):
        x, y, z = state.tolist()
        return -y - z, x + 0.2 * y, 0.2 + z * (x - 5.7)

    odeint(rossler, [1, 1, 0], 0.1 * np.arange(5000 + len(table)))  # With the same transient.


def with_nolds(table):
    import nolds

    x = table.x.to_numpy()
    nolds.lyap_r(x, emb_dim=3, lag=14, min_tsep=60, fit="poly")
    nolds.corr_dim(x, emb_dim=3, lag=14, fit="poly")


def with_ckdtree(table):
    from benchmarks.scipy_sweep import scipy_sweep

    scipy_sweep(table.x.to_numpy(), **GRID, test=tested_points(len(table)))


def with_reservoir(table):
    from benchmarks.echo_state import echo_state_forecasts

    echo_state_forecasts(table.x.to_numpy(), len(table), [len(table) - 1], HORIZON)


def with_autoreg(table):
    from statsmodels.tsa.ar_model import ar_select_order

    fit = ar_select_order(table.x.to_numpy(), 40, ic="aic").model.fit()
    fit.get_prediction(len(table), len(table) + HORIZON - 1).conf_int(alpha=0.1)


def with_least_squares(table):
    """The simulation error of each of the same 99 structures, minimised from a linear fit."""
    from scipy.optimize import leastsq
    from scipy.signal import lfilter

    y, u = (column.to_numpy() - column.mean() for column in (table.y, table.u))

    def errors(theta, na, delay):
        simulated = lfilter(np.pad(theta[na:], (delay, 0)), np.append(1, theta[:na]), u)
        return np.nan_to_num(simulated).clip(-1e6, 1e6) - y

    for na, nb, delay in product(range(1, 4), range(1, 4), range(11)):
        past = [-np.roll(y, i + 1) for i in range(na)] + [np.roll(u, delay + i) for i in range(nb)]
        start = np.linalg.lstsq(np.transpose(past), y)[0]
        leastsq(errors, start, (na, delay), ftol=1e-5, xtol=1e-5, full_output=True)


def with_state_space(table):
    from benchmarks.transfer_speed import state_space

    state_space(table.y.to_numpy(), table[["x", "u"]].to_numpy()).smooth()


def with_torch(table):
    from benchmarks.torch_network import torch_epoch

    x = table.x.to_numpy(np.float32)
    rows = x[np.arange(len(x) * 9 // 10 - 56)[:, None] + 14 * np.arange(5)]
    epoch = torch_epoch("tanh", 16, 1, rows[:, :4, None], rows[:, 4:], fused=True)
    for _ in range(EPOCHS):
        epoch()


CALLS = {
    "simulate": (lambda table: package().simulate("rossler", len(table)), with_odeint),
    "read": (
        lambda table: package().read_series(table.attrs["path"], "x"),
        lambda table: pd.read_csv(table.attrs["path"]),
    ),
    "diagnose": (lambda table: package().diagnose(table.x), with_nolds),
    "sweep": (
        lambda table: package().sweep(table.x, **GRID, test=tested_points(len(table))),
        with_ckdtree,
    ),
    "auto": (lambda table: package().forecast(table.x, HORIZON), with_reservoir),
    "ar": (lambda table: package().forecast(table.x, HORIZON, model="ar"), with_autoreg),
    "identify": (lambda table: package().identify(table.y, table.u), with_least_squares),
    "track": (
        lambda table: package().track(table.y, table[["x", "u"]], nvr=1e-4),
        with_state_space,
    ),
    "rnn": (
        lambda table: package().fit(table.x, [14], model="rnn", m=4, tau=14, epochs=EPOCHS),
        with_torch,
    ),
}


def main(feature, side, path, warm):
    """Make the call; with `warm`, make it again and print the least time of the later calls."""
    table, call = pd.read_csv(path), CALLS[feature][side == "baseline"]
    table.attrs["path"] = path
    if not warm:
        call(table)
        return
    call(table[:500])
    times = []
    while len(times) < 5 and sum(times) < 1:
        start = time.perf_counter()
        call(table)
        times.append(time.perf_counter() - start)
    print(min(times))


if __name__ == "__main__":
    main(*sys.argv[1:4], warm="--warm" in sys.argv)
