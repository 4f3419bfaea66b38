"""Running the real workflow, or its steps, on tiny studies."""

import os
import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import xarray as xr
import yaml

from chaoswf.study.jobs.cubes import sweep_cube
from chaoswf.study.jobs.measured import measured_dataset
from chaoswf.study.jobs.series_files import SeriesFile, write_series
from chaoswf.study.jobs.shards import run_shard
from chaoswf.study.jobs.simulated import simulated_dataset
from chaoswf.study.planning.plan import Plan
from chaoswf.study.settings.loading import parse_study

CHECKOUT = Path(__file__).parents[1]
SPLIT = {"test": 60, "horizon": 4}
TINY = {
    "seed": 7,
    "realisations": 2,
    "series": [{"name": "henon", "system": "henon", "length": 400, **SPLIT}],
    "sweeps": [{"name": "grid", "series": "henon", "m": [1, 2], "tau": 1, "k": 6, "q": [0, 2]}],
}
CUBE = "results/cubes/grid.nc"


def tiny(series=(), sweep=(), **top):
    """The tiny study, with changes to its series, its sweep or its top level."""
    config = deepcopy(TINY)
    config["series"][0].update(series)
    config["sweeps"][0].update(sweep)
    return config | top


class Folder:
    """A study's folder. `source` may be an edited copy of the package's source."""

    def __init__(self, path, config=None, snakefile=CHECKOUT / "Snakefile"):
        self.path, self.snakefile, self.source = path, snakefile, CHECKOUT / "src"
        if config:
            self.configure(config)

    def configure(self, config):
        (self.path / "config").mkdir(parents=True, exist_ok=True)
        (self.path / "config" / "config.yaml").write_text(yaml.safe_dump(config))

    def copy(self, path):
        shutil.copytree(self.path, path, ignore=shutil.ignore_patterns("logs"))
        return Folder(path, snakefile=self.snakefile)

    def edit_source(self, file, old="", new="# An edit.\n"):
        """Change one file, in a copy of the source that has no earlier edit."""
        self.source = self.path / "src"
        shutil.copytree(CHECKOUT / "src", self.source, dirs_exist_ok=True)
        path = self.source / "chaoswf" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    def start(self, *arguments, python=(), **options):
        command = [sys.executable, *python, "-m", "snakemake", *arguments, "-s", self.snakefile]
        if "--profile" not in arguments:
            command += ["--cores", "2"]
        return subprocess.Popen(
            command,
            cwd=self.path,
            env=os.environ | {"PYTHONPATH": str(self.source)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def run(self, *arguments, succeeds=True, **options):
        process = self.start(*arguments, **options)
        output, _ = process.communicate()
        assert (process.returncode == 0) == succeeds, output
        return output

    def pending(self, *arguments):
        """The rules that would run, apart from the target and stamps."""
        return rules_in(self.run(*arguments, "--dry-run"))

    def counts(self, stage="predictions"):
        """How much the logged jobs of a stage computed, and how much they reused."""
        text = "".join(log.read_text() for log in self.path.glob(f"logs/{stage}/**/*.log"))
        found = re.findall(r"^\w+ (\d+) \w+, reused (\d+)$", text, re.MULTILINE)
        return sum(int(new) for new, _ in found), sum(int(old) for _, old in found)

    def load(self, file=CUBE):
        return xr.load_dataset(self.path / file)


def as_module(path, config):
    """The folder of another workflow, which uses this one under the prefix inner/."""
    (path / "Snakefile").write_text(
        "from chaoswf.study.locations import SNAKEFILE\n"
        f"module chaoswf:\n    snakefile: SNAKEFILE\n    config: {config}\n    prefix: 'inner'\n"
        "use rule * from chaoswf as chaoswf_*\n"
    )
    return Folder(path, snakefile="Snakefile")


def rules_in(output):
    rules = re.findall(r"^(?:local)?rule (\w+):$", output, re.MULTILINE)
    return set(rules) - {"all", "study", "stamp"}


class Steps:
    """The work of the rules from series to cubes, done in this process, which is far quicker."""

    def __init__(self, path):
        self.path, self.store = path, path / "results" / "store"

    def prepare(self, config):
        self.study, self.files = parse_study(config), {}
        for series in self.study.series:
            if hasattr(series, "file"):
                data = measured_dataset(series, series.file)
            else:
                data = simulated_dataset(
                    series, self.study.seed, self.study.realisations, self.store
                )
            path = self.path / "results" / "series" / f"{series.name}.nc"
            write_series(data, series, self.study.seed, path)
            self.files[series.name] = SeriesFile(path)
        return self

    def predict(self, threads=1):
        """Run every shard; gives the cells computed and the cells reused."""
        counts = [
            run_shard(shard, shard.sweep, self.files[shard.series.name], self.store, threads)
            for shard in Plan(self.study).shards.values()
        ]
        return sum(count.computed for count in counts), sum(count.reused for count in counts)

    def cube(self, name="grid"):
        """The cube, and the number of cells that the store lacked."""
        sweep = self.study.sweep_named(name)
        series = self.study.series_named(sweep.series)
        cube, count = sweep_cube(series, sweep, self.files[series.name], self.store)
        return cube, count.computed

    def packs(self):
        return sorted((self.store / "cells").iterdir())
