import numpy as np
import pytest
from driven import DELAY, STRUCTURE, catchment, driven, response

import chaoswf as cw
from chaoswf.forecasting.transfer_skill import held_out_skill

STAGED = {"na": 1, "nb": 1, "delay": 2, "model": "transfer"}


def fitted(y, u, horizon, training, **settings):
    return cw.fit(y[:training], horizon, "transfer", u=u[:training], **STRUCTURE | settings)


@pytest.mark.parametrize("correction", [None, "ar", "local"])
def test_a_noiseless_system_is_forecast_exactly_up_to_its_delay(correction):
    y, u = driven(304, noise=0, a=[1, -0.99])
    result = cw.forecast(
        y[:300] + 7, DELAY, model="transfer", u=u[:300] - 2, correction=correction, delay=range(6)
    )
    np.testing.assert_allclose(result.forecast, y[300:] + 7, atol=1e-6)


def test_further_leads_need_future_input_and_say_how_much():
    y, u = driven(310, noise=0)
    settings = {"model": "transfer", "u": u[:300], **STRUCTURE}
    with pytest.raises(ValueError, match="input of the next 6 steps, and 0 are given"):
        cw.forecast(y[:300], 10, **settings)
    with pytest.raises(ValueError, match="and 5 are given"):
        cw.forecast(y[:300], 10, u_future=u[300:305], **settings)
    result = cw.forecast(y[:300], 10, u_future=u[300:306], **settings)
    np.testing.assert_allclose(result.forecast, y[300:], atol=1e-6)
    assert "leads beyond 4 use the given future input" in result.attrs["summary"]


def test_input_after_the_origin_is_not_read_just_because_it_is_there():
    y, u = driven(400)
    model = fitted(y, u, 6, 300)
    with pytest.raises(ValueError, match="future input"):
        model.predict(y, [320], u=u)
    assert np.isfinite(model.predict(y, [320], u=u, u_known_ahead=True)).all()


def test_without_future_input_the_forecast_relaxes_to_the_mean():
    y, u = driven(500)
    result = cw.forecast(y + 9, 60, model="transfer", u=u, future_input="expected", **STRUCTURE)
    assert result.forecast[-1] == pytest.approx(y.mean() + 9, abs=0.1)
    width = (result.upper - result.lower).values
    assert width[-1] > 1.5 * width[0]


@pytest.mark.parametrize("known", [False, True])
@pytest.mark.parametrize("correction", [None, "ar", "local"])
@pytest.mark.parametrize("rainfall", [None, "wetness", "flow"])
def test_nothing_after_the_origin_leaks(rainfall, correction, known):
    flow, rain, temperature = catchment(600)
    flow[[200, 498]] = rain[[100, 500]] = np.nan

    def forecast():
        settings = {"rainfall": rainfall, "correction": correction, "future_input": "expected"}
        if rainfall == "wetness":
            settings["temperature"] = temperature
        model = cw.fit(flow[:400], 5, u=rain[:400], **STAGED, **settings)
        return model.predict(flow, [450, 500, 590], u=rain, u_known_ahead=known)[:2]

    before, unread = forecast(), 504 if known else 501
    flow[501:], rain[unread:], temperature[unread:] = 1e6, 1e3, 40
    np.testing.assert_array_equal(forecast(), before)


def test_future_rain_and_temperature_pass_through_the_wetness_index():
    flow, rain, temperature = catchment(1010, noise=0)
    settings = {"u": rain[:1000], "u_future": rain[1000:], "rainfall": "wetness", **STAGED}
    result = cw.forecast(flow[:1000], 10, temperature=temperature, **settings)
    np.testing.assert_allclose(result.forecast, flow[1000:], atol=0.02 * flow.std())
    with pytest.raises(ValueError, match="temperature has 1,000 points"):
        cw.forecast(flow[:1000], 10, temperature=temperature[:1000], **settings)


def test_correction_removes_the_predictable_part_of_the_noise():
    y, u = driven(colour=0.9)
    fit = cw.identify(y[:3000], u[:3000], **STRUCTURE)[0]
    skill = held_out_skill(fit, y, u, None, 6)
    errors = skill.nrmse.sel(future_input="measured")
    gain = errors.sel(correction="ar") / errors.sel(correction="none")
    np.testing.assert_allclose(gain, np.sqrt(1 - 0.9 ** (2 * np.arange(1, 7))), atol=0.06)
    assert (errors.sel(correction="local") < errors.sel(correction="none")).all()
    blind = skill.nrmse.sel(future_input="expected")
    np.testing.assert_array_equal(blind[:, :DELAY], errors[:, :DELAY])
    assert (blind[:, DELAY:] > errors[:, DELAY:]).all()
    assert skill.beyond_delay.values.tolist() == [False] * 4 + [True] * 2


def test_local_correction_wins_when_the_errors_are_chaotic():
    u = np.random.default_rng(0).normal(size=2000)
    y = response(u) + cw.simulate("henon", 2000)
    skill = held_out_skill(cw.identify(y[:1500], u[:1500], **STRUCTURE)[0], y, u, None, 1)
    errors = skill.nrmse.sel(future_input="expected", horizon=1)
    assert errors.sel(correction="local") < 0.3 * errors.sel(correction="ar")


@pytest.mark.parametrize("known", [False, True])
def test_intervals_cover(known):
    y, u = driven(colour=0.8)
    model = fitted(y, u, 8, 2500, future_input="expected", u_known_ahead=known)
    origins = np.arange(2500, 3990)
    result = model.predict_interval(y, origins, 0.9, u=u, u_known_ahead=known)
    actual = y[origins[:, None] + np.arange(1, 9)]
    assert 0.86 < ((result.lower <= actual) & (actual <= result.upper)).mean() < 0.95


def test_an_unstable_fit_makes_no_forecast():
    u = np.random.default_rng(0).normal(size=200)
    with pytest.raises(ValueError, match="the best is unstable"):
        cw.forecast(response(u, [1, -1.05], [1], 2), 1, u=u, method="ls", **STAGED)


def test_an_input_that_starts_late_still_gives_intervals():
    noise, u = np.random.default_rng(0).normal(size=(2, 1000))
    u[:800] = 0
    result = cw.forecast(response(u) + 0.1 * noise, 3, model="transfer", u=u, **STRUCTURE)
    assert np.isfinite(result[["forecast", "lower", "upper"]].to_array()).all()
