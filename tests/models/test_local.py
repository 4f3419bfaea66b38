import numpy as np
import pytest
from plain_sweep import plain_errors

import chaoswf as cw
from chaoswf.models.base import Record, TooFewPoints
from chaoswf.models.local import Local

LAGS = np.array([0, 2, 4])


@pytest.mark.parametrize("strategy", ["direct", "iterated"])
@pytest.mark.parametrize("quantised", [False, True])
@pytest.mark.parametrize(("k", "q"), [(1, 0), (8, 0), (12, 2), (12, 4)])
def test_it_is_the_model_that_a_sweep_scores(k, q, quantised, strategy):
    x, n, horizon = cw.simulate("lorenz", 1500, dt=0.05), 1300, 5
    x = 0.3 * np.rint(4 * x) + 7 if quantised else x
    cell = {"m": 4, "tau": 2, "k": k, "q": q, "strategy": strategy}
    swept = cw.sweep(x, horizon=horizon, test=200, **cell).nrmse.values.ravel()
    # A sweep's library stops a whole horizon short, even for single steps.
    training = x[: n if strategy == "direct" else n - horizon + 1]
    forecasts = cw.fit(training, horizon, "local", **cell).predict(x, range(n, len(x))).values
    errors = [forecasts[:-lead, lead - 1] - x[n + lead :] for lead in range(1, horizon + 1)]
    np.testing.assert_allclose([np.sqrt(np.mean(e**2)) / x.std() for e in errors], swept, rtol=1e-7)


def plain_forecast(x, lead, k, q, weighted, fade, separate, ridge, quadratic):
    """From the end of x, by sorting every distance and solving the normal equations."""
    scales = fade ** (LAGS / LAGS[-1])
    times = np.arange(LAGS[-1], len(x) - lead)
    offsets = (x[times[:, None] - LAGS] - x[len(x) - 1 - LAGS]) * scales
    distances = (offsets**2).sum(axis=1)
    order = np.argsort(distances)
    if separate:
        padded = np.concatenate([[np.inf], distances, [np.inf]])
        order = [i for i in order if padded[i] > distances[i] < padded[i + 2]]
    near = np.array(order[:k])
    weights = (1 - distances[near] / (1.1 * distances[near].max())) ** (2 * weighted)
    weights *= k / weights.sum()
    columns = [np.ones(k), *(offsets[near].T if q else [])]
    if quadratic:
        columns += [columns[i] * columns[j] for i in (1, 2, 3) for j in range(i, 4)]
    design = np.array(columns).T
    penalty = ridge * x.var() * np.diag([0] + [1] * (len(columns) - 1))
    moments = design.T @ (weights * x[times[near] + lead])
    return np.linalg.solve(design.T @ (weights[:, None] * design) + penalty, moments)[0]


@pytest.mark.parametrize(
    "refinement",
    [
        {"q": 0, "weighted": True},
        {"weighted": True},
        {"fade": 0.2},
        {"separate": True},
        {"ridge": 0.05},
        {"quadratic": True, "q": 9},
        {"weighted": True, "fade": 0.5, "separate": True, "ridge": 0.01},
    ],
)
def test_refinements_match_a_plain_twin(refinement):
    x = cw.simulate("lorenz", 3000, dt=0.01, noise=0.001)
    plain = {"k": 20, "q": 3, "weighted": False, "fade": 1, "separate": False, "ridge": 0}
    settings = plain | {"quadratic": False} | refinement
    forecast = cw.fit(x, [6], "local", m=3, tau=2, **settings).predict(x).item()
    assert forecast == pytest.approx(plain_forecast(x, 6, **settings), rel=1e-7)
    assert forecast != pytest.approx(plain_forecast(x, 6, **plain, quadratic=False), rel=1e-6)


@pytest.mark.parametrize("missing", [0.1, 0.7])
@pytest.mark.parametrize("q", [0, 2])
def test_with_gaps_it_takes_the_k_nearest_that_have_a_future(q, missing):
    x = cw.simulate("henon", 1600)
    x[:1500][np.random.default_rng(0).random(1500) < missing] = np.nan
    errors, truth = plain_errors(x, m=2, tau=1, k=8, q=q, horizon=4, test=100)
    model = cw.fit(x[:1500], 4, "local", m=2, tau=1, k=8, q=q)
    forecasts = model.predict(x, range(1501, 1596))
    np.testing.assert_allclose(forecasts, (truth - errors)[1:96], atol=1e-9)


@pytest.mark.parametrize(("known", "expected"), [([], 2), ([7.0], 7), ([7.0, 9.0], 8)])
def test_a_lead_with_under_k_futures_uses_those_that_there_are(known, expected):
    x = np.tile([2.0, np.nan], 20)
    x[[5, 21][: len(known)]] = known
    x[[6, 22]] = np.nan
    model = Local(1, 1, 4, 1).fit(Record(x), np.array([1, 2]))
    assert model.predict(Record(x), np.array([38]), np.array([1, 2]))[0, 0] == expected


def test_chosen_settings_never_forecast_far_outside_what_has_been_seen():
    x = cw.simulate("mackey_glass", 1800, delay=30)
    model = cw.fit(x[:300], 20, "local", m=10, tau=1, q=10, strategy="direct")
    low, high = x.min() - np.ptp(x), x.max() + np.ptp(x)
    origins = np.arange(300, 1700)
    unheld = model.predictor.predictor.predict(Record(x), origins, model.leads)
    assert unheld.min() < low or unheld.max() > high
    x[1700:] += 100 * np.random.default_rng(0).normal(size=100)
    forecasts = model.predict(x, origins)
    assert low <= forecasts.min() and forecasts.max() <= high


def test_chosen_settings_follow_a_series_that_has_left_its_training_range():
    x = np.arange(1000.0)
    model = cw.fit(x[:200], 3, "local", q=1, strategy="direct")
    np.testing.assert_allclose(model.predict(x)[0], [1000, 1001, 1002])


def test_gaps_in_the_training_data_leave_forecasts_accurate():
    x = cw.simulate("henon", 2000)
    gappy = np.where(np.random.default_rng(0).random(2000) < 0.1, np.nan, x)
    gappy[1500:] = x[1500:]
    model = cw.fit(gappy[:1600], 3, "local", m=2, tau=1, k=12, q=2)
    origins = np.arange(1600, 1990)
    errors = model.predict(gappy, origins).values - x[origins[:, None] + [1, 2, 3]]
    assert np.sqrt(np.mean(errors**2)) < 0.03


def test_repeats_at_zero_distance_are_continued():
    x = np.tile([3.0, 1, 4, 1, 5], 30)
    model = cw.fit(x, 7, "local", m=2, tau=1, k=8, q=2, weighted=True, quadratic=True)
    np.testing.assert_allclose(model.predict(x)[0], [3, 1, 4, 1, 5, 3, 1])


def test_impossible_settings_are_named():
    with pytest.raises(ValueError, match="q is 4, but m=3 and k=8 allow 3"):
        Local(3, 1, 8, 4)
    with pytest.raises(TooFewPoints, match="need 33 points"):
        Local(3, 10, 8, 0).fit(Record(np.arange(32.0)), np.array([5]))
