import numpy as np
import pytest

from chaoswf.models.base import Record
from chaoswf.models.baselines import Mean, Persistence, Seasonal
from chaoswf.models.period import find_period


def forecast(model, x, horizon):
    record, leads = Record(np.array(x, dtype=float)), np.arange(1, horizon + 1)
    return model.fit(record, leads).predict(record, np.array([len(x) - 1]), leads)[0].tolist()


def test_mean_and_persistence_skip_gaps():
    assert forecast(Mean(), [1, 5, np.nan], 2) == [3, 3]
    assert forecast(Persistence(), [1, 5, np.nan], 2) == [5, 5]


def test_seasonal_goes_back_a_cycle_for_a_gap():
    assert forecast(Seasonal(3), [1, 2, 3, 4, np.nan, 6, 7], 4) == [2, 6, 7, 2]


def test_seasonal_finds_an_exact_cycle():
    assert forecast(Seasonal(), [3, 1, 4, 1, 5] * 20, 7) == [3, 1, 4, 1, 5, 3, 1]


@pytest.mark.parametrize("period", [2, 7, 12, 24])
def test_period_is_found_under_noise_trend_and_gaps(period):
    rng = np.random.default_rng(period)
    t = np.arange(600)
    x = np.cos(2 * np.pi * t / period) + 0.01 * t + 0.2 * rng.normal(size=600)
    x[rng.random(600) < 0.1] = np.nan
    assert find_period(x) == period
