"""What a study has computed, kept outside Snakemake's outputs so that no rerun can lose it.

A store is a folder of packs. A pack is a zip file that is written once, under a name of its own,
and moved into place whole: jobs need no locks, and a killed one leaves nothing half-written. Zip's
checksums expose damage, and a damaged entry counts as absent, so it is computed again.
"""

import io
import sys
import threading
import time
import uuid
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from lzma import LZMAError
from pathlib import Path
from typing import NamedTuple, Self, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from threadpoolctl import threadpool_limits

from chaoswf.files import replacing

# A long job saves its work this often, so that a kill costs little.
_SECONDS_BETWEEN_PACKS = 30
_BYTES_IN_PACK = 200_000_000
_OPEN_PACKS = 64
# All that zipfile raises when one part of a file or another is damaged, or the file has gone.
_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error, LZMAError)

Item = TypeVar("Item")
Result = TypeVar("Result")


class Entry(NamedTuple):
    key: str
    content: bytes
    compress: bool = False


class Store:
    """The packs that a folder held when it was opened. Use it in `with` to add to it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._places: dict[str, list[tuple[Path, str]]] = defaultdict(list)
        self._unsaved: list[Entry] = []
        self._last_save = time.monotonic()
        self._open = lru_cache(_OPEN_PACKS)(_open)
        self._reading = threading.Lock()
        for pack in packs_in(folder):
            for member in _members(self._open(pack)):
                self._places[_key(member)].append((pack, member))

    def read(self, key: str) -> Iterator[bytes]:
        """The content of each sound entry that has this key."""
        for pack, member in self._places.get(key, ()):
            with self._reading:
                entry = _read(self._open(pack), member)
            if entry:
                yield entry.content

    def add(self, entries: Iterable[Entry]) -> None:
        self._unsaved += entries
        overdue = time.monotonic() - self._last_save > _SECONDS_BETWEEN_PACKS
        if overdue or sum(len(entry.content) for entry in self._unsaved) > _BYTES_IN_PACK:
            self._save()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._save()  # After an error too: what was finished is still right.

    def _save(self) -> None:
        entries, self._unsaved, self._last_save = self._unsaved, [], time.monotonic()
        write_pack(self.folder, entries)


def remembered(
    folder: Path, keys: Sequence[str], compute: Callable[[int], bytes], threads: int = 1
) -> tuple[list[bytes], int]:
    """The content for each key, from the store or from `compute(index)`; and how many were new."""
    with Store(folder) as store:
        contents = [next(store.read(key), b"") for key in keys]
        missing = [index for index, content in enumerate(contents) if not content]
        for index, content in zip(missing, in_threads(compute, missing, threads), strict=True):
            contents[index] = content
            store.add([Entry(keys[index], content)])
    return contents, len(missing)


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`map`, on exactly this many threads, which holds only a few items in memory at a time."""
    with threadpool_limits(1):  # BLAS may not start threads of its own.
        if threads == 1:
            yield from map(function, items)
            return
        with ThreadPoolExecutor(threads) as pool:
            running: deque[Future[Result]] = deque()
            for item in items:
                running.append(pool.submit(function, item))
                if len(running) > 2 * threads:
                    yield running.popleft().result()
            yield from (future.result() for future in running)


def bytes_of(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def array_from(content: bytes) -> np.ndarray:
    return np.load(io.BytesIO(content))


def packs_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("pack-*.zip"))


def write_pack(folder: Path, entries: Sequence[Entry]) -> None:
    if not entries:
        return
    path = folder / f"pack-{uuid.uuid4().hex}.zip"
    with replacing(path) as partial, ZipFile(partial, "w", compresslevel=1) as pack:
        for number, (key, content, compress) in enumerate(entries):
            pack.writestr(f"{key}.{number}", content, ZIP_DEFLATED if compress else ZIP_STORED)


def read_pack(pack: Path) -> tuple[list[Entry], bool]:
    """A pack's sound entries, and whether that is all of them."""
    archive = _open(pack)
    entries = [_read(archive, member) for member in _members(archive)]
    return [entry for entry in entries if entry], bool(entries) and all(entries)


def _key(member: str) -> str:
    return member.partition(".")[0]


def _open(pack: Path) -> ZipFile | None:
    try:
        return ZipFile(pack)
    except _DAMAGE as error:
        print(f"ignoring {pack}: {error}", file=sys.stderr)
        return None


def _members(archive: ZipFile | None) -> list[str]:
    return archive.namelist() if archive else []


def _read(archive: ZipFile | None, member: str) -> Entry | None:
    if archive is None:
        return None
    try:
        compressed = archive.getinfo(member).compress_type != ZIP_STORED
        return Entry(_key(member), archive.read(member), compressed)
    except _DAMAGE as error:
        print(f"ignoring an entry of {archive.filename}: {error}", file=sys.stderr)
        return None
