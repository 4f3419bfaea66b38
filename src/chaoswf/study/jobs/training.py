"""One training of the study of optimisers."""

import xarray as xr

from chaoswf.models.neural.history import Diverged
from chaoswf.models.neural.recurrent import LSTM, RNN
from chaoswf.study.jobs.trials import Trial, learning_curves
from chaoswf.study.settings.networks import Task


def training_dataset(
    task: Task, seed: int, epochs: int | None, model: str, optimiser: str, network_seed: int
) -> xr.Dataset:
    """`seed` decides the series; `network_seed` the initial weights and the order of the rows."""
    trial = Trial.of(task, seed)
    settings = {"rnn": RNN, "lstm": LSTM}[model](
        m=task.m,
        tau=task.tau,
        optimiser=optimiser,
        epochs=epochs,
        validation=task.validation / (task.training + task.validation),
        seed=network_seed,
    )
    try:
        predictor = settings.fit(trial.past, trial.leads)
        history = predictor.network.history
    except Diverged as error:
        predictor, history = None, error.history
    result = xr.merge(
        [trial.scored(predictor), learning_curves(history)], combine_attrs="no_conflicts"
    )
    return result.assign_attrs(
        model=model, optimiser=optimiser, network_seed=network_seed, training=repr(settings)
    )
