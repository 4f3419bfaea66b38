"""`cw.sweep` against pyEDM and kedm on one core. Run it with OMP_NUM_THREADS=1.

The peers predict one horizon a call, so they are timed at a few horizons and scaled to all of
them. Their simplex takes m + 1 neighbours and weights them by distance; ours averages as many.
"""

from functools import partial

import kedm
import numpy as np
import pandas as pd
import pyEDM

import chaoswf as cw
from benchmarks.side_by_side import best_times, print_header, print_row

LENGTH, TEST, HORIZON, TAU = 20000, 5000, 200, 10
TRAINING = LENGTH - TEST
SAMPLED_HORIZONS = (1, 100, 200)


def pyedm_nrmse(method, x, m, lead, **options):
    """pyEDM counts rows from 1, and drops library rows whose future lies past the last."""
    table = method(
        dataFrame=pd.DataFrame({"time": np.arange(LENGTH), "x": x}), columns="x", target="x",
        lib=[1, TRAINING - HORIZON + lead], pred=[TRAINING + 1, LENGTH], E=m, tau=-TAU, Tp=lead,
        kdWorkers=1, **options,
    )  # fmt: skip
    table = table["predictions"] if isinstance(table, dict) else table
    return np.sqrt(((table.Predictions - table.Observations) ** 2).mean()) / x.std()


def kedm_forecast(x, m, lead):
    return kedm.simplex(x[:TRAINING], x[TRAINING - (m - 1) * TAU :], E=m, tau=TAU, Tp=lead)


def compare(name, peer, x, m, k, q):
    (theirs, ours), (errors, cube) = best_times(
        lambda: [peer(x, m, lead) for lead in SAMPLED_HORIZONS],
        partial(cw.sweep, x, m, TAU, k, q, horizon=HORIZON, test=TEST, threads=1),
        repeats=2,
    )
    call = theirs / len(SAMPLED_HORIZONS)
    cells = f"{1e3 * call:.0f}", f"{HORIZON * call:.1f}", f"{1e3 * ours:.1f}"
    print_row(name, m, *cells, f"{HORIZON * call / ours:,.0f}")
    return np.array(errors), cube.nrmse.squeeze().sel(horizon=list(SAMPLED_HORIZONS)).values


def main():
    x = cw.simulate("lorenz", LENGTH, noise=0.02, seed=1)
    cw.sweep(x[:200], m=2, q=1, horizon=1)  # Compiling is not timed.
    print_header("Peer", "m", "Its ms a horizon", "Its s for all", "chaoswf, ms for all", "Ratio")
    differences = []
    for m in (3, 10):
        compare("kedm simplex", kedm_forecast, x, m, m + 1, 0)
        compare("pyEDM simplex", partial(pyedm_nrmse, pyEDM.Simplex), x, m, m + 1, 0)
        smap = partial(pyedm_nrmse, pyEDM.SMap, theta=0, knn=32)
        theirs, ours = compare("pyEDM S-map, theta = 0, k = 32", smap, x, m, 32, m)
        differences.append(np.abs(ours / theirs - 1).max())
    print(f"\nLeast squares differs from the S-map's NRMSE by {max(differences):.0e} of it.")


if __name__ == "__main__":
    main()
