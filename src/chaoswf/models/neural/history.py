"""What a training leaves behind."""

from dataclasses import dataclass

from chaoswf.arrays import Floats


@dataclass(frozen=True, eq=False)
class History:
    """A value an epoch, or an iteration of a swarm. Losses are MSEs of the scaled series."""

    training_loss: Floats
    validation_loss: Floats
    cpu_seconds: Floats  # since the start, compiling included
    kept: int  # the epoch, counted from 1, whose weights validated best
    status: str  # "completed", "stopped early", "converged" or "diverged"


class Diverged(ValueError):
    """The loss grew instead of falling. `history` shows how."""

    def __init__(self, message: str, history: History) -> None:
        super().__init__(message, history)  # Both, so that it can pass between processes.
        self.history = history

    def __str__(self) -> str:
        return str(self.args[0])
