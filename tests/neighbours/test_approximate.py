import numpy as np
import pytest

import chaoswf as cw
from chaoswf.neighbours import approximate
from chaoswf.neighbours.embedding import delay_vectors, even_lags
from chaoswf.neighbours.tree import Library

X, LAGS, TIMES = cw.simulate("white_noise", 400), even_lags(2, 1), np.arange(1, 300)
ORIGINS = np.arange(300, 303)
VECTORS = delay_vectors(X, ORIGINS, LAGS)


def library_whose_graph_answers(answer, monkeypatch):
    class Graph:
        def query(self, vectors, k):
            return np.array(answer), None

    monkeypatch.setattr(approximate, "_build_graph", lambda vectors: Graph())
    return approximate.ApproximateLibrary(X, LAGS, TIMES)


def test_missing_repeated_and_stray_indices_do_not_get_through(monkeypatch):
    library = library_whose_graph_answers([[4, -1, 5], [7, 8, 7], [1, 2, 299]], monkeypatch)
    exact = Library(X, LAGS, TIMES).nearest(VECTORS, 3)[0]
    np.testing.assert_array_equal(library.nearest(VECTORS, 3)[0], exact)


def test_recall_counts_the_true_neighbours_found(monkeypatch):
    nearest = Library(X, LAGS, TIMES).nearest(VECTORS, 9)[0] - TIMES[0]
    library = library_whose_graph_answers(nearest[:, [8, 1, 0, 3]], monkeypatch)
    assert library.recall(ORIGINS, 4) == 0.75


@pytest.mark.slow
def test_a_sweep_on_pynndescent_is_close_to_the_exact_one():
    x = cw.simulate("mackey_glass", 3000, delay=30, noise=0.05)
    grid = {"m": 8, "tau": 5, "q": [0, 2], "horizon": 10}
    exact, near = (
        cw.sweep(x, k=[8, 16], **grid),
        cw.sweep(x, k=[8, 16], neighbours="approximate", **grid),
    )
    assert "recall" not in exact
    assert (near.recall > 0.9).all()
    np.testing.assert_allclose(near.nrmse, exact.nrmse, rtol=0.05)
    alone = cw.sweep(x, k=8, neighbours="approximate", **grid)
    np.testing.assert_array_equal(alone.nrmse, near.nrmse.sel(k=[8]))
    tied = cw.sweep(np.rint(2 * x), k=16, neighbours="approximate", **grid)
    assert np.isfinite(tied.nrmse).all()
