"""Telling someone who is watching why a call is taking long."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")


def with_progress(items: Sequence[Item], description: str) -> Iterable[Item]:
    """The items. A bar appears after a second and is cleared at the end."""
    if not _is_watched():
        return items
    from tqdm import tqdm

    return tqdm(items, description, delay=1, leave=False, unit="step")


@cache
def say_once(message: str) -> None:
    if _is_watched():
        print(message, file=sys.stderr, flush=True)


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook, and not a log."""
    return bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
