"""Each optimiser's steps against its formula, with derivatives from the plain twin."""

from itertools import islice

import numpy as np
import pytest
from plain_networks import central_differences, plain_outputs

from chaoswf.models.neural import marquardt
from chaoswf.models.neural.cells import Architecture
from chaoswf.models.neural.descent import descend
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.runtime import session
from chaoswf.models.neural.swarm import fly, squared_errors

NETWORK, ROWS = Architecture("tanh", 1, 2, 1, 1), 8
START, TEACHER = np.random.default_rng(1).uniform(-1, 1, (2, NETWORK.size))
WINDOWS = np.random.default_rng(2).uniform(-1, 1, (ROWS, 2, 1))


def outputs(flat):
    return np.array([plain_outputs("tanh", 1, 2, 1, flat, window)[0] for window in WINDOWS])


TARGETS = outputs(TEACHER)


def loss(flat):
    return np.mean((TARGETS - outputs(flat)) ** 2)


def run(method, count, **settings):
    examples = Examples(WINDOWS, TARGETS[:, None])
    with session():
        epochs = method(NETWORK, START, examples, np.random.default_rng(0), **settings)
        return list(islice(epochs, count))


@pytest.mark.parametrize("name", ["adam", "nadam", "sgd"])
def test_descent_follows_its_rule(name):
    flat, mean, square = START, 0, 0
    for t in (1, 2, 3):
        gradient = central_differences(loss, flat)
        if name == "sgd":
            gradient /= max(1, np.linalg.norm(gradient))
            mean = 0.7 * mean + gradient
            flat = flat - 0.05 * (gradient + 0.7 * mean)
            continue
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        ahead = mean / (1 - 0.9**t)
        if name == "nadam":
            ahead = 0.9 * mean / (1 - 0.9 ** (t + 1)) + 0.1 * gradient / (1 - 0.9**t)
        flat = flat - 0.05 * ahead / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)
    epochs = run(descend, 3, optimiser=name, learning_rate=0.05, batch=ROWS)
    np.testing.assert_allclose(epochs[-1][0], flat, atol=1e-5)
    assert epochs[0][1] == pytest.approx(loss(START), rel=1e-5)


def test_a_step_in_the_space_of_the_batch_is_the_step_in_the_space_of_the_weights():
    lines = central_differences(outputs, START)
    matrix = lines.T @ lines / ROWS + 1e-3 * np.eye(NETWORK.size)
    step = np.linalg.solve(matrix, lines.T @ (TARGETS - outputs(START)) / ROWS)
    [(flat, _)] = run(marquardt.on_batches, 1, learning_rate=0.1, batch=ROWS)
    np.testing.assert_allclose(flat, START + 0.1 * step, atol=1e-7)


def test_lm_never_goes_uphill_and_ends_at_an_exact_fit():
    epochs = run(marquardt.on_all_rows, 500, learning_rate=1.0)
    losses = [loss(START), *(reported for _, reported in epochs)]
    assert (np.diff(losses) < 0).all()
    assert len(epochs) < 500
    assert loss(epochs[-1][0]) < 1e-20


def test_damping_rises_until_a_step_succeeds_and_then_falls():
    damping, tried = marquardt.Damping(rise=2, value=1.0), []

    def attempt(solve):
        tried.append(1 / solve(np.ones(1))[0])
        return np.ones(1) if len(tried) == 3 else None

    assert damping.search(np.zeros((1, 1)), attempt) is not None
    assert [*tried, damping.value] == pytest.approx([1, 2, 4, 4 / 3])
    assert damping.search(np.zeros((1, 1)), attempt) is None


def test_the_swarm_keeps_its_best_and_beats_as_many_random_guesses():
    iterations = run(fly, 30, particles=20, iterations=30)
    losses = [reported for _, reported in iterations]
    guesses = np.random.default_rng(0).uniform(-1, 1, (20 * 31, NETWORK.size))
    assert (np.diff(losses) <= 0).all()
    assert losses[-1] == pytest.approx(loss(iterations[-1][0]), rel=1e-3)
    assert losses[-1] < min(map(loss, guesses)) / 2


def test_each_particle_of_an_lstm_swarm_has_its_own_error():
    network = Architecture("lstm", 1, 2, 1, 1)
    places = np.random.default_rng(0).normal(size=(3, network.size))
    with session():
        found = squared_errors(network, places, Examples(WINDOWS, TARGETS[:, None]).stacked(5))
    plain = [[plain_outputs("lstm", 1, 2, 1, p, w)[0] for w in WINDOWS] for p in places]
    np.testing.assert_allclose(found, np.sum((TARGETS - plain) ** 2, axis=1))
