"""Recursive least squares and the Kalman filter against statsmodels, and the structure search."""

from functools import partial

import numpy as np
from statsmodels.regression.recursive_ls import RecursiveLS
from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, SMOOTHER_STATE_COV
from statsmodels.tsa.statespace.mlemodel import MLEModel
from threadpoolctl import threadpool_limits

import chaoswf as cw
from benchmarks.side_by_side import best_times, print_header, print_row
from chaoswf.transfer.regression import Regression, Walks

NVR = 1e-4
STATES_ONLY = SMOOTHER_STATE | SMOOTHER_STATE_COV


def drifting_regression(length, count):
    random = np.random.default_rng(0)
    x = random.normal(size=(length, count))
    theta = 1 + np.cumsum(np.sqrt(NVR) * random.normal(size=x.shape), axis=0)
    return (x * theta).sum(axis=1) + random.normal(size=length), x


def state_space(y, x):
    """statsmodels' bare filter, without the results class that computes statistics."""
    count = x.shape[1]
    model = MLEModel(y, k_states=count, initialization="diffuse")
    model["design"], model["obs_cov"] = x.T[None], [[1.0]]
    model["transition"] = model["selection"] = np.eye(count)
    model["state_cov"] = NVR * np.eye(count)
    model.ssm.smoother_output = STATES_ONLY
    return model.ssm


def our_filter(y, x):
    count = x.shape[1]
    return Regression(y, x).filter(Walks(np.zeros(count), np.full(count, NVR))).filtered.estimates


# Each builds its model and gives estimates and variances at every time.
TASKS = {
    "RLS": (
        lambda y, x: RecursiveLS(y, x).filter(return_ssm=True).filtered_state.T,
        lambda y, x: cw.rls(y, x).estimate.values,
    ),
    "Kalman filter": (lambda y, x: state_space(y, x).filter().filtered_state.T, our_filter),
    "Filter and smoother": (
        lambda y, x: state_space(y, x).smooth().smoothed_state.T,
        lambda y, x: cw.track(y, x, nvr=NVR).smoothed.values,
    ),
}


def against_statsmodels():
    print_header(
        "Task", "Points", "Parameters", "statsmodels, ms", "chaoswf, ms", "Ratio", "Differ"
    )
    for name, contenders in TASKS.items():
        for length, count in [(4000, 4), (100_000, 2), (100_000, 4), (100_000, 8)]:
            data = drifting_regression(length, count)
            (theirs, ours), (expected, found) = best_times(*(partial(f, *data) for f in contenders))
            times = f"{1e3 * theirs:.1f}", f"{1e3 * ours:.1f}", f"{theirs / ours:.1f}"
            print_row(name, f"{length:,}", count, *times, f"{abs(found - expected)[50:].max():.0e}")


def by_length():
    print_header("Points (4 parameters)", *(f"{name}, ns a point" for name in TASKS))
    for length in (10_000, 100_000, 1_000_000):
        data = drifting_regression(length, 4)
        times, _ = best_times(*(partial(ours, *data) for _, ours in TASKS.values()))
        print_row(f"{length:,}", *(f"{1e9 * time / length:.0f}" for time in times))


def search():
    u, noise = np.random.default_rng(0).normal(size=(2, 4000))
    x = cw.TransferFunction([1, -1.2, 0.5], [1, 0.5], 4).response(u)
    grid = {"na": range(1, 6), "nb": range(1, 6), "delay": range(20)}
    print_header("500 structures on 4,000 points", "Seconds", "First in rank")
    for method in ("sriv", "iv", "ls"):
        task = partial(cw.identify, x + 0.5 * x.std() * noise, u, method=method, **grid)
        (seconds,), (ranking,) = best_times(task, repeats=2)
        print_row(method, f"{seconds:.2f}", tuple(ranking[0].structure))


if __name__ == "__main__":
    with threadpool_limits(1):
        against_statsmodels()
        by_length()
        search()
