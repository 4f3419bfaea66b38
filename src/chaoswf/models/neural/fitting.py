"""From a series to a trained network: which rows serve what, and the network that results."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import TooFewPoints
from chaoswf.models.neural.cells import Architecture, forward
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.history import History
from chaoswf.models.neural.schedule import Trained, require_jax

MAX_WEIGHTS, MAX_ENTRIES = 2_000_000, 20_000_000
FEWEST_ROWS = 10
_DRIVES_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Network:
    """Trained weights. Running them needs NumPy alone."""

    architecture: Architecture
    weights: Floats
    history: History

    def __call__(self, windows: Floats) -> Floats:
        cell, weights = self.architecture.cell, self.architecture.unpack(self.weights)
        rows = max(1, _DRIVES_AT_ONCE // (windows.shape[1] * self.architecture.drives))
        parts = np.split(windows, range(rows, len(windows), rows))
        return np.concatenate([forward(cell, weights, part)[0] for part in parts])

    def outcome(self) -> str:
        history = self.history
        return f"{history.status}, epoch {history.kept} of {len(history.training_loss)} kept"


def split_rows(times: Integers, span: int, settings: Trained) -> tuple[Integers, Integers]:
    """The times of the rows that train, and of the later ones that validate.

    A row reaches over `span` points, from its oldest input to its last target.
    """
    if len(times) < FEWEST_ROWS:
        raise TooFewPoints(
            f"this network needs {span + FEWEST_ROWS - 1} points at this horizon, "
            "and more if there are gaps"
        )
    held = max(1, round(settings.validation * len(times)))
    return times[:-held], times[-held:]


def check_size(architecture: Architecture, rows: int, steps: int) -> None:
    """Refuse a job that is too large before any of its arrays is made."""
    if architecture.size > MAX_WEIGHTS:
        raise ValueError(
            f"the network has {architecture.size:,} weights; the limit is {MAX_WEIGHTS:,}"
        )
    if (entries := rows * (steps * architecture.inputs + architecture.outputs)) > MAX_ENTRIES:
        raise ValueError(
            f"the rows hold {entries:,} inputs and targets, and the limit is {MAX_ENTRIES:,}; "
            "use fewer points or leads"
        )


def fit_network(
    architecture: Architecture, settings: Trained, training: Examples, validation: Examples
) -> Network:
    require_jax()
    from chaoswf.models.neural.training import train

    return Network(architecture, *train(architecture, settings, training, validation))
