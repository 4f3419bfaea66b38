"""Derivatives by the weights, kept as the two factors that they are made of.

A layer's drive is `signal @ matrix`, where the signal is its input, its previous output and a 1.
So a row's derivative by that matrix is the sum over steps of `signal ⊗ sensitivity`, the
sensitivity being the derivative by the drive. The gradient, the Jacobian J and `J Jᵀ` all follow
from these factors, and only J itself needs memory for every row times every weight.
"""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp

from chaoswf.models.neural.cells import Architecture, Array, forward
from chaoswf.models.neural.runtime import scan


class Factors(NamedTuple):
    signal: Array  # (step, row, line of the matrix)
    sensitivity: Array  # (step, row, column of the matrix)


def linearise(
    network: Architecture, flat: Array, windows: Array
) -> tuple[Array, Callable[[Array], list[Factors]]]:
    """The outputs, and a function from `shares` to the factors of `sum(shares * outputs)`."""
    rows, steps, _ = windows.shape
    weights = network.unpack(flat)
    zeros = [jnp.zeros((steps, rows, network.drives), flat.dtype)] * network.layers
    outputs, pull_back, signals = jax.vjp(
        lambda nudges: forward(network.cell, weights, windows, scan, nudges), zeros, has_aux=True
    )

    def factors(shares: Array) -> list[Factors]:
        layers = [
            Factors(_with_ones(signals[depth], _delayed(signals[depth + 1])), sensitivity)
            for depth, sensitivity in enumerate(*pull_back(shares))
        ]
        return [*layers, Factors(_with_ones(signals[-1][-1:]), shares[None])]

    return outputs, factors


def summed(factors: list[Factors], shares: Array | None = None) -> Array:
    """`Jᵀ shares`: the rows' derivatives added up, each times its share if those are given."""
    parts = []
    for signal, sensitivity in factors:
        scaled = sensitivity if shares is None else sensitivity * shares[:, None]
        parts.append((_stacked(signal).T @ _stacked(scaled)).ravel())
    return jnp.concatenate(parts)


def jacobian(factors: list[Factors]) -> Array:
    """J (row, weight)."""
    parts: list[Array] = [
        sum(a[:, :, None] * b[:, None] for a, b in zip(*f, strict=True)) for f in factors
    ]
    return jnp.concatenate([part.reshape(len(part), -1) for part in parts], axis=1)


def row_products(factors: list[Factors]) -> Array:
    """`J Jᵀ` (row, row), by `(a ⊗ b) · (c ⊗ d) = (a · c) (b · d)` for each pair of steps."""
    total = 0.0
    for signal, sensitivity in factors:
        steps, rows, _ = signal.shape
        a, b = _stacked(signal), _stacked(sensitivity)
        products = ((a @ a.T) * (b @ b.T)).reshape(steps, rows, steps, rows)
        total += products.sum(axis=0).sum(axis=1)
    return total


def _delayed(signal: Array) -> Array:
    return jnp.concatenate([jnp.zeros_like(signal[:1]), signal[:-1]])


def _with_ones(*signals: Array) -> Array:
    return jnp.concatenate([*signals, jnp.ones_like(signals[0][..., :1])], axis=-1)


def _stacked(signal: Array) -> Array:
    return signal.reshape(-1, signal.shape[-1])
