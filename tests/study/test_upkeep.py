"""Status, pruning and new study folders."""

import pytest
import xarray as xr
from studies import TINY, Steps, tiny

from chaoswf.study.settings.loading import load_study, parse_study
from chaoswf.study.upkeep.prune import plan_pruning
from chaoswf.study.upkeep.scaffold import create_study
from chaoswf.study.upkeep.status import Progress, survey


@pytest.fixture
def steps(tmp_path):
    done = Steps(tmp_path).prepare(TINY)
    done.predict()
    return done


def test_status_counts_what_is_done_and_what_is_left(steps, tmp_path):
    assert survey(steps.study, tmp_path) == [Progress("grid", 6, 6)]
    larger = tiny(sweep={"k": [6, 7]}, realisations=3)
    larger["sweeps"].append({"name": "open", "series": "henon"})
    expected = [Progress("grid", 6, 18), Progress("open", 0, None)]
    assert survey(parse_study(larger), tmp_path) == expected
    assert survey(parse_study(tiny(seed=1)), tmp_path) == [Progress("grid", 0, 6)]


def test_pruning_deletes_what_it_announced_and_only_when_applied(steps, tmp_path):
    whole, _ = steps.cube()
    assert plan_pruning(steps.study, tmp_path).describe().startswith("Nothing to prune")
    smaller, leftover = tiny(sweep={"m": 2}, realisations=1), steps.store / ".partial-1.zip"
    leftover.touch()
    pruning = plan_pruning(parse_study(smaller), tmp_path)
    assert "cells: 4\n  trajectories and diagnostics: 1\n" in pruning.describe()
    assert leftover.exists()
    assert survey(steps.study, tmp_path) == [Progress("grid", 6, 6)]

    pruning.apply()
    assert not leftover.exists()
    assert survey(steps.study, tmp_path) == [Progress("grid", 2, 6)]
    assert plan_pruning(parse_study(smaller), tmp_path).files == 0
    cube, recomputed = steps.prepare(smaller).cube()
    assert recomputed == 0
    xr.testing.assert_equal(cube, whole.sel(m=[2], realisation=[0]))


def test_pruning_keeps_any_cell_that_a_grid_yet_to_be_chosen_may_want(steps, tmp_path):
    assert plan_pruning(parse_study(tiny(sweep={"m": None})), tmp_path).cells == 0


def test_pruning_drops_a_damaged_pack(steps, tmp_path):
    steps.packs()[0].write_bytes(b"damaged")
    plan_pruning(steps.study, tmp_path).apply()
    assert steps.packs() == []


def test_pruning_refuses_while_the_workflow_runs(steps, tmp_path):
    (tmp_path / ".snakemake" / "locks").mkdir(parents=True)
    (tmp_path / ".snakemake" / "locks" / "0.input.lock").touch()
    with pytest.raises(ValueError, match="snakemake is running"):
        plan_pruning(steps.study, tmp_path)


def test_a_new_study_is_the_default_one_and_overwrites_nothing(tmp_path):
    config = create_study(tmp_path)
    assert load_study(tmp_path).series_named("mg100").parameters["delay"] == 100
    assert (tmp_path / "profiles" / "slurm" / "config.yaml").exists()
    config.write_text("mine")
    (tmp_path / "Snakefile").unlink()
    with pytest.raises(ValueError, match="exists already"):
        create_study(tmp_path)
    assert config.read_text() == "mine"
    assert not (tmp_path / "Snakefile").exists()


def test_a_new_study_takes_a_copy_of_a_file_with_any_name(tmp_path):
    file = tmp_path / "river {flow} #2.csv"
    file.write_text("a,b: x\n" + "".join(f"{i % 5},{i % 7}\n" for i in range(400)))
    create_study(tmp_path / "new", {"file": file, "column": "b: x", "missing": None})
    (series,) = load_study(tmp_path / "new").series
    assert (series.column, series.test, series.horizon) == ("b: x", 100, 10)
    assert (tmp_path / "new" / series.file).read_text() == file.read_text()


def test_a_new_study_counts_no_closing_gap_in_its_test_part(tmp_path):
    (tmp_path / "x.txt").write_text("".join(f"{i % 7}\n" for i in range(400)) + "nan\n" * 900)
    create_study(tmp_path / "new", {"file": tmp_path / "x.txt"})
    assert load_study(tmp_path / "new").series[0].test == 100


def test_a_file_that_cannot_be_studied_leaves_no_folder(tmp_path):
    (tmp_path / "short.txt").write_text("3\n1\n4\n1\n5\n")
    with pytest.raises(ValueError, match="has 5 values"):
        create_study(tmp_path / "new", {"file": tmp_path / "short.txt"})
    assert not (tmp_path / "new").exists()
