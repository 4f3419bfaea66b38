"""The curves of `diagnose` from which a delay and a dimension are read, over any realisations."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from chaoswf.arrays import Floats
from chaoswf.report.drawing import style
from chaoswf.report.statistics import median, spread
from chaoswf.report.wording import with_units
from chaoswf.series.gaps import known_mean

_SPECTRUM_BANDS = 1000


def autocorrelation(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The autocorrelation, with the lags at which it first falls to 1/e and to zero."""
    _lag_curve(ax, diagnostics, "autocorrelation", "Autocorrelation")
    ax.axhline(0, color=style.GREY, linewidth=0.6)
    _mark(ax, diagnostics, {"tau_acf_e": "1/e at", "tau_acf_zero": "first zero at"})


def mutual_information(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The mutual information, with its first minimum."""
    units = diagnostics.mutual_information.attrs["units"]
    _lag_curve(ax, diagnostics, "mutual_information", f"Mutual information ({units})")
    ax.set_ylim(bottom=0)
    _mark(ax, diagnostics, {"tau_ami": "first minimum at"})


def false_neighbours(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The share of false nearest neighbours, with the dimension that it suggests."""
    _curve(ax, diagnostics.m.values, 100 * _rows(diagnostics.false_neighbours))
    delay = round(median(diagnostics.tau_used))
    ax.set(xlabel=f"Embedding dimension m, at τ = {delay}", ylabel="False neighbours (%)")
    ax.set_ylim(-3, 103)
    _mark(ax, diagnostics, {"m_fnn": "m ="})


def spectrum(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The periodogram, averaged over realisations and in narrow bands of frequency."""
    frequency, power = diagnostics.frequency.values, known_mean(_rows(diagnostics.power), 0)
    starts = np.unique(np.geomspace(1, len(power), _SPECTRUM_BANDS).astype(int)) - 1
    widths = np.diff(starts, append=len(power))
    frequency, power = (np.add.reduceat(values, starts) / widths for values in (frequency, power))
    floor = 1e-14 * np.fmax.reduce(power, initial=1e-14)
    ax.plot(frequency, np.maximum(power, floor), color=style.COLOURS[0], linewidth=0.7)
    label_x(ax, "Frequency", diagnostics.frequency)
    ax.set_ylabel("Power")
    style.log_axes(ax)


def label_x(ax: Axes, label: str, variable: xr.DataArray) -> None:
    """Label the x axis with a variable's units, which may be a user's text."""
    ax.set_xlabel(with_units(label, variable.attrs), parse_math=False)


def _rows(curves: xr.DataArray) -> Floats:
    return np.atleast_2d(curves.values)


def _curve(ax: Axes, x: Floats, rows: Floats) -> None:
    summary = spread(rows, axis=0)
    ax.fill_between(x, summary.low, summary.high, color=style.COLOURS[0], alpha=0.25, linewidth=0)
    ax.plot(x, summary.mean, color=style.COLOURS[0], marker="o" if len(x) <= 30 else "", ms=3)
    style.whole_ticks(ax.xaxis)


def _lag_curve(ax: Axes, diagnostics: xr.Dataset, name: str, label: str) -> None:
    """A curve, as far as shows its first few turns."""
    delay, zero = median(diagnostics.tau_used), median(diagnostics.tau_acf_zero)
    curves = diagnostics[name].sel(lag=slice(0, np.nanmax([20, 8 * delay, 1.5 * zero])))
    _curve(ax, curves.lag.values, _rows(curves))
    ax.set(xlabel="Lag (samples)", ylabel=label)


def _mark(ax: Axes, diagnostics: xr.Dataset, labels: dict[str, str]) -> None:
    for (name, label), colour in zip(labels.items(), style.COLOURS[1:], strict=False):
        if np.isnan(value := median(diagnostics[name])):
            ax.plot(
                [], [], " ", label=f"{label.removesuffix(' at').removesuffix(' =')}: none found"
            )
        else:
            ax.axvline(value, color=colour, linestyle="--", lw=0.9, label=f"{label} {value:g}")
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderpad=0, frameon=False)
