"""The report on the hybrid: what each training adds to the linear part."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr

from chaoswf.report.gallery import Picture
from chaoswf.report.inputs import Location, Section, Table
from chaoswf.report.style import COLOURS, GREY, log_axes, panel_figure, set_title
from chaoswf.report.wording import number_text

# Each variant's name in a table, and in a figure.
_NAMES = {
    "linear": ("Linear part alone", "Linear"),
    "sgd": ("+ Elman by gradient descent", "Descent"),
    "swarm": ("+ Elman by the swarm", "Swarm"),
    "swarm+lm": ("+ Elman by the swarm, then LM", "Swarm + LM"),
}
_SCORES = ("mse", "rmse", "nmse", "nrmse")
_POINTS_SHOWN, _MOST_PANELS = 300, 8


def by_series(runs: Sequence[xr.Dataset]) -> dict[str, xr.Dataset]:
    """The runs of each series, joined along `run`."""
    seeds: dict[str, list[xr.Dataset]] = {}
    for run in runs:
        source = f" ({run.attrs['file']})" if "file" in run.attrs else ""
        seeds.setdefault(run.attrs["series"] + source, []).append(run)
    return {name: xr.concat(group, "run") for name, group in seeds.items()}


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


def hybrid_pictures(results: dict[str, xr.Dataset]) -> Iterator[Picture]:
    shown = dict(list(results.items())[:_MOST_PANELS])
    figure, axes = panel_figure(len(shown))
    for ax, (name, result) in zip(axes, shown.items(), strict=True):
        for place, (variant, colour) in enumerate(zip(_NAMES, [GREY, *COLOURS], strict=False)):
            errors = result.nrmse.sel(variant=variant)
            ax.plot([place] * len(errors), errors, "o", color=colour, alpha=0.75)
        ax.set_xticks(range(len(_NAMES)), [short for _, short in _NAMES.values()])
        ax.set(ylabel="NRMSE", xlim=(-0.5, len(_NAMES) - 0.5))
        log_axes(ax, "y")
        set_title(ax, name)
    yield Picture("errors", "The one-step test error from each seed.", figure)

    figure, axes = panel_figure(len(shown))
    for ax, (name, result) in zip(axes, shown.items(), strict=True):
        errors = result.error.isel(run=0, time=slice(_POINTS_SHOWN))
        for (variant, (_, short)), colour in zip(_NAMES.items(), [GREY, *COLOURS], strict=False):
            label = short if ax is axes[0] else None
            ax.plot(errors.time, errors.sel(variant=variant), color=colour, lw=0.8, label=label)
        ax.set(xlabel="Time (samples)", ylabel="True − forecast")
        set_title(ax, name)
    figure.legend(loc="outside lower center", ncols=len(_NAMES))
    yield Picture("residuals", "What is left at the start of the test part; first seed.", figure)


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
        for variant, (long, _) in _NAMES.items()
    ]
    return Table(
        "Medians over the seeds. NMSE and NRMSE are relative to the spread of the whole series.",
        [name, *map(str.upper, _SCORES), "RMSE by seed"],
        rows,
    )


def _text(value: float) -> str:
    return number_text(value) if np.isfinite(value) else "diverged"
