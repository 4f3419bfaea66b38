"""An Adam epoch of each network, against the same epoch in PyTorch, on one core."""

import os

import numpy as np
import torch

import chaoswf as cw
from benchmarks.side_by_side import best_times, print_header, print_row
from chaoswf.models.neural.cells import Architecture
from chaoswf.models.neural.descent import descend
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.runtime import session

ROWS, BATCH, RATE = 17_640, 32, 1e-3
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


def torch_epoch(network, examples, fused):
    """PyTorch's own recurrent modules, on tensors in memory: a DataLoader would be slower."""
    torch.manual_seed(0)
    kind = torch.nn.LSTM if network.cell == "lstm" else torch.nn.RNN
    layers = kind(1, network.units, network.layers, batch_first=True)
    readout = torch.nn.Linear(network.units, 1)
    optimiser = torch.optim.Adam([*layers.parameters(), *readout.parameters()], RATE, fused=fused)
    windows, targets = map(torch.from_numpy, examples)

    def epoch():
        order, losses = torch.randperm(ROWS), []
        for x, y in zip(windows[order].split(BATCH), targets[order].split(BATCH), strict=True):
            optimiser.zero_grad()
            loss = torch.nn.functional.mse_loss(readout(layers(x)[0][:, -1]), y)
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
        return np.mean(losses)

    return epoch


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    examples = lorenz_rows()
    contenders = "chaoswf (ms)", "PyTorch (ms)", "with fused Adam (ms)"
    print_header("Network", *contenders, "Ratio to the quicker", "Loss: chaoswf", "PyTorch")
    for name, network in NETWORKS.items():
        peers = [torch_epoch(network, examples, fused) for fused in (False, True)]
        with session():
            times, losses = best_times(our_epoch(network, examples), *peers, repeats=5)
        shown = [f"{1000 * seconds:.1f}" for seconds in times]
        print_row(
            name, *shown, f"{min(times[1:]) / times[0]:.1f}", *(f"{v:.1e}" for v in losses[:2])
        )
