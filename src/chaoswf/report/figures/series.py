"""The portraits of a series: how it looks, and the curves behind its characteristic values."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaoswf.report.drawing import measures, portraits, scaling, style
from chaoswf.report.figures.gallery import Location, Picture, save_figures
from chaoswf.report.statistics import median
from chaoswf.report.wording import band_text

Drawing = Callable[[xr.Dataset, Axes], None]

_MEASURES = (
    measures.autocorrelation,
    measures.mutual_information,
    measures.spectrum,
    measures.false_neighbours,
)
_SCALING = (
    scaling.correlation_sum,
    scaling.correlation_slope,
    scaling.divergence,
    scaling.early_divergence,
    scaling.box_count,
    scaling.surrogates,
)


def draw_series(series_path: Location, diagnostics_path: Location, folder: Location) -> None:
    """Fill `folder` with the portraits of a stored series."""
    with xr.open_dataset(series_path) as series, xr.open_dataset(diagnostics_path) as diagnostics:
        save_figures(folder, _pictures(series, diagnostics), series.attrs["series"])


def overview(diagnostics: xr.Dataset, x: xr.DataArray) -> Figure:
    """A series and its main diagnostics on one page."""
    figure, axes = style.new_figure(4, 2)
    portraits.stretch(axes[0], x, _stretch_length(diagnostics) // 2)
    portraits.reconstruction(axes[1], x.values, _delay(diagnostics))
    drawings = (*_MEASURES, scaling.correlation_slope, scaling.divergence)
    for ax, draw in zip(axes[2:], drawings, strict=True):
        draw(diagnostics, ax)
    return figure


def _pictures(series: xr.Dataset, diagnostics: xr.Dataset) -> Iterator[Picture]:
    count = diagnostics.sizes["realisation"]
    first = " The first realisation is shown." if count > 1 else ""
    band = f" Means of {count} realisations, with bands over {band_text()}." if count > 1 else ""
    yield Picture(
        "portrait",
        f"The series, and its reconstructions in two and three delay coordinates.{first}",
        _portrait(series, diagnostics),
    )
    yield Picture(
        "delay_and_dimension",
        f"Autocorrelation, mutual information, periodogram and false nearest neighbours.{band}",
        _panels(diagnostics, _MEASURES),
    )
    yield Picture(
        "scaling",
        f"The curves behind the invariants, with the fitted ranges shaded.{first}",
        _panels(diagnostics, _SCALING),
    )


def _panels(diagnostics: xr.Dataset, drawings: Sequence[Drawing]) -> Figure:
    figure, axes = style.panel_figure(len(drawings))
    for ax, draw in zip(axes, drawings, strict=True):
        draw(diagnostics, ax)
    return figure


def _portrait(series: xr.Dataset, diagnostics: xr.Dataset) -> Figure:
    x = series.x.isel(realisation=0)
    reconstruct: Callable[[Axes], None] = partial(
        portraits.reconstruction, x=x.values, tau=_delay(diagnostics)
    )
    views = [*_attractor(series), (2, reconstruct), (3, reconstruct)]
    figure = style.blank_figure(2 * style.PANEL_INCHES[0], 4.6)
    top, bottom = figure.subfigures(2, height_ratios=(2, 3), squeeze=False).flat
    portraits.stretch(top.subplots(), x, _stretch_length(diagnostics))
    for number, (dimensions, draw) in enumerate(views, 1):
        draw(bottom.add_subplot(1, len(views), number, projection="3d" if dimensions > 2 else None))
    return figure


def _attractor(series: xr.Dataset) -> list[tuple[int, Callable[[Axes], None]]]:
    """The view of the true state and its dimensions, if there is more to it than the series."""
    if "state" not in series:
        return []
    states = series.state.values[:, :3]
    labels = [str(name) for name in series["variable"].values[:3]]
    if len(labels) == 1:
        settings = json.loads(series.attrs["settings"])
        lag = round((settings.get("delay") or 0) / settings["dt"])
        if not 0 < lag < len(states):
            return []
        states, labels = np.hstack([states[lag:], states[:-lag]]), ["x(t)", "x(t − Δ)"]
    return [
        (len(labels), partial(portraits.orbit, states=states, labels=labels, title="Attractor"))
    ]


def _delay(diagnostics: xr.Dataset) -> int:
    return round(median(diagnostics.tau_used))


def _stretch_length(diagnostics: xr.Dataset) -> int:
    """Enough points for some thirty oscillations, rounded."""
    peaks = np.nanmax([median(diagnostics.peak_interval), 3 * _delay(diagnostics), 6])
    return int(float(f"{30 * peaks:.1g}"))
