"""Series that are not chaotic. Each function takes a length and a random generator."""

import numpy as np
from scipy.signal import lfilter

import chaoswf as cw


def sines(*frequencies, noise=0.0):
    def make(n, random):
        waves = sum(np.sin(f * np.arange(n) + 7 * random.random()) for f in frequencies)
        return waves + noise * waves.std() * random.standard_normal(n)

    return make


def autoregression(*coefficients):
    return lambda n, random: lfilter([1], np.r_[1, -np.array(coefficients)], random.normal(size=n))


def driven(step, start, skip=1):
    """The first variable of `state = step(*state, shock)`, after a transient."""

    def make(n, random):
        state, values = start, []
        for shock in random.standard_normal((n + 200) * skip).tolist():
            state = step(*state, shock)
            values.append(state[0])
        return np.array(values[200 * skip :: skip])

    return make


def periodic(system, noise, **parameters):
    return lambda n, random: cw.simulate(
        system, n, seed=int(random.integers(1000)), noise=noise, **parameters
    )


def van_der_pol(x, v, shock):
    v += 0.02 * ((1 - x * x) * v - x) + 0.2 * 0.02**0.5 * shock
    return x + 0.02 * v, v


def ricker(r, noise):
    return driven(lambda x, shock: (x * np.exp(r * (1 - x) + noise * shock),), (0.5,))


def garch(x, variance, shock):
    variance = 0.05 + 0.15 * x * x + 0.8 * variance
    return variance**0.5 * shock, variance


def river(n, random):
    """Daily showers, heavier in one season, drained by a quick store and a slow one."""
    wet = 0.3 + 0.2 * np.sin(2 * np.pi * np.arange(n) / 365.25)
    rain = (random.random(n) < wet) * random.exponential(wet)
    return (lfilter([1], [1, -0.7], rain) + lfilter([0.2], [1, -0.98], rain)) ** 1.5


def circle_map(n, random):
    turn = driven(lambda x, _: (x + 0.606661 + 0.1 * np.sin(2 * np.pi * x),), (random.random(),))
    return np.cos(2 * np.pi * turn(n, random))


def fitzhugh_nagumo(v, w, shock):
    return v + 0.1 * (v - v**3 / 3 - w + 0.3) + 0.03 * shock, w + 0.008 * (v + 0.7 - 0.8 * w)


def pink(n, random):
    spectrum = np.fft.rfft(random.standard_normal(n))
    return np.fft.irfft(spectrum / np.sqrt(1 + np.arange(len(spectrum))), n)


# name: (maker, length)
TUNED_ON = {
    "Sine": (sines(0.1713), 20000),
    "Two incommensurate sines": (sines(0.1, 0.1 * 2**0.5), 20000),
    "White noise": (autoregression(0), 20000),
    "AR(1), 0.95": (autoregression(0.95), 20000),
    "Exponential of AR(1)": (lambda n, r: np.exp(autoregression(0.95)(n, r) / 3.2), 20000),
    "Random walk": (autoregression(1), 20000),
    "Noise-driven van der Pol cycle": (driven(van_der_pol, (2, 0), skip=5), 20000),
    "Noisy Ricker cycle, 150 points": (ricker(2.6, 0.1), 150),
    "Noisy Ricker cycle, 1,000 points": (ricker(2.6, 0.05), 1000),
    "Three sines, 1 % noise": (sines(0.11, 0.11 * 3**0.5, 0.11 * np.e, noise=0.01), 10000),
    "Two fast sines, 800 points": (sines(1, 5**0.5), 800),
    "Logistic period 3, 2 % noise": (periodic("logistic", 0.02, r=3.835), 3000),
    "Periodic Rössler, c = 4": (periodic("rossler", 0, c=4), 10000),
    "Periodic Lorenz, rho = 160, 1 % noise": (periodic("lorenz", 0.01, rho=160), 10000),
    "Periodic Mackey-Glass 14": (periodic("mackey_glass", 0, delay=14), 5000),
    "Chirp": (lambda n, r: np.sin(7 * r.random() + 300 * np.linspace(1, 2, n) ** 2), 5000),
    "Narrow-band AR(2)": (autoregression(1.998 * np.cos(0.3), -(0.999**2)), 3000),
    "1/f noise": (pink, 10000),
    "GARCH(1, 1)": (driven(garch, (0, 1)), 5000),
    "Threshold AR": (driven(lambda x, e: (0.8 * x + (-2 if x > 0 else 2) + 0.3 * e,), (0,)), 5000),
    "Noise-driven double well": (
        driven(lambda x, e: (x + 0.1 * (x - x**3) + 0.15 * e,), (1,)),
        10000,
    ),
    "Simulated seasonal river": (river, 7300),
}
UNSEEN = {
    "Quasi-periodic circle map": (circle_map, 5000),
    "Square wave, 5 % noise": (
        lambda n, r: np.sign(sines(0.09)(n, r)) + 0.05 * r.normal(size=n),
        5000,
    ),
    "Damped oscillation": (lambda n, r: sines(0.3)(n, r) * np.exp(-3 * np.arange(n) / n), 4000),
    "Sine with a wandering phase": (
        lambda n, r: np.sin(np.cumsum(0.2 + 0.02 * r.normal(size=n))),
        20000,
    ),
    "Noise-driven logistic cycle, r = 3.5": (
        driven(lambda x, e: (3.5 * x * (1 - x) + 0.004 * e,), (0.4,)),
        10000,
    ),
    "Noise-driven skew tent cycle": (
        driven(lambda x, e: (min(0.4 * x + 1, 1 - 2 * x) + 0.03 * e,), (0,)),
        10000,
    ),
    "Noise-driven FitzHugh-Nagumo spikes": (driven(fitzhugh_nagumo, (-1, -0.6), skip=4), 20000),
    "Cube of a smooth Gaussian process": (
        lambda n, r: autoregression(2.7, -2.43, 0.729)(n, r) ** 3,
        20000,
    ),
    "Poisson counts with a cycle": (lambda n, r: r.poisson(30 + 25 * sines(0.5)(n, r)), 2000),
}
