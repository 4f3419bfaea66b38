"""Runs on the SLURM that .ci/slurm starts, and never on a site's own."""

import os
import subprocess

import pytest
import xarray as xr
import yaml
from studies import CHECKOUT, CUBE, Folder, tiny

pytestmark = pytest.mark.skipif("CHAOSWF_TEST_SLURM" not in os.environ, reason="run .ci/slurm")
PROFILE = ["--profile", CHECKOUT / "profiles" / "slurm"]
QUICKLY = ["--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"]


def submitted(folder):
    """The state and the memory of each of a study's jobs."""
    command = ["squeue", "--noheader", "--states=all", "--format=%T %m %Z"]
    jobs = [line.split() for line in subprocess.check_output(command, text=True).splitlines()]
    return [(state, memory) for state, memory, path in jobs if path == str(folder.path)]


def test_the_smoke_study_gives_the_cubes_of_a_local_run(tmp_path):
    smoke = yaml.safe_load((CHECKOUT / "config" / "smoke.yaml").read_text())
    cubes = [f"results/cubes/{sweep['name']}.nc" for sweep in smoke["sweeps"]]
    local, cluster = Folder(tmp_path / "local", smoke), Folder(tmp_path / "cluster", smoke)
    local.run(*cubes)
    cluster.run(*PROFILE, *QUICKLY)
    states = [state for state, _ in submitted(cluster)]
    assert len(states) > 2 * len(cubes)
    assert set(states) == {"COMPLETED"}
    assert (cluster.path / "reports" / "index.html").exists()
    for cube in cubes:
        xr.testing.assert_identical(cluster.load(cube), local.load(cube))


def test_a_job_that_runs_out_of_memory_is_tried_again_with_more(tmp_path):
    folder = Folder(tmp_path, tiny())
    folder.run(CUBE)
    (tmp_path / CUBE).unlink()
    memory = "cube:mem_mb=20 + 1000 * (attempt - 1)"
    folder.run(CUBE, "--set-resources", memory, *PROFILE, *QUICKLY)
    assert sorted((memory, state == "COMPLETED") for state, memory in submitted(folder)) == [
        ("1020M", True),
        ("20M", False),
    ]


def test_a_queued_job_refuses_a_config_that_was_edited_in_mid_run(tmp_path):
    folder = Folder(tmp_path, tiny())
    folder.run(CUBE)
    folder.configure(tiny(sweep={"k": 7}))
    process = folder.start(CUBE, "--retries", "0", *PROFILE, *QUICKLY)
    for line in process.stdout:
        if "Job stats" in line:
            folder.configure(tiny(sweep={"k": 8}))
    process.communicate()
    assert process.returncode != 0
    logs = "".join(log.read_text() for log in tmp_path.glob(".snakemake/slurm_logs/**/*.log"))
    assert "changed after the run started" in logs
    folder.run(CUBE)
    assert list(folder.load().k) == [8]
