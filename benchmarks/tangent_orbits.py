"""Further chaotic systems, with their true exponents.

The state is complex. A tiny imaginary part obeys the tangent equations exactly (the complex-step
derivative), so one run gives both the orbit and its largest Lyapunov exponent.
"""

from cmath import cos, exp, sin
from functools import partial
from math import hypot, log

import numpy as np

TINY = 1e-100
TRANSIENT = 2000


def orbit(advance, start, dt, length, variable=0):
    """`length` samples of one variable, and the exponent in nats per unit of time."""
    state = [complex(value, TINY) for value in start]
    samples, growth = [], 0.0
    for n in range(-TRANSIENT, length):
        state = advance(state, n * dt, dt)
        size = hypot(*(value.imag for value in state)) / TINY
        state = [complex(value.real, value.imag / size) for value in state]
        if n >= 0:
            samples.append(state[variable].real)
            growth += log(size)
    return np.array(samples), growth / (length * dt)


def iterated(rule):
    return lambda state, t, dt: rule(*state)


def flow(rate, substeps=1):
    def advance(state, t, dt):
        h = dt / substeps
        for n in range(substeps):
            now = t + n * h
            a = rate(now, *state)
            b = rate(now + h / 2, *(s + h / 2 * k for s, k in zip(state, a, strict=True)))
            c = rate(now + h / 2, *(s + h / 2 * k for s, k in zip(state, b, strict=True)))
            d = rate(now + h, *(s + h * k for s, k in zip(state, c, strict=True)))
            stages = zip(state, a, b, c, d, strict=True)
            state = [s + h / 6 * (p + 2 * q + 2 * r + u) for s, p, q, r, u in stages]
        return state

    return advance


def mackey_glass(state, t, dt):
    """One step of Heun's method; the state holds the last delay's values, newest first."""
    earlier, later = (0.2 * past / (1 + past**10) for past in (state[-1], state[-2]))
    first = earlier - 0.1 * state[0]
    second = later - 0.1 * (state[0] + dt * first)
    return [state[0] + dt / 2 * (first + second), *state[:-1]]


def magnitude(x):
    return x if x.real > 0 else -x


def ikeda(x, y):
    angle = 0.4 - 6 / (1 + x * x + y * y)
    return 1 + 0.9 * (x * cos(angle) - y * sin(angle)), 0.9 * (x * sin(angle) + y * cos(angle))


def tinkerbell(x, y):
    return x * x - y * y + 0.9 * x - 0.6013 * y, 2 * x * y + 2 * x + 0.5 * y


def lorenz(t, x, y, z, sigma=10, rho=28, beta=8 / 3):
    return sigma * (y - x), x * (rho - z) - y, x * y - beta * z


def chen(t, x, y, z):
    return 35 * (y - x), -7 * x - x * z + 28 * y, x * y - 3 * z


def chua(t, x, y, z):
    diode = -5 / 7 * x - 3 / 14 * (magnitude(x + 1) - magnitude(x - 1))
    return 9 * (y - x - diode), x - y + z, -100 / 7 * y


def halvorsen(t, x, y, z):
    return tuple(-1.27 * a - 4 * b - 4 * c - b * b for a, b, c in ((x, y, z), (y, z, x), (z, x, y)))


def rucklidge(t, x, y, z):
    return -2 * x + 6.7 * y - y * z, x, y * y - z


def thomas(t, x, y, z):
    return sin(y) - 0.18 * x, sin(z) - 0.18 * y, sin(x) - 0.18 * z


def ueda(t, x, v):
    return v, 7.5 * sin(t) - 0.05 * v - x**3


def lorenz_96(t, *x):
    return [(x[(i + 1) % len(x)] - x[i - 2]) * x[i - 1] - x[i] + 8 for i in range(len(x))]


def hindmarsh_rose(t, x, y, z):
    return y - x**3 + 3 * x * x - z + 3.25, 1 - 5 * x * x - y, 0.006 * (4 * (x + 1.6) - z)


def lorenz_84(t, x, y, z):
    return -y * y - z * z - 0.25 * x + 2, x * y - 4 * x * z - y + 1, 4 * x * y + x * z - z


def ikeda_delay(state, t, dt):
    first = 4 * sin(state[-1]) - state[0]
    second = 4 * sin(state[-2]) - state[0] - dt * first
    return [state[0] + dt / 2 * (first + second), *state[:-1]]


# name: (advance, start, dt, observed variable)
TUNED_ON = {
    "Ikeda map": (iterated(ikeda), (0, 0), 1, 0),
    "Lozi map": (iterated(lambda x, y: (1 - 1.7 * magnitude(x) + 0.5 * y, x)), (0, 0.1), 1, 0),
    "Tinkerbell map": (iterated(tinkerbell), (-0.72, -0.64), 1, 0),
    "Tent map, slope 1.9": (iterated(lambda x: (1 - 1.9 * magnitude(x),)), (0.3,), 1, 0),
    "Logistic map, r = 3.6": (iterated(lambda x: (3.6 * x * (1 - x),)), (0.3,), 1, 0),
    "Ricker map, r = 3": (iterated(lambda x: (x * exp(3 * (1 - x)),)), (0.3,), 1, 0),
    "Lorenz z": (flow(lorenz, 2), (1, 1, 20), 0.03, 2),
    "Lorenz x, dt = 0.002": (flow(lorenz), (1, 1, 20), 0.002, 0),
    "Lorenz 16, 45.92, 4": (
        flow(partial(lorenz, sigma=16, rho=45.92, beta=4), 2),
        (1, 1, 40),
        0.02,
        0,
    ),
    "Chen": (flow(chen, 2), (-10, 0, 37), 0.02, 0),
    "Chua": (flow(chua, 2), (0.1, 0, 0), 0.1, 0),
    "Halvorsen": (flow(halvorsen, 2), (-5, 0, 0), 0.04, 0),
    "Rucklidge": (flow(rucklidge, 2), (1, 0, 4.5), 0.15, 0),
    "Thomas": (flow(thomas), (0.1, 0, 0), 0.4, 0),
    "Ueda, forced": (flow(ueda, 3), (2.5, 0), 0.2, 0),
    "Mackey-Glass 23": (mackey_glass, [0.9] * 24, 1, 0),
    "Mackey-Glass 50": (mackey_glass, [0.9] * 51, 1, 0),
    "Lorenz-96, 8 sites": (flow(lorenz_96), (8.1, *[8] * 7), 0.04, 0),
}
UNSEEN = {
    "Burgers map": (iterated(lambda x, y: (0.75 * x - y * y, 1.75 * y + x * y)), (-0.1, 0.1), 1, 0),
    "Holmes cubic map": (iterated(lambda x, y: (y, -0.2 * x + 2.77 * y - y**3)), (1.6, 0), 1, 0),
    "Delayed logistic map": (iterated(lambda x, y: (2.27 * x * (1 - y), x)), (0.3, 0.3), 1, 0),
    "Hénon map in three dimensions": (
        iterated(lambda x, y, z: (1.76 - y * y - 0.1 * z, x, y)),
        (1, 0.1, 0),
        1,
        0,
    ),
    "Gaussian map": (iterated(lambda x: (exp(-6.2 * x * x) - 0.5,)), (0.1,), 1, 0),
    "Hénon map, a = 1.08": (iterated(lambda x, y: (1 - 1.08 * x * x + y, 0.3 * x)), (0, 0), 1, 0),
    "Lorenz y, dt = 0.05": (flow(lorenz, 3), (1, 1, 20), 0.05, 1),
    "Rössler 0.15, 0.2, 10": (
        flow(lambda t, x, y, z: (-y - z, x + 0.15 * y, 0.2 + z * (x - 10)), 4),
        (1, 1, 0),
        0.25,
        1,
    ),
    "Shimizu-Morioka": (
        flow(lambda t, x, y, z: (y, x - 0.75 * y - x * z, x * x - 0.45 * z)),
        (0.1, 0.1, 0.1),
        0.2,
        0,
    ),
    "Sprott B": (flow(lambda t, x, y, z: (y * z, x - y, 1 - x * y), 2), (0.05, 0.05, 0.05), 0.2, 0),
    "Jerk with a kink": (
        flow(lambda t, x, v, a: (v, a, -0.6 * a - v + magnitude(x) - 1), 5),
        (0, 0, 0),
        0.3,
        0,
    ),
    "Duffing, two wells": (
        flow(lambda t, x, v: (v, x - x**3 - 0.25 * v + 0.4 * sin(t)), 2),
        (0.2, 0),
        0.3,
        0,
    ),
    "Lorenz-84": (flow(lorenz_84, 2), (1, 1, 1), 0.1, 0),
    "Hindmarsh-Rose": (flow(hindmarsh_rose, 5), (-1, -5, 3), 0.4, 0),
    "Ikeda delay equation": (ikeda_delay, [0.5] * 21, 0.1, 0),
}
