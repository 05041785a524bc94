"""A statsmodels GLM, written as a formula, that scikit-learn can cross-validate."""

import warnings
from copy import deepcopy
from functools import partial, update_wrapper
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags, Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from helpers._arguments import as_column, as_numbers, as_weights, check_aligned, refuse_rows
from helpers._arrays import Array, Floats

# statsmodels and formulaic are slow to load, so each function imports what it needs of them.

FAMILIES = ("gaussian", "binomial", "poisson", "gamma", "quasibinomial", "quasipoisson")
ALIASED = 1e-9  # a column is redundant if the earlier ones leave less than this share of it
REMEDY = "Merge rare levels, or drop the term."
NO_FIT = "The fit did not converge. Try fewer terms, or another link."


def _is_binomial(model: "FormulaModel") -> bool:
    name = model.family if isinstance(model.family, str) else type(model.family).__name__
    return name.lower() == "binomial"


class FormulaModel(BaseEstimator):
    """A generalised linear model, as R's ``glm`` fits it, in the form of a scikit-learn estimator.

    Parameters
    ----------
    formula : str
        The right side alone, such as ``"bs(age, df=4) + C(area) + np.log(value)"``, in the syntax
        of formulaic. It can call ``np``, ``pd``, ``C``, ``I``, ``poly`` and the splines ``bs``
        and ``cr``, which learn their knots from the training rows and extend beyond them. An
        array's columns are named ``x0``, ``x1`` and so on.
    family : statsmodels family or str, optional
        Such as ``sm.families.Tweedie(var_power=1.5)``, or "gaussian" (the default), "binomial",
        "poisson", "gamma", "quasibinomial" or "quasipoisson". A name gets R's default link, which
        for "gamma" is the inverse. A binomial model is a classifier of any two labels. To
        cross-validate proportions, use "quasibinomial": the same fit, as a regressor.

    Attributes
    ----------
    results_ : statsmodels results
        The fit, for ``summary()``, ``params`` and `criteria`. Redundant columns are left out.
    classes_ : array
        A binomial model's two labels, in order. The model is for the chance of the second.

    Notes
    -----
    Weights are exposures, as everywhere. In place of an offset, fit the rate and weight it by
    the exposure; weight a proportion by its number of trials.

    No row is ever dropped. A gap in a column that the formula uses is an error. So is a row that
    the training rows say nothing about, such as one with a level that they lack.

    Examples
    --------
    >>> zones = ["city", "city", "country"]
    >>> policies = pd.DataFrame({"zone": zones, "years": [1.0, 3, 4]})
    >>> rate = [2, 2, 1] / policies["years"]
    >>> model = hp.FormulaModel("zone", "poisson")
    >>> model = model.fit(policies, rate, policies["years"])
    >>> model.predict(policies).round(2).tolist()
    [1.0, 1.0, 0.25]
    """

    def __init__(self, formula: str, family: Any = None) -> None:
        self.formula = formula
        self.family = family

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit by maximum likelihood, with each row's exposure as its weight."""
        _check_formula(self.formula)
        family = _family(self.family)
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        weights = np.ones(len(y)) if sample_weight is None else as_weights(sample_weight)
        target = self._encode(y) if _is_binomial(self) else as_numbers("y", y)
        _check_range(target, family)
        design, self._terms = _design(self.formula, X)
        _refuse_statistics(self._terms, X, design)

        used = weights > 0
        design, target, weights = design[used], target[used], weights[used]
        self._kept, self._aliases = _independent_columns(design.to_numpy())
        self._sizes = design.abs().max().to_numpy()
        quasi = isinstance(self.family, str) and self.family.lower().startswith("quasi")
        self.results_ = _fit_glm(design.loc[:, self._kept], target, weights, family, quasi)
        return self

    def predict(self, X: Any) -> Array:
        """Predict on the scale of y: the mean, or the likelier label if y held labels."""
        mean = self._mean(X)
        if _is_binomial(self) and not self._proportions:
            return self.classes_[(mean > 0.5).astype(int)]
        return mean

    @available_if(_is_binomial)
    def predict_proba(self, X: Any) -> Floats:
        """Return the chance of each of the two classes."""
        chance = self._mean(X)
        return np.column_stack([1 - chance, chance])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return scikit-learn's default score: accuracy for labels, and otherwise R-squared."""
        predicted = self.predict(X)
        measure = accuracy_score if _is_binomial(self) and not self._proportions else r2_score
        return float(measure(y, predicted, sample_weight=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.categorical = tags.input_tags.string = True
        if _is_binomial(self):
            tags.estimator_type = "classifier"
            tags.classifier_tags = ClassifierTags(multi_class=False)
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    def _encode(self, y: Any) -> Floats:
        """Turn two labels into 0 and 1. Proportions stay as they are."""
        labels = as_column("y", y)
        self._proportions = labels.dtype.kind == "f" and bool((labels % 1).any())
        if self._proportions:
            self.classes_ = np.array([0, 1])
            return labels.astype(float)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"A binomial model needs two classes, not {len(self.classes_)}.")
        return codes.astype(float)

    def _mean(self, X: Any) -> Floats:
        check_is_fitted(self, "results_")
        design = _design(self._terms, X)[0]
        kept, redundant = design.to_numpy()[:, self._kept], design.to_numpy()[:, ~self._kept]
        # A column that was redundant in training has no coefficient, so it must be so here too.
        size = np.abs(kept) @ np.abs(self._aliases) + self._sizes[~self._kept]
        unknown = np.abs(redundant - kept @ self._aliases) > 1e-6 * size
        if unknown.any():
            column = design.columns[~self._kept][unknown.any(axis=0).argmax()]
            raise ValueError(
                f"The row at position {unknown.any(axis=1).argmax()} has a level or combination "
                f"that the training rows lack, so the effect of {column} is unknown. {REMEDY}"
            )
        return self.results_.predict(kept)


def _family(family: Any) -> Any:
    from statsmodels.genmod import families

    if isinstance(family, families.Family):
        return deepcopy(family)  # statsmodels writes to it
    name = "gaussian" if family is None else str(family).lower()
    if name not in FAMILIES:
        raise ValueError(
            f"family must be one of {', '.join(FAMILIES)}, or an instance such as "
            f"sm.families.Tweedie(var_power=1.5), not {family!r}."
        )
    return getattr(families, name.removeprefix("quasi").title())()


def _check_range(y: Floats, family: Any) -> None:
    """Refuse values that the family cannot produce, many of which statsmodels would fit."""
    name = type(family).__name__
    power = getattr(
        family, "var_power", {"Gaussian": 0, "Gamma": 2, "InverseGaussian": 3}.get(name, 1)
    )
    rule = f"The {name} family cannot be fitted, as y is"
    refuse_rows((y < 0) & (power > 0), f"{rule} negative")
    refuse_rows((y == 0) & (power >= 2), f"{rule} zero")
    refuse_rows((y > 1) & (name == "Binomial"), f"{rule} above 1")
    if power > 0 and not y.any():
        raise ValueError(f"{rule} zero in every row.")


def _check_formula(formula: Any) -> None:
    """Insist on a right side, and nothing else."""
    from formulaic.errors import FormulaicError
    from formulaic.parser.algos import tokenize

    if not isinstance(formula, str) or not formula.strip():
        raise ValueError(f'formula must be text such as "age + C(area)", not {formula!r}.')
    try:
        tokens = list(tokenize(formula.strip().removeprefix("~")))
    except FormulaicError as error:
        raise ValueError(f"The formula cannot be read: {error}") from error
    for token in tokens:
        if token.kind is token.Kind.OPERATOR and {"~", "|"} & set(token.token):
            raise ValueError(f"{formula!r} must be one right side, with no ~ or |: y goes to fit.")
        if token.token.startswith("offset("):
            raise ValueError("In place of an offset, fit the rate, with the exposure as weights.")


def _design(terms: Any, X: Any) -> tuple[pd.DataFrame, Any]:
    """Return the design matrix of a formula, or of terms already learnt, and those terms."""
    from formulaic import model_matrix
    from formulaic.errors import DataMismatchWarning, FormulaicError
    from formulaic.transforms import basis_spline

    # Held-out rows often lie beyond the training range. R extends a spline; formulaic must be told.
    extending = update_wrapper(partial(basis_spline, extrapolation="extend"), basis_spline)
    frame = _as_frame(X)
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter(
                "error", DataMismatchWarning
            )  # or a new level counts as the first
            design = model_matrix(
                terms, frame, context={"pd": pd, "bs": extending}, na_action="raise"
            )
    except DataMismatchWarning as mismatch:
        levels = str(mismatch).partition("): ")[2].rpartition(". They")[0]
        raise ValueError(f"The training rows lack the levels {levels}. {REMEDY}") from None
    except (FormulaicError, SyntaxError, TypeError, ValueError) as error:
        raise ValueError(f"The formula cannot be worked out for these rows: {error}") from error
    terms, design = design.model_spec, pd.DataFrame(design.to_numpy(float), columns=design.columns)
    if "Intercept" in terms.required_variables:
        raise ValueError("A column named Intercept would replace the model's own. Rename it.")
    for name in frame.columns.intersection(sorted(terms.required_variables)):
        refuse_rows(frame[name].isna().to_numpy(), f"{name} is missing (NaN)")
    for name, column in design.items():
        refuse_rows(~np.isfinite(column.to_numpy()), f"{name} is infinite or undefined")
    return design, terms


def _refuse_statistics(terms: Any, X: Any, design: pd.DataFrame) -> None:
    """Refuse a term such as x - x.mean(), which would be worked out afresh from the test rows."""
    frame = _as_frame(X)
    ranks = frame.select_dtypes("number").filter(terms.required_variables).rank().sum(axis=1)
    lowest = ranks.nsmallest(min(len(frame) // 3 + 1, 50)).index
    differs = ~np.isclose(_design(terms, frame.loc[lowest])[0], design.loc[lowest], 1e-9, 1e-12)
    if differs.any():
        raise ValueError(
            f"The term {design.columns[differs.any(axis=0).argmax()]} depends on the other rows. "
            "Use center, scale or fixed numbers, which keep their meaning on new rows."
        )


def _as_frame(X: Any) -> pd.DataFrame:
    """Return a pandas copy, whose columns have types that formulaic reads as R would."""
    frame = pd.DataFrame(X.to_pandas() if hasattr(X, "to_pandas") else X).infer_objects()
    frame.columns = [name if isinstance(name, str) else f"x{name}" for name in frame.columns]
    if frame.columns.has_duplicates:
        raise ValueError(f"X has two columns named {frame.columns[frame.columns.duplicated()][0]}.")
    for name, column in frame.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            frame[name] = column.cat.remove_unused_categories()
        elif column.dtype.kind in "iuf":
            frame[name] = column.astype(float)  # powers of integers overflow without a word
        elif column.dtype.kind != "b" and pd.api.types.is_string_dtype(column.dtype):
            frame[name] = column.astype(object)
    return frame.reset_index(drop=True)


def _independent_columns(design: Floats) -> tuple[Array, Floats]:
    """Keep each column that adds to those before it, as R does. Write the rest in their terms."""
    triangle = np.asarray(np.linalg.qr(design, mode="r"))  # the same geometry, in fewer rows
    lengths = np.linalg.norm(triangle, axis=0)
    kept, basis = np.zeros(len(lengths), dtype=bool), np.empty((len(triangle), 0))
    for j, column in enumerate(triangle.T):
        for _ in range(2):  # the second pass removes the rounding error of the first
            column = column - basis @ (basis.T @ column)
        if np.linalg.norm(column) > ALIASED * lengths[j]:
            kept[j], basis = True, np.column_stack([basis, column / np.linalg.norm(column)])
    if not kept.any():
        raise ValueError("The formula leaves nothing to fit.")
    return kept, np.linalg.solve(basis.T @ triangle[:, kept], basis.T @ triangle[:, ~kept])


def _fit_glm(design: pd.DataFrame, y: Floats, weights: Floats, family: Any, quasi: bool) -> Any:
    """Fit in standard units, as statsmodels loses a column whose units are far from the rest's."""
    from statsmodels.genmod.generalized_linear_model import GLM
    from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

    units = design.abs().max().to_numpy()
    # statsmodels stops once deviance / scale settles, so this scale makes its tolerance relative.
    spread = family.deviance(y, np.average(y, weights=weights), weights) if np.ptp(y) else 1.0
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        if type(family).__name__ != "Binomial":  # for the others it means only a close fit
            warnings.simplefilter("ignore", PerfectSeparationWarning)
        standard = GLM(y, design.to_numpy() / units, deepcopy(family), var_weights=weights)
        if type(family).__name__ == "Tweedie" and type(family.link).__name__ == "Log":
            # Without R's floor on the mean, a level that has no cost never settles.
            standard.family.fitted = lambda eta: np.maximum(np.exp(eta), np.finfo(float).eps)
        try:
            search = standard.fit(scale=spread, tol=1e-11)
        except ValueError as overflow:
            raise ValueError(NO_FIT) from overflow
        if not np.ptp(search.fit_history["deviance"][-2:]) < 1e-8:  # about R's tolerance
            raise ValueError(NO_FIT)
        model = GLM(pd.Series(y, design.index, name="y"), design, family, var_weights=weights)
        scale = 1.0 if search.pearson_chi2 == 0 else "X2" if quasi else None
        results = model.fit(search.params / units, maxiter=0, scale=scale)
    results._results.normalized_cov_params = search.normalized_cov_params / np.outer(units, units)
    results._results.fit_history, results._results.converged = search.fit_history, True
    return results
