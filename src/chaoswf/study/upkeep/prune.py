"""Deleting from a study's store what its configuration no longer uses."""

from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from chaoswf.study.jobs.diagnostics import DIAGNOSTICS, diagnostics_key
from chaoswf.study.jobs.simulated import TRAJECTORIES, trajectory_keys
from chaoswf.study.jobs.textbook import textbook_sweep
from chaoswf.study.locations import STORE
from chaoswf.study.planning.plan import Plan
from chaoswf.study.settings.series import Simulated
from chaoswf.study.settings.study import Study
from chaoswf.study.settings.sweeps import Sweep
from chaoswf.study.store.packs import Entry, packs_in, read_pack, write_pack
from chaoswf.study.store.tables import CELLS, cells_counted, rows_of, table_entry
from chaoswf.study.upkeep.inventory import as_last_run, cases_of, observe
from chaoswf.sweeps.cells import Cell

# For each key in use, the cells to keep; None keeps the whole entry.
Wanted = dict[str, set[Cell] | None]


@dataclass(frozen=True)
class Pruning:
    """What would be deleted. Nothing is until `apply`."""

    directory: Path
    wanted: Wanted
    packs: list[Path]  # To be replaced by what is wanted of them.
    leftovers: list[Path]  # Records of shards that are in no plan, and files cut short by a kill.
    cells: int  # Counted once for each realisation.
    others: int  # Trajectories and their diagnostics.
    size: int  # In bytes.

    @property
    def files(self) -> int:
        return len(self.packs) + len(self.leftovers)

    def describe(self) -> str:
        if not self.files:
            return "Nothing to prune: the config uses all that is stored."
        return (
            f"To delete from {self.directory / STORE}, as the config does not use them:\n"
            f"  cells: {self.cells:,}\n  trajectories and diagnostics: {self.others:,}\n"
            f"  leftover files: {len(self.leftovers):,}\n"
            f"That frees about {self.size / 1e3:,.0f} kB."
        )

    def apply(self) -> None:
        _require_idle(self.directory)
        for pack in self.packs:
            entries, _ = read_pack(pack)
            write_pack(pack.parent, _kept(entries, self.wanted))  # First, in case of a kill.
            pack.unlink(missing_ok=True)
        for file in self.leftovers:
            file.unlink(missing_ok=True)


def plan_pruning(study: Study, directory: str | Path = ".") -> Pruning:
    root = Path(directory)
    _require_idle(root)
    with chdir(root):
        wanted = _wanted(study)
    leftovers = list(_leftovers(study, root))
    packs, cells, others, size = [], 0, 0, sum(file.stat().st_size for file in leftovers)
    for kind in (CELLS, TRAJECTORIES, DIAGNOSTICS):
        for pack in packs_in(root / STORE / kind):
            entries, is_sound = read_pack(pack)
            kept = _kept(entries, wanted)
            if kept == entries and is_sound:
                continue
            packs.append(pack)
            share_kept = _bytes(kept) / _bytes(entries) if kept else 0
            size += round(pack.stat().st_size * (1 - share_kept))
            if kind == CELLS:
                cells += cells_counted(entries) - cells_counted(kept)
            else:
                others += len(entries) - len(kept)
    return Pruning(root, wanted, packs, leftovers, cells, others, size)


def _wanted(study: Study) -> Wanted:
    wanted: Wanted = {}
    for series in study.series:
        observed = observe(study, series)
        keys = [diagnostics_key(x, observed.dt, observed.dt_unit) for x in observed.rows]
        if isinstance(series, Simulated):
            keys += trajectory_keys(series, study.seed, study.realisations)
        wanted |= dict.fromkeys(keys)
        for sweep in _sweeps_scored(study, series.name):
            for case in cases_of(sweep, observed, study.seed):
                # Until its grid is chosen, a sweep may want any cell.
                cells = set(case.cells_of(sweep)) if sweep.is_complete else None
                for key in case.keys.values():
                    before = wanted.get(key, set())
                    wanted[key] = None if before is None or cells is None else before | cells
    return wanted


def _sweeps_scored(study: Study, series: str) -> list[Sweep]:
    sweeps = [as_last_run(sweep) for sweep in study.sweeps_of(series)]
    diagnostics = Path("results", "diagnostics", f"{series}.nc")
    if sweeps and all(sweep.is_complete for sweep in sweeps) and diagnostics.exists():
        sweeps.append(textbook_sweep(sweeps, diagnostics))
    return sweeps


def _kept(entries: list[Entry], wanted: Wanted) -> list[Entry]:
    kept = []
    for entry in (entry for entry in entries if entry.key in wanted):
        if (cells := wanted[entry.key]) is None:
            kept.append(entry)
            continue
        rows = rows_of(entry.content)
        if rows.keys() <= cells:
            kept.append(entry)
        elif staying := [cell for cell in rows if cell in cells]:
            kept.append(table_entry(entry.key, staying, np.array([rows[c] for c in staying])))
    return kept


def _leftovers(study: Study, root: Path) -> Iterator[Path]:
    planned = Plan(study).shards
    for folder in (root / STORE / "shards", root / "logs" / "predictions"):
        for record in folder.glob("*/*"):
            if f"{record.parent.name}/{record.stem}" not in planned:
                yield record
    for folder in (root / "results", root / "reports"):
        yield from folder.rglob(".partial-*")


def _bytes(entries: list[Entry]) -> int:
    return sum(len(entry.content) for entry in entries)


def _require_idle(directory: Path) -> None:
    if any((directory / ".snakemake" / "locks").glob("*")):
        raise ValueError(
            f"snakemake is running in {directory}; if it was killed, run snakemake --unlock first"
        )
