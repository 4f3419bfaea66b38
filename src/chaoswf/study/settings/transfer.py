"""The settings of a transfer-function study: on two columns of a file, or on a simulated system."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, StrictInt, Tag, model_validator

from chaoswf.study.settings.series import Reading
from chaoswf.study.settings.values import (
    Count,
    Counts,
    Level,
    Name,
    Natural,
    Naturals,
    Positive,
    Settings,
)

MAX_SIMULATED_POINTS = 1_000_000
MAX_HORIZON = 1000
SEARCH_KEYS = {"na", "nb", "delay", "method", "forgetting", "rainfall", "rank_by"}

Walk = Literal["random", "integrated", "smoothed", "constant"]


class _Pair(Settings):
    name: Name
    """Names the files and the section of the report."""
    test: Count | None = None
    """How many points, at the end, are held out; by default a quarter."""
    horizon: Annotated[Count, Field(le=MAX_HORIZON)] = 8
    """The longest lead, in samples."""
    na: Naturals | None = None
    """The orders of A; by default 1 to 3."""
    nb: Counts | None = None
    """The numbers of coefficients in B; by default 1 to 3."""
    delay: Naturals | None = None
    """The delays, in samples; by default 0 to 10."""
    method: str | None = None
    """sriv (the default), iv, ls, recursive_sriv, recursive_iv or rls."""
    forgetting: Positive | None = None
    """The forgetting factor of a recursive method."""
    rank_by: str | None = None
    """bic (the default), aic, yic or r2."""
    walk: Walk | dict[str, Walk] = "random"
    """How the parameters drift in their paths: one kind for all, or a kind by parameter."""
    nvr: Level | dict[str, Level] | None = None
    """The noise variance ratios of the drift; by default the most likely ones."""

    @property
    def search(self) -> dict[str, Any]:
        """The keywords for `identify`."""
        return self.model_dump(include=SEARCH_KEYS, exclude_none=True)

    @model_validator(mode="after")
    def _check_search(self) -> Self:
        if self.search:
            from chaoswf.transfer.options import Search  # Loads NumPy, which dry runs do without.

            Search(**self.search)
        if self.test and self.test <= self.horizon:
            raise ValueError(f"test is {self.test}; expected more than the horizon, {self.horizon}")
        return self


class MeasuredPair(Reading, _Pair):
    """An input and an output from a file. The reading options are those of `read_series`."""

    input: StrictInt | str
    """The input's column: its name, or its number from 1."""
    output: StrictInt | str
    """The output's column."""
    rainfall: str | None = None
    """An effective-rainfall stage: wetness or flow."""
    temperature: StrictInt | str | None = None
    """The temperature's column, for the wetness index."""

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        if self.input == self.output:
            raise ValueError("input and output are the same column")
        if self.temperature is not None and self.rainfall != "wetness":
            raise ValueError("temperature is used only with rainfall: wetness")
        return self


class System(Settings):
    """A transfer function under white input, with correlated noise on its output."""

    a: tuple[float, ...] = (1.0, -1.2, 0.5)
    b: tuple[float, ...] = (1.0, 0.5)
    delay: Natural = 4
    length: Annotated[Count, Field(le=MAX_SIMULATED_POINTS)] = 4000
    noise: Level = 0.3
    """As a fraction of the clean output's standard deviation."""
    noise_correlation: Annotated[Level, Field(lt=1)] = 0.9
    """Between one sample of the noise and the next."""
    drift: Level = 0.2
    """b0 swings by this fraction of itself, through one cycle in the record."""


class SimulatedPair(_Pair):
    """An input and an output made by a known system."""

    system: System = Field(default_factory=System)


def _kind(given: Any) -> str:
    if isinstance(given, Mapping):
        return "<measured>" if given.keys() & {"file", "input", "output"} else "<simulated>"
    return "<measured>" if isinstance(given, MeasuredPair) else "<simulated>"


Pair = Annotated[
    Annotated[SimulatedPair, Tag("<simulated>")] | Annotated[MeasuredPair, Tag("<measured>")],
    Discriminator(_kind),
]
