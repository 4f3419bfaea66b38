"""The figures of the study of the hybrid."""

from collections.abc import Iterator

import xarray as xr

from chaoswf.report.analysis.networks import VARIANT_NAMES
from chaoswf.report.drawing.style import COLOURS, GREY, log_axes, panel_figure, set_title
from chaoswf.report.figures.gallery import Picture

_COLOURS = dict(zip(VARIANT_NAMES, [GREY, *COLOURS], strict=False))
_POINTS_SHOWN, _MOST_PANELS = 300, 8


def hybrid_pictures(results: dict[str, xr.Dataset]) -> Iterator[Picture]:
    shown = dict(list(results.items())[:_MOST_PANELS])
    figure, axes = panel_figure(len(shown))
    for ax, (name, result) in zip(axes, shown.items(), strict=True):
        for place, (variant, colour) in enumerate(_COLOURS.items()):
            errors = result.nrmse.sel(variant=variant)
            ax.plot([place] * len(errors), errors, "o", color=colour, alpha=0.75)
        ax.set_xticks(range(len(VARIANT_NAMES)), [short for _, short in VARIANT_NAMES.values()])
        ax.set(ylabel="NRMSE", xlim=(-0.5, len(VARIANT_NAMES) - 0.5))
        log_axes(ax, "y")
        set_title(ax, name)
    yield Picture("errors", "The one-step test error from each seed.", figure)

    figure, axes = panel_figure(len(shown))
    for ax, (name, result) in zip(axes, shown.items(), strict=True):
        errors = result.error.isel(run=0, time=slice(_POINTS_SHOWN))
        for variant, colour in _COLOURS.items():
            label = VARIANT_NAMES[variant][1] if ax is axes[0] else None
            ax.plot(errors.time, errors.sel(variant=variant), color=colour, lw=0.8, label=label)
        ax.set(xlabel="Time (samples)", ylabel="True − forecast")
        set_title(ax, name)
    figure.legend(loc="outside lower center", ncols=len(VARIANT_NAMES))
    yield Picture("residuals", "What is left at the start of the test part; first seed.", figure)
