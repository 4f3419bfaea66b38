"""Digests of the package's own source, so that what was cached by other code is not reused."""

import hashlib
import re
from functools import cache
from pathlib import Path

_SOURCE_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(
    rb"^[ \t]*(?:from (chaoswf[\w.]*) import (\([^)]*\)|.*)|import (chaoswf[\w.]+))", re.MULTILINE
)


@cache
def source_digest(*modules: str) -> str:
    """Digest these modules and every module of the package that they import, however indirectly.

    The files are read and never imported, so this is quick enough for a Snakefile.
    """
    sources: dict[str, bytes] = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module not in sources and (source := _source(module)) is not None:
            sources[module] = source
            pending += _imported_names(source)
    if missing := set(modules) - set(sources):
        raise ModuleNotFoundError(f"no source for {', '.join(sorted(missing))}")
    return hashlib.sha256(b"\0".join(sources[name] for name in sorted(sources))).hexdigest()[:16]


@cache
def _source(module: str) -> bytes | None:
    path = _SOURCE_ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_bytes() if path.is_file() else None


def _imported_names(source: bytes) -> list[str]:
    """Every dotted name that may be a module; `from a import b` can mean either a or a.b."""
    names = []
    for package, members, module in _IMPORT.findall(source):
        names += [package or module, *(package + b"." + m for m in re.findall(rb"\w+", members))]
    return [name.decode() for name in names]
