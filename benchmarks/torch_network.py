"""An Adam epoch of a recurrent network in PyTorch: the baseline for the networks' speed."""

import numpy as np
import torch

BATCH, RATE = 32, 1e-3


def torch_epoch(cell, units, depth, windows, targets, fused):
    """PyTorch's own recurrent modules, on tensors in memory: a DataLoader would be slower."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    kind = torch.nn.LSTM if cell == "lstm" else torch.nn.RNN
    layers, readout = kind(1, units, depth, batch_first=True), torch.nn.Linear(units, 1)
    optimiser = torch.optim.Adam([*layers.parameters(), *readout.parameters()], RATE, fused=fused)
    windows, targets = torch.from_numpy(windows), torch.from_numpy(targets)

    def epoch():
        order, losses = torch.randperm(len(windows)), []
        for x, y in zip(windows[order].split(BATCH), targets[order].split(BATCH), strict=True):
            optimiser.zero_grad()
            loss = torch.nn.functional.mse_loss(readout(layers(x)[0][:, -1]), y)
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
        return np.mean(losses)

    return epoch
