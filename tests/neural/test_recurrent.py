import os
import subprocess
import sys

import numpy as np
import pytest

import chaoswf as cw
from chaoswf.models.neural.history import Diverged

X = cw.simulate("henon", 500, seed=1)
N, ORIGINS = 400, np.arange(399, 495)
SMALL = {"m": 2, "tau": 1, "units": 6}


def nrmse(fitted, x=X, **inputs):
    errors = fitted.predict(x, ORIGINS, **inputs).values - x[ORIGINS[:, None] + fitted.leads]
    return np.sqrt(np.mean(errors**2, axis=0)) / x.std()


def fit(x=X, horizon=1, model="rnn", **settings):
    return cw.fit(x[:N], horizon, model, **(SMALL | {"optimiser": "lm", "epochs": 40} | settings))


@pytest.mark.parametrize(
    ("settings", "bound"),
    [
        ({}, 0.002),
        ({"batch": 64, "epochs": 25}, 0.02),
        ({"optimiser": "adam", "learning_rate": 0.02, "epochs": 150}, 0.1),
        ({"model": "lstm", "layers": 1}, 0.002),
    ],
)
def test_a_network_learns_the_henon_map(settings, bound):
    assert nrmse(fit(**settings)) < bound


def test_the_weights_kept_are_those_that_validate_best():
    x = X + 0.3 * np.random.default_rng(0).normal(size=len(X))
    fitted = cw.fit(x[:82], 1, "rnn", optimiser="lm", validation=0.25, patience=10, **SMALL)
    history, origins = fitted.predictor.network.history, np.arange(61, 81)
    forecasts = fitted.predictor.predict(fitted.record, origins, fitted.leads)[:, 0]
    scaled_errors = (forecasts - x[origins + 1]) / np.ptp(x[:62])
    assert np.mean(scaled_errors**2) == pytest.approx(history.validation_loss.min())
    assert history.status == "stopped early"
    assert len(history.validation_loss) == history.kept + 10


def test_the_validation_part_neither_scales_nor_trains():
    moved = np.where(np.arange(len(X)) > 370, 5 * X, X)
    first, second = (fit(x, epochs=3).predictor.network.history for x in (X, moved))
    np.testing.assert_array_equal(first.training_loss, second.training_loss)
    assert (second.validation_loss > first.validation_loss).all()


def test_another_seed_gives_another_network():
    assert nrmse(fit(epochs=2)) == nrmse(fit(epochs=2)) != nrmse(fit(epochs=2, seed=1))


@pytest.mark.parametrize("rate", [30, 1e6])
def test_a_diverged_training_is_an_error_that_keeps_its_history(rate):
    with pytest.raises(Diverged, match=r"diverged.*smaller learning_rate") as caught:
        fit(optimiser="adam", learning_rate=rate, epochs=2)
    assert caught.value.history.status == "diverged"


def test_gradient_descent_is_stable_at_its_default_rate():
    x = cw.simulate("lorenz", 3000)
    model = cw.fit(x, [16], model="rnn", m=4, tau=16, optimiser="sgd", epochs=3)
    assert model.predictor.network.history.training_loss[-1] < 0.1


def test_an_input_series_is_used_and_its_future_only_if_known():
    u = np.random.default_rng(0).uniform(-1, 1, len(X))
    y = np.roll(u, 1) ** 2
    past, ahead = (fit(y, 2, u=u[:N], u_known_ahead=known) for known in (False, True))
    first, second = nrmse(past, y, u=u, u_known_ahead=True)
    assert first < 0.2 < 0.8 < second
    assert (nrmse(ahead, y, u=u, u_known_ahead=True) < 0.05).all()
    for fitted, inputs, message in [
        (past, {}, "fitted with an input"),
        (fit(epochs=1), {"u": u}, "fitted without an input"),
        (ahead, {"u": u}, "set u_known_ahead"),
        (ahead, {"u": u, "u_known_ahead": True}, "0 points past the end of x; 2 are needed"),
    ]:
        with pytest.raises(ValueError, match=message):
            fitted.predict(y, **inputs)


def test_a_gap_is_bridged_only_once_it_has_closed():
    fitted, gappy = fit(epochs=2), X.copy()
    gappy[450] = np.nan
    for origin, filling in [(450, X[449]), (451, (X[449] + X[451]) / 2)]:
        expected = fitted.predict(np.nan_to_num(gappy, nan=filling), origin)
        np.testing.assert_allclose(fitted.predict(gappy, origin), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"optimiser": "adamw"}, "one of adam, nadam, sgd, lm"),
        ({"learning_rate": 0}, "learning_rate must be a number"),
        ({"epochs": 0}, "epochs must be a whole number"),
        ({"tau": 395}, "needs 406 points"),
        ({"units": 512, "layers": 8}, "weights; the limit"),
        ({"batch": 5000}, "the limit for lm is 1,024"),
        ({"optimiser": "swarm"}, "the swarm has no epochs"),
        ({"optimiser": "swarm+lm", "units": 64}, "a swarm can search 2,000 weights"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        fit(**settings)


def python(code, **environment):
    variables = {key: value for key, value in os.environ.items() if key != "PJRT_NPROC"}
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, text=True, env=variables | environment)


def test_without_jax_a_saved_network_runs_and_a_new_one_says_what_to_install(tmp_path):
    fitted = fit(epochs=2)
    fitted.save(tmp_path / "net.npz")
    output = python(
        f"""
import sys; sys.modules["jax"] = sys.modules["optax"] = None
import chaoswf as cw
loaded = cw.load_model({str(tmp_path / "net.npz")!r})
print(loaded.predict(loaded.record.x).item())
try: cw.fit(loaded.record.x, 1, "lstm")
except ValueError as error: print(error)
"""
    )
    assert float(output.split()[0]) == fitted.predict(X[:N]).item()
    assert "pip install '.[neural]'" in output


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the threads' names from /proc")
def test_jax_keeps_to_the_threads_of_the_job_and_they_change_no_result():
    code = """
import pathlib, chaoswf as cw
x = cw.simulate("henon", 300)
print(cw.fit(x, 1, "lstm", m=2, layers=1, epochs=2).predict(x).item())
print(sum("XLAEigen" in p.read_text() for p in pathlib.Path("/proc/self/task").glob("*/comm")))
"""
    one, three = (python(code, OMP_NUM_THREADS=count).split() for count in "13")
    assert one[0] == three[0]
    assert (one[1], three[1]) == ("1", "3")
