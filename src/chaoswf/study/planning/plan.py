"""Dividing a study's cells among jobs.

The cell is the unit of caching and the shard is the unit of scheduling. The engine shares work
among the cells of a realisation, so a shard takes whole realisations of a sweep where it can.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import ceil
from typing import NamedTuple, TypeVar

from chaoswf.digest import source_digest
from chaoswf.study.keys import key_of
from chaoswf.study.planning.costs import seconds_to_score
from chaoswf.study.settings.series import Measured, Simulated
from chaoswf.study.settings.study import Study, split_of
from chaoswf.study.settings.sweeps import Sweep, Variant
from chaoswf.sweeps.cells import Cell

# A larger sweep gets longer shards, so that the number of files stays modest.
MAX_SHARDS_IN_SWEEP = 256
# Stands in, for estimates of cost alone, for axes that the diagnostics have yet to choose.
TYPICAL_GRID = {"m": range(2, 11), "tau": range(1, 9), "k": (8, 32), "q": (0, 2)}

Item = TypeVar("Item")


@dataclass(frozen=True)
class Batch:
    """Cells that the engine scores in one call, on any one realisation."""

    variant: Variant
    cells: tuple[Cell, ...] | None  # None is the whole grid, when that is chosen as the study runs.
    seconds: float

    @cached_property
    def key(self) -> str:
        return key_of(self.variant, self.cells and tuple(map(tuple, self.cells)))


class Task(NamedTuple):
    batch: Batch
    realisation: int


@dataclass(frozen=True)
class Shard:
    """The work of one prediction job."""

    key: str  # Of everything that the job does, so that a name never stands for two things.
    series: Simulated | Measured
    sweep: Sweep
    tasks: tuple[Task, ...]

    @property
    def name(self) -> str:
        return f"{self.sweep.name}/{self.key}"

    @property
    def seconds(self) -> float:
        return sum(task.batch.seconds for task in self.tasks)

    @property
    def size(self) -> int:
        """How many cells it is known to hold, counting each realisation's."""
        return sum(len(task.batch.cells or ()) for task in self.tasks)


class Plan:
    """A study's shards. A cell that several sweeps share goes to the first of them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.shards: dict[str, Shard] = {}
        self.needs: dict[str, list[str]] = {}  # For each sweep, the shards that fill its cube.
        self._owners: dict[tuple[str, Variant], dict[Cell, str]] = defaultdict(dict)
        for sweep in study.sweeps:
            self._add(sweep.without_show())

    def shard_named(self, name: str) -> Shard:
        if name not in self.shards:
            raise ValueError(
                f"the study has no shard {name}: its config or its code changed after the run "
                "started. Nothing is lost; run snakemake again"
            )
        return self.shards[name]

    def shards_of(self, series: str) -> list[str]:
        return [name for name, shard in self.shards.items() if shard.series.name == series]

    def _add(self, sweep: Sweep) -> None:
        series = self.study.series_named(sweep.series)
        batches, owners = [], {sweep.name}
        for variant in sweep.variants:
            if sweep.is_complete:
                cells, earlier = self._claim(sweep, series, variant)
                batches += self._batches(cells, series, variant)
                owners |= earlier
            else:
                typical = _valid_cells(sweep.completed(TYPICAL_GRID), series, variant)
                batches.append(Batch(variant, None, _seconds(typical, series, variant)))
        count = self.study.realisations_of(series)
        tasks = [Task(batch, realisation) for realisation in range(count) for batch in batches]
        seconds = [task.batch.seconds for task in tasks]
        limit = max(self.study.shard_seconds, sum(seconds) / MAX_SHARDS_IN_SWEEP)
        context = source_digest("chaoswf.sweeps.engine"), self.study.seed, series, sweep
        sweep_key = key_of(*context)
        for part in _divide(tasks, seconds, limit):
            key = key_of(sweep_key, [(batch.key, realisation) for batch, realisation in part])
            shard = Shard(key, series, sweep, tuple(part))
            self.shards[shard.name] = shard
        self.needs[sweep.name] = [s.name for s in self.shards.values() if s.sweep.name in owners]

    def _claim(
        self, sweep: Sweep, series: Simulated | Measured, variant: Variant
    ) -> tuple[list[Cell], set[str]]:
        """The cells that no earlier sweep has, and the names of the sweeps that have the rest."""
        if isinstance(series, Simulated) and variant.length == series.length:
            variant = variant._replace(length=None)
        owners = self._owners[series.name, variant]
        cells = _valid_cells(sweep, series, variant)
        own = [cell for cell in cells if owners.setdefault(cell, sweep.name) == sweep.name]
        return own, {owners[cell] for cell in cells}

    def _batches(
        self, cells: list[Cell], series: Simulated | Measured, variant: Variant
    ) -> list[Batch]:
        """One batch, or several if it would overfill a shard. Cells of one tau stay together."""
        parts = [cells] if cells else []
        if _seconds(cells, series, variant) > self.study.shard_seconds:
            ordered = sorted(cells, key=lambda cell: (cell.tau, cell))
            groups = [list(group) for _, group in groupby(ordered, lambda cell: cell[:2])]
            seconds = [_seconds(group, series, variant) for group in groups]
            divided = _divide(groups, seconds, self.study.shard_seconds)
            parts = [[cell for group in part for cell in group] for part in divided]
        return [Batch(variant, tuple(part), _seconds(part, series, variant)) for part in parts]


def likely_length(series: Simulated | Measured) -> int:
    """The length, or a guess: planning does not read data files."""
    return series.length if isinstance(series, Simulated) else 5 * (series.test or 2000)


def _valid_cells(sweep: Sweep, series: Simulated | Measured, variant: Variant) -> list[Cell]:
    """For a measured series these are the cells that may be valid; its jobs drop the others."""
    whole = series.length if isinstance(series, Simulated) else 2**62
    return sweep.grid.valid_cells(variant.length or whole, *split_of(series))


def _seconds(cells: list[Cell], series: Simulated | Measured, variant: Variant) -> float:
    length = variant.length or likely_length(series)
    return seconds_to_score(cells, variant, length, *split_of(series))


def _divide(items: Sequence[Item], seconds: Sequence[float], limit: float) -> list[list[Item]]:
    """Cut the items into the fewest runs of about equal cost that keep to the limit."""
    total, elapsed = sum(seconds), 0.0
    parts: dict[int, list[Item]] = defaultdict(list)
    for item, cost in zip(items, seconds, strict=True):
        parts[int((elapsed + cost / 2) / total * ceil(total / limit))].append(item)
        elapsed += cost
    return list(parts.values())
