import numpy as np
import pytest
from scipy.interpolate import RBFInterpolator
from scipy.spatial.distance import cdist
from scipy.special import gamma, kv

import chaoswf as cw
from chaoswf.models.base import Record
from chaoswf.models.kernel import Kernel
from chaoswf.models.phases import shifted
from chaoswf.models.radial import Basis
from chaoswf.series.subsets import spread_out, thinned

LEADS = np.arange(1, 7)


@pytest.mark.parametrize(
    ("shape", "scipy_name"), [("gaussian", "gaussian"), ("cauchy", "inverse_quadratic")]
)
def test_iterated_forecasts_match_scipy(shape, scipy_name):
    x = cw.simulate("henon", 300, noise=0.01)
    z = list((x - x.mean()) / x.std())
    vectors = np.column_stack([z[1:-1], z[:-2]])
    fit = RBFInterpolator(
        vectors, z[2:], kernel=scipy_name, epsilon=1 / (2 * 0.7), smoothing=1e-3, degree=-1
    )
    for _ in LEADS:
        z.append(fit([[z[-1], z[-2]]])[0])
    model = cw.fit(x, 6, "kernel", m=2, tau=1, shape=shape, width=0.7, ridge=1e-3)
    np.testing.assert_allclose(
        model.predict(x)[0], np.array(z[-6:]) * x.std() + x.mean(), atol=1e-8
    )


def test_matern_matches_its_bessel_form():
    a, b = np.random.default_rng(0).normal(size=(2, 5, 3))
    s = np.sqrt(5) * cdist(a, b)
    np.testing.assert_allclose(Basis(b, "matern")(a), 2**-1.5 / gamma(2.5) * s**2.5 * kv(2.5, s))


def test_one_factorisation_equals_a_fit_at_each_origin():
    # Whole cycles have one mean and spread, so each fit standardises as the first does.
    random = np.random.default_rng(0)
    cycle = random.normal(size=40)
    x = np.concatenate([random.permutation(cycle) for _ in range(5)])
    model, origins = Kernel(3, 2, 1.0, 0.01, stride=4), np.array([79, 119, 159])
    refitted = [
        model.fit(Record(x[: origin + 1]), LEADS).predict(Record(x), origin[None], LEADS)[0]
        for origin in origins
    ]
    np.testing.assert_allclose(model.rolling_forecasts(Record(x), origins, LEADS), refitted)


def test_few_centres_come_close_to_the_exact_form():
    x, origins = cw.simulate("henon", 1200, noise=0.01), np.arange(999, 1199)
    settings = {"m": 2, "tau": 1, "shape": "gaussian", "width": 1, "ridge": 1e-3}
    exact, sparse = (
        cw.fit(x[:1000], 1, "kernel", centres=centres, **settings).predict(x, origins)
        for centres in (1000, 80)
    )
    assert 0 < np.abs(exact - sparse).max() < 1e-4


@pytest.mark.parametrize("centres", [20, 1000])
def test_exact_repeats_with_no_ridge_are_continued(centres):
    x = np.tile([3.0, 1, 4, 1, 5], 30)
    model = cw.fit(x, 7, "kernel", m=3, tau=1, width=1, ridge=0, centres=centres)
    np.testing.assert_allclose(model.predict(x)[0], [3, 1, 4, 1, 5, 3, 1], atol=1e-6)


def test_a_shifted_copy_is_exact_for_a_polynomial():
    t = np.arange(30.0)
    copy = shifted((t - 9) ** 5, 0.25)
    assert np.isnan(copy[:11]).all()
    np.testing.assert_allclose(copy[11:], (t[11:] - 5.75 - 9) ** 5, atol=1e-6)


def test_phases_help_with_a_short_smooth_series():
    x, origins = cw.simulate("lorenz", 600, dt=0.04), np.arange(200, 590)
    one, three = (
        cw.fit(x[:200], [5], "kernel", m=6, tau=1, width=1, ridge=1e-8, phases=phases)
        .predict(x, origins)
        .values[:, 0]
        for phases in (1, 3)
    )
    assert np.median(abs(three - x[origins + 5])) < 0.8 * np.median(abs(one - x[origins + 5]))


def test_centres_reach_a_rare_state():
    vectors = np.random.default_rng(0).normal(size=(1000, 2))
    vectors[123] = 20
    assert 123 in spread_out(vectors, 3)


def test_thinning_keeps_every_phase_of_a_period():
    kept = thinned(4000, 1000)
    assert (np.diff(kept) > 0).all()
    assert np.bincount(kept % 4).min() > 200


def test_a_forecast_does_not_depend_on_the_other_origins():
    x = cw.simulate("henon", 400)
    model = cw.fit(x[:300], 100, "kernel", m=3, tau=1, width=2, ridge=1e-12)
    np.testing.assert_array_equal(model.predict(x, range(300, 337))[20], model.predict(x, 320)[0])
