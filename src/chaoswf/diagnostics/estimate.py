"""What every measure returns."""

from dataclasses import dataclass
from math import isnan, nan

Range = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A value and its uncertainty, or NaN and the reason why the data support none.

    A value that is the slope of a curve also holds the fitted range and the embedding.
    """

    value: float = nan
    uncertainty: float = nan
    reason: str = ""
    fit_start: float = nan
    fit_stop: float = nan
    m: float = nan
    tau: float = nan

    @property
    def found(self) -> bool:
        return not isnan(self.value)


def refusal(reason: str) -> Estimate:
    return Estimate(reason=reason)
