"""How JAX is run: on the processor, on one thread, in the precision of the arrays it is given."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import jax

from chaoswf.models.neural.cells import Array, State, plain_scan

# The matrices are too small to gain from threads, which would also change their rounding.
_OPTIONS = {"xla_cpu_multi_thread_eigen": False, "xla_cpu_prefer_vector_width": 512}
# Unrolled steps run faster, but each adds to the time that compiling takes.
_MOST_STEPS_UNROLLED = 4


def compiled(function: Callable[..., Any], static: int = 1) -> Any:
    """`jax.jit`, for a function whose first `static` arguments are settings."""
    return jax.jit(function, static_argnums=range(static), compiler_options=_OPTIONS)


def scan(advance: Any, state: State, drives: Array) -> tuple[State, Array]:
    loop: Any = plain_scan if len(drives) <= _MOST_STEPS_UNROLLED else jax.lax.scan
    return loop(advance, state, drives)


@contextmanager
def session() -> Iterator[None]:
    """Settings for the length of a training; the caller's own use of JAX keeps its own."""
    with jax.enable_x64(), jax.default_device(_processor()):
        yield


def _processor() -> Any:
    # XLA sizes its pool of threads once, as it starts, and ignores the usual variable.
    os.environ.setdefault("PJRT_NPROC", os.environ.get("OMP_NUM_THREADS", "1"))
    return jax.devices("cpu")[0]
