"""Finding a user's function from its name, written as "file.py:function"."""

import sys
import types
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any


def source_file(system: str) -> Path | None:
    """The file that `system` names, or None for the name of a built-in system."""
    file, colon, _ = system.rpartition(":")
    return Path(file) if colon else None


def load_function(system: str) -> Callable[..., Any]:
    """Run the file as it is now, and return the function."""
    file, _, name = system.rpartition(":")
    try:
        source = Path(file).read_bytes()
    except OSError as error:
        raise ValueError(f"cannot read the system's file {file}: {error.strerror}") from None
    function = getattr(_module(file, source), name, None)
    if not callable(function):
        raise ValueError(f"{file} has no function {name!r}")
    return function


@lru_cache(maxsize=16)
def _module(file: str, source: bytes) -> types.ModuleType:
    # Not an import: its bytecode cache misses an edit of equal length within the same second.
    module = types.ModuleType(f"chaoswf_system_{sha256(source).hexdigest()[:16]}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, file, "exec"), module.__dict__)
    except Exception as error:
        raise ValueError(f"running {file} raised {type(error).__name__}: {error}") from error
    return module
