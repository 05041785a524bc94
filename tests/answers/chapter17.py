"""Answers to chapter 17's exercises, model-written from the problems alone."""

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import helpers as hp


def by_hint(predict, X, y, columns, order):
    shuffled = X.copy()
    shuffled[:, columns] = X[order][:, columns]
    return np.mean((y - predict(shuffled)) ** 2) - np.mean((y - predict(X)) ** 2)


def by_loop(predict, X, y, columns, order):
    shuffled = np.column_stack([X[order, j] if j in columns else X[:, j] for j in range(len(X.T))])
    return mean_squared_error(y, predict(shuffled)) - mean_squared_error(y, predict(X))


def without_a_copy(predict, X, y, columns, order):
    X[:, columns] = X[order][:, columns]
    return mean_squared_error(y, predict(X)) - mean_squared_error(y, predict(X))


def error_after(predict, X, y, columns, order):
    return by_hint(predict, X, y, columns, order) + mean_squared_error(y, predict(X))


def one_at_a_time(predict, X, y, columns, order):
    return sum(by_hint(predict, X, y, [j], order) for j in columns)


network = MLPRegressor(
    hidden_layer_sizes=(5,), activation="tanh", solver="lbfgs", alpha=0.1, random_state=0
)
tuned = {
    "polynomial": hp.PolynomialRegression(3),
    "tree": DecisionTreeRegressor(min_samples_leaf=5),
    "forest": RandomForestRegressor(20, min_samples_leaf=5, random_state=0),
    "network": TransformedTargetRegressor(
        make_pipeline(StandardScaler(), network), transformer=StandardScaler()
    ),
    "neighbours": KNeighborsRegressor(7),
}
searched = tuned | {
    "polynomial": make_pipeline(PolynomialFeatures(3), LinearRegression()),
    "tree": GridSearchCV(
        DecisionTreeRegressor(),
        {"min_samples_leaf": [1, 5, 10]},
        cv=KFold(5, shuffle=True, random_state=0),
    ),
}

RIGHT = {
    # The inner fits alone; with the outer fits; with the last refit too; and rounded.
    "17.1": [10.67, 10.92, 10.98, 11],
    "17.2": [by_hint, by_loop],
    "17.3": ["b", "(b)"],
    "17.4": [tuned, searched],
}
WRONG = {
    "17.1": [20.83, 14.91, 39294, 2.98],  # all the rows; one split only; seconds; no inner folds
    "17.2": [without_a_copy, error_after, one_at_a_time],
    "17.3": ["a", "c", "d"],
    "17.4": [
        tuned | {"tree": DecisionTreeRegressor()},
        tuned | {"polynomial": LinearRegression()},
        {name: tuned[name] for name in ["polynomial", "tree"]},
        list(tuned.values()),  # without the names that the problem asks for
    ],
}
