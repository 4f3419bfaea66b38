"""Options that several commands share, and the lists of numbers that they take."""

import dataclasses
import inspect
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

StudyFolder = Annotated[Path, Argument(metavar="DIR", help="The study's folder.")]
Configfile = Annotated[
    Path | None, Option(metavar="FILE", help="Its config, if not DIR/config/config.yaml.")
]

_RANGE = re.compile(r"(\d{1,12})(?:(?::|-|\.\.)(\d{1,12})(?::([1-9]\d*))?)?")
_MAX_VALUES = 1_000_000


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass, such as `Source`, whose fields become its options."""
    parameters = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        p.name: p.annotation for p in parameters if dataclasses.is_dataclass(p.annotation)
    }

    @wraps(command)
    def gathered(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{f.name: given.pop(f.name) for f in dataclasses.fields(group)})
        if {"source", "output"} <= groups.keys():
            given["output"].keep_clear_of(given["source"].file)
        command(**given)

    spread = [p for p in parameters if p.name not in groups]
    spread += [p for group in groups.values() for p in inspect.signature(group).parameters.values()]
    gathered.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [p.replace(kind=p.KEYWORD_ONLY) for p in spread]
    )
    gathered.__annotations__ = {p.name: p.annotation for p in spread}
    return gathered


def number_list(texts: list[str] | None, name: str) -> list[int] | None:
    """The numbers in a repeatable option: "3", "2,4,8", "1:10" or "10:50:5", ends included."""
    if not texts:
        return None
    numbers: list[int] = []
    for part in ",".join(texts).replace(",", " ").split() or [""]:
        if not (span := _span(part)):
            raise ValueError(f"--{name} is {part!r}; expected numbers such as 3, 2,4,8 or 1:10")
        if len(numbers) + len(span) > _MAX_VALUES:
            raise ValueError(f"--{name} has over {_MAX_VALUES:,} values")
        numbers += span
    return numbers


def _span(text: str) -> range | None:
    if not (match := _RANGE.fullmatch(text)):
        return None
    return range(int(match[1]), int(match[2] or match[1]) + 1, int(match[3] or 1))
