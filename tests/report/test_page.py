"""A small study's page, built from its files and opened in a browser."""

import json
import re
import shutil

import numpy as np
import pytest
import xarray as xr
from playwright.sync_api import sync_playwright
from report_inputs import as_blocks, made_cube

import chaoswf as cw
from chaoswf.files import write_netcdf
from chaoswf.report.analysis.published import references
from chaoswf.report.figures.series import draw_series
from chaoswf.report.figures.sweep import draw_sweep
from chaoswf.report.page.inputs import Section, SeriesFiles, SweepFiles, Table
from chaoswf.report.page.writing import write_page

ODD = '<b>&"x</script>$\\oops{$'
HENON = {"system": "henon", "a": 1.4, "b": 0.3, "dt": 1.0, "length": 2000, "noise": 0.0}
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def favours_window_near_horizon(cell, window, t):
    return 0.1 + 0.02 * abs(window - t) + 0.001 * cell.m


MAP = made_cube(favours_window_near_horizon, m=[2, 3, 4, 5], tau=[1, 2, 4], horizon=12)


def store_series(folder, name, settings, rows):
    attrs = {"series": name, "settings": json.dumps(settings)}
    x = xr.DataArray(np.array(rows), dims=("realisation", "time"), attrs={"long_name": name})
    diagnostics = xr.concat([cw.diagnose(row, time_unit=name) for row in rows], "realisation")
    files = SeriesFiles(folder / "series.nc", folder / "diagnostics.nc", folder / "portraits")
    write_netcdf(xr.Dataset({"x": x}, attrs=attrs), files.data)
    write_netcdf(diagnostics.assign_attrs(attrs), files.diagnostics)
    draw_series(files.data, files.diagnostics, files.figures)
    return files


def store_sweep(folder, series, settings, cube):
    files = SweepFiles(folder / "cube.nc", folder / "figures #1")
    attrs = {"series": series, "settings": json.dumps({"series": settings})}
    write_netcdf(cube.assign_attrs(attrs), files.cube)
    draw_sweep(files.cube, files.figures, [3])
    return files


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    henon = [cw.simulate("henon", 2000, realisation=index) for index in range(2)]
    noise = np.random.default_rng(0).normal(size=300)
    noise[50:53] = np.nan
    measured = {"file": ODD}
    write_page(
        folder / "index.html",
        series={
            "henon": store_series(folder / "a", "henon", HENON, henon),
            ODD: store_series(folder / "b", ODD, measured, [noise]),
        },
        sweeps={
            ODD: store_sweep(folder / "a", "henon", HENON, MAP),
            "lone": store_sweep(folder / "b", ODD, measured, as_blocks(made_cube(m=[2, 3]))),
        },
        findings_folder=folder / "findings",
        config=f"name: {ODD}",
        run_times={"cubes": [100, 80]},
        extra=[Section(ODD, [ODD], [Table(ODD, [ODD], [[ODD]])], folder / "findings")],
    )
    return folder / "index.html"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("no chromium on the PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, report):
    """The page with every section open. It must log nothing, and load nothing but itself."""
    tab = browser.new_page()
    messages, requests = [], []
    tab.on("console", lambda message: messages.append(message.text))
    tab.on("pageerror", lambda error: messages.append(error.message))
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(report.as_uri())
    tab.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    yield tab
    tab.close()
    assert messages == []
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]


def row_of(page, section, text):
    return page.locator(f"{section} tr", has_text=text).first.locator("td").all_inner_texts()


def test_the_sections_come_in_order_and_every_picture_loads(page):
    sections = page.eval_on_selector_all("section", "all => all.map((one) => one.id)")
    assert sections == ["findings", "best", "series", "maps", "sweeps", "extra-1", "run"]
    decode = "all => Promise.all(all.map((one) => ((one.loading = 'eager'), one.decode())))"
    assert len(page.eval_on_selector_all("img", decode)) > 15


def test_links_lead_to_the_figures_files(page, report):
    links = set(page.eval_on_selector_all(".files a", "all => all.map((link) => link.href)"))
    files = [path for path in report.parent.rglob("*") if path.suffix in (".png", ".pdf")]
    assert links == {path.as_uri() for path in files}


def test_findings_are_those_of_the_cubes(page):
    verdicts = page.locator(".claims .badge").all_inner_texts()
    assert verdicts == ["not tested", "holds", "fails", "not tested", "not tested"]


def test_the_best_cell_stands_beside_the_textbook_one_and_the_baselines(page):
    rows = [table.locator("tr") for table in page.locator("#best table").all()]
    header = rows[0].first.locator("th").all_inner_texts()
    best = dict(zip(header, rows[0].last.locator("td").all_inner_texts(), strict=True))
    scores = MAP.nrmse.sel(horizon=12, realisation=slice(4, None)).mean("realisation").squeeze()
    assert (best["T"], best["m"], best["τ"]) == ("12", "4", "4")
    assert float(best["NRMSE"]) == pytest.approx(scores.sel(m=4, tau=4).item(), abs=5e-4)
    assert float(best["Textbook"]) == pytest.approx(scores.sel(m=2, tau=1).item(), abs=5e-4)
    assert rows[1].first.locator("th").all_inner_texts()[-2:] == ["Persistence", "AR"]


def test_estimates_stand_beside_published_values(page):
    _, estimate, reference, *_ = row_of(page, "#series", "Lyapunov")
    assert (float(estimate), reference) == (pytest.approx(0.42, abs=0.05), "0.419 [2]")
    assert row_of(page, "#run", "cubes") == ["cubes", "2", "3.0 min", "100.0 s"]


def test_the_slider_changes_the_map_and_pointing_gives_a_cells_value(page):
    colours = []
    for horizon in (1, 12):
        page.locator(".map input").fill(str(horizon - 1))
        page.locator(".map .cell").nth(5).hover()
        fills = "all => all.map((cell) => cell.getAttribute('fill'))"
        colours.append(page.eval_on_selector_all(".map .cell", fills))
        shown = re.fullmatch("m = 3, τ = 4, window 8: NRMSE (.*)", page.inner_text(".readout"))
        expected = MAP.nrmse.sel(m=3, tau=4, horizon=horizon).mean().item()
        assert float(shown[1]) == pytest.approx(expected, rel=0.01)
        assert page.inner_text(".map output") == str(horizon)
    assert colours[0] != colours[1]


def test_names_stay_text(page):
    assert page.locator("b").count() == 0
    for place in ("#best h3", "#series strong", ".map h3", "#extra-1 td", "nav a"):
        assert ODD in page.locator(place).all_inner_texts()
    assert page.inner_text("pre") == f"name: {ODD}"


def test_nothing_overflows_a_phones_screen(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_published_values_follow_the_sampling_and_only_the_usual_parameters():
    lorenz = {"system": "lorenz", "sigma": 10, "rho": 28, "beta": 8 / 3, "dt": 0.005}
    assert references(lorenz)["tau_ami"].value == pytest.approx(34)
    assert references(lorenz)["lyapunov"].value == 0.906
    assert references(lorenz | {"rho": 45}) == references({"file": "lorenz"}) == {}
