"""A baseline and a few sound learners, each with its own preparation."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn import dummy, ensemble, linear_model, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline

from helpers.resampling.candidates import Models

MOST_DUMMIES = 30  # a category with more labels becomes its cross-fitted mean target
MOST_BOOSTED_CLASSES = 4  # boosting grows a tree for every class


def candidates(X: pd.DataFrame, y: pd.Series, kind: str, loss: Any, seed: int) -> Models:
    """Return the candidates for encoded inputs, simplest first."""
    loss = loss if isinstance(loss, str) else None
    classes = y.nunique() if kind == "classification" else 0
    if classes:
        # Never calling the rare class would leave precision undefined.
        guess = "stratified" if loss in ("precision", "recall", "f1") else "prior"
        baseline = dummy.DummyClassifier(strategy=guess)
        linear = linear_model.LogisticRegression(max_iter=2000)
        booster, settings = ensemble.HistGradientBoostingClassifier, {}
    else:
        baseline = dummy.DummyRegressor(strategy="median" if loss == "absolute" else "mean")
        family = "gamma" if loss == "gamma" else "squared_error"
        family = (
            "poisson" if loss == "poisson" or (kind != "regression" and loss != "gamma") else family
        )
        glm = {"alpha": 4 / len(y), "solver": "newton-cholesky"}
        linear = {
            "squared_error": linear_model.RidgeCV(np.logspace(-3, 4, 15)),
            "poisson": linear_model.PoissonRegressor(**glm),
            "gamma": linear_model.GammaRegressor(**glm),
        }[family]
        booster = ensemble.HistGradientBoostingRegressor
        settings = {"loss": "absolute_error" if loss == "absolute" else family}

    def boosting(leaves: int, share: float) -> Any:
        rows = int(np.clip(share * len(y), 5, 200))
        return booster(
            max_leaf_nodes=leaves,
            min_samples_leaf=rows,
            l2_regularization=1,
            early_stopping=False,
            **settings,
        )

    learners = {"linear": linear}
    if classes <= MOST_BOOSTED_CLASSES:
        learners["shallow boosting"] = boosting(4, 0.01)
    if classes <= 2:
        learners["deep boosting"] = boosting(20, 0.002)
    else:
        learners["forest"] = ensemble.ExtraTreesClassifier(50, min_samples_leaf=3, max_features=0.3)
    models = {
        name: make_pipeline(_preparation(X, classes, seed), m) for name, m in learners.items()
    }
    if not isinstance(linear, linear_model.RidgeCV):  # one wild input must not overflow the link
        clip = preprocessing.FunctionTransformer(np.clip, kw_args={"min": -10, "max": 10})
        models["linear"].steps.insert(1, ("clip", clip))
    return {"baseline": baseline} | models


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
