"""Regressions followed through time: recursive least squares, Kalman filter and smoother."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from chaoswf.arrays import Floats
from chaoswf.series.checks import as_series
from chaoswf.transfer.options import check_forgetting
from chaoswf.transfer.regression import (
    MAX_PARAMETERS,
    PRIOR_VARIANCE,
    Pass,
    Paths,
    Regression,
    Walks,
)
from chaoswf.transfer.walks import describe_walks, estimate_nvr

LONG_NAMES = {
    "estimate": "estimate from the data so far",
    "standard_error": "standard error of the estimate",
    "filtered": "estimate from the data so far",
    "filtered_error": "standard error of the filtered estimate",
    "smoothed": "estimate from all the data",
    "smoothed_error": "standard error of the smoothed estimate",
    "innovation": "output minus its prediction from earlier data",
    "variance": "variance of the noise",
    "nvr": "variance of the random step over that of the noise",
    "log_likelihood": "diffuse log likelihood, up to a constant",
    "status": "converged, not converged or singular",
}
OTHER_DIMENSIONS = {
    "innovation": ("time",),
    "nvr": ("parameter",),
    **dict.fromkeys(("variance", "log_likelihood", "status"), ()),
}


def rls(y: ArrayLike, regressors: ArrayLike, forgetting: float = 1.0) -> xr.Dataset:
    """Recursive least squares for `y[t] = regressors[t] · theta + noise`.

    `regressors` has a column for each parameter; add a column of ones for a constant. The
    `estimate` at a time is the least-squares solution up to it, with the weight of each older point
    multiplied by `forgetting`. Times with a NaN are skipped. The `status` is "singular" if the
    data leave some parameter undetermined at the end.
    """
    output, columns, names = _checked(y, regressors)
    regression = Regression(output, columns)
    result = regression.filter(Walks.constant(len(names)), check_forgetting(forgetting))
    errors = _errors(result.filtered, result)
    summary = _summary(regression, result, converged=True)
    return labelled_paths(
        names, 0, estimate=result.filtered.estimates, standard_error=errors, **summary
    )


def track(
    y: ArrayLike, regressors: ArrayLike, walk: Any = "random", nvr: Any = None, alpha: Any = 0.9
) -> xr.Dataset:
    """Kalman filter and smoother for `y[t] = regressors[t] · theta[t] + noise`.

    Each parameter's `walk` is "random" (`θ[t] = θ[t-1] + step`), "integrated"
    (`θ[t] = θ[t-1] + s[t-1]`, with s a random walk), "smoothed" (`θ[t] = alpha θ[t-1] + s[t-1]`)
    or "constant". `nvr` is the step's variance over the noise's; None estimates it by likelihood,
    from all the data. Each setting is one value, a list, or a dict by the regressors' names; a
    dict of walks leaves the others constant. Times with a NaN are skipped.
    """
    output, columns, names = _checked(y, regressors)
    return track_equations(output, columns, names, 0, walk, nvr, alpha)


def track_equations(
    y: Floats,
    regressors: Floats,
    names: list[str],
    start: int,
    walk: Any = "random",
    nvr: Any = None,
    alpha: Any = 0.9,
) -> xr.Dataset:
    """`track`, on checked arrays. Regressors beyond the names are constant, and not reported."""
    regression, shown = Regression(y, regressors), len(names)
    named = describe_walks(names, walk, nvr, alpha)
    walks = Walks(*(np.pad(part, (0, regression.count - shown)) for part in named))
    walks, converged = estimate_nvr(regression, walks)
    result = regression.smooth(walks)
    return labelled_paths(
        names,
        start,
        filtered=result.filtered.estimates[:, :shown],
        filtered_error=_errors(result.filtered, result)[:, :shown],
        smoothed=result.smoothed.estimates[:, :shown],
        smoothed_error=_errors(result.smoothed, result)[:, :shown],
        nvr=walks.nvr[:shown],
        log_likelihood=result.log_likelihood,
        **_summary(regression, result, converged),
    )


def labelled_paths(names: list[str], start: int, **results: Any) -> xr.Dataset:
    """Label arrays (time, parameter) that begin at the sample `start`, and `OTHER_DIMENSIONS`."""
    variables = {
        name: (
            OTHER_DIMENSIONS.get(name, ("time", "parameter")),
            v,
            {"long_name": LONG_NAMES[name]},
        )
        for name, v in results.items()
    }
    length = len(next(iter(results.values())))
    return xr.Dataset(variables, {"parameter": names, "time": np.arange(start, start + length)})


def _errors(paths: Paths, result: Pass) -> Floats:
    errors = paths.variances * result.variance
    return np.sqrt(np.abs(errors, out=errors), out=errors)


def _summary(regression: Regression, result: Pass, converged: bool) -> dict[str, Any]:
    status = "converged" if converged else "not converged"
    if (result.filtered.variances[-1] * regression.sizes**2).max() > PRIOR_VARIANCE / 1000:
        status = "singular"
    return {"innovation": result.innovations, "variance": result.variance, "status": status}


def _checked(y: ArrayLike, regressors: ArrayLike) -> tuple[Floats, Floats, list[str]]:
    output, table = as_series(y, "y"), np.asanyarray(regressors)
    count = table.shape[1] if table.ndim == 2 else 1
    if table.ndim not in (1, 2) or len(table) != len(output) or not 0 < count <= MAX_PARAMETERS:
        raise ValueError(
            f"y has {len(output):,} points and regressors has shape {table.shape}; expected the "
            f"same length, and 1 to {MAX_PARAMETERS} columns"
        )
    labels = getattr(regressors, "columns", [f"x{i + 1}" for i in range(count)])
    values = as_series(table.ravel(), "regressors, read row by row,")
    return output, values.reshape(-1, count), [str(label) for label in labels]
