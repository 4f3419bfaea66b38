import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import norm

import chaoswf as cw


def held_out(x, training, horizon, level=0.9, model="ar", **settings):
    origins = np.arange(training, len(x) - horizon)
    fitted = cw.fit(x[:training], horizon, model, **settings)
    result = fitted.predict_interval(x, origins, level)
    actual = x[origins[:, None] + np.arange(1, horizon + 1)]
    return result, ((result.lower <= actual) & (actual <= result.upper)).values


@pytest.mark.parametrize("level", [0.5, 0.9, 0.99])
def test_widths_match_the_theory_of_a_gaussian_process(level):
    x = lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=11_000))
    result, inside = held_out(x, 8000, 10, level)
    exact = 2 * norm.ppf(0.5 + level / 2) * np.sqrt(np.cumsum(0.64 ** np.arange(10)))
    np.testing.assert_allclose((result.upper - result.lower).mean("origin"), exact, rtol=0.15)
    assert inside.mean() == pytest.approx(level, abs=0.3 * np.sqrt(1 - level) / 3)


def test_a_positive_quantity_has_positive_bands_that_widen_with_its_level():
    x = np.exp(lfilter([0.3], [1, -0.95], np.random.default_rng(0).normal(size=8000)))
    result, inside = held_out(x, 4000, 5)
    high = (result.forecast > result.forecast.quantile(0.9)).values
    assert (result.lower > 0).all()
    assert 0.85 < inside.mean() < 0.95
    assert inside[high].mean() > 0.8


def test_bands_widen_after_a_final_gap_and_past_the_reach_of_the_backtest():
    x = np.random.default_rng(0).normal(size=400).cumsum()
    model = cw.fit(x, 1000, "persistence")
    now, later = (
        (result.upper - result.lower).values[0]
        for result in map(model.predict_interval, [x, np.append(x, [np.nan] * 15)])
    )
    assert later[0] > 2 * now[0]
    assert now[999] > 1.3 * now[100]


def test_levels_nest():
    x = cw.simulate("henon", 120, noise=0.05)
    model = cw.fit(x, 5, "ar")
    results = [model.predict_interval(x, level=p) for p in (0.01, 0.5, 0.9, 0.95, 0.999999)]
    assert (np.diff([result.upper for result in results], axis=0) > 0).all()
    assert (np.diff([result.lower for result in results], axis=0) < 0).all()


def test_a_long_final_gap_in_chaos_leaves_nothing_known():
    x = np.append(cw.simulate("henon", 150), [np.nan] * 200)
    result = cw.forecast(x, 1, model="kernel", m=2, tau=1, width=1, ridge=1e-10)
    assert (result.upper - result.lower).item() > np.nanstd(x)


def test_a_jump_like_none_before_widens_the_band():
    x = np.append(np.random.default_rng(0).normal(size=99), 1000)
    result = cw.forecast(x, 1, model="mean")
    assert result.lower.item() < 0 and result.upper.item() > 900
