"""The figures of the study of optimisers."""

from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from chaoswf.report.analysis.networks import OPTIMISER_NAMES, PUBLISHED, Runs, name_of
from chaoswf.report.drawing.style import (
    COLOURS,
    GREY,
    INK,
    blank_figure,
    log_axes,
    new_figure,
    set_title,
)
from chaoswf.report.figures.gallery import Picture

_COLOURS = dict(zip(OPTIMISER_NAMES, COLOURS, strict=False))
_CLOSE_UP = 15  # samples on each side


def networks_pictures(
    runs: Runs, rivals: Sequence[xr.Dataset], as_published: bool
) -> Iterator[Picture]:
    yield Picture(
        "errors",
        "The test error of every training, beside those of the local and kernel models.",
        _errors(runs, rivals, as_published),
    )
    about = (
        "Lines are the least validation error so far, one a seed; dots, the first seed's epochs."
    )
    yield Picture(
        "learning_by_epoch", f"Learning by epoch. {about}", _curves(runs, "epoch", "Epoch")
    )
    yield Picture(
        "learning_by_time",
        f"Learning by CPU time. {about}",
        _curves(runs, "cpu_seconds", "CPU time (s)"),
    )
    trained = [run for seeds in runs.values() for run in seeds if np.isfinite(run.mae)]
    if trained:
        best = min(trained, key=lambda run: run.validation_loss.min().item())
        name = name_of(best.attrs["model"], best.attrs["optimiser"])
        caption = f"The test forecasts of the training that validated best ({name})."
        yield Picture("forecasts", caption, _forecasts(best))


def _errors(runs: Runs, rivals: Sequence[xr.Dataset], as_published: bool) -> Figure:
    figure, (ax,) = new_figure()
    for row, ((_, optimiser), seeds) in enumerate(runs.items()):
        errors = [run.mae.item() for run in seeds]
        ax.plot(errors, [row] * len(seeds), "o", color=_COLOURS[optimiser], alpha=0.75)
    ax.plot([run.mae for run in rivals], len(runs) + np.arange(len(rivals)), "o", color=GREY)
    if as_published:
        published = [PUBLISHED[model][optimiser] for model, optimiser in runs]
        ax.plot(published, range(len(runs)), "x", color=INK, mew=1, label="Lazutov and Savelyev")
        figure.legend(loc="outside lower center")
    names = [*(name_of(*key) for key in runs), *(run.attrs["model"].title() for run in rivals)]
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="Test MAE", ylim=(len(names) - 0.5, -0.5))
    ax.grid(axis="y", linewidth=0.4)
    log_axes(ax, "x")
    return figure


def _curves(runs: Runs, along: str, label: str) -> Figure:
    models = list(dict.fromkeys(model for model, _ in runs))
    figure, axes = new_figure(1, len(models))
    for (model, optimiser), seeds in runs.items():
        ax, colour = axes[models.index(model)], _COLOURS[optimiser]
        ax.plot(
            seeds[0][along], seeds[0].validation_loss ** 0.5, ".", color=colour, ms=1.5, alpha=0.35
        )
        for run in seeds:
            least = np.fmin.accumulate(run.validation_loss.values) ** 0.5
            name = OPTIMISER_NAMES[optimiser] if run is seeds[0] and ax is axes[0] else None
            ax.plot(run[along], least, color=colour, linewidth=0.9, label=name)
    for ax, model in zip(axes, models, strict=True):
        if ax is not axes[0]:
            ax.sharey(axes[0])
        ax.set(xlabel=label, ylabel="Validation RMSE")
        set_title(ax, model.upper())
        log_axes(ax)
    figure.legend(loc="outside lower center", ncols=len(_COLOURS))
    return figure


def _forecasts(run: xr.Dataset) -> Figure:
    figure = blank_figure(7.2, 4.4)
    whole, errors, close = figure.subplot_mosaic("AA;BC").values()
    error = run.actual - run.forecast
    worst = int(np.abs(error.values).argmax())
    near = run.isel(time=slice(max(worst - _CLOSE_UP, 0), worst + _CLOSE_UP + 1))
    for ax, part, style in ((whole, run, "--"), (close, near, "o")):
        ax.plot(part.time, part.actual, color=GREY, label="True")
        ax.plot(part.time, part.forecast, style, color=COLOURS[3], ms=2.5, label="Forecast")
        ax.set(xlabel="Time (samples)", ylabel="Scaled x")
    errors.plot(run.time, error, color=COLOURS[3], linewidth=0.7)
    errors.set(xlabel="Time (samples)", ylabel="True − forecast")
    errors.ticklabel_format(axis="y", style="plain")  # A multiplier would sit on the title.
    whole.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
    set_title(whole, "The test part")
    set_title(errors, "Its errors")
    set_title(close, "Around the largest error")
    return figure
