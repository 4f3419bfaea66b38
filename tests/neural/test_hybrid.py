import numpy as np
import pytest

import chaoswf as cw
from chaoswf.models.adjusted import Detrended
from chaoswf.models.base import Record
from chaoswf.models.baselines import Mean
from chaoswf.models.hybrid import Part
from chaoswf.models.linear import Linear

X = cw.simulate("lorenz", 900, seed=3)
N, ONE = 700, np.array([1])
QUICK = {"particles": 10, "iterations": 3, "epochs": 25}
LOCAL = {"model": "local", "m": 3, "tau": 2, "k": 8, "q": 1}


def plain_forecast(first, second, past, horizon):
    """Append each forecast to the series, and each predicted residual to the residuals."""
    linear = first.predict(Record(past), np.arange(20, len(past) - 1), ONE)[:, 0]
    x, residuals = list(past), list(past[21:] - linear)

    def following(predictor, values):
        return predictor.predict(Record(np.array(values)), np.array([len(values) - 1]), ONE).item()

    for _ in range(horizon):
        residuals.append(following(second, residuals))
        x.append(following(first, x) + residuals[-1])
    return x[-horizon:]


@pytest.mark.parametrize(
    "settings",
    [
        QUICK,
        {"m": 3, "tau": 4, "residual": LOCAL},
        {"linear": LOCAL, "residual": "ar"},
        {"linear": "persistence", "residual": {"model": "ar", "order": 2}},
    ],
)
def test_any_two_parts_step_forward_as_a_plain_loop_does(settings):
    fitted, origins = cw.fit(X[:N], 6, "hybrid", **settings), [810, 699, 700]
    parts = fitted.predictor.linear.predictor, fitted.predictor.residual.predictor
    expected = [plain_forecast(*parts, X[: origin + 1], 6) for origin in origins]
    np.testing.assert_allclose(fitted.predict(X, origins), expected, atol=1e-8)


def test_the_network_at_least_halves_the_linear_error():
    origins = np.arange(N - 1, len(X) - 1)
    hybrid = cw.fit(X[:N], 1, "hybrid", **QUICK).predict(X, origins).values[:, 0]
    linear = Linear(3, 1).fit(Record(X[:N]), ONE).predict(Record(X), origins, ONE)[:, 0]
    assert np.linalg.norm(hybrid - X[N:]) < np.linalg.norm(linear - X[N:]) / 2


def test_the_linear_part_is_least_squares_on_the_delay_vector():
    t = np.arange(10, N - 1)
    design = np.column_stack([np.ones(len(t)), X[t], X[t - 5], X[t - 10]])
    expected = [1, *X[[800, 795, 790]]] @ np.linalg.solve(design.T @ design, design.T @ X[t + 1])
    forecast = Linear(3, 5).fit(Record(X[:N]), ONE).predict(Record(X), np.array([800]), ONE)
    assert forecast.item() == pytest.approx(expected)


@pytest.mark.parametrize("x", [X, np.where(X > 13, X, 0)], ids=["smooth", "mostly zero"])
@pytest.mark.parametrize(("m", "tau", "memory"), [(1, 1, 1), (3, 1, 4), (9, 1, 16), (2, 40, 64)])
def test_a_part_is_given_all_the_past_that_it_reads(x, m, tau, memory):
    assert Part.fit(Linear(m, tau), Record(x)).memory == memory


def test_a_ramp_goes_on():
    forecast = cw.fit(np.arange(1, 201), 3, "hybrid", **QUICK).predict(np.arange(1, 201))
    np.testing.assert_allclose(forecast, [[201, 202, 203]])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"linear": 3}, "linear must be a model"),
        ({"residual": "elmer"}, "no model 'elmer'"),
        ({"linear": "ar", "m": 5}, "m is a setting of the part that linear replaces"),
        ({"residual_m": 0}, "residual_m must be"),
        ({"linear": Detrended(Mean())}, "depends on the date"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        cw.fit(X[:N], 1, "hybrid", **settings)
