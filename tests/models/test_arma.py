import numpy as np
from scipy.signal import lfilter
from statsmodels.tsa.arima.model import ARIMA

import chaoswf as cw


def test_each_origin_matches_statsmodels_on_the_data_up_to_it():
    x = 5 + lfilter([1, 0.6], [1, -0.7], np.random.default_rng(0).normal(size=330))
    x[[100, 309, 320]] = np.nan
    mean = np.nanmean(x[:300])
    reference = ARIMA(x[:300] - mean, order=(1, 0, 1), trend="n").fit()
    expected = [mean + reference.apply(x[: t + 1] - mean).forecast(4) for t in (299, 310, 320)]
    forecasts = cw.fit(x[:300], 4, "arma", p=1, q=1).predict(x, [299, 310, 320])
    np.testing.assert_allclose(forecasts, expected, atol=1e-3)


def test_a_moving_average_has_its_order_by_aic_and_forgets_after_it():
    x = lfilter([1, 0.8, 0.6], [1], np.random.default_rng(1).normal(size=600))
    model = cw.fit(x, 4, "arma", p=0)
    order = min(range(4), key=lambda q: ARIMA(x - x.mean(), order=(0, 0, q), trend="n").fit().aic)
    assert model.predictor.describe() == f"ARMA(0, {order})"
    np.testing.assert_allclose(model.predict(x)[0, order:], x.mean())
