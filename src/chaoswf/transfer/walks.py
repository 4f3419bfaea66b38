"""How parameters drift: the kinds of walk, and their noise variance ratios by likelihood."""

from typing import Any

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.series.settings import check_choice
from chaoswf.transfer.regression import Regression, Walks

WALKS = ("random", "integrated", "smoothed", "constant")
# The likelihood is searched over these powers of ten of the ratio, for a regressor of unit size.
LOWEST, HIGHEST, STRIDE = -20.0, 6.0, 2.0
# A gain in log likelihood below this is no evidence that a parameter moves.
NEGLIGIBLE_GAIN = 1e-3


def describe_walks(names: list[str], walk: Any, nvr: Any, alpha: Any) -> Walks:
    """One walk for each name. A ratio that is still to be estimated is NaN."""
    kinds = _for_each(names, walk, "walk", absent="constant")
    for kind in kinds:
        check_choice(kind, "walk", WALKS)
    try:
        ratios = np.array(_for_each(names, nvr, "nvr", absent=None), dtype=float)
        alphas = np.array(_for_each(names, alpha, "alpha", absent=0.9), dtype=float)
    except TypeError as error:
        raise ValueError(f"nvr and alpha must be numbers: {error}") from None
    if (ratios < 0).any() or np.isinf(ratios).any():
        raise ValueError(f"nvr must be finite and at least 0, or None to estimate it, not {nvr}")
    if not ((alphas >= 0.01) & (alphas < 1)).all():
        raise ValueError(f"alpha must be at least 0.01 and less than 1, not {alpha}")
    chosen = np.array(kinds)
    memory = np.select([chosen == "integrated", chosen == "smoothed"], [1.0, alphas], 0.0)
    return Walks(memory, np.where(chosen == "constant", 0.0, ratios))


def estimate_nvr(regression: Regression, walks: Walks) -> tuple[Walks, bool]:
    """Replace the NaN ratios by those of greatest likelihood, and say whether that was found.

    The likelihood is flat wherever a ratio is tiny, so a coarse scan comes before the gradients.
    """
    from scipy.optimize import minimize

    free = np.isnan(walks.nvr)
    if not free.any():
        return walks, True

    def with_powers(powers: Floats) -> Walks:
        nvr = walks.nvr.copy()
        nvr[free] = 10**powers / regression.sizes[free] ** 2
        return Walks(walks.memory, nvr)

    def cost(powers: Floats) -> float:
        return -regression.log_likelihood(with_powers(powers))

    grid = np.arange(LOWEST, HIGHEST + 1, STRIDE)
    places = np.arange(free.sum())
    powers = min((np.full(len(places), power) for power in grid), key=cost)
    for place in places:
        powers = min((np.where(places == place, power, powers) for power in grid), key=cost)
    bounds, options = [(LOWEST, HIGHEST)] * len(places), {"eps": 1e-4, "gtol": 1e-2, "ftol": 1e-11}
    best = minimize(cost, powers, method="L-BFGS-B", bounds=bounds, options=options)
    powers = best.x
    for place in places:
        if cost(still := np.where(places == place, -np.inf, powers)) < best.fun + NEGLIGIBLE_GAIN:
            powers = still
    flat = np.abs(best.jac).max() < 0.5
    return with_powers(powers), bool((best.success or flat) and powers.max() < HIGHEST)


def _for_each(names: list[str], values: Any, setting: str, absent: Any) -> list[Any]:
    """One value for all, a list in the names' order, or a dict by name."""
    if isinstance(values, dict):
        if unknown := [name for name in values if name not in names]:
            raise ValueError(
                f"{setting} names {unknown[0]!r}; the parameters are {', '.join(names)}"
            )
        return [values.get(name, absent) for name in names]
    if np.ndim(values) == 0:
        return [values] * len(names)
    if np.shape(values) != (len(names),):
        raise ValueError(f"{setting} needs one value, or one for each of {', '.join(names)}")
    return list(values)
