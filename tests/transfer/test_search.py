import numpy as np
import pandas as pd
import pytest
from driven import catchment, driven, response
from hypothesis import given, settings
from hypothesis import strategies as st

import chaoswf as cw


@pytest.mark.parametrize(("noise", "colour"), [(0, 0), (0.5, 0), (0.5, 0.9)])
@pytest.mark.parametrize(
    ("a", "b", "delay"), [([1, -1.2, 0.5], [1, 0.5], 4), ([1, -0.95], [-2], 0), ([1], [1, 2], 3)]
)
def test_the_true_structure_ranks_first(a, b, delay, noise, colour):
    y, u = driven(noise=noise, colour=colour, a=a, b=b, delay=delay)
    best = cw.identify(y, u, na=range(4), delay=range(6))[0]
    assert best.structure == (len(a) - 1, len(b), delay)


@pytest.mark.parametrize("criterion", ["bic", "aic", "yic", "r2"])
def test_the_table_is_in_order_with_failures_last(criterion):
    table = cw.identify(*driven(500), delay=[3, 4, 9], rank_by=criterion).table()
    good = table.status == "converged"
    assert 0 < good.sum() < len(table) == 27
    assert good.is_monotonic_decreasing
    assert (table[criterion][good] * (-1 if criterion == "r2" else 1)).is_monotonic_increasing


@pytest.mark.parametrize("seed", range(3))
def test_far_too_high_an_order_says_so(seed):
    best, worst = cw.identify(*driven(seed=seed), na=[2, 8], nb=8, delay=4, rank_by="r2")
    assert (best.na, best.converged) == (2, True)
    assert worst.status in ("not converged", "over-parameterised")


@pytest.mark.parametrize("seed", range(3))
def test_an_unrelated_input_is_not_said_to_matter(seed):
    y, u = driven(500, noise=2, seed=seed)
    wandering = np.random.default_rng(seed + 10).normal(size=500).cumsum()
    assert cw.identify(y, u, delay=[3, 4]).input_matters
    assert "no evidence" in repr(cw.identify(wandering, u, delay=[3, 4]))


def test_a_wrong_structure_still_settles():
    y, u = driven(a=[1, -1.6, 0.63], b=[1, -0.9], delay=1, noise=0.2)
    assert all(fit.converged for fit in cw.identify(y, u, na=1, nb=1, delay=range(8)))


def test_the_wetness_index_is_recovered():
    flow, rain, temperature = catchment()
    search = {"na": [1, 2], "nb": 1, "delay": [1, 2, 3]}
    best = cw.identify(flow, rain, rainfall="wetness", temperature=temperature, **search)[0]
    stage = best.rainfall
    assert best.structure == (1, 1, 2)
    assert (stage.drying_time, stage.sensitivity, stage.power) == pytest.approx(
        (15, 0.8, 1.5), 0.05
    )
    later, rain, temperature = catchment(seed=1)
    assert np.var(later - best.simulate(rain, temperature=temperature)) < 0.02 * later.var()
    with pytest.raises(ValueError, match="needs temperature"):
        best.simulate(rain)


def test_the_wetness_index_has_no_units():
    flow, rain, celsius = catchment(600)
    first, second = (
        cw.identify(flow, r, 1, 1, 2, rainfall="wetness", temperature=t)[0]
        for r, t in [(rain, celsius), (rain / 25.4, 1.8 * celsius + 32)]
    )
    assert second.r2 == pytest.approx(first.r2)


def test_the_power_of_flow_is_recovered():
    rain, flow = catchment()[1], np.full(2000, 5.0)
    for t in range(2, 2000):
        flow[t] = 0.7 * flow[t - 1] + 0.3 + rain[t - 1] * flow[t - 2] ** 0.4
    best = cw.identify(flow, rain, 1, 1, [0, 1, 2], rainfall="flow")[0]
    assert (best.delay, best.rainfall.power) == (1, pytest.approx(0.4, abs=0.01))


Y, U = driven(200)
DAYS = pd.date_range("2001-01-01", periods=201)


def test_skipped_dates_are_gaps():
    y, u = (pd.Series(x, DAYS[:-1]) for x in (Y, U))
    kept = np.arange(200) % 50 != 25
    skipped = cw.identify(y[kept], u[kept], 2, 2, 4)[0]
    marked = cw.identify(np.where(kept, Y, np.nan), np.where(kept, U, np.nan), 2, 2, 4)[0]
    np.testing.assert_array_equal(skipped.parameters, marked.parameters)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"u": U[:-1]}, "200 points and u has 199"),
        ({"y": pd.Series(Y, DAYS[1:]), "u": pd.Series(U, DAYS[:-1])}, "different dates"),
        ({"u": 0 * U}, "input u is constant"),
        ({"y": 0 * Y}, "output y is constant"),
        ({"y": Y[:10], "u": U[:10]}, "too few points"),
        ({"delay": 10**9}, "too few points"),
        ({"delay": range(10**9)}, "limit"),
        ({"delay": -1}, "delay must be a whole number"),
        ({"nb": 0}, "nb must be"),
        ({"na": 1000}, "at most 40"),
        ({"method": "magic"}, "method must be one of"),
        ({"forgetting": 0.9}, "recursive method"),
        ({"forgetting": 2, "method": "rls"}, "between"),
        ({"temperature": U}, "only with"),
        ({"rainfall": "wetness"}, "rain of at least 0"),
        ({"rainfall": "flow", "u": U**2}, "flow of at least 0"),
    ],
)
def test_bad_input_names_its_cause(changes, message):
    with pytest.raises(ValueError, match=message):
        cw.identify(**{"y": Y, "u": U} | changes)


def awkward(kind, random, length=120):
    times = np.arange(length)
    return {
        "noise": random.normal(size=length),
        "spike": 1.0 * (times == random.integers(length)),
        "step": 1.0 * (times > random.integers(length - 1)),
        "ramp": 1.0 * times,
        "alternating": (-1.0) ** times,
        "explosive": 1.2**times,
        "walk": random.normal(size=length).cumsum(),
        "gappy": np.where(random.random(length) < 0.1, np.nan, random.normal(size=length)),
    }[kind]


kinds = st.sampled_from(
    ["noise", "spike", "step", "ramp", "alternating", "explosive", "walk", "gappy"]
)
methods = st.sampled_from(["ls", "rls", "iv", "recursive_iv", "sriv", "recursive_sriv"])


@settings(derandomize=True, deadline=None, max_examples=120)
@given(kinds, kinds, methods, st.booleans(), st.integers(0, 1000))
def test_awkward_data_give_a_status_and_never_nan(input_kind, output_kind, method, linked, seed):
    random = np.random.default_rng(seed)
    u = awkward(input_kind, random)
    y = response(np.nan_to_num(u), delay=0) if linked else awkward(output_kind, random)
    if np.nanstd(y[3:]) == 0:
        return
    ranking = cw.identify(y, u, [0, 1, 3], [1, 3], [0, 1], method)
    assert not ranking.table().isna().any(axis=None)
    for fit in ranking:
        assert not np.isnan([*fit.standard_errors, fit.gain, fit.offset]).any()
        assert not fit.converged or np.isfinite([*fit.standard_errors, fit.gain, fit.r2]).all()
