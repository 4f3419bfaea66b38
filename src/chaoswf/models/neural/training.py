"""Run an optimiser, watch the validation loss, and keep the weights at which it was least."""

import time
from collections.abc import Iterator

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.models.neural import marquardt, schedule
from chaoswf.models.neural.cells import Architecture
from chaoswf.models.neural.descent import descend
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.history import Diverged, History
from chaoswf.models.neural.loss import mean_squared_error
from chaoswf.models.neural.runtime import session
from chaoswf.models.neural.schedule import Trained
from chaoswf.models.neural.swarm import fly
from chaoswf.progress import with_progress

Epochs = Iterator[tuple[Floats, float]]

# The targets lie in [0, 1], so a loss above this is a thousand times their range astray.
_EXPLODED = 1e6


def train(
    network: Architecture, settings: Trained, training: Examples, validation: Examples
) -> tuple[Floats, History]:
    """The weights that validate best. Raises `Diverged` if the training made things worse."""
    random = np.random.default_rng(settings.seed)
    start = network.initial_weights(random)
    watch = _Watch(network, validation, start, settings.patience)
    with session():
        for optimiser in settings.optimiser.split("+"):
            epochs, most = _epochs(optimiser, network, settings, watch.best, training, random)
            status = watch.follow(epochs, most)
        # A rate that is far too large can also leave the loss finite, bouncing at a high level.
        before, after = (
            mean_squared_error(network, flat.astype(watch.best.dtype), training)
            for flat in (start, watch.best)
        )
    if status == "diverged" or after > max(before, 1):
        raise Diverged(
            f"the training by {settings.optimiser} diverged: its loss went from {before:.3g} to "
            f"{watch.rows[-1][0]:.3g} by epoch {len(watch.rows)}; try a smaller learning_rate",
            watch.history("diverged"),
        )
    return watch.best.astype(float), watch.history(status)


class _Watch:
    """Records each epoch, holds the best weights so far, and says when to stop."""

    def __init__(
        self, network: Architecture, validation: Examples, start: Floats, patience: int
    ) -> None:
        self._network, self._validation, self._patience = network, validation, patience
        self._began, self._least, self._kept = time.process_time(), np.inf, 0
        self.best = start
        self.rows: list[tuple[float, float, float]] = []

    def follow(self, epochs: Epochs, most: int) -> str:
        first = len(self.rows)
        for _, (flat, loss) in zip(with_progress(range(most), "training"), epochs, strict=False):
            validation_loss = mean_squared_error(self._network, flat, self._validation)
            self.rows.append((loss, validation_loss, time.process_time() - self._began))
            if not (loss < _EXPLODED and np.isfinite(validation_loss)):
                return "diverged"
            if validation_loss < self._least:
                self.best, self._least, self._kept = flat, validation_loss, len(self.rows)
            if len(self.rows) - max(self._kept, first) == self._patience:
                return "stopped early"
        return "completed" if len(self.rows) - first == most else "converged"

    def history(self, status: str) -> History:
        training, validation, seconds = np.reshape(self.rows, (-1, 3)).T
        return History(training, validation, seconds, self._kept, status)


def _epochs(
    optimiser: str,
    network: Architecture,
    settings: Trained,
    start: Floats,
    examples: Examples,
    random: np.random.Generator,
) -> tuple[Epochs, int]:
    """The optimiser at work, and the most epochs that it may take."""
    problem = network, start, examples, random
    rate, batch = settings.learning_rate, settings.batch
    small = network.size <= schedule.FEW_WEIGHTS
    if optimiser == "swarm":
        if not small:
            raise ValueError(
                f"a swarm can search {schedule.FEW_WEIGHTS:,} weights, and this network has "
                f"{network.size:,}; use fewer units or another optimiser"
            )
        epochs = fly(*problem, particles=settings.particles, iterations=settings.iterations)
        return epochs, settings.iterations
    if optimiser != "lm":
        rate, batch = rate or schedule.LEARNING_RATES[optimiser], batch or schedule.BATCH
        epochs = descend(*problem, optimiser=optimiser, learning_rate=rate, batch=batch)
    elif small and batch is None:
        epochs = marquardt.on_all_rows(*problem, learning_rate=rate or 1.0)
    else:
        rate, batch = rate or schedule.LM_LEARNING_RATE, _lm_batch(batch, examples)
        epochs = marquardt.on_batches(*problem, learning_rate=rate, batch=batch)
        return epochs, settings.epochs or schedule.LM_EPOCHS
    return epochs, settings.epochs or schedule.EPOCHS


def _lm_batch(batch: int | None, examples: Examples) -> int:
    steps = examples.windows.shape[1]
    largest = schedule.LM_MOST_STEPS // steps
    if batch is not None and batch > largest:
        raise ValueError(f"batch is {batch:,}; with {steps} steps, the limit for lm is {largest:,}")
    return batch or min(schedule.LM_BATCH, largest)
