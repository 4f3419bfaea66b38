"""The decorator that compiles a function with numba and keeps it on disk."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
from numba.core import event
from numba.core.caching import UserWideCacheLocator
from platformdirs import user_cache_dir

from chaoswf.digest import source_digest
from chaoswf.progress import say_once

Function = TypeVar("Function", bound=Callable[..., Any])

# Lets sums vectorise and multiply-adds fuse, while NaN and infinity keep their meaning.
REORDER = {"reassoc", "contract", "nsz"}
_INLINED = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True}


class DigestLocator(UserWideCacheLocator):
    """Names a kernel's cache folder after the source that it depends on.

    numba watches only the kernel's own file, and would run old code after an edit to a callee.
    """

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        module = function.__module__
        self._cache_path = str(_cache_folder() / f"{module}-{source_digest(module)}")


class _CompilingNotice(event.Listener):
    def on_start(self, compilation: event.Event) -> None:
        dispatcher = compilation.data["dispatcher"]
        if str(dispatcher.stats.cache_path).startswith(str(_cache_folder() / "chaoswf.")):
            say_once("chaoswf: compiling for this machine, which is needed only on first use")

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _CompilingNotice())


def _cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("chaoswf"))


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """`numba.njit` with a safe disk cache, no GIL, and NumPy's rules for division by zero."""
    if function is None:
        return lambda function: _compile(function, options)
    return _compile(function, options)


def bare_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so need not count references to its arrays."""
    return _compile(function, {"_nrt": False, "fastmath": {"contract"}})


def step(function: Function) -> Function:
    """A part of a bare kernel, compiled into its caller and never called from Python."""
    return _jit(function, fastmath={"contract"}, **_INLINED)


def unfused_step(function: Function) -> Function:
    """A step that rounds each product before it is added, on every processor."""
    return _jit(function, fastmath=False, **_INLINED)


def _jit(function: Function, **options: Any) -> Any:
    return numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)


def _compile(function: Function, options: dict[str, Any]) -> Function:
    compiled = _jit(function, **options)
    usual_locators = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.DigestLocator"
    try:
        with suppress(RuntimeError):  # No folder can be written: each process compiles for itself.
            compiled.enable_caching()
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = usual_locators
    return cast(Function, compiled)
