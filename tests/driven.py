"""Outputs of known transfer functions, made with SciPy alone."""

import numpy as np
from scipy.signal import lfilter

A, B, DELAY = [1, -1.2, 0.5], [1.0, 0.5], 4
TRUTH = np.array(A[1:] + B)
STRUCTURE = {"na": 2, "nb": 2, "delay": DELAY}


def response(u, a=A, b=B, delay=DELAY):
    return lfilter([0] * delay + list(b), a, u)


def driven(length=4000, noise=0.5, seed=0, colour=0.0, **system):
    """(y, u), cut from a longer run so that the system does not start from rest."""
    random = np.random.default_rng(seed)
    u = random.normal(size=length + 200)
    x = response(u, **system)
    errors = lfilter([1], [1, -colour], random.normal(size=len(u)))
    return (x + noise * x.std() * errors / errors.std())[200:], u[200:]


def catchment(length=2000, noise=0.05, seed=0):
    """(flow, rain, temperature), with a store that dries in 15 days at the mean temperature."""
    random = np.random.default_rng(seed)
    rain = random.exponential(5, length) * (random.random(length) < 0.4)
    temperature = 10 + 8 * np.sin(np.arange(length) / 30) + random.normal(size=length)
    warmth = (temperature - temperature.mean()) / temperature.std()
    store, effective = 30.0, np.empty(length)
    for t in range(length):
        store = store * np.exp(-np.exp(0.8 * warmth[t]) / 15) + rain[t]
        effective[t] = rain[t] * (store / 30) ** 1.5
    flow = response(effective, [1, -0.8], [1.0], 2)
    return (
        3 * flow.std() + flow + noise * flow.std() * random.normal(size=length),
        rain,
        temperature,
    )
