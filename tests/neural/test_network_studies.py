import numpy as np
import pytest
import xarray as xr
from studies import Folder, rules_in

import chaoswf as cw
from chaoswf.models.neural import schedule
from chaoswf.report.analysis.networks import grouped
from chaoswf.report.figures.gallery import save_figures
from chaoswf.report.figures.networks import networks_pictures
from chaoswf.report.page.networks import networks_section
from chaoswf.study.jobs.hybrid import simulated_hybrids
from chaoswf.study.jobs.training import training_dataset
from chaoswf.study.planning import stamps
from chaoswf.study.settings.loading import is_whole_study, parse_study
from chaoswf.study.settings.networks import Hybrids, Task

ROWS = {"m": 2, "tau": 5, "training": 270, "validation": 30, "test": 40}
HYBRID = {"length": 400, "units": 4, "context": 1, "particles": 5, "iterations": 2, "epochs": 15}
SERIES = [{"name": "henon", "system": "henon", "length": 99}]


def training(optimiser):
    return training_dataset(Task(**ROWS), 7, 3, "rnn", optimiser, 1)


def rival(run):
    return run.assign(cpu_seconds=1.0).assign_attrs(model="local")


def test_a_training_is_the_plain_fit_scored_on_points_that_it_never_saw():
    x = cw.simulate("lorenz", 354, seed=7)
    fitted = cw.fit(x[:310], [5], "rnn", m=2, tau=5, optimiser="lm", epochs=3, seed=1)
    errors = x[314:] - fitted.predict(x, range(309, 349)).values[:, 0]
    assert training("lm").mae.item() == pytest.approx(np.abs(errors).mean() / np.ptp(x[:280]))


def test_a_diverged_training_is_reported_as_such(monkeypatch, tmp_path):
    monkeypatch.setitem(schedule.LEARNING_RATES, "sgd", 1e4)
    runs, rivals = grouped([training("sgd"), training("lm")]), [rival(training("lm"))]
    save_figures(tmp_path, networks_pictures(runs, rivals, as_published=True))
    section = networks_section(runs, rivals, True, tmp_path)
    assert runs["rnn", "sgd"][0].attrs["status"] == "diverged"
    assert section.tables[0].rows[0][:3] == ["RNN, SGD", "diverged", "diverged"]
    assert "Worse than published: RNN, SGD" in section.paragraphs[-1]


@pytest.mark.parametrize(
    ("mae", "verdict"), [(0.0006, "Better than"), (0.0027, "Reproduced"), (0.0029, "Worse than")]
)
def test_the_verdict_on_a_published_figure(mae, verdict):
    run = training("lm")
    runs = grouped([run.assign(mae=value) for value in (1e-9, mae, 1.0)])
    assert verdict in networks_section(runs, [rival(run)], True, None).paragraphs[-1]
    assert "Paper" not in networks_section(runs, [rival(run)], False, None).tables[0].header


def test_the_measures_of_the_hybrid_study():
    result, x = (
        simulated_hybrids(Hybrids(**HYBRID), "lorenz", 7, 0),
        cw.simulate("lorenz", 400, seed=7),
    )
    design = np.column_stack([np.ones(397), x[:-3], x[1:-2], x[2:-1]])
    errors = x[320:] - design[317:] @ np.linalg.lstsq(design[:317], x[3:320])[0]
    mse, linear = np.mean(errors**2), result.sel(variant="linear")
    expected = {"mse": mse, "rmse": mse**0.5, "nmse": mse / x.var(), "nrmse": mse**0.5 / x.std()}
    assert {name: linear[name].item() for name in expected} == pytest.approx(expected)
    assert result.rmse.sel(variant="swarm+lm") < linear.rmse / 2


def test_more_seeds_keep_the_trainings_and_other_settings_do_not():
    def stamp(**networks):
        return stamps.training_stamp(parse_study({"series": SERIES, "networks": networks}))

    assert stamp() == stamp(seeds=5, models=["rnn"])
    assert len({stamp(), stamp(epochs=5), stamp(tau=8)}) == 3


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"networks": {"optimizers": ["lm"]}}, "did you mean 'optimisers'"),
        ({"networks": {"validation": 20}}, "from 1 % to half"),
        ({"hybrid": {"particles": 1}}, "hybrid.particles"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(ValueError, match=message):
        parse_study({"series": SERIES, **config})


def test_a_config_of_networks_alone_studies_them_and_nothing_else(tmp_path):
    (tmp_path / "mine.yaml").write_text("networks: {seeds: 1}")
    pending = Folder(tmp_path).pending("--configfile", "mine.yaml")
    assert pending == {"training", "rival", "networks_page"}
    assert parse_study({"hybrid": {}, "networks": {}}).pages == ["networks", "hybrid"]
    assert parse_study({"hybrid": {}, "series": SERIES}).pages == ["index"]


def test_settings_on_the_command_line_adjust_the_study_of_the_folder():
    overrides = {"hybrid": {"seeds": 1}}
    assert not is_whole_study(overrides, overrides)
    assert is_whole_study(overrides | {"networks": {}}, overrides)


@pytest.mark.slow
def test_both_targets_run_and_are_cached(tmp_path):
    np.savetxt(tmp_path / "own.txt", cw.simulate("rossler", 300))
    config = {
        "series": [{"name": "lorenz", "file": "own.txt", "test": 50}],
        "networks": ROWS | {"seeds": 1, "models": ["rnn"], "optimisers": ["lm"], "epochs": 20},
        "hybrid": HYBRID | {"seeds": 1},
    }
    folder = Folder(tmp_path, config)
    assert {"training", "rival", "hybrid_on_file"} <= rules_in(folder.run("networks", "hybrid"))
    assert folder.load("results/networks/rnn_lm_seed0.nc").mae < 0.05
    own = xr.load_dataset(tmp_path / "results/hybrid/files/lorenz/seed0.nc")
    assert own.sizes["time"] == 50
    assert own.rmse.sel(variant="swarm+lm") < own.rmse.sel(variant="linear")
    assert "On lorenz (own.txt)" in (tmp_path / "reports/hybrid.html").read_text()
    assert "not those of Lazutov" in (tmp_path / "reports/networks.html").read_text()
    assert not folder.pending("networks", "hybrid")
    folder.configure(config | {"hybrid": HYBRID | {"seeds": 1, "units": 3}})
    assert "training" not in (pending := folder.pending("networks", "hybrid"))
    assert {"hybrid_on_system", "hybrid_on_file"} <= pending
