"""Choosing the kind of model that the Lyapunov exponent is taken from."""

from dataclasses import dataclass

from chaoswf.arrays import Floats
from chaoswf.diagnostics.local_growth import local_candidates, local_growth, with_real_slopes
from chaoswf.diagnostics.smooth_growth import best_smooth_models, smooth_growth
from chaoswf.diagnostics.tangents import MODELS, TangentGrowth

# Mean absolute errors at one step, in standard deviations.
_NEGLIGIBLE_ERROR, _MAX_ERROR = 0.003, 0.24
# Smooth models give the better exponent, unless their error is this many times the local ones'.
_SMOOTH_HANDICAP = 1.25
_CLEARLY_BETTER = 0.9
_PLAIN_M = 4


@dataclass(frozen=True, eq=False)
class ModelledGrowth:
    """The growth under the chosen models, or None and the reason.

    `ample_m` is a dimension in which neighbours should be true ones. `beats_linear` says that some
    model forecasts clearly better than a linear one.
    """

    growth: TangentGrowth | None
    reason: str
    ample_m: int = _PLAIN_M
    beats_linear: bool = False


def modelled_growth(x: Floats, stride: int, m: int | None, theiler: int) -> ModelledGrowth:
    """Fit smooth models and local ones, and follow perturbations under the better kind."""
    smooth = best_smooth_models(x, stride, m)
    if len(smooth) < MODELS:
        return ModelledGrowth(
            None, "Too few points: modelling the dynamics takes about 300 complete delay vectors."
        )
    best = min(smooth, key=lambda candidate: candidate.error)
    every_local = local_candidates(x, stride, m, theiler, best.trials)
    least_error = min([best.error, *(candidate.error for candidate in every_local)])
    beats_linear = least_error < _CLEARLY_BETTER * best.linear_error

    local = with_real_slopes(every_local)[:MODELS]
    use_local = len(local) == MODELS and best.error > max(
        _SMOOTH_HANDICAP * local[0].error, _NEGLIGIBLE_ERROR
    )
    error = local[0].error if use_local else best.error
    dimensions = [c.model.m for c in local] if use_local else [c.m for c in smooth]
    if error > _MAX_ERROR:
        growth = None
        reason = (
            f"Models miss the next step by {error:.2f} standard deviations, "
            "as with noise, many dimensions or coarse sampling."
        )
    elif use_local:
        growth = local_growth([candidate.model for candidate in local])
        reason = "No smooth model fits well, and local ones need a longer stretch without a gap."
    else:
        growth, reason = smooth_growth(smooth), ""
    return ModelledGrowth(
        growth and growth.without_outlier(), reason, sorted(dimensions)[-2], beats_linear
    )
