"""Each claim meets a world in which it is true and one in which it is false."""

import numpy as np
import pytest
from report_inputs import as_blocks, made_cube

from chaoswf.report.analysis.cells import Cells
from chaoswf.report.findings import (
    equal_windows,
    local_linear,
    no_best_window,
    oscillation,
    short_windows,
)
from chaoswf.report.findings.evidence import Check, Subject, combined
from chaoswf.report.findings.summary import examine_claims
from chaoswf.report.statistics import Interval

HENON = {"system": "henon"}
MACKEY_GLASS = {"system": "mackey_glass", "dt": 0.5, "delay": 5}
MAP = {"m": range(2, 12), "tau": range(1, 7)}


def subject(error, settings=None, dimension=1.5, **cube):
    return Subject("series", settings or {}, dimension, Cells.of(made_cube(error, **cube)))


def verdicts(evidence):
    return [check.verdict for check in evidence.checks]


@pytest.mark.parametrize(
    ("interval", "above", "below"),
    [
        ((3, 2.1, 4), "holds", "fails"),
        ((1, 0, 1.9), "fails", "holds"),
        ((3, 1.9, 4), "undecided", "undecided"),
        ((3, np.nan, np.nan), "undecided", "undecided"),
    ],
)
def test_only_the_whole_interval_decides(interval, above, below):
    assert Check("", Interval(*interval), "above", 2).verdict == above
    assert Check("", Interval(*interval), "below", 2).verdict == below


def test_one_failing_series_is_never_hidden():
    assert combined(["holds", "holds", "fails"]) == "fails in part"
    assert combined(["holds", "undecided"]) == "undecided"
    assert (combined(["holds"]), combined(["fails"])) == ("holds", "fails")


@pytest.mark.parametrize(
    ("error", "verdict"),
    [
        (lambda cell, window, t: 0.01 * window, "holds"),
        (lambda cell, window, t: 0.01 * window * (1 if cell.m > 4 else 20 * cell.tau), "holds"),
        (lambda cell, window, t: 0.01 * cell.m, "fails"),
        (lambda cell, window, t: 0.3, "fails"),
    ],
)
def test_equal_windows(error, verdict):
    assert equal_windows.examine(subject(error, **MAP)).verdict == verdict


def test_many_small_groups_explain_nothing_by_chance():
    errors = np.random.default_rng(0).normal(size=(60, 200, 10))
    shares = equal_windows.explained_share(errors, np.arange(60) % 50)
    assert shares.mean() == pytest.approx(0, abs=0.03)


def test_equal_windows_need_a_dimension_and_windows_that_repeat():
    assert equal_windows.examine(subject(lambda *_: 0.3, dimension=np.nan, **MAP)) is None
    assert equal_windows.examine(subject(lambda *_: 0.3, dimension=10, **MAP)) is None
    assert equal_windows.examine(subject(lambda *_: 0.3, m=range(2, 30))) is None


def test_no_best_window_measures_the_loss_of_the_best_compromise():
    def crossing(cell, window, t):
        return 0.1 * np.where(t <= 10, {2: 1, 4: 1.5, 6: 3}[window], {2: 3, 4: 1.2, 6: 1}[window])

    (check,) = no_best_window.examine(subject(crossing, window=[2, 4, 6], scatter=0.001)).checks
    assert (check.verdict, check.interval.value) == ("holds", pytest.approx(1.5, abs=0.01))
    assert "window, 4, over that of window 2" in check.statistic


@pytest.mark.parametrize(
    "error",
    [
        lambda cell, window, t: 0.01 * window,
        lambda cell, window, t: np.where(t < 10, 0.01 * window, 1 + 1 / window),
    ],
)
def test_a_window_that_is_best_wherever_forecasts_are_useful_refutes_the_claim(error):
    assert no_best_window.examine(subject(error, window=[2, 4, 6])).verdict == "fails"


def test_scatter_alone_seldom_makes_the_best_window_change():
    alike = (
        subject(lambda *_: 0.3, window=range(1, 9), scatter=0.3, seed=seed) for seed in range(20)
    )
    assert sum(no_best_window.examine(one).verdict == "holds" for one in alike) <= 1


@pytest.mark.parametrize(("exception", "verdict"), [(1, "holds"), (0.1, "fails")])
def test_short_windows(exception, verdict):
    def error(cell, window, t):
        return 0.01 * window * np.where((t == 7) & (cell.q == 2) & (window == 6), exception, 1)

    grid = {"window": [1, 2, 6, 9], "q": [0, 2]}
    assert short_windows.examine(subject(error, HENON, **grid)).verdict == verdict
    assert short_windows.examine(subject(error, MACKEY_GLASS, **grid)) is None


@pytest.mark.parametrize(
    ("first", "few", "many", "expected"),
    [
        (0.5, 3, 1, ["holds", "holds", "holds"]),
        (2, 3, 1, ["fails", "holds", "holds"]),
        (0.5, 1, 1, ["holds", "fails", "holds"]),
        (0.5, 3, 2, ["holds", "holds", "fails"]),
    ],
)
def test_local_linear(first, few, many, expected):
    def error(cell, window, t):
        return 0.3 * (np.where(t < 5, first, {8: few, 64: many}.get(cell.k, 9)) if cell.q else 1)

    evidence = local_linear.examine(subject(error, m=[4], k=[2, 8, 16, 64], q=[0, 1, 3]))
    assert verdicts(evidence) == expected
    assert evidence.verdict == ("fails" if "fails" in expected else "holds")


def test_local_linear_needs_a_small_and_a_large_k():
    assert local_linear.examine(subject(lambda *_: 0.3, m=[4], k=[8, 16], q=[0, 2])) is None


@pytest.mark.parametrize(
    ("swing", "growth", "expected"),
    [(0.2, 0, ["holds", "holds"]), (0, 0, ["fails", "holds"]), (0.2, 0.03, ["holds", "fails"])],
)
def test_oscillation(swing, growth, expected):
    def error(cell, window, t):
        steady = np.where(t <= 10, 0.2 + growth * t, 0.8)
        return steady if window >= 10 else 0.4 + 0.01 * t + swing * np.sin(t)

    assert verdicts(oscillation.examine(subject(error, MACKEY_GLASS, window=[4, 12]))) == expected


def test_a_lone_series_is_tested_on_its_blocks_and_only_on_the_claims_that_it_supports():
    cube = made_cube(lambda cell, window, t: 0.1 + 0.01 * abs(window - t), window=[1, 9, 20])
    lone = Subject("laser", {"file": "laser.txt"}, np.nan, Cells.of(as_blocks(cube)))
    found = {finding.claim.name: finding.verdict for finding in examine_claims([lone])}
    assert found.pop("no_best_window") == "holds"
    assert set(found.values()) == {"not tested"}
