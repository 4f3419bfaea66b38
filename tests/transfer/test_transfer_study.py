import os

import numpy as np
import pandas as pd
import pytest
from driven import STRUCTURE, driven, response
from studies import Folder, as_module, rules_in

from chaoswf.files import write_netcdf
from chaoswf.report.figures.transfer import draw_transfer
from chaoswf.report.page.transfer import transfer_section
from chaoswf.study.jobs.transfer import transfer_dataset
from chaoswf.study.settings.loading import parse_study

RIVER = {"name": "river", "file": "river.csv", "input": "rain", "output": "flow", **STRUCTURE}
STAGES = {"identify", "transfer_figures", "transfer_page", "transfer"}


def write_river(path, flow, rain, name="flow"):
    pd.DataFrame({"rain": rain, name: flow}).to_csv(path / "river.csv", index=False)
    return parse_study({"transfer": [RIVER | {"file": str(path / "river.csv")}]}).pairs[0]


def test_the_default_study_finds_its_system_and_its_drift():
    (pair,) = parse_study({"series": [{"name": "a", "system": "henon", "length": 99}]}).pairs
    found = transfer_dataset(pair, seed=1)
    assert [found[name][0].item() for name in STRUCTURE] == [2, 2, 4]
    b0 = 1 + 0.2 * np.sin(2 * np.pi * found.time / 4000)
    assert abs(found.path.sel(parameter="b0") - b0).mean() < 0.03
    errors = found.nrmse.sel(future_input="expected", horizon=1)
    assert errors.sel(correction="ar") < errors.sel(correction="none") < found.persistence_nrmse[0]


def test_the_test_part_decides_nothing(tmp_path):
    y, u = driven(800)
    before = transfer_dataset(write_river(tmp_path, y, u), 0)
    y[600:], u[600:] = 50 * y[600:], -u[600:]
    after = transfer_dataset(write_river(tmp_path, y, u), 0)
    for name in ("bic", "estimate", "path"):
        np.testing.assert_array_equal(before[name], after[name])


def test_rows_after_the_last_output_are_no_part_of_the_test(tmp_path):
    y, u = driven(800)
    y[600:] = np.nan
    found = transfer_dataset(write_river(tmp_path, y, u), 0)
    assert (found.attrs["training"], found.sizes["time"]) == (450, 600)
    assert found.nrmse.notnull().all()


def test_a_study_with_no_usable_fit_still_reports(tmp_path):
    u = np.random.default_rng(0).normal(size=200)
    pair = write_river(tmp_path, response(u, [1, -1.55, 0.525]), u)
    found = transfer_dataset(pair.model_copy(update={"method": "ls"}), 0)
    write_netcdf(found, tmp_path / "river.nc")
    draw_transfer(tmp_path / "river.nc", tmp_path / "figures")
    assert "is unstable" in transfer_section(tmp_path / "river.nc", None).paragraphs[1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"dealy": 3}, "did you mean 'delay'"),
        ({"method": "magic"}, r"transfer\[river\]: method must be one of"),
        ({"temperature": "air"}, "only with rainfall: wetness"),
        ({"test": 5}, "more than the horizon"),
        ({"input": "flow"}, "same column"),
    ],
)
def test_bad_settings(changes, message):
    with pytest.raises(ValueError, match=message):
        parse_study({"transfer": [RIVER | changes]})


def test_a_module_reads_the_file_under_its_prefix(tmp_path):
    (tmp_path / "inner").mkdir()
    write_river(tmp_path / "inner", *driven(400))
    write_river(tmp_path, *driven(300))
    folder = as_module(tmp_path, {"transfer": [RIVER]})
    result = "inner/results/transfer/river.nc"
    folder.run(result)
    assert folder.load(result).sizes["time"] == 400


@pytest.mark.slow
def test_the_workflow_runs_once_and_again_when_the_data_change(tmp_path):
    name = "<i>flow $x$"
    write_river(tmp_path, *driven(600), name)
    folder = Folder(tmp_path, {"transfer": [RIVER | {"output": name}]})
    assert rules_in(folder.run("transfer")) == STAGES
    page = (tmp_path / "reports" / "transfer.html").read_text()
    assert "na = 2, nb = 2, delay = 4" in page
    assert "&lt;i&gt;flow" in page
    assert page.count("<figure>") == 5
    assert rules_in(folder.run("transfer", "all")) == {"page"}
    assert "Transfer function: river" in (tmp_path / "reports" / "index.html").read_text()

    date = (tmp_path / "river.csv").stat().st_mtime
    write_river(tmp_path, *driven(600, seed=1), name)
    os.utime(tmp_path / "river.csv", (date, date))
    assert folder.pending("transfer") == STAGES
