import numpy as np
import pytest

from chaoswf.series.quantisation import grid_step

NOISE = np.random.default_rng(0).normal(size=5000)
LEVELS = np.rint(30 * NOISE)


@pytest.mark.parametrize(
    ("x", "step"),
    [
        (LEVELS, 1),
        (1e-9 * LEVELS, 1e-9),
        (0.1 * LEVELS + 1e6, 0.1),
        (np.diff(0.1 * LEVELS), 0.1),
        (np.float32(0.1 * LEVELS).astype(float), 0.1),
        (np.append(LEVELS + 0.25, np.nan), 1),
        (np.array([0.0, 2, 5, 7]), 1),
        (NOISE, 0),
        (NOISE + 1e6, 0),
        (np.append(LEVELS, np.pi), 0),
        (np.ones(5), 0),
        (np.append(NOISE, 1e14), 0),
        (np.append(NOISE, 5e-324), 0),
        (np.float32(np.append(NOISE, 1e12)).astype(float), 0),
    ],
)
def test_grid_step(x, step):
    assert grid_step(x) == pytest.approx(step, rel=1e-6, abs=0)
