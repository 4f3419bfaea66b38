"""Particle swarm optimisation, in which a particle is a whole set of weights."""

from collections.abc import Iterator

import jax
import jax.numpy as jnp
import numpy as np

from chaoswf.arrays import Floats
from chaoswf.models.neural.cells import Architecture, Array, forward
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.loss import errors
from chaoswf.models.neural.runtime import compiled, scan

# The pull towards a particle's own best place, and that towards the swarm's.
ATTRACTION = 2.0
FIRST_INERTIA, LAST_INERTIA = 0.9, 0.4
# Particles start within 1 of zero in each weight, and move by at most a tenth of that range.
TOP_SPEED = 0.2
_ROWS_AT_ONCE = 16


def fly(
    network: Architecture,
    start: Floats,
    examples: Examples,
    random: np.random.Generator,
    *,
    particles: int,
    iterations: int,
) -> Iterator[tuple[Floats, float]]:
    """After each iteration, the best weights that any particle has found, and their loss.

    `v <- inertia v + 2 r1 (own best - x) + 2 r2 (swarm's best - x)` and `x <- x + v`, with r1 and
    r2 uniform on [0, 1] for each weight. One particle sets out from `start`.
    """
    batches = examples.astype(np.float32).stacked(_ROWS_AT_ONCE)
    count = np.count_nonzero(~np.isnan(examples.targets))

    def losses(places: Floats) -> Floats:
        return (
            np.asarray(squared_errors(network, places.astype(np.float32), batches), float) / count
        )

    places = np.vstack([start, random.uniform(-1, 1, (particles - 1, network.size))])
    speeds = random.uniform(-TOP_SPEED, TOP_SPEED, places.shape)
    best_places, best_losses = places.copy(), losses(places)
    for inertia in np.linspace(FIRST_INERTIA, LAST_INERTIA, iterations):
        own, shared = ATTRACTION * random.random((2, *places.shape))
        pull = own * (best_places - places) + shared * (best_places[best_losses.argmin()] - places)
        speeds = (inertia * speeds + pull).clip(-TOP_SPEED, TOP_SPEED)
        places = places + speeds
        latest = losses(places)
        improved = latest < best_losses
        best_places[improved], best_losses[improved] = places[improved], latest[improved]
        yield best_places[best_losses.argmin()].astype(np.float32), float(best_losses.min())


@compiled
def squared_errors(network: Architecture, places: Array, batches: Examples) -> Array:
    """Each particle's sum of squared errors. The whole swarm meets each batch at once.

    Every array gains a last axis, of particles. That fills the processor's vector lanes, which a
    network's few units would not.
    """
    weights = jax.vmap(network.unpack, out_axes=-1)(places)

    def on_batch(batch: Examples) -> Array:
        outputs, _ = forward(network.cell, weights, batch.windows[..., None], scan, None, _product)
        return jnp.sum(errors(outputs, batch.targets[..., None]) ** 2, axis=(0, 1))

    return jax.lax.map(on_batch, batches).sum(axis=0)


def _product(signals: Array, matrices: Array) -> Array:
    return sum(signals[..., i, None, :] * line for i, line in enumerate(matrices))
