"""The report on the hybrid: what each training adds to the linear part."""

import json

import numpy as np
import xarray as xr

from chaoswf.report.analysis.networks import VARIANT_NAMES
from chaoswf.report.figures.gallery import Location
from chaoswf.report.page.inputs import Section, Table
from chaoswf.report.wording import number_text

_SCORES = ("mse", "rmse", "nmse", "nrmse")


def hybrid_section(results: dict[str, xr.Dataset], figures: Location) -> Section:
    s = json.loads(next(iter(results.values())).attrs["settings"])
    method = (
        f"A linear model (m = {s['m']}, τ = {s['tau']}) predicts the next value. An Elman network "
        f"of {s['units']} units predicts its residual from the residuals' own delay vectors "
        f"(m = {s['residual_m']}, τ = {s['residual_tau']}), and the two are added. The swarm has "
        f"{s['particles']} particles and takes {s['iterations']} iterations. All errors are one "
        "step ahead, on a test part at the end of the series."
    )
    return Section(
        "Linear model and Elman network",
        [method, *(_finding(name, result) for name, result in results.items())],
        [_table(name, result) for name, result in results.items()],
        figures,
    )


def _medians(result: xr.Dataset) -> xr.Dataset:
    """A diverged training counts as the worst of all."""
    return result[list(_SCORES)].fillna(np.inf).median("run")


def _finding(name: str, result: xr.Dataset) -> str:
    rmse = _medians(result).rmse
    descent, swarm, both = map(_text, (rmse / rmse.sel(variant="linear")).values[1:])
    return (
        f"On {name}, the median RMSE as a share of the linear part's is {descent} by gradient "
        f"descent, {swarm} by the swarm alone, and {both} by the swarm followed by "
        "Levenberg–Marquardt (LM)."
    )


def _table(name: str, result: xr.Dataset) -> Table:
    medians = _medians(result)
    rows = [
        [
            long,
            *(_text(medians[score].sel(variant=variant).item()) for score in _SCORES),
            ", ".join(map(_text, result.rmse.sel(variant=variant).values)),
        ]
        for variant, (long, _) in VARIANT_NAMES.items()
    ]
    return Table(
        "Medians over the seeds. NMSE and NRMSE are relative to the spread of the whole series.",
        [name, *map(str.upper, _SCORES), "RMSE by seed"],
        rows,
    )


def _text(value: float) -> str:
    return number_text(value) if np.isfinite(value) else "diverged"
