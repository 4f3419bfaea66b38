"""Fitted models as files: NumPy's .npz, holding arrays and a JSON description, and no pickle.

An object is described by its stored name and the arguments that build it, which it must keep as
attributes of the same names, as a dataclass does. Loading builds no class that has no stored name.
"""

import inspect
import json
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from zipfile import BadZipFile

import numpy as np

from chaoswf.files import replacing
from chaoswf.forecasting.stored_names import CLASSES
from chaoswf.version import __version__

# Every earlier file must open. So a new argument needs a default; if one is renamed or changes its
# meaning, raise this and have `load` convert older descriptions.
FORMAT_VERSION = 1
_NAMES = {place: name for name, place in CLASSES.items()}


def save(value: Any, path: str | PathLike[str]) -> None:
    arrays: dict[int, np.ndarray] = {}
    header = {"format_version": FORMAT_VERSION, "chaoswf_version": __version__}
    text = json.dumps(header | {"content": _describe(value, arrays)})
    entries: dict[str, Any] = {f"array{i}": array for i, array in enumerate(arrays.values())}
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez(file, description=np.frombuffer(text.encode(), np.uint8), **entries)


def load(path: str | PathLike[str]) -> Any:
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            header = json.loads(archive["description"].tobytes())
            if header["format_version"] <= FORMAT_VERSION:
                return _build(header["content"], dict(archive))
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except (AttributeError, BadZipFile, ImportError, LookupError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not a saved model, or is damaged: {error}") from None
    raise ValueError(
        f"{path} has format_version {header['format_version']}, and this chaoswf reads "
        f"up to {FORMAT_VERSION}; upgrade chaoswf"
    )


def _describe(value: Any, arrays: dict[int, np.ndarray]) -> Any:
    """The value in JSON's terms. Arrays are set aside by their identity, so each is stored once."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        arrays[id(value)] = value
        return {"array": f"array{list(arrays).index(id(value))}"}
    if name := _NAMES.get(f"{type(value).__module__}:{type(value).__name__}"):
        arguments = {key: getattr(value, key) for key in inspect.signature(type(value)).parameters}
        return {"class": name, "arguments": _describe(arguments, arrays)}
    if isinstance(value, list):
        return [_describe(item, arrays) for item in value]
    if type(value) in (tuple, range):  # A named tuple would lose its names.
        return {"tuple": _describe(list(value), arrays)}
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {"dict": {key: _describe(item, arrays) for key, item in value.items()}}
    raise ValueError(
        f"a model that holds a {type(value).__name__} cannot be saved: it has no stored name"
    )


def _build(description: Any, arrays: dict[str, np.ndarray]) -> Any:
    match description:
        case {"array": name}:
            return arrays[name]
        case {"class": name, "arguments": arguments}:
            if name not in CLASSES:
                raise ValueError(f"{name!r} is no part of a model in chaoswf {__version__}")
            return resolve_name(CLASSES[name])(**_build(arguments, arrays))
        case {"tuple": items}:
            return tuple(_build(items, arrays))
        case {"dict": items}:
            return {key: _build(item, arrays) for key, item in items.items()}
        case [*items]:
            return [_build(item, arrays) for item in items]
    return description
