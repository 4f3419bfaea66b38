"""One transfer-function study: identify on the training part, track, and forecast the rest."""

import numpy as np
import xarray as xr

from chaoswf.forecasting.transfer_skill import held_out_skill
from chaoswf.series.reading.read import read_columns
from chaoswf.study.jobs.labels import label
from chaoswf.study.jobs.measured import without_closing_gap
from chaoswf.study.settings.transfer import MeasuredPair, SimulatedPair, System
from chaoswf.transfer.fit import Fit
from chaoswf.transfer.function import TransferFunction
from chaoswf.transfer.options import Search
from chaoswf.transfer.search import rank
from chaoswf.transfer.summary import summarise, with_path


def transfer_dataset(pair: MeasuredPair | SimulatedPair, seed: int, file: str = "") -> xr.Dataset:
    """If no fit can be used, the ranking says why, and there are no paths or forecasts.

    `file` is where the pair's file is found, if a module's prefix has moved it.
    """
    if isinstance(pair, MeasuredPair):
        columns = [pair.output, pair.input, *filter(None, [pair.temperature])]
        found = read_columns(file or pair.file, columns, **pair.reading)
        y, u, *others = (column[: len(without_closing_gap(found[0]))] for column in found)
        temperature, source = others[0].values if others else None, pair.file
    else:
        (y, u), temperature = _simulate(pair.system, seed), None
        source = "a simulation with " + ", ".join(f"{key} = {value}" for key, value in pair.system)
    test = pair.test or len(y) // 4
    if not pair.horizon < test < len(y):
        raise ValueError(
            f"test is {test}; expected above the horizon, {pair.horizon}, and below {len(y)}"
        )
    search, past = Search(**pair.search), slice(len(y) - test)
    warmth = None if temperature is None else temperature[past]
    ranking = rank(search, y.values[past], u.values[past], warmth)
    summary, best = summarise(ranking, y, u, temperature), ranking[0]
    if best.usable:
        summary = _with_drift(summary, best, pair)
        summary.update(held_out_skill(best, y.values, u.values, temperature, pair.horizon))
    return summary.assign_attrs(
        name=pair.name,
        source=source,
        rank_by=search.rank_by,
        seed=seed,
        settings=pair.model_dump_json(),
    )


def _with_drift(summary: xr.Dataset, best: Fit, pair: MeasuredPair | SimulatedPair) -> xr.Dataset:
    paths = best.track(walk=pair.walk, nvr=pair.nvr)
    summary = with_path(summary, paths["smoothed"], paths["smoothed_error"])
    return summary.assign(nvr=paths["nvr"]).assign_attrs(path_status=paths["status"].item())


def _simulate(system: System, seed: int) -> tuple[xr.DataArray, xr.DataArray]:
    function = TransferFunction(system.a, system.b, system.delay)
    if not function.stable:
        raise ValueError(f"the system with a = {list(system.a)} is unstable")
    u, shocks = np.random.default_rng(seed).normal(size=(2, system.length))
    time = np.arange(system.length)
    swing = system.drift * np.sin(2 * np.pi * time / system.length)
    first_term = TransferFunction(system.a, system.b[:1], system.delay)
    x = function.response(u) + first_term.response(swing * u)
    noise = TransferFunction([1, -system.noise_correlation], [1]).response(shocks)
    y = x + system.noise * x.std() * np.sqrt(1 - system.noise_correlation**2) * noise
    coordinates = {"time": ("time", time, label("time", "samples"))}
    return xr.DataArray(y, coordinates, name="output"), xr.DataArray(u, coordinates, name="input")
