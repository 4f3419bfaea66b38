"""What a search of structures can be asked for, checked before any data are read."""

from dataclasses import dataclass
from itertools import product
from numbers import Real
from typing import Any

from chaoswf.series.checks import whole_numbers
from chaoswf.series.settings import check_choice
from chaoswf.transfer.record import Structure

# Each recursive method, with its en bloc form.
RECURSIVE = {"recursive_sriv": "sriv", "recursive_iv": "iv", "rls": "ls"}
METHOD_NAMES = (*RECURSIVE.values(), *RECURSIVE)
RANKINGS = ("bic", "aic", "yic", "r2")
RAINFALL = ("wetness", "flow")
CORRECTIONS = ("ar", "local")
MAX_ORDER = 40
MAX_STRUCTURES = 20_000


@dataclass(frozen=True)
class Search:
    """The settings of `cw.identify`."""

    na: Any = (1, 2, 3)
    nb: Any = (1, 2, 3)
    delay: Any = tuple(range(11))
    method: str = "sriv"
    forgetting: float = 1.0
    rainfall: str | None = None
    rank_by: str = "bic"

    def __post_init__(self) -> None:
        check_choice(self.method, "method", METHOD_NAMES)
        check_choice(self.rainfall, "rainfall", (None, *RAINFALL))
        check_choice(self.rank_by, "rank_by", RANKINGS)
        if check_forgetting(self.forgetting) < 1 and self.method not in RECURSIVE:
            raise ValueError(f"forgetting needs a recursive method: {', '.join(RECURSIVE)}")
        for name, least in {"na": 0, "nb": 1, "delay": 0}.items():
            object.__setattr__(self, name, _values(getattr(self, name), name, least))
        if (order := max(self.na + self.nb)) > MAX_ORDER:
            raise ValueError(f"na and nb may be at most {MAX_ORDER}, not {order}")
        if (count := len(self.na) * len(self.nb) * len(self.delay)) > MAX_STRUCTURES:
            raise ValueError(f"that is {count:,} structures; the limit is {MAX_STRUCTURES:,}")

    def structures(self) -> list[Structure]:
        return [Structure(*values) for values in product(self.na, self.nb, self.delay)]


def check_forgetting(forgetting: Any) -> float:
    if not isinstance(forgetting, Real) or not 0.5 <= float(forgetting) <= 1:
        raise ValueError(f"forgetting must be between 0.5 and 1, not {forgetting!r}")
    return float(forgetting)


def _values(values: Any, name: str, minimum: int) -> tuple[int, ...]:
    if isinstance(values, range) and len(values) > MAX_STRUCTURES:
        raise ValueError(f"{name} has {len(values):,} values; the limit is {MAX_STRUCTURES:,}")
    return whole_numbers(values, name, minimum)
