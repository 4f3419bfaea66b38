"""The store and the cubes, with the rules' work done in this process."""

import resource
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xarray as xr
from plain_sweep import plain_nrmse
from studies import SPLIT, TINY, Steps, tiny
from threadpoolctl import threadpool_info

import chaoswf as cw
from chaoswf.files import write_netcdf
from chaoswf.study.jobs.cubes import sweep_cube
from chaoswf.study.jobs.textbook import textbook_sweep
from chaoswf.study.store import packs, scoring

VALID = 3 * 2  # The tiny study's cells, times its realisations.


@pytest.fixture
def steps(tmp_path):
    done = Steps(tmp_path).prepare(TINY)
    assert done.predict() == (VALID, 0)
    return done


def test_noise_and_length_follow_their_definitions(tmp_path):
    axes = {"m": None, "window": [2, 3], "tau": 2, "noise": [0, 0.1], "length": [70, 200, 400]}
    cube, _ = Steps(tmp_path).prepare(tiny(sweep=axes)).cube()
    assert cube.nrmse.dims == (
        "window",
        "tau",
        "k",
        "q",
        "noise",
        "length",
        "realisation",
        "horizon",
    )
    for noise in (0, 0.1):
        x = cw.simulate("henon", 400, seed=7, realisation=1, noise=noise)
        for length in (200, 400):
            cell = cube.nrmse.sel(window=2, q=2, noise=noise, length=length, realisation=1)
            expected = plain_nrmse(x[-length:], 2, 2, 6, 2, **SPLIT)
            np.testing.assert_allclose(cell.squeeze(), expected, rtol=1e-6)
    has_hole = cube.nrmse.isnull().any(["realisation", "horizon"])
    xr.testing.assert_equal(has_hole, cube.reason != "")
    assert "library" in cube.reason.sel(window=2, q=0, noise=0, length=70).item()
    assert "divide" in cube.reason.sel(window=3, q=0, noise=0, length=400).item()


@pytest.mark.parametrize(
    ("config", "counts"),
    [
        (tiny(sweep={"m": [1, 2, 3]}), (4, VALID)),
        (tiny(sweep={"k": [6, 9]}), (VALID, VALID)),
        (tiny(sweep={"q": [0, 1, 2]}), (4, VALID)),
        (tiny(sweep={"noise": [0, 0.1], "length": 400}), (VALID, VALID)),
        (tiny(realisations=3), (3, VALID)),
        (tiny(series={"name": "other"}, sweep={"series": "other", "name": "new"}), (0, VALID)),
        (tiny(shard_seconds=1e-6), (0, VALID)),
        (tiny(sweep={"measures": "mae"}), (VALID, 0)),
        (tiny(sweep={"strategy": ["direct", "iterated"]}), (VALID, VALID)),
        (tiny(series={"horizon": 3}), (VALID, 0)),
        (tiny(series={"test": 61}), (VALID, 0)),
        (tiny(series={"a": 1.39}), (VALID, 0)),
        (tiny(seed=8), (VALID, 0)),
    ],
)
def test_a_key_holds_all_that_decides_a_cell_and_nothing_else(steps, config, counts):
    assert steps.prepare(config).predict() == counts


def test_further_measures_are_those_of_the_library_and_share_the_nrmse(tmp_path):
    steps = Steps(tmp_path).prepare(tiny(sweep={"measures": ["mae", "rmse"]}))
    cube, _ = steps.cube()
    x = cw.simulate("henon", 400, seed=7)
    expected = cw.sweep(x, m=[1, 2], tau=1, k=6, q=[0, 2], measures=["mae", "rmse"], **SPLIT)
    xr.testing.assert_allclose(cube.isel(realisation=0, drop=True), expected)
    assert steps.prepare(TINY).predict() == (0, VALID)


def test_strategies_agree_at_one_step_and_part_after_it(tmp_path):
    cube, _ = Steps(tmp_path).prepare(tiny(sweep={"strategy": ["direct", "iterated"]})).cube()
    direct, iterated = (cube.nrmse.sel(m=2, strategy=name) for name in ("direct", "iterated"))
    np.testing.assert_allclose(direct.sel(horizon=1), iterated.sel(horizon=1), rtol=1e-6)
    assert (direct.sel(horizon=4) != iterated.sel(horizon=4)).all()


@pytest.mark.slow
def test_approximate_neighbours_are_cells_of_their_own_with_their_recall(steps):
    pytest.importorskip("pynndescent")
    assert steps.prepare(tiny(sweep={"neighbours": "approximate"})).predict() == (VALID, 0)
    cube, recomputed = steps.cube()
    assert (recomputed, cube.recall.dims) == (0, ("m", "tau", "k", "q", "realisation"))
    assert 0.9 < cube.recall.min() <= cube.recall.max() <= 1
    assert "recall" not in steps.prepare(TINY).cube()[0]


def test_results_do_not_depend_on_shards_or_threads(steps, tmp_path):
    other = Steps(tmp_path / "other").prepare(tiny(shard_seconds=1e-6))
    assert other.predict(threads=3) == (VALID, 0)
    assert len(other.packs()) > len(steps.packs())
    xr.testing.assert_allclose(other.cube()[0], steps.cube()[0], rtol=1e-9)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_job_uses_exactly_its_threads(threads):
    together = threading.Barrier(threads, timeout=60)

    def work(_):
        together.wait()
        return threading.get_ident(), max(pool["num_threads"] for pool in threadpool_info())

    workers, blas = zip(*packs.in_threads(work, range(6 * threads), threads), strict=True)
    assert (len(set(workers)), set(blas)) == (threads, {1})


def test_a_textbook_embedding_that_does_not_fit_the_series_is_nan_with_its_reason(steps, tmp_path):
    xr.Dataset({"m_fnn": 9.0, "m_used": 9, "tau_used": 50}).to_netcdf(tmp_path / "diagnostics.nc")
    sweep = textbook_sweep(steps.study.sweeps, tmp_path / "diagnostics.nc")
    cube, _ = sweep_cube(steps.study.series[0], sweep, steps.files["henon"], steps.store)
    assert cube.nrmse.shape == (1, 1, 1, 2, 2, 4)
    assert cube.nrmse.isnull().all()
    assert all("library holds 0" in reason for reason in cube.reason.values.flat)


def test_no_damage_to_a_pack_gives_a_wrong_number(steps):
    (sound, _), (pack,) = steps.cube(), steps.packs()
    content, noticed = pack.read_bytes(), 0
    flipped = [
        content[:at] + bytes([content[at] ^ 0x18]) + content[at + 1 :]
        for at in range(0, len(content), 13)
    ]
    for damaged in [b"", content[:-9], content[: len(content) // 2], *flipped]:
        for other in steps.packs():
            other.unlink()
        pack.write_bytes(damaged)
        cube, recomputed = steps.cube()
        xr.testing.assert_identical(cube, sound)
        noticed += recomputed > 0
    assert noticed > len(flipped) / 2  # The rest hit fields that nothing reads, such as dates.


def test_damage_to_a_series_file_is_an_error(steps):
    path = steps.files["henon"].path
    content = path.read_bytes()
    value = steps.files["henon"][1][100].tobytes()
    assert value in content
    path.write_bytes(content.replace(value, np.float64(0.5).tobytes()))
    with pytest.raises(ValueError, match=r"henon\.nc is damaged"):
        steps.cube()


def test_a_disk_that_refuses_a_write_is_an_error_and_leaves_nothing_behind(tmp_path):
    steps, limits = Steps(tmp_path).prepare(TINY), resource.getrlimit(resource.RLIMIT_FSIZE)
    cw.sweep(steps.files["henon"][0], m=2, q=[0, 2], **SPLIT)  # Compile while files can be written.
    resource.setrlimit(resource.RLIMIT_FSIZE, (600, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            steps.predict()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert steps.packs() == []
    assert steps.predict() == (VALID, 0)


def test_two_jobs_may_compute_the_same_cells_at_once(steps, tmp_path, monkeypatch):
    racing, barrier = Steps(tmp_path / "race").prepare(TINY), threading.Barrier(2, timeout=60)
    score, files = scoring.score_cells, racing.files["henon"]
    rows = [files[0], files[1]]  # Real jobs are processes; HDF5 cannot be shared by threads.
    monkeypatch.setattr(type(files), "__getitem__", lambda _, index: rows[index])
    monkeypatch.setattr(scoring, "score_cells", lambda *a, **k: (barrier.wait(), score(*a, **k))[1])
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(racing.predict, [1, 1])) == [(VALID, 0)] * 2
    cube, recomputed = racing.cube()
    assert recomputed == 0
    xr.testing.assert_identical(cube, steps.cube()[0])


def test_a_job_that_fails_keeps_what_it_had_finished(tmp_path, monkeypatch):
    steps, calls = Steps(tmp_path).prepare(TINY), iter([scoring.score_cells, None])
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(scoring, "score_cells", lambda *a, **k: next(calls)(*a, **k))
        steps.predict()
    assert steps.predict() == (VALID // 2, VALID // 2)


def test_a_long_job_saves_as_it_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(packs, "_SECONDS_BETWEEN_PACKS", 0)
    steps = Steps(tmp_path).prepare(TINY)
    steps.predict()
    assert len(steps.packs()) == 2


def test_a_measured_series_with_gaps_has_blocks_and_baselines(tmp_path):
    x = cw.simulate("henon", 400)
    x[[50, 370]] = np.nan
    rows = [f"{i / 2},{-999 if np.isnan(value) else value!s},1" for i, value in enumerate(x)]
    (tmp_path / "data.csv").write_text("\n".join(["time,level,flag", *rows]))
    series = {"name": "henon", "file": str(tmp_path / "data.csv"), "column": "level"}
    config = tiny(sweep={"noise": [0, 0.1]}) | {"series": [series | SPLIT | {"missing": -999}]}
    steps = Steps(tmp_path).prepare(config)
    assert steps.predict() == (VALID, 0)
    write_netcdf(steps.cube()[0], tmp_path / "cube.nc")
    cube = xr.load_dataset(tmp_path / "cube.nc")
    assert (cube.dt, cube.sizes["realisation"], cube.sizes["block"]) == (0.5, 1, 10)
    assert cube.nrmse.sel(m=2).notnull().all()
    clean = cube.sel(noise=0, realisation=0, m=2, q=2).squeeze()
    np.testing.assert_allclose(clean.nrmse, plain_nrmse(x, 2, 1, 6, 2, **SPLIT), rtol=1e-6)
    persistence = np.sqrt(np.nanmean(np.diff(x[-60:]) ** 2)) / np.nanstd(x)
    assert clean.baseline_nrmse.sel(baseline="persistence", horizon=1) == pytest.approx(persistence)


def test_the_test_part_of_a_file_ends_at_its_last_value(tmp_path):
    x = cw.simulate("henon", 400)
    np.savetxt(tmp_path / "data.txt", np.append(x, np.full(100, np.nan)))
    series = {"name": "henon", "file": str(tmp_path / "data.txt"), **SPLIT}
    cube, _ = Steps(tmp_path).prepare(TINY | {"series": [series]}).cube()
    cell = cube.sel(m=2, q=2).squeeze()
    np.testing.assert_allclose(cell.nrmse, plain_nrmse(x, 2, 1, 6, 2, **SPLIT), rtol=1e-6)
    assert cell.block_nrmse.notnull().all()


def test_an_edit_anywhere_in_the_module_of_a_users_system_recomputes(tmp_path):
    module = tmp_path / "mine.py"
    module.write_text("R = 3.9\n\ndef step(x, scale=1.0):\n    return scale * R * x * (1 - x)\n")
    own = {"system": f"{module}:step", "kind": "map", "start": 0.3, "scale": "1e0"}
    steps = Steps(tmp_path).prepare(tiny(series=own))
    assert steps.predict() == (VALID, 0)
    module.write_text(module.read_text().replace("3.9", "3.8"))
    assert steps.prepare(tiny(series=own)).predict() == (VALID, 0)
    x = steps.files["henon"][1]
    np.testing.assert_allclose(x[1:], 3.8 * x[:-1] * (1 - x[:-1]))
