import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from report_inputs import as_blocks, made_cube, with_axis

from chaoswf.report.analysis.best import best_by_horizon, textbook_embedding


def favours_m_equal_to_horizon(cell, window, t):
    return 0.1 + 0.05 * abs(cell.m - t) + 0.01 * cell.q


def test_the_best_cell_follows_the_horizon_across_cubes():
    cubes = [made_cube(favours_m_equal_to_horizon, m=ms, tau=[3]) for ms in ([2, 3], [4, 5])]
    best = best_by_horizon(cubes, [2, 5, 3])
    assert best[["horizon", "m", "window"]].to_numpy().tolist() == [
        [2, 2, 3],
        [5, 5, 12],
        [3, 3, 6],
    ]
    assert best.nrmse[1] == pytest.approx(cubes[1].nrmse.sel(m=5, horizon=5)[..., 4:].mean())
    assert ((best.low < best.nrmse) & (best.nrmse < best.high)).all()


def test_the_luckiest_of_equal_cells_scores_no_better_than_the_rest():
    cube = made_cube(lambda *_: 1, m=range(2, 22), tau=range(1, 21), scatter=0.1, horizon=50)
    assert cube.nrmse.mean("realisation").min(["m", "tau"]).mean() < 0.92
    assert best_by_horizon([cube], range(1, 51)).nrmse.mean() == pytest.approx(1, abs=0.025)


def test_the_scoring_half_has_no_say_in_the_choice():
    cube = made_cube(m=[2, 9])
    cube.nrmse.loc[{"m": 2, "realisation": slice(4, None)}] = 50
    best = best_by_horizon([cube], [1])
    assert (best.m[0], best.nrmse[0]) == (2, 50)


def test_the_textbook_embedding_gets_its_own_best_model():
    cube = made_cube(favours_m_equal_to_horizon, m=[2, 4], q=[2, 0], scatter=0)
    best = best_by_horizon([cube], [2], textbook=(4, 1))
    assert (best.textbook_q[0], best.textbook[0]) == (0, pytest.approx(0.2))
    assert "textbook" not in best_by_horizon([cube], textbook=(4, 7))


def test_noise_is_not_a_setting_to_choose():
    cube = with_axis(made_cube(lambda *_: 0.5, m=[2], scatter=0), "noise", {0.0: 1, 0.1: 0.1})
    assert best_by_horizon([cube]).nrmse.tolist() == pytest.approx([0.5] * 5)


def test_a_lone_series_and_its_baselines_are_scored_on_the_later_blocks():
    cube = as_blocks(made_cube(m=[2, 9], scatter=0.1))
    later = np.sqrt((cube.sel(m=2, horizon=3, block=slice(4, None)).squeeze() ** 2).mean("block"))
    best = best_by_horizon([cube], [3])
    assert best.nrmse[0] == pytest.approx(later.block_nrmse)
    assert [best.persistence[0], best.ar[0]] == pytest.approx(later.block_baseline_nrmse.values)
    assert "first 4 of 8 blocks" in best.attrs["split"]


def test_blocks_in_a_long_gap_belong_to_neither_half():
    cube = as_blocks(made_cube(lambda *_: 0.5, m=[2, 9], scatter=0))
    cube.block_nrmse.loc[{"block": slice(4, None)}] = np.nan
    best = best_by_horizon([cube], [3])
    assert best.nrmse[0] == pytest.approx(0.5)
    assert "first 2 of 4 blocks" in best.attrs["split"]


def test_an_interval_of_widely_scattered_errors_stays_above_zero():
    assert (best_by_horizon([as_blocks(made_cube(m=[2], scatter=1))]).low > 0).all()


def test_one_realisation_without_blocks_is_refused():
    with pytest.raises(ValueError, match="two or more realisations or blocks"):
        best_by_horizon([made_cube(m=[2], realisations=1)])


def test_the_textbook_embedding_is_the_median_one():
    values = {"m_fnn": [3, np.nan, 4], "m_used": [9, 4, 9], "tau_used": [16, 30, 17]}
    diagnostics = xr.Dataset({name: ("realisation", row) for name, row in values.items()})
    assert textbook_embedding(diagnostics) == (4, 17)


def test_choosing_a_cell_loads_no_plotting_library():
    code = "import sys, chaoswf.report.analysis.best; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
