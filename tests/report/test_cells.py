import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from report_inputs import made_cube, with_axis

from chaoswf.files import write_netcdf
from chaoswf.report.analysis.cells import Cells
from chaoswf.report.analysis.choices import panels, spaced

NOISE = {0: 1, 0.05: 2, 0.1: 3}


@pytest.fixture(scope="module")
def dense():
    cube = made_cube(m=range(2, 9), tau=[1, 2, 4], k=[4, 16, 32], q=range(6), realisations=2)
    return with_axis(cube, "noise", NOISE)


def test_scattered_rows_of_a_file_are_what_xarray_selects(dense, tmp_path):
    write_netcdf(dense.transpose("horizon", "noise", ...), tmp_path / "cube.nc")
    with xr.open_dataset(tmp_path / "cube.nc") as stored:
        cells = Cells.of(stored)
        some = cells.rows(np.random.default_rng(0).integers(len(cells), size=40))
        rows = some.table[["m", "tau", "k", "q", "noise"]].to_dict("records")
        np.testing.assert_array_equal(some.samples(), [dense.nrmse.sel(row) for row in rows])
    assert len(cells) == len(NOISE) * (dense.reason == "").sum()


def test_sweeps_by_m_and_by_window_pool_without_repeats():
    by_m, by_window = made_cube(m=[2, 3], tau=[2]), made_cube(window=[4, 5, 8], tau=[2])
    cells = Cells.of(by_m, by_window)
    assert cells.table[["m", "window"]].to_numpy().tolist() == [[2, 2], [3, 4], [5, 8]]
    np.testing.assert_array_equal(cells.samples()[2], by_window.nrmse.sel(window=8).squeeze())


@pytest.mark.parametrize("selection", [{"m": 3}, {"m": 3, "tau": 2}, {"noise": 0.1, "k": 4}])
def test_a_selection_from_a_cube_is_a_cube(dense, selection):
    np.testing.assert_array_equal(
        Cells.of(dense.sel(selection)).samples(), Cells.of(dense).where(**selection).samples()
    )


def test_other_axes_are_fixed_at_usual_values(dense):
    assert Cells.of(dense).along("window").settings() == {"tau": 2, "k": 16, "q": 0, "noise": 0}


def test_delays_are_compared_at_one_window_if_they_can_be(dense):
    assert Cells.of(dense).along("tau").settings()["window"] == 4
    at_one_m = Cells.of(made_cube(m=[3, 5], tau=range(1, 9))).along("tau")
    assert (len(at_one_m), at_one_m.settings()["m"]) == (8, 3)


def test_a_few_panels_show_every_combination():
    cells = Cells.of(made_cube(window=[3, 6, 9], tau=[1, 3], k=[8, 32], q=[0, 2]))
    shown = [
        tuple(p.settings().values()) for p in panels(cells, ["window"], all_up_to=8, otherwise=2)
    ]
    assert sorted(shown) == [(tau, k, q) for tau in (1, 3) for k in (8, 32) for q in (0, 2)]


def test_each_panel_of_a_dense_sweep_differs_from_the_first_in_one_axis(dense):
    first, *others = (
        p.settings() for p in panels(Cells.of(dense), ["m"], all_up_to=8, otherwise=4)
    )
    changes = [{a: value for a, value in panel.items() if value != first[a]} for panel in others]
    assert changes == [{"q": 2}, {"k": 32}, {"noise": 0.1}]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sets(st.integers(0, 400), min_size=1).map(sorted), st.integers(2, 12))
def test_spaced_values_are_distinct_and_keep_both_ends(values, most):
    chosen = spaced(values, most)
    assert chosen == sorted(set(chosen) & set(values))
    assert (len(chosen), chosen[0], chosen[-1]) == (min(most, len(values)), values[0], values[-1])
