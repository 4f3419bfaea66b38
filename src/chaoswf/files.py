"""Writing files so that a reader finds the old one or the whole new one, never a part."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from chaoswf.version import FORMAT_VERSION, __version__

if TYPE_CHECKING:
    import xarray as xr


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` if all goes well."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".partial-{uuid.uuid4().hex}{target.suffix}")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_netcdf(dataset: "xr.Dataset", path: str | PathLike[str]) -> None:
    """Store a dataset, stamped with the package's version and that of the format."""
    stamped = dataset.assign_attrs(chaoswf_version=__version__, format_version=FORMAT_VERSION)
    with replacing(path) as partial:
        stamped.to_netcdf(partial, engine="netcdf4")
