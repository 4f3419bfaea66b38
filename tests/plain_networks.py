"""Recurrent networks as a textbook writes them: one row, one step and one gate at a time."""

import numpy as np


def plain_outputs(cell, inputs, units, layers, flat, window):
    remaining = list(flat)

    def take(rows, columns):
        return np.array([[remaining.pop(0) for _ in range(columns)] for _ in range(rows)])

    sequence, gates = list(window), 4 if cell == "lstm" else 1
    for layer in range(layers):
        incoming = take(units if layer else inputs, gates * units)
        recurrent, bias = take(units, gates * units), take(1, gates * units)[0]
        h, c = np.zeros(units), np.zeros(units)
        for t, value in enumerate(sequence):
            z = value @ incoming + h @ recurrent + bias
            if cell == "lstm":
                i, f, g, o = z.reshape(4, units)
                c = logistic(f) * c + logistic(i) * np.tanh(g)
                h = logistic(o) * np.tanh(c)
            else:
                h = np.tanh(z)
            sequence[t] = h
    outputs = len(remaining) // (units + 1)
    return sequence[-1] @ take(units, outputs) + take(1, outputs)[0]


def logistic(z):
    return 1 / (1 + np.exp(-z))


def central_differences(function, flat, size=1e-6):
    """The derivatives of a function's values, with one more axis, the last, for the weights."""
    steps = size * np.eye(len(flat))
    return np.stack([function(flat + h) - function(flat - h) for h in steps], axis=-1) / (2 * size)
