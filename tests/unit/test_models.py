import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import helpers as hp


@parametrize_with_checks(
    [hp.PolynomialRegression(), hp.NeighborsRegressor(), hp.NeighborsClassifier()]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@given(st.integers(0, 10**6), st.sampled_from([1, 2, 12]), st.integers(1, 30), st.booleans())
def test_neighbours_equal_brute_force(seed, columns, k, tied):
    rng = np.random.default_rng(seed)
    X = rng.integers(3, size=(400, columns)) if tied else rng.normal(size=(400, columns))
    train, query, y, weights = X[:250], X[250:], rng.integers(3, size=250), rng.random(250) + 0.1
    squares = ((query[:, None] - train) ** 2).sum(axis=2)
    votes = weights * (squares <= np.sort(squares, axis=1)[:, [k - 1]])
    votes /= votes.sum(axis=1, keepdims=True)
    assert_allclose(hp.NeighborsRegressor(k).fit(train, y, weights).predict(query), votes @ y)
    shares = hp.NeighborsClassifier(k).fit(train, y, weights).predict_proba(query)
    assert_allclose(shares, votes @ np.eye(3)[y], atol=1e-12)


@given(st.integers(0, 10**6), st.integers(0, 25), st.sampled_from([0, 2000]))
def test_polynomial_equals_a_chebyshev_fit(seed, degree, shift):
    rng = np.random.default_rng(seed)
    x, y, weights = shift + rng.uniform(-9, 9, 200), rng.normal(size=200), rng.random(200)
    expected = np.polynomial.Chebyshev.fit(x, y, degree, w=np.sqrt(weights))(x)
    fitted = hp.PolynomialRegression(degree).fit(x[:, None], y, weights)
    assert_allclose(fitted.predict(x[:, None]), expected, atol=1e-8)


def test_grid_reaches_the_last_step_of_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), Ridge())
    models = hp.grid(pipeline, alpha=np.array([0.1, 2]), standardscaler__with_std=[False])
    assert [(m[-1].alpha, m[0].with_std) for m in models.values()] == [(0.1, False), (2, False)]
    assert pipeline[-1].alpha == 1


@pytest.mark.parametrize(
    "name, values, cause",
    [(None, 3, "list"), (None, [], "no values"), ("same", [1, 2], "both"), ("{k}", [1], "varied")],
)
def test_grid_refuses(name, values, cause):
    with pytest.raises(ValueError, match=cause):
        hp.grid(Ridge(), name, alpha=values)


def test_a_sliding_window_with_a_gap():
    splits = hp.ForwardSplit(2, test_size=2, window=3, gap=1).split(range(10))
    assert [(a.tolist(), b.tolist()) for a, b in splits] == [
        ([2, 3, 4], [6, 7]),
        ([4, 5, 6], [8, 9]),
    ]
