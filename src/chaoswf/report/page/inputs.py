"""What the page is built from: a study's files, and any further sections."""

from collections.abc import Sequence
from dataclasses import dataclass

from chaoswf.report.figures.gallery import Location


@dataclass(frozen=True)
class SeriesFiles:
    data: Location
    diagnostics: Location
    figures: Location
    textbook: Location | None = None  # The cube of the embedding that the diagnostics suggest.


@dataclass(frozen=True)
class SweepFiles:
    cube: Location
    figures: Location


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Section:
    """A part of the page. All text is shown as it stands; `save_figures` fills `figures`."""

    title: str
    paragraphs: Sequence[str] = ()
    tables: Sequence[Table] = ()
    figures: Location | None = None
