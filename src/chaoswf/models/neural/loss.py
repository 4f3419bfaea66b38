"""A network's errors on examples."""

import jax.numpy as jnp
import numpy as np

from chaoswf.arrays import Floats
from chaoswf.models.neural.cells import Architecture, Array, forward
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.runtime import compiled, scan

ROWS_AT_ONCE = 256


def errors(outputs: Array, targets: Array) -> Array:
    """Target less output, and zero where there is no target."""
    return jnp.where(jnp.isnan(targets), 0, targets - outputs)


@compiled
def batch_errors(network: Architecture, flat: Array, batch: Examples) -> Array:
    outputs, _ = forward(network.cell, network.unpack(flat), batch.windows, scan)
    return errors(outputs, batch.targets)


def mean_squared_error(network: Architecture, flat: Floats, examples: Examples) -> float:
    """The mean over all targets, worked out in the precision of the weights."""
    weights = jnp.asarray(flat)
    batches = examples.astype(flat.dtype.type).batches(ROWS_AT_ONCE)
    total = sum(squared_sum(batch_errors(network, weights, batch)) for batch in batches)
    return total / np.count_nonzero(~np.isnan(examples.targets))


def squared_sum(values: Array) -> float:
    with np.errstate(over="ignore"):
        return float(np.square(np.asarray(values), dtype=float).sum())
