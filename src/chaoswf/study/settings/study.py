"""The settings of a whole study, and the checks that span its series and sweeps."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Self, TypeVar

from pydantic import Field, model_validator

from chaoswf.study.settings.networks import Hybrids, Networks
from chaoswf.study.settings.series import Measured, Series, Simulated
from chaoswf.study.settings.sweeps import Sweep
from chaoswf.study.settings.transfer import MeasuredPair, Pair, SimulatedPair
from chaoswf.study.settings.values import Count, Natural, Positive, Settings, require_one_of
from chaoswf.sweeps.cells import Cell, check_split
from chaoswf.sweeps.grid import MAX_CELLS

NETWORK_STUDIES = ("networks", "hybrid")
MAX_REALISATIONS = 10_000
# A series or a cube is built in memory, at 8 bytes a value.
MAX_VALUES_IN_FILE = 500_000_000

Entry = TypeVar("Entry", bound=Simulated | Measured | Sweep | SimulatedPair | MeasuredPair)


class Study(Settings):
    """A study of how well chaotic series can be predicted."""

    seed: Annotated[Natural, Field(lt=2**63)] = 2009
    """Decides every random start and all noise."""
    realisations: Annotated[Count, Field(le=MAX_REALISATIONS)] = 30
    """How many trajectories of each system."""
    shard_seconds: Positive = 6.0
    """About how long each prediction job should compute for."""
    series: list[Series] = Field(default_factory=list)
    sweeps: list[Sweep] = Field(default_factory=list)
    transfer: list[Pair] = Field(default_factory=list)
    """Transfer functions to identify, each from an input to an output."""
    networks: Networks = Field(default_factory=Networks)
    """What `snakemake networks` studies."""
    hybrid: Hybrids = Field(default_factory=Hybrids)
    """What `snakemake hybrid` studies."""

    def series_named(self, name: str) -> Simulated | Measured:
        return _named(name, self.series, "series")

    def sweep_named(self, name: str) -> Sweep:
        return _named(name, self.sweeps, "sweep")

    @property
    def pairs(self) -> list[SimulatedPair | MeasuredPair]:
        """What `snakemake transfer` studies."""
        return self.transfer or [SimulatedPair(name="simulated")]

    def pair_named(self, name: str) -> SimulatedPair | MeasuredPair:
        return _named(name, self.pairs, "transfer study")

    @property
    def pages(self) -> list[str]:
        """What plain `snakemake` writes. Networks are slow: beside data they wait to be asked."""
        if self.series or self.transfer:
            return ["index"]
        return [key for key in NETWORK_STUDIES if key in self.model_fields_set]

    def sweeps_of(self, name: str) -> list[Sweep]:
        return [sweep for sweep in self.sweeps if sweep.series == name]

    @property
    def swept_series(self) -> list[str]:
        return list(dict.fromkeys(sweep.series for sweep in self.sweeps))

    def realisations_of(self, series: Simulated | Measured) -> int:
        return self.realisations if isinstance(series, Simulated) else 1

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.pages:
            raise ValueError("expected the key 'series', with at least one series")
        _require_distinct([pair.name for pair in self.transfer], "transfer")
        _require_distinct([series.name for series in self.series], "series")
        _require_distinct([sweep.name for sweep in self.sweeps], "sweeps")
        if (cells := sum(sweep.size for sweep in self.sweeps)) > MAX_CELLS:
            raise ValueError(f"sweeps: they hold {cells:,} cells; the limit is {MAX_CELLS:,}")
        for series in self.series:
            if isinstance(series, Simulated):
                _require_room(series.length * self.realisations, f"series[{series.name}]: it")
        for sweep in self.sweeps:
            try:
                self.check_sweep(sweep)
            except ValueError as error:
                raise ValueError(f"sweeps[{sweep.name}]: {error}") from None
        return self

    def check_sweep(self, sweep: Sweep) -> None:
        """Refuse a sweep that does not fit its series."""
        series = self.series_named(sweep.series)
        test, horizon = split_of(series)
        if sweep.show and sweep.show[-1] > horizon:
            raise ValueError(f"show has {sweep.show[-1]}; expected at most the horizon, {horizon}")
        values = sweep.size * self.realisations_of(series) * horizon * len(sweep.measures)
        _require_room(values, "its cube")
        for length in sweep.length or ():
            check_split(length, test, horizon)
        if isinstance(series, Simulated):
            if series.noise and sweep.noise:
                raise ValueError(f"noise is set here and on {series.name}; expected only one")
            check_fits(sweep, series.length, test, horizon)


def split_of(series: Simulated | Measured) -> tuple[int, int]:
    """The series' `test` and `horizon`, which only prediction needs."""
    if series.test is None or series.horizon is None:
        raise ValueError(f"the series {series.name} needs test and horizon to be predicted")
    return series.test, series.horizon


def check_fits(sweep: Sweep, points: int, test: int, horizon: int) -> None:
    """Refuse a sweep that asks for more points than there are, or has no valid cell at all."""
    longest = max(sweep.length or [points])
    if longest > points:
        raise ValueError(f"length has {longest}; expected at most the series' {points} points")
    check_split(longest, test, horizon)
    if sweep.is_complete:
        places = sweep.grid.places(longest, test, horizon)
        first = next(places)
        if not isinstance(first, Cell) and not any(isinstance(place, Cell) for place in places):
            raise ValueError(f"no valid cell: {first}")


def _named(name: str, entries: Iterable[Entry], kind: str) -> Entry:
    by_name = {entry.name: entry for entry in entries}
    require_one_of(name, by_name, kind)
    return by_name[name]


def _require_distinct(names: list[str], key: str) -> None:
    # Many file systems take names that differ only in case for one name.
    counts = Counter(name.casefold() for name in names)
    for name in names:
        if counts[name.casefold()] > 1:
            raise ValueError(f"{key}: duplicate name {name!r}; expected each name once")


def _require_room(values: int, subject: str) -> None:
    if values > MAX_VALUES_IN_FILE:
        raise ValueError(
            f"{subject} would hold {values:,} values; the limit is {MAX_VALUES_IN_FILE:,}"
        )
