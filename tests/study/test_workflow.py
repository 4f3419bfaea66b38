"""The real workflow. One whole run is shared, and each test goes on from a copy of it."""

import itertools
import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import numpy as np
import pytest
import xarray as xr
from plain_sweep import plain_nrmse
from studies import CHECKOUT, CUBE, SPLIT, TINY, Folder, Steps, as_module, rules_in, tiny

import chaoswf as cw
from chaoswf.study.settings.loading import load_study
from chaoswf.study.upkeep.prune import plan_pruning
from chaoswf.study.upkeep.scaffold import create_study
from chaoswf.study.upkeep.status import survey

DRAWING = {"figures", "page"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("study"), TINY)
    folder.run()
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return finished.copy(tmp_path / "study")


def test_the_cube_holds_the_errors_of_the_stored_series(finished):
    cube, series = finished.load(), finished.load("results/series/henon.nc")
    assert cube.nrmse.dims == ("m", "tau", "k", "q", "realisation", "horizon")
    assert finished.counts() == (6, 0)
    for realisation, x in enumerate(series.x.values):
        np.testing.assert_array_equal(x, cw.simulate("henon", 400, seed=7, realisation=realisation))
        for m, q in [(1, 0), (2, 0), (2, 2)]:
            cell = cube.nrmse.sel(m=m, q=q, realisation=realisation).squeeze()
            np.testing.assert_allclose(cell, plain_nrmse(x, m, 1, 6, q, **SPLIT), rtol=1e-6)
    assert cube.nrmse.sel(m=1, q=2).isnull().all()
    assert cube.reason.sel(m=1, q=2).item() == "q = 2 exceeds m = 1"


def test_the_diagnostics_are_those_of_the_library(finished):
    stored = finished.load("results/diagnostics/henon.nc").isel(realisation=1, drop=True)
    xr.testing.assert_equal(stored, cw.diagnose(cw.simulate("henon", 400, seed=7, realisation=1)))


@pytest.mark.parametrize(
    "file", ["series/henon", "diagnostics/henon", "cubes/grid", "textbook/henon"]
)
def test_every_file_describes_itself(finished, file):
    dataset = finished.load(f"results/{file}.nc")
    assert (dataset.seed, dataset.chaoswf_version, dataset.format_version) == (7, cw.__version__, 1)
    settings = json.loads(dataset.settings)
    assert settings.get("series", settings)["a"] == 1.4
    for name, variable in dataset.variables.items():
        assert {"long_name", "units"} <= variable.attrs.keys(), name


def test_a_finished_study_has_its_figures_and_nothing_to_prune(finished):
    assert "<img" in (finished.path / "reports" / "index.html").read_text()
    for figures in ("sweeps/grid", "series/henon"):
        drawn = (finished.path / "reports" / "figures" / figures).iterdir()
        assert {".png", ".pdf"} <= {file.suffix for file in drawn}
    assert plan_pruning(load_study(finished.path), finished.path).files == 0


def test_a_second_run_does_nothing_and_loads_no_heavy_library(folder):
    output = folder.run(python=["-X", "importtime"])
    assert "Nothing to be done" in output
    imported = set(re.findall(r"\| +([\w.]+)$", output, re.MULTILINE))
    assert "pydantic" in imported
    assert not imported & {"numba", "xarray", "matplotlib", "scipy"}


def test_a_larger_grid_computes_only_its_new_cells_while_the_cube_is_held_open(folder):
    folder.configure(tiny(sweep={"m": [1, 2, 3], "k": [6, 9], "q": [0, 1, 2]}))
    with xr.open_dataset(folder.path / CUBE) as held:
        assert rules_in(folder.run(CUBE)) == {"predictions", "cube"}
        xr.testing.assert_equal(folder.load().reindex_like(held).nrmse, held.nrmse)
    assert folder.counts() == (2 * (16 - 3), 2 * 3)


def test_more_realisations_compute_only_the_new_ones(folder):
    before = folder.load()
    folder.configure(tiny(realisations=3))
    folder.run(CUBE, "results/diagnostics/henon.nc")
    assert [folder.counts(stage) for stage in ("series", "diagnostics")] == [(1, 2), (1, 2)]
    assert folder.counts() == (3, 6)
    xr.testing.assert_equal(folder.load().isel(realisation=[0, 1]), before)


def test_an_edit_to_show_only_redraws(folder):
    folder.configure(tiny(sweep={"show": 2}))
    assert folder.pending() == DRAWING


@pytest.mark.parametrize(
    ("file", "rerun", "kept"),
    [
        ("report/drawing/maps.py", DRAWING, {"series", "diagnostics", "predictions", "cube"}),
        ("diagnostics/dataset.py", {"diagnostics", "portraits"}, {"series", "predictions", "cube"}),
        ("sweeps/engine.py", {"kernels", "predictions", "cube", *DRAWING}, {"series", "portraits"}),
        ("systems/integrators.py", {"solver", "series", "cube"}, set()),
    ],
)
def test_an_edit_to_the_source_reruns_what_depends_on_it(folder, file, rerun, kept):
    folder.edit_source(file)
    pending = folder.pending()
    assert rerun <= pending
    assert not kept & pending


def test_an_edit_to_the_engine_recomputes_with_a_fresh_kernel(folder):
    """A kernel in another file has these numbers compiled in. If stale, it swaps two measures."""
    config = tiny(sweep={"measures": "mae"})
    before, _ = Steps(folder.path).prepare(config).cube()
    folder.configure(config)
    swap = "ABSOLUTE, ABSOLUTE_RELATIVE,", "ABSOLUTE_RELATIVE, ABSOLUTE,"
    folder.edit_source("series/measures.py", *swap)
    folder.run(CUBE)
    assert folder.counts() == (6, 0)
    xr.testing.assert_allclose(folder.load().mae, before.mae)


def test_an_edit_to_a_module_that_a_users_system_imports_simulates_it_again(tmp_path):
    files = {
        "mine.py": "import numpy\nfrom rates import R\n\ndef step(x):\n    return R * x * (1 - x)",
        "rates.py": "from lab.constants import R",
        "lab/constants.py": "R = 3.9",
    }
    (tmp_path / "code" / "lab").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "code" / name).write_text(text)
    own = {"system": "code/mine.py:step", "kind": "map", "start": 0.3}
    folder, series = Folder(tmp_path, tiny(series=own)), "results/series/henon.nc"
    folder.run(series)
    (tmp_path / "code" / "unused.py").write_text("R = 0")
    assert folder.pending(series) == set()
    (tmp_path / "code" / "lab" / "constants.py").write_text("R = 3.85")
    folder.run(series)
    x = folder.load(series).x.values
    np.testing.assert_allclose(x[:, 1:], 3.85 * x[:, :-1] * (1 - x[:, :-1]))


def test_other_settings_are_noticed_without_the_records_of_snakemake(folder):
    series = "results/series/henon.nc"
    folder.configure(tiny(series={"a": 1.3}))
    folder.run(series)
    folder.configure(TINY)
    shutil.rmtree(folder.path / ".snakemake")
    assert {"series", "predictions", "cube"} <= folder.pending()


def test_any_cell_is_a_target_and_shares_the_store(folder):
    on, off = (
        f"results/predictions/henon/{c}.nc" for c in ("m2_tau1_k6_q2", "m3_tau2_k5_q1_noise0.1")
    )
    assert rules_in(folder.run(on, off)) == {"cell"}
    assert folder.counts("cells") == (2, 2)
    xr.testing.assert_equal(folder.load(on).nrmse, folder.load().nrmse.sel(m=2, q=2).squeeze())
    x, cell = cw.simulate("henon", 400, seed=7, noise=0.1), folder.load(off).nrmse
    assert cell.dims == ("realisation", "horizon")
    np.testing.assert_allclose(cell[0], plain_nrmse(x, 3, 2, 5, 1, **SPLIT), rtol=1e-6)


def test_a_fault_in_the_config_stops_the_run_before_any_job(tmp_path):
    output = Folder(tmp_path, tiny(sweep={"tua": 1})).run(succeeds=False)
    assert "config: sweeps[grid]: unknown key 'tua'" in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("target", "error"),
    [
        ("predictions/henon/m2_tau1_k4_q3", "no valid cell: q = 3 exceeds m = 2"),
        ("cubes/gird", "unknown sweep 'gird' (did you mean 'grid'?); expected one of grid"),
    ],
)
def test_a_target_that_cannot_be_made_is_one_line(tmp_path, target, error):
    output = Folder(tmp_path, TINY).run(f"results/{target}.nc", succeeds=False)
    assert output.splitlines()[-1] == f"error: {error}"
    assert "Traceback" not in output
    assert not [*tmp_path.glob("results"), *tmp_path.glob(".snakemake/locks/*")]


def test_a_config_file_inherits_nothing_from_the_default_study(tmp_path):
    (tmp_path / "mine.yaml").write_text("series: [{name: wave, system: sine, length: 500}]")
    folder = Folder(tmp_path, snakefile=CHECKOUT / "workflow" / "Snakefile")
    pending = folder.pending("--configfile", "mine.yaml")
    assert pending == {"solver", "series", "kernels", "diagnostics", "portraits", "page"}


def wait_for(condition, process):
    while not condition() and process.poll() is None:
        time.sleep(0.02)


def kill(process, folder):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    folder.run("--unlock")


def test_a_killed_run_resumes_and_computes_no_finished_cell_again(folder, tmp_path):
    config = tiny(sweep={"tau": [1, 2], "k": 7}, shard_seconds=1e-6)
    folder.configure(config)
    packs, process = folder.path / "results/store/cells", folder.start(CUBE, start_new_session=True)
    wait_for(lambda: len(list(packs.glob("pack-*"))) > 3, process)
    kill(process, folder)
    (progress,) = survey(load_study(folder.path), folder.path)
    assert 0 < progress.done < progress.total
    shutil.rmtree(folder.path / "logs")
    folder.run(CUBE)
    assert folder.counts()[0] == progress.total - progress.done
    unbroken, _ = Steps(tmp_path / "unbroken").prepare(config).cube()
    xr.testing.assert_allclose(folder.load(), unbroken, rtol=1e-9)


@pytest.mark.slow
def test_a_run_killed_at_random_moments_ends_as_an_unbroken_one(finished, tmp_path):
    folder, moments = Folder(tmp_path, TINY), random.Random(1)
    for kills in itertools.count():
        process = folder.start(start_new_session=True)
        try:  # The waits grow, so that even a slow machine gets to the end.
            output, _ = process.communicate(timeout=moments.uniform(1, 2 + kills / 2))
            break
        except subprocess.TimeoutExpired:
            kill(process, folder)
    assert process.returncode == 0, output
    assert kills > 1
    assert folder.pending() == set()
    for file in (CUBE, "results/diagnostics/henon.nc"):
        xr.testing.assert_identical(folder.load(file), finished.load(file))
    figures = [sorted(p.name for p in f.path.glob("reports/**/*.png")) for f in (folder, finished)]
    assert figures[0] == figures[1]


def test_a_config_edited_in_mid_run_counts_from_the_next_run(folder):
    folder.configure(tiny(sweep={"k": 7}))
    process = folder.start(CUBE)
    wait_for(lambda: (folder.path / "logs").exists(), process)
    folder.configure(tiny(sweep={"k": 8}))
    output, _ = process.communicate()
    assert process.returncode == 0, output
    cell = folder.load().nrmse.sel(m=2, k=7, q=0, realisation=0).squeeze()
    x = cw.simulate("henon", 400, seed=7)
    np.testing.assert_allclose(cell, plain_nrmse(x, 2, 1, 7, 0, **SPLIT), rtol=1e-6)
    assert folder.pending(CUBE) == {"predictions", "cube"}


def test_snakemake_builds_its_own_report(folder):
    folder.run("--report", "snakemake.html")
    assert "Prediction errors of the sweep" in (folder.path / "snakemake.html").read_text()


def test_a_new_study_of_a_file_chooses_its_grid_and_notices_an_edit_to_the_file(tmp_path):
    x = cw.simulate("henon", 400)
    np.savetxt(tmp_path / "mine.txt", x)
    create_study(tmp_path / "study", {"file": tmp_path / "mine.txt"})
    folder, cube = Folder(tmp_path / "study", snakefile="Snakefile"), "results/cubes/mine_map.nc"
    folder.run(cube)
    errors = folder.load(cube).sel(horizon=1)
    assert errors.nrmse.min() < 0.1 < 0.8 < errors.baseline_nrmse.min()
    assert survey(load_study(folder.path), folder.path)[0].done == (errors.reason == "").sum()

    data = folder.path / "data" / "mine.txt"
    np.savetxt(data, x[::-1])
    os.utime(data, (0, 0))
    assert {"series", "suggestion", "predictions", "cube", "page"} <= folder.pending()


def test_another_workflow_can_use_this_one_as_a_module(tmp_path, finished):
    folder = as_module(tmp_path, TINY)
    folder.run(f"inner/{CUBE}")
    xr.testing.assert_equal(folder.load(f"inner/{CUBE}"), finished.load())
    assert not (tmp_path / "results").exists()
