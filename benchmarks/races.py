"""The same work, written for helpers and for the tool that a reader would otherwise use.

Each side is a function of the number of cores, None standing for helpers' default.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlxtend.evaluate import bootstrap_point632_score
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeCV
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

import helpers as hp

MSE = "neg_mean_squared_error"
FOLDS, INNER = (KFold(k, shuffle=True, random_state=0) for k in (10, 5))
Side = Callable[[Any], Any]


@dataclass(frozen=True)
class Race:
    work: str
    peer_name: str
    ours: Side
    peer: Side
    peer_uses_cores: bool = True


def computers_study() -> list[Race]:
    table = hp.load("computers").iloc[hp.handbook_rows("computers")[0]]
    X = table[["speed", "hd", "ram", "screen"]].join(table[["cd", "multi"]].eq("yes").astype(int))
    y, folds = table["price"], hp.handbook_folds()
    ks = {"n_neighbors": [1, 2, 3, 5, 7, 10]}
    histogram = HistGradientBoostingRegressor(min_samples_leaf=10)
    sizes = {"max_leaf_nodes": [2, 3], "max_iter": [50, 100]}
    classic = GradientBoostingRegressor(min_samples_leaf=10)
    classic_sizes = {"max_depth": [1, 2], "n_estimators": [50, 100]}
    models = hp.grid(hp.NeighborsRegressor(), **ks) | hp.grid(histogram, **sizes)
    models["linear"] = LinearRegression()

    def ours(jobs: int | None) -> None:
        hp.compare(models, X, y, loss="rmse", cv=folds, n_jobs=jobs)

    def searching(*boosting: Any) -> Side:
        grids = [(KNeighborsRegressor(), ks), boosting, (LinearRegression(), {})]
        return lambda jobs: [
            GridSearchCV(*grid, cv=folds, scoring=MSE, refit=False, n_jobs=jobs).fit(X, y)
            for grid in grids
        ]

    recipe = searching(classic, classic_sizes)
    return [
        Race("The computers study", "`GridSearchCV`", ours, searching(histogram, sizes)),
        Race("The computers study", "classic boosting, one core", ours, recipe, False),
    ]


def grid_race(work: str, n: int, ours: Any, theirs: Any, **values: Any) -> Race:
    X, y = make_friedman1(n, 5, noise=1, random_state=1)
    models = hp.grid(ours, **values)
    return Race(
        work,
        "`GridSearchCV`",
        lambda jobs: hp.compare(models, X, y, loss="squared", cv=FOLDS, n_jobs=jobs),
        lambda jobs: GridSearchCV(
            theirs, values, cv=FOLDS, scoring=MSE, refit=False, n_jobs=jobs
        ).fit(X, y),
    )


def nested_race(work: str, n: int, ours: Any, theirs: Any, **values: Any) -> Race:
    X, y = make_friedman1(n, 5, noise=1, random_state=2)
    models, search = hp.grid(ours, **values), GridSearchCV(theirs, values, cv=INNER, scoring=MSE)
    return Race(
        work,
        "`GridSearchCV` in `cross_val_score`",
        lambda jobs: hp.nested_cv(
            models, X, y, loss="squared", cv=INNER, inner_cv=INNER, n_jobs=jobs
        ),
        lambda jobs: cross_val_score(search, X, y, cv=INNER, scoring=MSE, n_jobs=jobs),
    )


def single_race(work: str, n: int, model: Any, cv: Any) -> Race:
    X, y = make_friedman1(n, 10, noise=1, random_state=3)
    return Race(
        work,
        "`cross_val_score`",
        lambda jobs: hp.compare(model, X, y, loss="squared", cv=cv, n_jobs=jobs),
        lambda jobs: cross_val_score(model, X, y, cv=cv, scoring=MSE, n_jobs=jobs),
    )


def ridge_cv_race() -> Race:
    X, y = make_friedman1(2000, 10, noise=1, random_state=3)
    return Race(
        "Leave-one-out least squares, n = 2,000",
        "`RidgeCV`",
        lambda jobs: hp.compare(LinearRegression(), X, y, loss="squared", cv=2000, n_jobs=jobs),
        lambda jobs: RidgeCV(alphas=[1e-9]).fit(X, y),
        False,
    )


def bootstrap_race(work: str, model: Any, process: hp.Process, loss: str, scoring: Any) -> Race:
    X, y = process.sample(500, seed=4)
    return Race(
        work,
        "mlxtend",
        lambda jobs: hp.bootstrap_error(model, X, y, loss=loss, n_jobs=jobs),
        lambda jobs: bootstrap_point632_score(model, X, y, method=".632+", scoring_func=scoring),
        False,
    )


def all_races() -> list[Race]:
    boosting, tree = GradientBoostingRegressor(), DecisionTreeRegressor(random_state=0)
    trees = {"n_estimators": list(range(20, 201, 20))}
    ks = {"n_neighbors": list(range(1, 31))}
    neighbours = hp.NeighborsRegressor(), KNeighborsRegressor()
    linear, logistic = hp.linear_process([1] * 5), hp.logistic_process([1] * 5)
    return [
        *computers_study(),
        grid_race("Ten tree counts, n = 500", 500, boosting, boosting, **trees),
        grid_race("k = 1..30, n = 2,500", 2500, *neighbours, **ks),
        single_race(
            "Leave-one-out least squares, n = 2,000", 2000, LinearRegression(), LeaveOneOut()
        ),
        ridge_cv_race(),
        bootstrap_race(
            ".632+, least squares, n = 500",
            LinearRegression(),
            linear,
            "squared",
            mean_squared_error,
        ),
        bootstrap_race(
            ".632+, logistic, n = 500", LogisticRegression(), logistic, "zero_one", None
        ),
        nested_race("Nested, ten tree counts, n = 200", 200, boosting, boosting, **trees),
        nested_race("Nested, k = 1..30, n = 2,500", 2500, *neighbours, **ks),
        single_race("No shortcut: a tree, n = 100", 100, tree, FOLDS),
        single_race("No shortcut: a tree, n = 10,000", 10_000, tree, FOLDS),
    ]
