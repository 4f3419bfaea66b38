"""The equations of the built-in systems, each compiled into its solver."""

import math
from typing import Any

from numba.extending import register_jitable

from chaoswf.arrays import Floats
from chaoswf.compiled import kernel
from chaoswf.systems.integrators import Equations, integrate_delay, integrate_flow, iterate


@register_jitable
def henon(state: Floats, a: float, b: float) -> tuple[float, ...]:
    x, y = state[0], state[1]
    return 1 - a * x * x + y, b * x


@register_jitable
def logistic(state: Floats, r: float) -> tuple[float, ...]:
    following = r * state[0] * (1 - state[0])
    # At r = 4 rounding can land on 1, and the orbit would stay at 0 for ever: have it drawn again.
    return (math.nan if following == 1 else following,)


@register_jitable
def lorenz(t: float, state: Floats, sigma: float, rho: float, beta: float) -> tuple[float, ...]:
    x, y, z = state[0], state[1], state[2]
    return sigma * (y - x), x * (rho - z) - y, x * y - beta * z


@register_jitable
def rossler(t: float, state: Floats, a: float, b: float, c: float) -> tuple[float, ...]:
    x, y, z = state[0], state[1], state[2]
    return -y - z, x + a * y, b + z * (x - c)


@register_jitable
def mackey_glass(
    t: float, state: Floats, past: Floats, delay: float, beta: float, gamma: float, exponent: float
) -> tuple[float, ...]:
    return (beta * past[0] / (1 + power(past[0], exponent)) - gamma * state[0],)


@register_jitable
def power(base: float, exponent: float) -> float:
    """`base ** exponent`, for an exponent of at least 0, from products and square roots.

    These round alike on every machine. The C library's `pow` does not, and chaos would turn the
    last bit into another trajectory.
    """
    whole = int(exponent)
    fraction = exponent - whole
    result, square, root = 1.0, base, base
    while whole:
        if whole & 1:
            result *= square
        square *= square
        whole >>= 1
    while fraction:
        root, fraction = math.sqrt(root), 2 * fraction
        if fraction >= 1:
            result, fraction = result * root, fraction - 1
    return result


# numba cannot keep a solver on disk if the equations are one of its arguments.
@kernel
def _solve_henon(*arguments: Any) -> bool:
    return iterate(henon, *arguments)


@kernel
def _solve_logistic(*arguments: Any) -> bool:
    return iterate(logistic, *arguments)


@kernel
def _solve_lorenz(*arguments: Any) -> bool:
    return integrate_flow(lorenz, *arguments)


@kernel
def _solve_rossler(*arguments: Any) -> bool:
    return integrate_flow(rossler, *arguments)


@kernel
def _solve_mackey_glass(*arguments: Any) -> bool:
    return integrate_delay(mackey_glass, *arguments)


SOLVERS: dict[str, Equations] = {
    "henon": _solve_henon,
    "logistic": _solve_logistic,
    "lorenz": _solve_lorenz,
    "rossler": _solve_rossler,
    "mackey_glass": _solve_mackey_glass,
}
