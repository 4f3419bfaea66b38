"""The cells against their plain twin, and every derivative against the twin's differences."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_networks import central_differences, plain_outputs

from chaoswf.models.neural.cells import Architecture, forward
from chaoswf.models.neural.descent import loss_and_gradient
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.marquardt import errors_and_jacobian, errors_and_products
from chaoswf.models.neural.runtime import compiled, session

# The longer windows take the compiled loop, and the shorter ones are unrolled.
CASES = [(Architecture("tanh", 2, 3, 1, 2), 3), (Architecture("lstm", 1, 2, 2, 2), 6)]
every_case = pytest.mark.parametrize(("network", "steps"), CASES, ids=["tanh", "lstm"])


def twin(network, flat, windows):
    sizes = network.cell, network.inputs, network.units, network.layers
    return np.array([plain_outputs(*sizes, flat, window) for window in windows])


@cache
def problem(network, steps):
    """Weights, a batch in which the last row has no target, its errors, and their Jacobian."""
    random = np.random.default_rng(0)
    flat, windows = random.normal(size=network.size), random.random((4, steps, network.inputs))
    targets = np.array([[0.2, np.nan], [np.nan, 0.7], [0.9, np.nan], [np.nan, np.nan]])

    def errors(weights):
        return np.nansum(targets - twin(network, weights, windows), axis=1)

    return flat, Examples(windows, targets), errors(flat), -central_differences(errors, flat)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.sampled_from(["tanh", "lstm"]), st.lists(st.integers(1, 4), min_size=5, max_size=5))
def test_cells_match_the_twin(cell, sizes):
    network, random = Architecture(cell, *sizes[:4]), np.random.default_rng(sizes)
    flat, windows = random.normal(size=network.size), random.normal(size=(3, sizes[4], sizes[0]))
    outputs, _ = forward(cell, network.unpack(flat), windows)
    np.testing.assert_allclose(outputs, twin(network, flat, windows), atol=1e-12)


def test_the_networks_of_the_paper_have_their_known_sizes():
    assert Architecture("tanh", 1, 16, 1, 1).size == 305
    assert Architecture("lstm", 1, 64, 2, 1).size == 49_985


@every_case
def test_gradient(network, steps):
    flat, batch, errors, lines = problem(network, steps)
    with session():
        loss, gradient = compiled(loss_and_gradient)(network, flat, batch)
    assert float(loss) == pytest.approx(errors @ errors / 3)
    np.testing.assert_allclose(gradient, -2 * errors @ lines / 3, atol=1e-8)


@every_case
def test_jacobian_and_the_products_of_its_rows(network, steps):
    flat, batch, errors, lines = problem(network, steps)
    with session():
        found_errors, found_lines = errors_and_jacobian(network, flat, batch)
        products = errors_and_products(network, flat, batch)[2]
    np.testing.assert_allclose(found_errors, errors, atol=1e-12)
    np.testing.assert_allclose(found_lines, lines, atol=1e-8)
    np.testing.assert_allclose(products, lines @ lines.T, atol=1e-7)
