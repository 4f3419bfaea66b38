"""A progress bar for calls that turn out to be long."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def with_progress(items: Sequence[Item], description: str) -> Iterable[Item]:
    """The items. On a terminal, a bar appears after a second and is cleared at the end."""
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, description, delay=1, leave=False, unit="step")
