"""The settings of a series: simulated from a system, or measured and read from a file."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Discriminator, Field, StrictInt, Tag, model_validator

from chaoswf.series.limits import MAX_POINTS
from chaoswf.study.settings.own_systems import load_system
from chaoswf.study.settings.values import Count, Level, Name, Positive, Settings, read_number
from chaoswf.sweeps.cells import check_split
from chaoswf.systems.catalogue import SYSTEMS, resolve
from chaoswf.systems.sources import source_file

_BLOCKS = 10


class _Series(Settings):
    name: Name
    """Names the series in sweeps and in files."""
    test: Count | None = None
    """How many points, at the end, are predicted. Needed if a sweep uses the series."""
    horizon: Count | None = None
    """The largest horizon, in samples. Needed if a sweep uses the series."""


class Simulated(_Series):
    """Realisations of a system. Further keys are the system's parameters."""

    model_config = ConfigDict(extra="allow")

    system: str
    """A built-in system, or your own as file.py:function."""
    length: Annotated[Count, Field(le=MAX_POINTS)]
    """The number of points in each realisation."""
    dt: Positive | None = None
    """The time between samples; by default the system's own."""
    noise: Level = 0.0
    """Observation noise, as a fraction of the clean series' standard deviation."""

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.model_extra or {})

    @classmethod
    def known_keys(cls, given: Mapping[str, Any]) -> list[str]:
        fields, system = list(cls.model_fields), str(given.get("system"))
        if system in SYSTEMS:
            return [*fields, *SYSTEMS[system].parameters]
        # Only the system knows its parameters, but a near miss of an absent key is a typo.
        absent = [key for key in [*fields, "file"] if key not in given]
        others = [str(key) for key in given if key not in fields]
        return [*fields, "file"] + [k for k in others if not get_close_matches(k, absent, 1, 0.75)]

    @model_validator(mode="after")
    def _resolve(self) -> Self:
        """Check the system's settings and fill in their defaults, so that results record them."""
        given = {key: read_number(value) for key, value in self.parameters.items()}
        if source_file(self.system):
            from chaoswf.systems.own import describe  # Loads NumPy, which dry runs do without.

            system, _ = describe(load_system(self.system), self.dt, given)
        else:
            system = resolve(self.system, self.dt, **given)
            given = dict(system.parameters)
        object.__setattr__(self, "dt", system.dt)
        object.__setattr__(self, "__pydantic_extra__", given)
        if self.test and self.horizon:
            check_split(self.length, self.test, self.horizon)
        return self


class Reading(Settings):
    """A data file. The options are those of `read_series`."""

    file: str
    """The data file, relative to the study's folder."""
    dt: Positive | None = None
    """The time between samples; by default what the file's time column says, or else 1."""
    missing: float | str | list[float | str] | None = None
    """The codes that stand for a missing value."""
    time: StrictInt | str | None = None
    """The time column, or none to take the rows as evenly spaced."""
    dates: Literal["day-first", "month-first"] | None = None
    """How to read a date such as 03/04/2020."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark."""
    resample: Positive | str | None = None
    """The even step onto which to resample."""
    sheet: StrictInt | str | None = None
    """The sheet of a workbook."""
    encoding: str | None = None
    """The encoding of a text file that is not UTF-8."""

    @property
    def reading(self) -> dict[str, Any]:
        """The keywords for `read_series`."""
        options = {*Reading.model_fields, "column"} - {"file"}
        return self.model_dump(include=options, exclude_none=True)


class Measured(Reading, _Series):
    """One series from a file."""

    column: StrictInt | str | None = None
    """The column of values: its name, or its number from 1."""

    @model_validator(mode="after")
    def _check_split(self) -> Self:
        if self.test and self.horizon:  # The length is not known until the file is read.
            check_split(MAX_POINTS, self.test, self.horizon)
        return self


def block_count(test: int, horizon: int) -> int:
    """A measured series has no realisations; its spread comes from blocks of its test part."""
    return min(_BLOCKS, test - horizon)


def _kind(given: Any) -> str:
    is_measured = "file" in given if isinstance(given, Mapping) else isinstance(given, Measured)
    return "<measured>" if is_measured else "<simulated>"


Series = Annotated[
    Annotated[Simulated, Tag("<simulated>")] | Annotated[Measured, Tag("<measured>")],
    Discriminator(_kind),
]
