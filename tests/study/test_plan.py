import subprocess
import sys
from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from studies import CHECKOUT, TINY, tiny

from chaoswf.study.planning.plan import Plan
from chaoswf.study.settings.loading import load_study, parse_study


def plain_cells(study, sweep):
    """A sweep's valid cells, from the definitions."""
    series = study.series_named(sweep.series)
    further = product(sweep.noise or [0], sweep.length or [series.length])
    for (noise, length), size, tau, k, q in product(further, *sweep.axes.values()):
        window = size if sweep.window else (size - 1) * tau
        m = window // tau + 1
        library = length - series.test - series.horizon - window
        if window % tau == 0 and q <= min(m, k - 1) and library >= k:
            yield series.name, noise, length, m, tau, k, q


def planned(shards):
    return Counter(
        (shard.series.name, batch.variant.noise, batch.variant.length or 400, *cell, realisation)
        for shard in shards
        for batch, realisation in shard.tasks
        for cell in batch.cells
    )


def some(*values):
    return st.lists(st.sampled_from(values), min_size=1, max_size=3)


GRIDS = st.fixed_dictionaries(
    {"m": some(1, 2, 3), "tau": some(1, 2, 200), "k": some(2, 4), "q": some(0, 1, 3)},
    optional={"noise": some(0, 0.1), "length": some(100, 400)},
).map(lambda grid: grid | {"tau": [1, *grid["tau"]], "q": [0, *grid["q"]]})


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(GRIDS, min_size=1, max_size=3), st.sampled_from([1e-5, 1e-4, 10]))
def test_each_cell_is_in_one_shard_and_each_cube_waits_for_all_of_its_own(grids, seconds):
    sweeps = [{"name": f"s{i}", "series": "henon", **grid} for i, grid in enumerate(grids)]
    study = parse_study(tiny(sweeps=sweeps, shard_seconds=seconds))
    plan, everything = Plan(study), set()
    for sweep in study.sweeps:
        wanted = {(*cell, r) for cell in plain_cells(study, sweep) for r in range(2)}
        assert wanted <= set(planned(plan.shards[name] for name in plan.needs[sweep.name]))
        everything |= wanted
    assert planned(plan.shards.values()) == Counter(everything)


def test_a_shard_is_named_after_its_work_alone():
    names = set(Plan(parse_study(TINY)).shards)
    other = {"name": "other", "series": "henon", "m": 5, "tau": 2, "k": 3, "q": 0}
    assert names == set(Plan(parse_study(tiny(sweep={"show": 2}))).shards)
    assert names < set(Plan(parse_study(tiny(sweeps=[*TINY["sweeps"], other]))).shards)
    for edited in (tiny(seed=8), tiny(series={"a": 1.3}), tiny(sweep={"k": 7})):
        with pytest.raises(ValueError, match="changed after the run started"):
            Plan(parse_study(edited)).shard_named(*names)


@pytest.fixture(scope="module")
def full():
    return load_study(configfile=CHECKOUT / "config" / "full.yaml")


TAUS = set(range(1, 21))
THESIS = {
    "henon": {
        "cells": 1100,
        "length": {2000, 6000, 16000},
        "noise": {0},
        "test": {1000},
        "dt": {1},
        "k": {8, 16, 32},
        "q": set(range(6)),
        "tau": {*range(1, 9), 12, 24},
        "window": {*range(1, 10), 12, 16, 24},
    },
    "lorenz": {
        "cells": 8000,
        "length": {10000, 20000, 35000},
        "noise": {0, 0.05, 0.1},
        "test": {5000},
        "dt": {0.01, 0.1},
        "k": {*range(1, 33), 64},
        "q": set(range(9)),
        "tau": TAUS | {25, 50},
        "window": {1, 100},
    },
    "mackey_glass": {
        "cells": 20000,
        "length": {5000, 10000, 20000},
        "noise": {0, 0.05, 0.1},
        "test": {2500, 5000},
        "dt": {1},
        "delay": {17, 30, 100},
        "k": {8, 10, 12, 16, 20, 32, 64},
        "q": set(range(17)),
        "tau": TAUS | {25, 40, 50, 100},
        "window": {1, 380},
    },
}


@pytest.mark.parametrize("system", THESIS)
def test_the_full_study_spans_the_grid_of_the_thesis(full, system):
    rows = []
    for name, *values in {cell for sweep in full.sweeps for cell in plain_cells(full, sweep)}:
        if (series := full.series_named(name)).system == system:
            row = dict(zip(["noise", "length", "m", "tau", "k", "q"], values, strict=True))
            row |= {"window": (row["m"] - 1) * row["tau"], "test": series.test, "dt": series.dt}
            rows.append(row | series.parameters)
    wanted = dict(THESIS[system])
    assert full.realisations == 30
    assert len(rows) >= wanted.pop("cells")
    for axis, values in wanted.items():
        assert values <= {row[axis] for row in rows}, axis
    for axis in ("length", "noise"):
        assert min(Counter(row[axis] for row in rows).values()) >= len(rows) / 5
    assert sum(row["q"] > 0 for row in rows) >= len(rows) / 2


def test_the_full_study_has_every_map_at_every_noise_level(full):
    cells = {cell for sweep in full.sweeps for cell in plain_cells(full, sweep)}
    maps = product(["lorenz", "mg30", "mg100"], [0, 0.05, 0.1], [20000], range(2, 21), TAUS)
    assert {(*cell, 16, 0) for cell in maps} <= cells


def test_the_full_study_has_enough_shards_for_a_large_machine_and_none_to_hold_it_up(full):
    seconds = [shard.seconds for shard in Plan(full).shards.values()]
    assert len(seconds) < 1000
    assert max(seconds) < sum(seconds) / 32 / 4


def test_planning_loads_no_numpy():
    program = "import sys, chaoswf.study.planning.plan; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
