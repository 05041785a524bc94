"""Bad input is refused with its cause, before any fit where that can be known."""

import copy
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import helpers as hp

X = pd.DataFrame({"a": np.arange(20.0), "b": np.arange(20.0) % 3})
Y = pd.Series(np.arange(20.0) % 7 + 0.5)
CLASSES = np.arange(20) % 2
ESTIMATORS = [
    hp.compare,
    hp.nested_cv,
    hp.bootstrap_error,
    partial(hp.error_interval, method="wald"),
]


class NeverFitted(RegressorMixin, BaseEstimator):
    def fit(self, X, y, sample_weight=None):
        pytest.fail("The input should have been refused before any fit.")

    def predict(self, X):
        raise NotImplementedError


def run(estimator, model=None, **changes):
    arguments = {"X": X, "y": Y, "loss": "squared"} | changes
    return estimator(NeverFitted() if model is None else model, **arguments)


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"y": Y[:19]}, "lengths disagree"),
        ({"groups": [1, 2]}, "groups has 2"),
        ({"y": Y[::-1]}, "indexes of X and y"),
        ({"weights": Y.set_axis(range(1, 21))}, "indexes of X and weights"),
        ({"y": Y.where(Y.index != 3)}, "missing.*position 3"),
        ({"y": Y.astype("Float64").where(Y.index != 3)}, "missing"),
        ({"y": Y.replace(0.5, np.inf)}, "infinite"),
        ({"y": X}, "one column"),
        ({"y": ["a", "b"] * 10}, "numeric"),
        ({"weights": Y - 1}, "weights is negative"),
        ({"weights": Y * 0}, "zero"),
        ({"weights": "exposure"}, "one value a row"),
        ({"groups": [None] + [1] * 19}, "groups is missing"),
        ({"time": ["1/2/2020"] * 20}, "ambiguous"),
        ({"loss": "mse"}, "Unknown loss"),
        ({"loss": "poisson", "y": -Y}, "negative"),
        ({"loss": "gamma", "y": Y - 0.5}, "not positive"),
        ({"loss": "log"}, "continuous"),
        ({"loss": "zero_one", "y": CLASSES}, "a regressor"),
        ({"loss": "zero_one", "y": CLASSES * 0}, "one class"),
        ({"loss": lambda y, predicted: np.mean(y - predicted)}, "one loss per row"),
        ({"loss": pd.DataFrame([[0]]), "y": CLASSES}, "cost matrix"),
        ({"model": LogisticRegression(), "y": CLASSES}, "a classifier"),
        ({"model": LinearSVC(), "y": CLASSES, "loss": "log"}, "predict_proba"),
        ({"model": KNeighborsRegressor(), "weights": Y}, "cannot take weights"),
        ({"model": LinearRegression}, "instance"),
        ({"seed": -1}, "seed"),
    ],
)
def test_data_and_loss(estimator, changes, cause):
    with pytest.raises(ValueError, match=cause):
        run(estimator, **changes)


@pytest.mark.parametrize("estimator", [ESTIMATORS[i] for i in (0, 1, 3)])
@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"cv": 21}, "more folds .* than rows"),
        ({"cv": 1}, "at least 2"),
        ({"cv": 3, "groups": CLASSES}, "more folds .* than groups"),
        ({"cv": 3, "time": CLASSES}, "distinct times"),
        ({"cv": [([0, 1, 2], [2, 3])]}, "row on both sides"),
        ({"cv": [([0, 1], [20])]}, "0 to 19"),
        ({"cv": [([0, 1], [])]}, "empty"),
        ({"cv": []}, "no splits"),
        ({"cv": KFold(2), "groups": CLASSES}, "group on both sides"),
        ({"cv": KFold(2), "time": range(20)}, "not earlier"),
        ({"level": 95}, "between 0 and 1"),
    ],
)
def test_splits(estimator, changes, cause):
    with pytest.raises(ValueError, match=cause):
        run(estimator, **changes)


def test_a_group_may_recur_later_in_time():
    found = run(hp.compare, DummyRegressor(), cv=3, groups=CLASSES, time=range(20))
    assert len(found.fold_scores) == 3


class Odd(RegressorMixin, BaseEstimator):
    """Predicts `value` for the row whose first input is 13, and 1 elsewhere."""

    def __init__(self, value):
        self.value = value

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.array([float(self.value) if a == 13 else 1.0 for a in X["a"]])


@pytest.mark.parametrize(
    "value, cause", [(np.nan, "NaN"), (np.inf, "infinity"), (0, "domain"), ("text", "failed")]
)
def test_a_faulty_model_is_named_with_its_split(value, cause):
    models = {"sound": DummyRegressor(), "faulty": Odd(value)}
    with pytest.raises(ValueError, match=f"'faulty'.*{cause}.*split 2"):
        run(hp.compare, models, loss="poisson", cv=KFold(4))
    with pytest.raises(ValueError, match=f"split.*'faulty'.*{cause}"):
        run(hp.nested_cv, models, loss="poisson")


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("table", [X, X.to_numpy(copy=True)])
def test_inputs_are_never_modified(estimator, table):
    model = make_pipeline(StandardScaler(copy=False), LinearRegression(copy_X=False))
    given = {"X": table, "y": Y, "weights": Y.to_numpy(copy=True)}
    before = copy.deepcopy(given)
    run(estimator, model, **given)
    assert all(np.array_equal(given[name], before[name]) for name in given)
    assert not hasattr(model[-1], "coef_")
