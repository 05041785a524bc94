"""Each published interval, against its formula written out with plain refits."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold

import helpers as hp

X, Y = hp.linear_process([1, 1, 0]).sample(60)
ROWS, Z = np.arange(60), stats.norm.ppf(0.975)


def losses(train, test):
    return (Y[test] - LinearRegression().fit(X[train], Y[train]).predict(X[test])) ** 2


def folds(rows, count, seed):
    return [rows[test] for _, test in KFold(count, shuffle=True, random_state=seed).split(rows)]


def cross_validated(tests):
    return [losses(np.setdiff1d(np.concatenate(tests), test), test) for test in tests]


def check(method, centre, margin, **options):
    found = hp.error_interval(LinearRegression(), X, Y, loss="squared", method=method, **options)
    assert found.to_series().tolist() == approx([centre, centre - margin, centre + margin])


def test_holdout():
    e = losses(ROWS[:40], ROWS[40:])
    check("holdout", e.mean(), stats.t.ppf(0.975, 19) * stats.sem(e), cv=[(ROWS[:40], ROWS[40:])])


def test_wald():
    e = np.concatenate(cross_validated(folds(ROWS, 10, 0)))
    check("wald", e.mean(), Z * stats.sem(e))


def test_corrected_t():
    means = np.array([e.mean() for r in range(3) for e in cross_validated(folds(ROWS, 10, r))])
    margin = stats.t.ppf(0.975, 29) * np.sqrt((1 / 30 + 1 / 9) * means.var(ddof=1))
    check("corrected_t", means.mean(), margin, repeats=3)


def test_conservative_z():
    def estimate(rows):
        return np.concatenate(cross_validated(folds(rows, 5, 0))).mean()

    halves = np.array([list(map(estimate, folds(ROWS, 2, r))) for r in range(4)])
    margin = Z * np.sqrt(np.mean(np.diff(halves) ** 2) / 2)
    check("conservative_z", estimate(ROWS), margin, cv=5, repeats=4)


def test_nested():
    K, inner, outer = 5, [], []
    for r in range(6):
        tests = folds(ROWS, K, r)
        outer += cross_validated(tests)
        inner += [np.concatenate(cross_validated(tests[:k] + tests[k + 1 :])) for k in range(K)]
    inner, outer = np.array(inner), np.array(outer)
    mse = np.mean((inner.mean(axis=1) - outer.mean(axis=1)) ** 2 - stats.sem(outer, axis=1) ** 2)
    naive = inner.var(axis=1, ddof=1).mean() / 60
    centre = inner.mean() - (1 + (K - 2) / K) * (inner.mean() - outer.mean())
    margin = Z * np.sqrt(np.clip(mse * (K - 1) / K, naive, K * naive))
    check("nested", centre, margin, cv=K, repeats=6)


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"method": "bayes"}, "Unknown method"),
        ({"method": "nested", "cv": 2}, "at least 3"),
        ({"method": "nested", "time": ROWS}, "time"),
        ({"method": "holdout", "repeats": 2}, "repeats"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ValueError, match=cause):
        hp.error_interval(LinearRegression(), X, Y, loss="squared", **options)
