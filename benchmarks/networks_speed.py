"""An Adam epoch of each network, against the same epoch in PyTorch, on one core."""

import os

import numpy as np

import chaoswf as cw
from benchmarks.side_by_side import best_times, print_header, print_row
from benchmarks.torch_network import BATCH, RATE, torch_epoch
from chaoswf.models.neural.cells import Architecture
from chaoswf.models.neural.descent import descend
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.runtime import session

ROWS = 17_640
NETWORKS = {"RNN": Architecture("tanh", 1, 16, 1, 1), "LSTM": Architecture("lstm", 1, 64, 2, 1)}


def lorenz_rows():
    x = cw.simulate("lorenz", ROWS + 64)
    rows = ((x - x.min()) / np.ptp(x))[np.arange(ROWS)[:, None] + 16 * np.arange(5)]
    return Examples(rows[:, :4, None], rows[:, 4:]).astype(np.float32)


def our_epoch(network, examples):
    random = np.random.default_rng(0)
    start = network.initial_weights(random)
    settings = {"optimiser": "adam", "learning_rate": RATE, "batch": BATCH}
    epochs = descend(network, start, examples, random, **settings)
    return lambda: next(epochs)[1]


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    examples = lorenz_rows()
    contenders = "chaoswf (ms)", "PyTorch (ms)", "with fused Adam (ms)"
    print_header("Network", *contenders, "Ratio to the quicker", "Loss: chaoswf", "PyTorch")
    for name, network in NETWORKS.items():
        shape = network.cell, network.units, network.layers
        peers = [torch_epoch(*shape, *examples, fused) for fused in (False, True)]
        with session():
            times, losses = best_times(our_epoch(network, examples), *peers, repeats=5)
        shown = [f"{1000 * seconds:.1f}" for seconds in times]
        print_row(
            name, *shown, f"{min(times[1:]) / times[0]:.1f}", *(f"{v:.1e}" for v in losses[:2])
        )
