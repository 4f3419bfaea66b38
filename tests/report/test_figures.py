import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image
from report_inputs import as_blocks, made_cube, with_axis

import chaoswf as cw
from chaoswf.files import write_netcdf
from chaoswf.report.analysis.cells import Cells
from chaoswf.report.figures.gallery import saved_figures
from chaoswf.report.figures.sweep import draw_sweep, sweep_pictures


@pytest.fixture
def ax():
    return Figure().subplots()


def labelled(ax):
    return {line.get_label(): line for line in ax.lines if not line.get_label().startswith("_")}


def names(cube, show=()):
    return [picture.name for picture in sweep_pictures(Cells.of(cube), show)]


def test_curves_are_the_mean_median_and_quantiles_of_the_selected_cells(ax):
    cube = made_cube(m=[3, 5], tau=[1, 4], k=[8, 16], scatter=0.3)
    cw.plot.error_by_horizon(cube, ax, tau=4, k=8)
    errors = cube.nrmse.sel(m=3, tau=4, k=8, q=0)
    assert list(labelled(ax)) == ["8", "16"]
    assert ax.get_title() == "τ = 4, k = 8, q = 0"
    np.testing.assert_allclose(labelled(ax)["8"].get_ydata(), errors.mean("realisation"))
    np.testing.assert_allclose(ax.lines[0].get_ydata(), errors.median("realisation"))
    outline = ax.collections[0].get_paths()[0].vertices
    band = np.unique(outline[outline[:, 0] == 5, 1])
    np.testing.assert_allclose(band, errors.sel(horizon=5).quantile([0.1, 0.9]))


def test_delays_at_one_window_come_from_a_sweep_by_m(ax):
    cube = made_cube(m=range(2, 8), tau=range(1, 7))
    cw.plot.error_by_horizon(cube, ax, "tau", window=6)
    assert list(labelled(ax)) == ["1", "2", "3", "6"]
    expected = cube.nrmse.sel(m=3, tau=3).mean("realisation").squeeze()
    np.testing.assert_allclose(labelled(ax)["3"].get_ydata(), expected)


def test_error_against_q_leaves_out_invalid_cells(ax):
    cube = made_cube(m=[3], q=range(6))
    cw.plot.error_against(cube, ax, "q", [4])
    expected = cube.nrmse.sel(horizon=4, q=slice(0, 3)).mean("realisation").squeeze()
    np.testing.assert_allclose(labelled(ax)["4"].get_data(), [range(4), expected])


@pytest.mark.parametrize("huge", [1e6, np.inf])
def test_a_diverged_fit_flattens_neither_curves_nor_maps(ax, huge):
    cube = made_cube(m=range(2, 6), tau=range(1, 5))
    cube.nrmse.loc[{"m": 2, "tau": 1, "realisation": 0}] = huge
    cw.plot.error_by_horizon(cube, ax, tau=1)
    assert ax.get_ylim()[1] == 2
    assert any(line.get_marker() == "^" for line in ax.lines)
    cw.plot.cell_map(cube, other := Figure().subplots(), 1)
    assert other.collections[0].norm.vmax < 0.1


def test_a_map_has_tau_across_and_m_up(ax):
    cube = made_cube(m=[5, 2, 3], tau=[1, 2, 4, 25])
    cw.plot.cell_map(cube, ax, 7)
    expected = cube.nrmse.sel(horizon=7).mean("realisation").squeeze().sortby("m")
    np.testing.assert_allclose(ax.collections[0].get_array(), expected)
    assert [label.get_text() for label in ax.get_xticklabels()] == ["1", "2", "4", "25"]


def test_dotted_lines_have_the_window_of_their_label(ax):
    cw.plot.contour_map(made_cube(m=range(2, 9), tau=range(1, 9)), ax, 1)
    lines = [line for line in ax.lines if line.get_linestyle() == ":"]
    assert len(lines) >= 3
    for line, label in zip(lines, ax.texts, strict=True):
        tau, m = line.get_data()
        np.testing.assert_allclose((m - 1) * tau, int(label.get_text()))


def test_the_best_window_is_that_of_the_least_error(ax):
    cube = made_cube(lambda cell, window, t: 0.1 + abs(window - t), window=range(1, 21), tau=[1, 2])
    cw.plot.best_window(cube, ax)
    np.testing.assert_array_equal(ax.lines[1].get_ydata(), range(1, 21))


def test_a_lone_series_shows_its_whole_error_and_baselines_even_if_they_win(ax):
    cube = as_blocks(made_cube(m=[3], scatter=0.5))
    cube.baseline_nrmse.loc["ar"] = 1e-4
    cw.plot.error_by_horizon(cube, ax)
    assert list(labelled(ax)) == ["2", "persistence", "AR"]
    np.testing.assert_allclose(labelled(ax)["2"].get_ydata(), cube.nrmse.squeeze())
    assert ax.get_ylim()[0] < 1e-4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda cube, ax: cw.plot.error_by_horizon(cube, ax, "delay"), "unknown axis 'delay'"),
        (lambda cube, ax: cw.plot.error_by_horizon(cube, ax, K=8), "unknown axis 'K'"),
        (lambda cube, ax: cw.plot.best_window(cube, ax, k=3), "no valid cell with"),
        (lambda cube, ax: cw.plot.cell_map(cube, ax, 21), "no horizon 21"),
        (lambda cube, ax: cw.plot.contour_map(cube, ax, 1), "two or more values"),
        (lambda cube, ax: cw.plot.best_window(cube.nrmse, ax), "Dataset of a sweep"),
        (lambda cube, ax: cw.plot.reconstruction([1, 2, 3], ax, 3), "tau must be"),
    ],
)
def test_bad_requests_name_their_cause(ax, call, message):
    with pytest.raises(ValueError, match=message):
        call(made_cube(m=[2, 3]), ax)


@pytest.mark.parametrize(
    ("axes", "expected"),
    [
        ({"m": [3]}, "horizon_by_window"),
        ({"m": [3], "k": [8, 16]}, "horizon_by_k"),
        ({"m": [3], "q": range(4)}, "horizon_by_q error_against_q"),
        ({"window": [6], "tau": [1, 2, 3]}, "horizon_by_tau error_against_tau"),
        ({"m": [3], "tau": [1, 2, 3]}, "horizon_by_tau error_against_tau best_window"),
        ({"m": [1, 2, 3]}, "horizon_by_window error_against_window best_window"),
        ({"m": [3], "q": [4]}, ""),
    ],
)
def test_figures_follow_from_the_axes_that_vary(axes, expected):
    assert names(made_cube(**axes)) == expected.split()


def test_a_dense_sweep_has_few_figures_and_one_for_each_axis():
    cube = made_cube(m=[8, 12, 17], tau=[1, 2, 5], k=range(8, 64, 8), q=range(17), realisations=2)
    cube = with_axis(cube, "noise", {0: 1, 0.05: 2, 0.1: 3})
    cube = with_axis(cube, "length", {1000: 1, 2000: 2, 3000: 3})
    cube = with_axis(cube, "strategy", {"direct": 1, "iterated": 2})
    pictures = list(sweep_pictures(Cells.of(cube), [5]))
    varied = ("window", "tau", "k", "q", "noise", "length", "strategy")
    assert {"map_T5", "map_k_q", *(f"horizon_by_{a}" for a in varied)} <= {p.name for p in pictures}
    assert len(pictures) <= 17
    assert sum(len(picture.figure.axes) for picture in pictures) <= 50


def test_each_figure_is_saved_as_png_and_pdf_under_a_name_that_is_no_formula(tmp_path):
    write_netcdf(made_cube(m=[3]).assign_attrs(series=r"$\oops{$ 河"), tmp_path / "cube.nc")
    draw_sweep(tmp_path / "cube.nc", tmp_path / "figures")
    assert [figure["name"] for figure in saved_figures(tmp_path / "figures")] == [
        "horizon_by_window"
    ]
    assert (tmp_path / "figures/horizon_by_window.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "figures/horizon_by_window.png") as image:
        assert len(image.getcolors(10**6)) > 100


AWKWARD = {
    "exact forecasts": lambda: made_cube(lambda *_: 0, m=[2, 3, 4], tau=[1, 2, 3]),
    "one horizon": lambda: made_cube(m=[1, 2, 3], tau=[1, 2, 3], horizon=1, realisations=1),
    "all diverged": lambda: made_cube(lambda *_: np.inf, m=[2, 3, 4], tau=[1, 2, 3]),
    "lost to gaps": lambda: as_blocks(
        made_cube(lambda cell, w, t: np.where(t < 4, 0.1, np.nan), m=[2, 3, 4], tau=[1, 2, 3])
    ),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_errors_are_drawn_without_a_warning(case):
    cube = AWKWARD[case]()
    figure = Figure()
    axes = figure.subplots(6)
    last = int(cube.horizon[-1])
    cw.plot.error_by_horizon(cube, axes[0])
    cw.plot.error_against(cube, axes[1], "window")
    cw.plot.best_window(cube, axes[2])
    cw.plot.window_collapse(cube, axes[3], last)
    cw.plot.cell_map(cube, axes[4], last)
    cw.plot.contour_map(cube, axes[5], last)
    figure.draw_without_rendering()
    assert all(0 < np.diff(ax.get_ylim())[0] < np.inf for ax in axes)


def test_an_overview_keeps_the_best_cells_model():
    cube = made_cube(lambda cell, w, t: 0.5 / (cell.q + cell.k), m=[3, 4, 5], k=[16, 40], q=[0, 3])
    assert cw.plot.sweep_overview(cube).axes[0].get_title("left") == "τ = 1, k = 40, q = 3"


def test_overviews_of_a_real_sweep_and_diagnosis():
    x = pd.Series(cw.simulate("henon", 600), pd.date_range("2000", periods=600), name=r"$\oops{$")
    cube = cw.sweep(x, m=[2, 3, 4], tau=[1, 2, 3], horizon=5, test=200, blocks=4, baselines=True)
    sweep, diagnosis = cw.plot.sweep_overview(cube), cw.plot.diagnostics_overview(cw.diagnose(x), x)
    assert {"persistence", "AR"} <= labelled(sweep.axes[0]).keys()
    assert diagnosis.axes[0].get_ylabel() == x.name
    for figure in (sweep, diagnosis):
        figure.savefig(io.BytesIO(), dpi=30)


SCANT = {
    "short": np.sin(np.arange(50.0) ** 2),
    "ramp": np.arange(200.0),
    "periodic": np.tile([3, 1, 4, 1, 5], 60),
    "gaps": np.where(np.arange(300) % 3 == 0, np.nan, np.sin(np.arange(300.0) ** 2)),
}


@pytest.mark.parametrize("case", SCANT)
def test_diagnostics_without_estimates_are_drawn_without_a_warning(case):
    diagnostics = cw.diagnose(SCANT[case])
    figure = cw.plot.diagnostics_overview(diagnostics, SCANT[case])
    others = (
        cw.plot.correlation_sum,
        cw.plot.box_count,
        cw.plot.early_divergence,
        cw.plot.surrogates,
    )
    for draw in others:
        draw(diagnostics, figure.add_axes((0, 0, 1, 1)))
    figure.set_layout_engine("none")
    figure.draw_without_rendering()
    title = figure.axes[7].get_title("left")
    assert (title == "Lyapunov exponent: no estimate") == bool(np.isnan(diagnostics.lyapunov))


def test_a_window_keeps_its_colour_in_a_panel_that_lacks_another():
    cube = cw.sweep(cw.simulate("henon", 400), window=[1, 2, 3, 4], q=[0, 3], horizon=3)
    picture = next(p for p in sweep_pictures(Cells.of(cube), ()) if p.name == "horizon_by_window")
    average, linear = (labelled(ax) for ax in picture.figure.axes)
    assert (len(average), len(linear)) == (4, 3)
    for window, line in linear.items():
        np.testing.assert_array_equal(line.get_color(), average[window].get_color())
