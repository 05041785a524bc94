"""A baseline and a few sound learners, each with its own preparation."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn import dummy, ensemble, linear_model, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline

from helpers.assessment.steps import Fence, Ranks
from helpers.resampling.candidates import Models

MOST_DUMMIES = 30  # a category with more labels becomes its cross-fitted mean target
MOST_BOOSTED_CLASSES = 4  # boosting grows a tree for every class
ROUNDS = 100


def candidates(X: pd.DataFrame, y: pd.Series, kind: str, loss: Any, seed: int) -> Models:
    """Return the candidates for encoded inputs, simplest first."""
    loss = loss if isinstance(loss, str) else None
    classes = y.nunique() if kind == "classification" else 0
    settings: dict[str, Any]
    if classes:
        # Never calling the rare class would leave precision undefined.
        guess = "stratified" if loss in ("precision", "recall", "f1") else "prior"
        baseline = dummy.DummyClassifier(strategy=guess)
        linear = linear_model.LogisticRegression(max_iter=2000)
        booster = ensemble.HistGradientBoostingClassifier
        # As many trees in all as for two classes, so fewer rounds of longer steps.
        settings = {"max_iter": ROUNDS // classes, "learning_rate": 0.3} if classes > 2 else {}
    else:
        baseline = dummy.DummyRegressor(strategy="median" if loss == "absolute" else "mean")
        usual = "squared_error" if kind == "regression" else "poisson"
        family = loss if loss in ("poisson", "gamma") else usual
        glm = {"alpha": 4 / len(y), "solver": "newton-cholesky"}
        linear = {
            "squared_error": linear_model.RidgeCV(np.logspace(-3, 4, 15)),
            "poisson": linear_model.PoissonRegressor(**glm),
            "gamma": linear_model.GammaRegressor(**glm),
        }[family]
        booster = ensemble.HistGradientBoostingRegressor
        settings = {"loss": "absolute_error" if loss == "absolute" else family}

    def prepared(*steps: Any) -> Any:
        return make_pipeline(_preparation(X, classes, seed), *steps)

    def boosting(leaves: int, share: float) -> Any:
        size = {"max_leaf_nodes": leaves, "min_samples_leaf": int(np.clip(share * len(y), 5, 200))}
        fixed = {"max_iter": ROUNDS, "l2_regularization": 1, "early_stopping": False}
        return prepared(Ranks(), booster(**(size | fixed | settings)))

    models = {"baseline": baseline, "linear": prepared(Fence(), linear)}
    if classes <= MOST_BOOSTED_CLASSES:
        models["shallow boosting"] = boosting(4, 0.01)
    if classes <= 2:
        models["deep boosting"] = boosting(20, 0.002)
    else:
        forest = ensemble.ExtraTreesClassifier(ROUNDS // 2, min_samples_leaf=3, max_features=0.3)
        models["forest"] = prepared(forest)
    return models


def _preparation(X: pd.DataFrame, classes: int, seed: int) -> Any:
    amounts, labels = X.select_dtypes(float).columns, X.select_dtypes("integer").nunique()
    fill = SimpleImputer(add_indicator=True, keep_empty_features=True)
    dummies = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    means = preprocessing.TargetEncoder(
        target_type={0: "continuous", 2: "binary"}.get(classes, "auto"),
        cv=KFold(5, shuffle=True, random_state=seed),
    )
    return make_column_transformer(
        (make_pipeline(fill, preprocessing.StandardScaler()), list(amounts)),
        (dummies, list(labels.index[labels <= MOST_DUMMIES])),
        (
            make_pipeline(means, preprocessing.StandardScaler()),
            list(labels.index[labels > MOST_DUMMIES]),
        ),
    )
