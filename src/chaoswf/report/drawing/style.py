"""The look of every figure: sizes for a journal's page, safe colours, and text that stays text."""

import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from chaoswf.report.wording import typeset, unbroken

COLOURS = sns.color_palette("colorblind").as_hex()
COLOUR_MAP = mpl.colormaps["viridis"]
GREY = "#6b7280"
INK = "#1f2430"
PANEL_INCHES = (3.6, 2.45)

_TITLE_CHARACTERS = 46
_PARAMETERS: dict[Any, Any] = {
    **sns.axes_style("ticks"),
    **sns.plotting_context("paper"),
    "font.sans-serif": ["DejaVu Sans"],  # Matplotlib brings it, so every machine draws alike.
    "font.size": 8,
    "axes.labelsize": 8.5,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 7,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    **{f"{axis}tick.labelsize": 8 for axis in "xy"},
    **{f"{axis}tick.major.size": 3 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.7 for axis in "xy"},
    "figure.titlesize": 10,
    "figure.constrained_layout.w_pad": 0.07,
    "figure.constrained_layout.h_pad": 0.06,
    "legend.fontsize": 7.5,
    "legend.title_fontsize": 8,
    "legend.frameon": False,
    "figure.dpi": 200,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "text.parse_math": False,
    "text.usetex": False,
}


@contextmanager
def paper() -> Iterator[None]:
    """Draw in the project's style. A name in a script that the font lacks is no cause to warn."""
    with mpl.rc_context(_PARAMETERS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def blank_figure(width: float, height: float) -> Figure:
    """A figure of this size in inches, which needs no pyplot and no screen."""
    figure = Figure(figsize=(width, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def new_figure(rows: int = 1, columns: int = 1) -> tuple[Figure, list[Axes]]:
    """A figure and its panels, row by row. A lone panel is larger."""
    scale = 1.35 if rows * columns == 1 else 1
    figure = blank_figure(scale * columns * PANEL_INCHES[0], scale * rows * PANEL_INCHES[1] + 0.5)
    return figure, list(figure.subplots(rows, columns, squeeze=False).flat)


def panel_figure(count: int) -> tuple[Figure, list[Axes]]:
    """A figure of `count` panels, two abreast."""
    figure, axes = new_figure(math.ceil(count / 2), min(count, 2))
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def set_title(ax: Axes, text: str) -> None:
    ax.set_title(wrapped(text, _TITLE_CHARACTERS), parse_math=False)


def name_panel(ax: Axes, name: str) -> None:
    """Put a series' name before the title that a panel has."""
    title = ax.get_title(mpl.rcParams["axes.titlelocation"])
    set_title(ax, f"{name}: {title}")


def wrapped(text: str, width: int) -> str:
    """Text on at most three lines. A list of settings breaks only at its commas."""
    return textwrap.fill(unbroken(text), width, max_lines=3, placeholder="…").replace("\xa0", " ")


def ordered_colours(count: int) -> Sequence[Any]:
    """Colours for the values of one axis, from dark to light if there are more than two."""
    return COLOURS[:count] if count <= 2 else list(COLOUR_MAP(np.linspace(0, 0.9, count)))


def side_legend(ax: Axes, title: str | None = None) -> None:
    """A legend to the right of the axes, where it can hide no curve."""
    ax.legend(
        title=title,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        borderaxespad=0.5,
        borderpad=0.2,
        handlelength=1.1,
        handletextpad=0.4,
    )


def colour_bar(ax: Axes, scale: ScalarMappable, label: str, *, pointed: bool = False) -> Colorbar:
    """A logarithmic colour bar that stays beside its axes, whatever legends other panels have."""
    room = ax.inset_axes((1.04, 0, 0.045, 1))
    bar = ax.figure.colorbar(scale, cax=room, label=label, extend="max" if pointed else "neither")
    log_ticks(bar.ax.yaxis)
    return bar


def whole_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))


def date_ticks(axis: Axis) -> None:
    axis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=8))
    axis.set_major_formatter(ConciseDateFormatter(locator))


def log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis without mathtext, which is slow and is switched off here."""
    axis.set_major_locator(_LogTicks())
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(_log_label))


def log_axes(ax: Axes, which: str = "xy") -> None:
    for name in which:
        ax.set(**{f"{name}scale": "log"})
        axis = getattr(ax, f"{name}axis")
        log_ticks(axis)
        if min(axis.get_view_interval()) <= 0:  # A curve that is all NaN leaves the linear limits.
            ax.set(**{f"{name}lim": (0.1, 1)})


class _LogTicks(LogLocator):
    """Round ticks at any span, from a few per cent to many decades."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        low, high = sorted((vmin, vmax))
        if high < 10 * low:
            return MaxNLocator(6, steps=[1, 2, 5, 10], min_n_ticks=3).tick_values(low, high)
        steps = (1, 2, 5) if high < 300 * low else (1,)
        return LogLocator(subs=steps, numticks=8).tick_values(low, high)


def _log_label(value: float, _position: int) -> str:
    if value <= 0 or 0.999e-3 < value < 1e5:
        return f"{value:g}"
    return typeset(np.format_float_scientific(value, precision=2, trim="-").replace(".e", "e"))
