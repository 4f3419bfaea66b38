"""Whether a series is chaotic, from all the evidence together."""

import numpy as np

from chaoswf.diagnostics.lyapunov import Divergence
from chaoswf.diagnostics.nonlinearity import SurrogateTest, is_irreversible, p_value
from chaoswf.diagnostics.observations import Observations

_MIN_POINTS = 500
_MIN_DELAYS_FOR_NOISE = 100
_SIGNIFICANT = 0.05
# Prediction errors as a share of the surrogates': chance and artefacts reach a little below 1.
_CLEARLY_NONLINEAR = 0.8
_AS_GOOD_AS_LINEAR = 0.93


def verdict(
    series: Observations, tau: int, divergence: Divergence, test: SurrogateTest
) -> tuple[str, str]:
    """One of "yes", "no" and "undetermined", and the reason.

    "yes" takes a positive exponent that models and neighbours agree on, and forecasts that beat
    the surrogates'. "no" takes neighbours that stay together, or nothing that linear noise lacks.
    """
    exponent, count = divergence.estimate, series.count
    if divergence.regular:
        return "no", "Neighbouring orbits stay together, as in periodic or quasi-periodic motion."
    if count < _MIN_POINTS:
        return (
            "undetermined",
            f"A verdict takes at least {_MIN_POINTS} values, and there are {count}.",
        )
    if not (p := p_value(test)).found:
        return "undetermined", f"There is no test of nonlinearity. {p.reason}"
    share = test.error / max(float(np.median(test.surrogate_errors)), 1e-12)
    nonlinear = p.value <= _SIGNIFICANT and share < _CLEARLY_NONLINEAR
    if exponent.value > 2 * exponent.uncertainty and nonlinear:
        return "yes", (
            f"Perturbations grow at {exponent.value:.3g} ± {exponent.uncertainty:.2g} in models of "
            f"the series, neighbours move apart to match, and its prediction error is {share:.0%} "
            f"of its surrogates' (p = {p.value:.2g})."
        )
    if exponent.found and nonlinear:
        return "undetermined", "The series is nonlinear, but its exponent is too uncertain."
    if exponent.found:
        return "undetermined", (
            "The exponent is positive, but the series is not clearly easier to predict than "
            "linear noise."
        )
    unlike_noise = divergence.beats_linear or is_irreversible(series.values, tau)
    if share > _AS_GOOD_AS_LINEAR and not unlike_noise:
        if count < _MIN_DELAYS_FOR_NOISE * tau:
            return "undetermined", (
                f"Nothing sets the series apart from linear noise, but it spans only "
                f"{count // tau} delays, and ruling out chaos takes {_MIN_DELAYS_FOR_NOISE}."
            )
        return "no", (
            "The series is about as hard to predict as linear noise with its spectrum and values: "
            "it shows no low-dimensional chaos at this sampling."
        )
    state = "is" if nonlinear else "may be"
    return "undetermined", f"The series {state} nonlinear, but has no exponent. {exponent.reason}"
