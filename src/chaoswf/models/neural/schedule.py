"""The settings of a training, which every kind of network shares."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import ClassVar

from chaoswf.models.base import Model
from chaoswf.series.settings import check_choice, check_counts, check_number

OPTIMISERS = ("adam", "nadam", "sgd", "lm", "swarm", "swarm+lm")
EPOCHS, BATCH = 300, 32
LEARNING_RATES = {"adam": 1e-3, "nadam": 1e-3, "sgd": 0.15}
# Up to this many weights, LM takes whole steps on all rows, and a swarm is allowed.
FEW_WEIGHTS = 2000
# LM on batches. The matrix of a batch pairs all steps of all rows, and so those are limited.
LM_EPOCHS, LM_BATCH, LM_LEARNING_RATE, LM_MOST_STEPS = 25, 128, 0.1, 2048


@dataclass(frozen=True, kw_only=True)
class Trained(Model):
    """A model that is fitted by training a network.

    - `optimiser`: "adam", "nadam", "sgd" (Nesterov's momentum of 0.7), "lm" (Levenberg-Marquardt),
      "swarm" (`particles` of them, for `iterations`) or "swarm+lm" (the one, then the other).
    - `learning_rate`, `batch`, `epochs`: None takes what suits the optimiser.
    - `validation`: the share of the rows, the latest, that only chooses which weights to keep.
    - `patience`: stop after this many epochs in which the validation loss has not fallen.
    """

    optimiser: str = "adam"
    learning_rate: float | None = None
    batch: int | None = None
    epochs: int | None = None
    patience: int = 100
    validation: float = 0.1
    particles: int = 400
    iterations: int = 30
    seed: int = 0

    refits: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_choice(self.optimiser, "optimiser", OPTIMISERS)
        check_number(self.validation, "validation", 0.01, 0.5)
        check_counts(self, patience=(1, 10**6), particles=(2, 5000), iterations=(1, 10**5))
        check_counts(self, seed=(0, 2**128))
        if self.learning_rate is not None:
            check_number(self.learning_rate, "learning_rate", 1e-12, 1e6)
        for name in ("batch", "epochs"):
            if getattr(self, name) is not None:
                check_counts(self, **{name: (1, 10**6)})
        unused = [name for name in ("learning_rate", "batch", "epochs") if getattr(self, name)]
        if self.optimiser == "swarm" and unused:
            raise ValueError(f"the swarm has no {unused[0]}; it has particles and iterations")


def require_jax() -> None:
    if not (find_spec("jax") and find_spec("optax")):
        raise ValueError(
            "training a network needs JAX and optax, the `neural` extra: "
            "in chaoswf's folder, run pip install '.[neural]'"
        )
