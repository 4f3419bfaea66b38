"""The models `rnn` and `lstm`: a delay vector is read step by step, and gives every lead."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.diagnostics.autocorrelation import autocorrelation
from chaoswf.models.base import Predictor, Record
from chaoswf.models.neural.cells import Architecture
from chaoswf.models.neural.examples import Examples, Scale
from chaoswf.models.neural.fitting import Network, check_size, fit_network, split_rows
from chaoswf.models.neural.schedule import Trained
from chaoswf.neighbours.embedding import complete_times, even_lags
from chaoswf.series.gaps import last_known
from chaoswf.series.settings import check_counts


@dataclass(frozen=True, kw_only=True)
class RNN(Trained):
    """`layers` of `units` tanh cells read m values, `tau` apart and the oldest first.

    A linear output gives each lead directly, so no forecast is fed back. Without `tau`, it is a
    third of the lag at which the autocorrelation falls to 1/e, and at most the longest lead.

    An input series u is read beside x, at the same times. If it is known ahead, each step also
    reads it each lead later.
    """

    m: int = 4
    tau: int | None = None
    units: int = 16
    layers: int = 1

    cell: ClassVar[str] = "tanh"
    takes_input: ClassVar[bool] = True
    input_is_optional: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_counts(self, m=(1, 256), units=(1, 512), layers=(1, 8))
        if self.tau is not None:
            check_counts(self, tau=(1, 10**6))

    def fit(self, record: Record, leads: Integers) -> "FittedRecurrent":
        x, tau = record.x, self.tau or _usual_delay(record.x, int(leads[-1]))
        lags, shifts = even_lags(self.m, tau)[::-1], _input_shifts(record, leads)
        architecture = Architecture(self.cell, 1 + len(shifts), self.units, self.layers, len(leads))
        check_size(architecture, len(x), self.m)
        times = _usable_times(record, lags, shifts, leads)
        parts = split_rows(times, int(lags[0] + leads[-1]) + 1, self)
        seen = record.first(parts[0][-1] + leads[-1] + 1)
        scales = tuple(Scale.of(series) for series in (seen.x, seen.u) if series is not None)
        reader = Reader(lags, shifts, scales)
        training, validation = (
            Examples(reader.windows(record, part), scales[0].apply(x[part[:, None] + leads]))
            for part in parts
        )
        return FittedRecurrent(
            self, tau, reader, fit_network(architecture, self, training, validation)
        )


@dataclass(frozen=True, kw_only=True)
class LSTM(RNN):
    """As `RNN`, with long short-term memory cells."""

    units: int = 64
    layers: int = 2

    cell: ClassVar[str] = "lstm"


@dataclass(frozen=True, eq=False)
class Reader:
    """Makes windows: x at `origin - lags`, then u at those times plus each of the `shifts`."""

    lags: Integers
    shifts: Integers
    scales: tuple[Scale, ...]

    def windows(self, record: Record, origins: Integers) -> Floats:
        times = origins[:, None] - self.lags
        channels = [self.scales[0].apply(_bridged(record.x, times, origins))]
        if record.u is not None:
            latest = origins + self.shifts[-1]
            inputs = _bridged(record.u, times[:, :, None] + self.shifts, latest)
            channels.append(self.scales[1].apply(inputs))
        # A series with no value yet is put in the middle of its range.
        return np.nan_to_num(np.dstack(channels), nan=0.5)


@dataclass(frozen=True, eq=False)
class FittedRecurrent(Predictor):
    model: RNN
    tau: int
    reader: Reader
    network: Network

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        self._check_input(record, origins)
        return self.reader.scales[0].undo(self.network(self.reader.windows(record, origins)))

    def describe(self) -> str:
        model = self.model
        inputs = ["", ", past input", ", past and future input"][min(len(self.reader.shifts), 2)]
        return (
            f"{type(model).__name__} (m={model.m}, tau={self.tau}, {model.layers} x {model.units} "
            f"units{inputs}; {model.optimiser}: {self.network.outcome()})"
        )

    def _check_input(self, record: Record, origins: Integers) -> None:
        shifts = self.reader.shifts
        if (record.u is not None) != bool(len(shifts)):
            fitted = "with" if len(shifts) else "without"
            raise ValueError(f"this network was fitted {fitted} an input series, u; do the same")
        if record.u is None or len(shifts) == 1:
            return
        if not record.u_known_ahead:
            raise ValueError("this network was fitted to read future input; set u_known_ahead")
        spare = len(record.u) - len(record.x)
        if origins.max() == len(record.x) - 1 and spare < shifts[-1]:
            raise ValueError(f"u runs {spare} points past the end of x; {shifts[-1]} are needed")


def _input_shifts(record: Record, leads: Integers) -> Integers:
    if record.u is None:
        return leads[:0]
    return np.concatenate([[0], leads if record.u_known_ahead else leads[:0]])


def _usable_times(record: Record, lags: Integers, shifts: Integers, leads: Integers) -> Integers:
    """The origins whose window touches no gap, and of whose targets at least one exists."""
    times = complete_times(record.x, lags, stop=len(record.x) - leads[-1])
    times = times[~np.isnan(record.x[times[:, None] + leads]).all(axis=1)]
    if record.u is not None:
        inputs = record.u[times[:, None, None] - lags[:, None] + shifts]
        times = times[~np.isnan(inputs).any(axis=(1, 2))]
    return times


def _bridged(series: Floats, times: Integers, latest: Integers) -> Floats:
    """The series at each row of times, reading nothing after that row's `latest`.

    A gap is crossed by a straight line if it has closed by then, and else its last value holds.
    """
    last = last_known(series)[np.minimum(latest, len(series) - 1)]
    last = last.reshape(-1, *[1] * (times.ndim - 1))
    known = np.flatnonzero(~np.isnan(series))
    if known.size == 0:
        return np.full(times.shape, np.nan)
    return np.where(last >= 0, np.interp(np.minimum(times, last), known, series[known]), np.nan)


def _usual_delay(x: Floats, longest_lead: int) -> int:
    if not (spread := np.nanstd(x)):
        return 1
    curve = autocorrelation((x - np.nanmean(x)) / spread, min(3 * longest_lead, len(x) // 4))
    below = np.flatnonzero(curve < 1 / np.e)
    return max(1, int(below[0] if below.size else len(curve) - 1) // 3)
