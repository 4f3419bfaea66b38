"""A user's own system: loading its file, and a key for all the code of theirs that it runs."""

import ast
import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from chaoswf.study.keys import key_of, key_of_file
from chaoswf.systems.sources import load_function, source_file

_INSTALLED = {"site-packages", "dist-packages"}


def load_system(system: str) -> Callable[..., Any]:
    """The function "file.py:function". Like a script, its file may import the files beside it."""
    file = source_file(system)
    if file and (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    return load_function(system)


def own_code_key(system: str) -> str | None:
    """A key for the system's file and the user's modules that it imports, however indirectly."""
    if not (file := source_file(system)):
        return None
    load_system(system)  # The file may add to the path on which its imports are found.
    found, pending = set(), [file.resolve()]
    while pending:
        if (file := pending.pop()) not in found:
            found.add(file)
            pending += (path for name in _imported_names(file) for path in _own_files(name))
    return key_of(sorted((file.name, key_of_file(file)) for file in found))


def _imported_names(file: Path) -> Iterator[str]:
    """Top-level names. Relative imports stay within a package, which counts as a whole."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # A compiled extension, or a broken file that nothing runs.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _own_files(name: str) -> list[Path]:
    """The files of a module or package; none for a library, or for a name that is not found."""
    if name in {"chaoswf", "__main__", *sys.stdlib_module_names} or not (spec := find_spec(name)):
        return []
    places = [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""]]
    own = [place.resolve() for place in places if place.name and _INSTALLED.isdisjoint(place.parts)]
    files = (file for place in own for file in (place.rglob("*.py") if place.is_dir() else [place]))
    return [file for file in files if file.is_file()]
