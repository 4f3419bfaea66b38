"""Gradient descent on shuffled batches: Adam, Nadam, and SGD with Nesterov's momentum."""

from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from chaoswf.arrays import Floats
from chaoswf.models.neural.cells import Architecture, Array
from chaoswf.models.neural.derivatives import linearise, summed
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.loss import errors
from chaoswf.models.neural.runtime import compiled

MOMENTUM = 0.7
# Unclipped, SGD's first steps throw a tanh network's weights to infinity.
LONGEST_GRADIENT = 1.0


def descend(
    network: Architecture,
    start: Floats,
    examples: Examples,
    random: np.random.Generator,
    *,
    optimiser: str,
    learning_rate: float,
    batch: int,
) -> Iterator[tuple[Floats, float]]:
    """After each epoch, the weights and the mean loss of its batches. In single precision."""
    examples, rate = examples.astype(np.float32), np.float32(learning_rate)
    flat = jnp.asarray(start.astype(np.float32))
    state = _rule(optimiser, rate).init(flat)
    rows = len(examples.targets)
    while True:
        batches = examples.take(random.permutation(rows)).stacked(min(batch, rows))
        flat, state, loss = _epoch(network, optimiser, rate, flat, state, batches)
        yield np.asarray(flat), float(loss)


def loss_and_gradient(network: Architecture, flat: Array, batch: Examples) -> tuple[Array, Array]:
    """The mean squared error over the batch's targets, and its gradient."""
    outputs, factors = linearise(network, flat, batch.windows)
    error = errors(outputs, batch.targets)
    count = jnp.sum(~jnp.isnan(batch.targets), dtype=flat.dtype)
    return jnp.sum(error**2) / count, summed(factors(-2 / count * error))


def _rule(optimiser: str, rate: Array) -> optax.GradientTransformation:
    if optimiser == "sgd":
        clip = optax.clip_by_global_norm(LONGEST_GRADIENT)
        return optax.chain(clip, optax.sgd(rate, MOMENTUM, nesterov=True))
    return optax.adam(rate, nesterov=optimiser == "nadam")


def _run_epoch(
    network: Architecture, optimiser: str, rate: Array, flat: Array, state: Any, batches: Examples
) -> tuple[Array, Any, Array]:
    """One compiled loop over all batches: a call from Python would cost more than a step does."""
    rule = _rule(optimiser, rate)

    def step(carried: tuple[Array, Any], batch: Examples) -> tuple[tuple[Array, Any], Array]:
        flat, state = carried
        loss, gradient = loss_and_gradient(network, flat, batch)
        update, state = rule.update(gradient, state)
        return (flat + update, state), loss

    (flat, state), losses = jax.lax.scan(step, (flat, state), batches)
    return flat, state, losses.mean()


_epoch = compiled(_run_epoch, static=2)
