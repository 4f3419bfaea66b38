"""An echo state network from reservoirpy, tuned on the end of its training data."""

from itertools import product

import numpy as np
from reservoirpy.nodes import Reservoir, Ridge

from chaoswf.models.stepping import plausible_range

UNITS = 300
LEAKS, RADII, INPUT_SCALES = (0.2, 1.0), (0.6, 1.0), (0.2, 1.0)
RIDGES = (1e-11, 1e-8, 1e-5, 1e-2, 10.0)


def echo_state_forecasts(x, training, origins, horizon):
    """Forecasts (origin, 1..horizon) by the best of 40 settings. Gaps take the mean."""
    mean, spread = np.nanmean(x[:training]), np.nanstd(x[:training])
    z = np.nan_to_num((x - mean) / spread)[:, None]
    limits = plausible_range(z[:training])
    split = 3 * training // 4
    reach = min(horizon, (training - split) // 2)
    checks = np.unique(np.linspace(split - 1, training - 1 - reach, 40).astype(int))
    actual = z[checks[:, None] + np.arange(1, reach + 1), 0]
    best, least = None, np.inf
    for leak, radius, scale in product(LEAKS, RADII, INPUT_SCALES):
        bias = np.random.default_rng(0).uniform(-1, 1, UNITS)
        reservoir = Reservoir(UNITS, leak, radius, scale, 1.0, bias=bias, seed=0)
        states = reservoir.run(z[:training])
        for ridge in RIDGES:
            readout = _readout(states[:split], z[:split], ridge)
            forecasts = _run_on(reservoir, readout, states[checks], reach, limits)
            error = np.abs(forecasts - actual).mean()
            if error < least:
                best, least = (reservoir, ridge), error
    reservoir, ridge = best
    reservoir.reset()
    states = reservoir.run(z)
    readout = _readout(states[:training], z[:training], ridge)
    return mean + spread * _run_on(reservoir, readout, states[origins], horizon, limits)


def _readout(states, z, ridge):
    warmup = min(200, len(z) // 8)
    return Ridge(ridge).fit(states[warmup:-1], z[warmup + 1 :])


def _run_on(reservoir, readout, states, horizon, limits):
    """The closed loop from all origins at once, held within the same range as a kernel model."""
    forecasts = []
    for _ in range(horizon):
        values = np.clip(states @ readout.Wout + readout.bias, *limits)
        forecasts.append(values[:, 0])
        driven = (reservoir.W @ states.T + reservoir.Win @ values.T).T + reservoir.bias
        states = (1 - reservoir.lr) * states + reservoir.lr * np.tanh(driven)
    return np.transpose(forecasts)
