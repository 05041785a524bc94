"""The candidates of `assess`. None of them depends on the units of the target or the weights."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import dummy, ensemble, linear_model, preprocessing
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline

from helpers._arrays import Array, Estimator, Floats, Models
from helpers._screening import Task
from helpers.losses import Loss

MOST_LABELS = 30  # a category with more becomes its cross-fitted mean target
MOST_DUMMIES = 200  # in all; the categories with the fewest labels get them first
MOST_PREPARED = 1_200  # columns, once prepared
ROUNDS = 100


def candidates(task: Task, loss: Loss) -> Models:
    """Return the candidates for encoded inputs, simplest first."""
    classes, rows = loss.class_count, len(task.rows)
    prepare = preparation(task, classes)
    settings: dict[str, Any] = {"max_iter": ROUNDS, "l2_regularization": 1, "early_stopping": False}
    if classes:
        aim: tuple = _costs(loss), _f1_class(loss)
        # Never calling the rare class would leave precision undefined.
        guess = "stratified" if loss.over == "rate" and aim[1] is None else "prior"
        baseline = dummy.DummyClassifier(strategy=guess)
        linear = linear_model.LogisticRegression(max_iter=2000)
        booster = ensemble.HistGradientBoostingClassifier
        if classes > 2:  # as many trees in all as for two classes, so fewer rounds of longer steps
            settings |= {"max_iter": ROUNDS // classes, "learning_rate": 0.3}
    else:
        baseline, linear = dummy.DummyRegressor(), None
        booster = ensemble.HistGradientBoostingRegressor
        glm = {"alpha": 4 / rows, "solver": "newton-cholesky"}
        if loss.quantile is not None:
            settings |= {"loss": "quantile", "quantile": loss.quantile}
        elif (loss.power or 0) >= 2:
            linear, settings["loss"] = linear_model.GammaRegressor(**glm), "gamma"
        elif loss.power or task.kind != "regression":
            linear, settings["loss"] = linear_model.PoissonRegressor(**glm), "poisson"
        aim = settings.get("loss") == "poisson", loss.quantile

    last = Decide if classes else Rescale
    models = {"baseline": last(baseline, *aim)}
    models["linear"] = make_pipeline(prepare, Fence(), last(linear, *aim))
    # Boosting grows a tree for every class, so with more classes a forest takes its place.
    for name, leaves, share, most_classes in (("shallow", 4, 0.01, 4), ("deep", 20, 0.002, 2)):
        leaf, bins = int(np.clip(share * rows, 5, 200)), int(np.clip(rows // 8, 64, 255))
        trees = booster(max_leaf_nodes=leaves, min_samples_leaf=leaf, max_bins=bins, **settings)
        if classes <= most_classes:
            models[f"{name} boosting"] = make_pipeline(prepare, Bins(bins), last(trees, *aim))
    if classes > 2:
        trees = ensemble.ExtraTreesClassifier(ROUNDS // 2, min_samples_leaf=3, max_features=0.3)
        models["forest"] = make_pipeline(prepare, last(trees, *aim))
    return models


def preparation(task: Task, classes: int) -> Estimator:
    """Fill and scale the amounts, and turn labels into dummies or their mean target."""
    levels = np.concatenate([one.levels for one in task.inputs])
    order = levels.argsort(kind="stable")
    in_budget = (levels[order].cumsum() <= MOST_DUMMIES)[order.argsort()]
    by_dummies = (levels > 0) & (levels <= MOST_LABELS) & in_budget
    by_means = (levels > 0) & ~by_dummies
    width = np.select([by_dummies, by_means], [levels, classes if classes > 2 else 1], 1).sum()
    if width > MOST_PREPARED:
        raise ValueError(f"The inputs make {width:,} columns, and the limit is {MOST_PREPARED:,}.")
    fill = SimpleImputer(add_indicator=True, keep_empty_features=True)
    means = preprocessing.TargetEncoder(
        target_type={0: "continuous", 2: "binary"}.get(classes, "auto"),
        cv=KFold(5, shuffle=True, random_state=task.seed),
    )
    steps = [
        (make_pipeline(fill, preprocessing.StandardScaler()), levels == 0),
        (preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False), by_dummies),
        (make_pipeline(means, preprocessing.StandardScaler()), by_means),
    ]
    needed = [(step, np.flatnonzero(columns)) for step, columns in steps if columns.any()]
    return make_column_transformer(*needed).set_output(transform="default")


class Fence(BaseEstimator):
    """Hold each input within one range of its training range, so a typo cannot wreck a line."""

    def fit(self, X: Array, y: Any = None) -> Self:
        self.limits_ = X.min(axis=0) - np.ptp(X, axis=0), X.max(axis=0) + np.ptp(X, axis=0)
        return self

    def transform(self, X: Array) -> Array:
        return X.clip(*self.limits_)


class Bins(BaseEstimator):
    """Number each value by its quantile. Boosting would too, but very slowly when given weights."""

    def __init__(self, count: int) -> None:
        self.count = count

    def fit(self, X: Array, y: Any = None) -> Self:
        self.edges_ = np.sort(X, axis=0)[np.linspace(0, len(X) - 1, self.count - 1).astype(int)].T
        return self

    def transform(self, X: Array) -> Array:
        return np.column_stack([e.searchsorted(x) for e, x in zip(self.edges_, X.T, strict=True)])


def _fitted(learner: Estimator, X: Array, y: Array, weights: Floats | None) -> Estimator:
    if (y == y[0]).all():
        raise ValueError(
            f"the target is the same in all {len(y):,} training rows. Start the table later, or "
            "use more groups."
        )
    # Weights that average one leave a learner's penalty as strong as it is without them.
    relative = None if weights is None else weights / weights.mean()
    return clone(learner).fit(X, y, sample_weight=relative)


class Rescale(RegressorMixin, BaseEstimator):
    """Fit a regressor (by default, ridge) to the target in units of its own spread.

    With a `quantile`, the predictions then move so that this share of the targets lies below.
    """

    def __init__(self, learner: Estimator, poisson: bool, quantile: float | None) -> None:
        self.learner, self.poisson, self.quantile = learner, poisson, quantile

    def fit(self, X: Array, y: Floats, sample_weight: Floats | None = None) -> Self:
        mean = np.average(y, weights=sample_weight)
        variance = np.average((y - mean) ** 2, weights=sample_weight)
        # A Poisson learner expects the variance to equal the mean, as it does for rare events.
        self.unit_ = (variance / mean if self.poisson and mean else np.sqrt(variance)) or 1.0
        ridge = linear_model.RidgeCV(np.logspace(-3, 4, 15))
        learner = ridge if self.learner is None else self.learner
        self.learner_, self.shift_ = _fitted(learner, X, y / self.unit_, sample_weight), 0.0
        if self.quantile is not None:
            self.shift_ = np.quantile(
                y - self.predict(X), self.quantile, weights=sample_weight, method="inverted_cdf"
            )
        return self

    def predict(self, X: Array) -> Floats:
        return self.learner_.predict(X) * self.unit_ + self.shift_


class Decide(ClassifierMixin, BaseEstimator):
    """Call the class with the least expected cost, or use the threshold with the best expected F1.

    `costs` has a row for each true class and a column for each call, and `f1_of` is the class whose
    F1 counts. Both expectations use the learner's own probabilities, so no rows are held out.
    """

    def __init__(self, learner: Estimator, costs: pd.DataFrame | None, f1_of: Any) -> None:
        self.learner, self.costs, self.f1_of = learner, costs, f1_of

    def fit(self, X: Array, y: Array, sample_weight: Floats | None = None) -> Self:
        self.learner_ = _fitted(self.learner, X, y, sample_weight)
        self.classes_, self.costs_ = self.learner_.classes_, None
        if self.f1_of is not None:
            is_positive = self.classes_ == self.f1_of
            threshold = _f1_threshold(self.predict_proba(X) @ is_positive, sample_weight)
            # Calling the positive class then pays when its chance passes the threshold.
            self.costs_ = np.outer(threshold - is_positive, is_positive)
        elif self.costs is not None:
            seen = self.costs.index.get_indexer(self.classes_)  # a fold may lack a rare class
            self.costs_ = self.costs.to_numpy()[np.ix_(seen, seen)]
        return self

    def predict_proba(self, X: Array) -> Floats:
        return self.learner_.predict_proba(X)

    def predict(self, X: Array) -> Array:
        if self.costs_ is None:
            return self.learner_.predict(X)
        return self.classes_[(self.predict_proba(X) @ self.costs_).argmin(axis=1)]


def _f1_threshold(chance: Floats, weights: Floats | None) -> float:
    """Return half of the best F1 that can be expected, which is the threshold that attains it."""
    order = np.argsort(-chance)
    called = np.ones(len(chance)) if weights is None else weights[order]
    hits = (chance[order] * called).cumsum()
    return float(np.max(hits / (called.cumsum() + hits[-1])))


def _f1_class(loss: Loss) -> Any:
    """Return the class whose F1 this loss is, if any, by scoring calls whose F1 is known."""
    if loss.classes is None or loss.on != "label" or loss.over == "row":
        return None
    if loss.over == "sample" and loss.class_count > 2:
        return None
    # Three hits, two misses and seven false alarms make an F1 of 0.4.
    sides = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [3, 2, 7, 11], axis=1)
    for place in [loss.positive] if loss.over == "rate" else [0, 1]:
        y, called = np.where(sides, place, (place + 1) % loss.class_count)
        if np.isclose(loss.mean(y, called, np.ones(len(y))), 0.4):
            return loss.classes[place]
    return None


def _costs(loss: Loss) -> pd.DataFrame | None:
    """Tabulate a loss that judges each row's label."""
    if loss.on != "label" or loss.over != "row":
        return None
    true, called = np.indices((loss.class_count,) * 2)
    costs = loss.sign * loss.formula(true.ravel(), called.ravel())
    return pd.DataFrame(costs.reshape(true.shape), loss.classes, loss.classes)
