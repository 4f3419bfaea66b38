"""Scoring cells through the store: what it has is read, and the rest is computed and added."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chaoswf.study.store.cases import Case
from chaoswf.study.store.packs import Entry, Store, in_threads
from chaoswf.study.store.tables import missing_cells, stored_rows, table_entry
from chaoswf.sweeps.cells import Cell
from chaoswf.sweeps.engine import score_cells

Scores = dict[str, np.ndarray]


class Request(NamedTuple):
    case: Case
    cells: Sequence[Cell]


class Scorer:
    """Gives the scores of requests, and counts cells: once for each realisation."""

    def __init__(self, store: Store, threads: int) -> None:
        self.store, self.threads = store, threads
        self.computed = self.reused = 0

    def __str__(self) -> str:
        return f"computed {self.computed} cells, reused {self.reused}"

    def scores(self, requests: Iterable[Request]) -> Iterator[Scores]:
        """For each request, an array (cell, ...) of each kind of score."""
        for scores, new, entries in in_threads(self._answer, requests, self.threads):
            self.store.add(entries)
            self.computed += new
            self.reused += len(scores["nrmse"]) - new
            yield scores

    def _answer(self, request: Request) -> tuple[Scores, int, list[Entry]]:
        case, cells = request
        rows, entries = stored_rows(self.store, case), []
        if missing := missing_cells(rows, cells):
            computed = _compute(case, missing)
            for name, key in case.keys.items():
                entries.append(table_entry(key, missing, computed[name]))
                rows[name].update(zip(missing, computed[name], strict=True))
        scores = {name: _stacked(name, [rows[name][cell] for cell in cells], case) for name in rows}
        return scores, len(missing), entries


def _stacked(name: str, rows: list[np.ndarray], case: Case) -> np.ndarray:
    """The shape and type are spelt out for the sake of a request with no valid cell."""
    shapes = {"block_nrmse": (case.blocks, case.horizon), "recall": ()}
    array = np.array(rows, np.int32 if name == "origins" else float)
    return array.reshape(len(rows), *shapes.get(name, (case.horizon,)))


def _compute(case: Case, cells: list[Cell]) -> Scores:
    return score_cells(
        case.x,
        cells,
        test=case.test,
        horizon=case.horizon,
        measures=case.variant.measures,
        blocks=case.blocks,
        neighbours=case.variant.neighbours,
        strategy=case.variant.strategy,
    )
