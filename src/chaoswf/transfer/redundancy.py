"""Telling that an order is too high: a zero of B all but cancels a pole of A."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.transfer.equations import polynomials, simulation_errors
from chaoswf.transfer.filters import is_stable
from chaoswf.transfer.record import Record, Structure


def has_idle_pair(record: Record, structure: Structure, theta: Floats, errors: Floats) -> bool:
    """Whether dropping the closest pole and zero loses less fit than BIC charges for them.

    Such a pair follows the noise. Iterations may well settle on it, but at a place set by chance.
    """
    a, b = polynomials(theta, structure)
    poles, zeros = np.roots(a), np.roots(b)
    pairs = [(p, z) for p in poles for z in zeros if np.sign(p.imag) == np.sign(z.imag) >= 0]
    if not pairs or b[0] == 0:
        return False
    pole, zero = min(pairs, key=lambda pair: abs(pair[0] - pair[1]) ** 2 / (1 - abs(pair[0]) ** 2))
    a, b = _without(poles, pole), b[0] * _without(zeros, zero)
    if not is_stable(a):
        return False
    smaller = Structure(len(a) - 1, len(b), structure.delay)
    _, after = simulation_errors(record, smaller, np.append(a[1:], b))
    # The pair also carried a little of the gain, which the rest of the model would take over.
    simulated = np.where(record.scored, record.y, 0)[record.start :] - after
    after -= simulated * (after @ simulated) / (simulated @ simulated)
    allowance = record.count ** ((structure.size - smaller.size) / record.count)
    return bool(after @ after < allowance * (errors @ errors))


def _without(roots: np.ndarray, root: complex) -> Floats:
    """The polynomial of the roots other than this one and its conjugate."""
    for dropped in {root, root.conjugate()}:
        roots = np.delete(roots, np.abs(roots - dropped).argmin())
    return np.atleast_1d(np.real(np.poly(roots)))
