"""Short keys that stand for settings, data and files."""

import hashlib
from pathlib import Path

_DIGITS = 24


def key_of(*parts: object) -> str:
    """A key for values whose `repr` shows all of them: numbers, text, and tuples of those."""
    return key_of_bytes(repr(parts).encode())


def key_of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGITS]


def key_of_file(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]
