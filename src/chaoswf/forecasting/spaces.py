"""The settings that are searched for kernel and local models, scaled to the series."""

from collections.abc import Callable

from chaoswf.arrays import Floats
from chaoswf.forecasting.search import Ladder, Settings, Space
from chaoswf.forecasting.traits import has_trend, is_peaked
from chaoswf.models.adjusted import Detrended, Differenced, SquareRoot
from chaoswf.models.base import Model
from chaoswf.models.kernel import Kernel
from chaoswf.models.local import Local, feature_count
from chaoswf.models.period import time_scale

_STEPS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_DIMENSIONS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48)
_FADES = Ladder((1.0, 0.5, 0.25, 0.1, 0.03), (1.0, 0.5, 0.25, 0.1))
_EITHER = Ladder((False, True))
_ADJUSTMENTS: dict[str, Callable[[Model], Model]] = {
    "square root": SquareRoot,
    "none": lambda model: model,
    "differences": Differenced,
    "trend": Detrended,
}
# A window longer than this share of the series leaves too few vectors to learn from.
_LONGEST_WINDOW = 0.25


def kernel_space(x: Floats, given: Settings, *, adjust: bool = False) -> Space:
    """Kernel models with the `given` settings; with `adjust`, of transformed series too."""
    ladders = {
        "m": Ladder(_DIMENSIONS, (2, 4, 6, 8, 10, 12, 16, 24)),
        "tau": _steps(x, _STEPS, 0.5),
        "stride": _steps(x, _STEPS[:10], 0.7),
        "shape": Ladder(("matern", "cauchy", "gaussian")),
        "width": Ladder(
            (0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 3.0, 5.0, 8.0), (0.35, 0.5, 1.0, 2.0, 3.0)
        ),
        "ridge": Ladder(
            (1e-14, 1e-12, 1e-10, 1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.03, 0.1, 0.3, 1.0, 3.0),
            (1e-12, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2, 0.3),
        ),
        "fade": _FADES,
        "adjustment": _adjustments(x) if adjust else Ladder(("none",)),
    }

    def build(chosen: Settings) -> Model | None:
        settings = chosen | given
        adjusted = _ADJUSTMENTS[settings.pop("adjustment")]
        model = Kernel(**settings)
        return adjusted(model) if _window_fits(model, x, given) else None

    return Space({name: one for name, one in ladders.items() if name not in given}, build)


def local_space(x: Floats, given: Settings) -> Space:
    """Local models with the `given` settings."""
    ladders = {
        "m": Ladder(_DIMENSIONS[:-2], (2, 3, 4, 6, 8, 12, 16)),
        "tau": _steps(x, _STEPS, 1.0),
        "k": Ladder((1, 2, 3, 5, 8, 12, 20, 32, 48, 80, 128), (3, 8, 20, 48)),
        "q": Ladder((0, 1, 2, 3, 4, 6, 8, 12, 20), (0, 0, 2, 4, 8)),
        "strategy": Ladder(("direct", "iterated")),
        "weighted": Ladder((False, True), (True,)),
        "fade": _FADES,
        "separate": _EITHER,
        "quadratic": Ladder((False, True), (False,)),
    }

    # Names any given setting that is wrong, whatever the others may be.
    roomy: Settings = {"m": 40, "tau": 1, "k": 10_000, "q": 0}
    Local(**roomy | given)

    def build(chosen: Settings) -> Model | None:
        settings = chosen | given
        features = feature_count(settings["m"], settings["quadratic"])
        # A regression on nearly as many components as neighbours is the usual way to diverge.
        most = min(features, settings["k"] - 1 if "q" in given else settings["k"] // 2)
        if "q" not in given:
            settings["q"] = min(settings["q"], most)
        wasteful = settings["quadratic"] and (settings["m"] > 6 or settings["q"] <= settings["m"])
        if settings["q"] > most or (wasteful and "quadratic" not in given):
            return None
        model = Local(**settings)
        return model if _window_fits(model, x, given) else None

    return Space({name: one for name, one in ladders.items() if name not in given}, build)


def _steps(x: Floats, steps: tuple[int, ...], reach: float) -> Ladder:
    """Start from the few steps that lie just under `reach` times the series' time scale."""
    longest = max(1.0, min(reach * time_scale(x), len(x) / 80))
    starts = [step for step in steps if step <= longest][-6:]
    return Ladder(steps, [1, *starts])


def _adjustments(x: Floats) -> Ladder:
    if has_trend(x):
        return Ladder(("none", "differences", "trend"))
    if is_peaked(x):
        return Ladder(("square root", "none", "differences"), ("square root", "none"))
    return Ladder(("none", "none", "differences"), (*["none"] * 5, "differences"))


def _window_fits(model: Kernel | Local, x: Floats, given: Settings) -> bool:
    if model.m == 1:
        return model.tau == 1 or "tau" in given
    return {"m", "tau"} <= set(given) or (model.m - 1) * model.tau <= _LONGEST_WINDOW * len(x)
