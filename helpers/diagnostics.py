"""Calibration: what happened against what was predicted, by band or by segment."""

from dataclasses import dataclass, field
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import special, stats
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor

from helpers._arguments import (
    as_column,
    as_numbers,
    as_weights,
    check_aligned,
    check_share,
    refuse_rates_without_exposure,
)
from helpers._arrays import Floats, Indices, ratio
from helpers.plots import colours, plot_intervals
from helpers.results import Result, four_digits

BANDS = 10


@dataclass(frozen=True, repr=False, eq=False)
class Calibration(Result):
    """Actual against predicted. A calibrated model has ratios of 1 and a slope of 1.

    Attributes
    ----------
    table : pandas.DataFrame
        One row a band or segment. ``actual`` and ``predicted`` are weighted means, ``ratio`` is
        actual over predicted, and ``lower`` and ``upper`` bound the ratio.
    ratio, ratio_lower, ratio_upper : float
        The same over all rows: calibration in the large. Above 1, the predictions are too low.
    slope, slope_lower, slope_upper : float
        The calibration slope. Below 1, the predictions are too spread out, as after overfitting.
    scale : {"logit", "log", "identity"}
        The scale of the slope.
    why_no_slope : str
        Empty, unless the slope is undefined (NaN).

    Examples
    --------
    >>> hp.calibration([0, 1, 0, 1], [0.5, 0.5, 0.5, 0.5]).why_no_slope
    'the prediction is flat'
    """

    table: pd.DataFrame
    ratio: float
    ratio_lower: float
    ratio_upper: float
    slope: float
    slope_lower: float
    slope_upper: float
    scale: str
    why_no_slope: str
    level: float
    _actual_limits: Floats = field(repr=False)
    _by_segment: bool = field(repr=False)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the bands beside the diagonal, or each segment's ratio beside 1."""
        interval = f"({100 * self.level:g}% interval)"
        if self._by_segment:
            # The wide bar of one tiny segment runs off the edge, or it would squash the rest.
            ratios = self.table[["ratio", "lower", "upper"]]
            edge = max(3, 1.5 * ratios["ratio"].abs().replace(np.inf, 0).max())
            label = f"actual / predicted {interval}"
            ax = plot_intervals(ratios.clip(-2 * edge, 2 * edge), label=label, reference=1, ax=ax)
            left = max(ax.get_xlim()[0], -edge if ratios["lower"].min() < 0 else -edge / 20)
            ax.set_xlim(left, min(ax.get_xlim()[1], edge))
            return ax
        if ax is None:
            _, ax = plt.subplots(figsize=(4.6, 4.2), layout="constrained")
        predicted = self.table["predicted"]
        on_diagonal = (predicted.iloc[0], predicted.iloc[0])
        ax.axline(on_diagonal, slope=1, color=colours.truth, linewidth=1, linestyle="--")
        ax.vlines(predicted, *self._actual_limits, color=colours.model)
        ax.plot(predicted, self.table["actual"], "o", color=colours.model)
        ax.set(xlabel="predicted", ylabel=f"actual {interval}")
        return ax

    def _shown(self) -> pd.DataFrame:
        return self.table.rename_axis(index=None, columns=self.table.index.name)

    def _overall(self) -> str:
        said = "Overall ratio {} ({} to {}). ".format(
            *map(four_digits, (self.ratio, self.ratio_lower, self.ratio_upper))
        )
        if self.why_no_slope:
            return f"{said}No slope: {self.why_no_slope}."
        return said + "Slope {} ({} to {}), on the {} scale.".format(
            *map(four_digits, (self.slope, self.slope_lower, self.slope_upper)), self.scale
        )

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self._overall()}"

    def _repr_html_(self) -> str:
        return f"{super()._repr_html_()}<p>{self._overall()}</p>"


def calibration(
    y: Any, predicted: Any, *, weights: Any = None, by: Any = None, level: float = 0.95
) -> Calibration:
    """Set what happened against what was predicted, by band of the prediction or by segment.

    Parameters
    ----------
    y : array
        Amounts, rates, or 0/1 or boolean outcomes. For other labels, pass ``y == "yes"``.
    predicted : array
        Held-out predictions on the scale of y: chances for outcomes, and rates for rates. It may
        be a column of ``compare(...).predictions``, with y, weights and `by` just as `compare`
        had them: their rows are then looked up, and a row tested twice counts the first time.
    weights : array, optional
        Each row's exposure.
    by : array, optional
        Each row's segment. Rows without a label make a segment of their own. By default there are
        ten bands of about equal weight, or fewer, as tied predictions stay together.
    level : float, default 0.95

    Returns
    -------
    Calibration
        With ``table``, ``ratio``, ``slope`` and ``plot()``.

    Notes
    -----
    The slope is that of a GLM of y on the prediction, on a scale set by one rule. If y is all 0
    and 1 and the predictions lie from 0 to 1, it is the logit. Otherwise it is the log (a
    quasi-Poisson fit) if nothing is negative, and the identity if anything is.

    The intervals take the predictions as fixed and the rows as independent. For outcomes they
    are Clopper and Pearson's. For counts and costs they are gamma intervals, after Fay and Feuer
    (1997), with the dispersion measured and not assumed. They usually err wide, but fall a little
    short on a small sample whose total rests on a few large costs.

    Examples
    --------
    >>> claims = np.array([3, 5, 4, 16, 19, 13])
    >>> years = np.array([40, 50, 30, 45, 50, 25])
    >>> zone = ["country"] * 3 + ["city"] * 3
    >>> flat = np.full(6, 0.2)
    >>> result = hp.calibration(claims / years, flat, weights=years, by=zone)
    >>> result.ratio, result.table["ratio"].round(2).to_dict()
    (1.25, {'city': 2.0, 'country': 0.5})
    """
    check_share("level", level)
    rows = _matched_rows(y, predicted, weights, by)
    y, predicted, weights = (rows[name].to_numpy() for name in ("y", "predicted", "weights"))
    outcomes = np.isin(y, (0, 1)).all()
    if outcomes and predicted.min() < 0:
        raise ValueError(
            'y holds outcomes, but some predictions are negative. Under loss="auc" they are '
            'scores: for chances, use loss="log". Clip those of a linear model to 0 and 1.'
        )
    if outcomes and predicted.max() <= 1:
        scale = "logit"
    else:
        scale = "log" if min(y.min(), predicted.min()) >= 0 else "identity"

    if by is None:
        group = _bands(predicted, weights)
        names = pd.RangeIndex(1, group.max() + 2, name="band")
    else:
        group, names = pd.factorize(rows["by"], sort=True, use_na_sentinel=False)
        names = pd.Index(names, name="segment")
    table, limits = _summarise(y, predicted, weights, group, scale, level)
    overall = _summarise(y, predicted, weights, np.zeros_like(group), scale, level)[0].iloc[0]
    slope, margin, why_no_slope = _slope(y, predicted, weights, scale, level)
    return Calibration(
        table=table.set_axis(names),
        ratio=float(overall["ratio"]),
        ratio_lower=float(overall["lower"]),
        ratio_upper=float(overall["upper"]),
        slope=slope,
        slope_lower=slope - margin,
        slope_upper=slope + margin,
        scale=scale,
        why_no_slope=why_no_slope,
        level=level,
        _actual_limits=limits,
        _by_segment=by is not None,
    )


def _matched_rows(y: Any, predicted: Any, weights: Any, by: Any) -> pd.DataFrame:
    """Check the columns, and set each prediction beside its own row. Weightless rows go."""
    if y is None or predicted is None:
        raise ValueError("Both y and predicted are needed.")
    check_aligned(y=y, weights=weights, by=by)
    index = predicted.index if isinstance(predicted, pd.Series | pd.DataFrame) else pd.Index([])
    held_out = list(index.names) in (["split", "row"], ["row"])
    if held_out and isinstance(y, pd.Series | pd.DataFrame):
        held_out = not y.index.equals(index) or index.nlevels > 1
    if not held_out:
        check_aligned(y=y, predicted=predicted, weights=weights, by=by)
    if len(y) == 0:
        raise ValueError("There are no rows.")
    if np.ndim(predicted) == 2 and np.shape(predicted)[1] > 1:
        raise ValueError("predicted has several columns. Pick one model's, and one class's.")
    if np.ndim(by) > 1:
        raise ValueError(f"by must be one column, but its shape is {np.shape(by)}.")
    weights = np.ones(len(y)) if weights is None else as_weights(weights)
    refuse_rates_without_exposure(y, weights)
    if pd.api.types.infer_dtype(as_column("y", y)) == "string":
        raise ValueError('y holds text. Say which class was predicted, as in y == "yes".')
    rows = pd.DataFrame({"y": as_numbers("y", y), "weights": weights})
    if by is not None:
        rows["by"] = pd.Series(by).array
    predicted = as_numbers("predicted", predicted)
    if held_out:
        position = index.get_level_values("row").to_numpy()
        in_step = isinstance(y, pd.Series | pd.DataFrame) and (
            y.index.equals(index) or np.array_equal(y.index, position)
        )
        if not in_step:
            _check_original_order(rows["y"].to_numpy(), predicted, index)
            rows = rows.iloc[position]
        rows = rows.assign(predicted=predicted)[~pd.Index(position).duplicated()]
    else:
        rows = rows.assign(predicted=predicted)
    as_weights(rows["weights"])
    return rows[rows["weights"] > 0]


def _check_original_order(y: Floats, predicted: Floats, index: pd.Index) -> None:
    """Refuse a y that was cut or reordered to suit the predictions, and would be so twice."""
    position = index.get_level_values("row").to_numpy()
    reordered = position.max() >= len(y)
    if not reordered and len(y) == len(position):
        # Within splits, ranks of unrelated rows agree only by chance. These sums are then about 0.
        actual, ranks = stats.rankdata(y), pd.Series(stats.rankdata(predicted), index)
        ranks -= ranks.groupby("split").transform("mean") if index.nlevels > 1 else ranks.mean()
        as_given, looked_up = actual @ ranks.to_numpy(), actual[position] @ ranks.to_numpy()
        chance = actual.std() * np.linalg.norm(ranks)
        cut = position.max() < len(y) - 1 and len(np.unique(position)) == len(position)
        reordered = cut or as_given - max(looked_up, 0) > 4 * chance
    if reordered:
        raise ValueError(
            "predicted names its rows by position, but y does not seem to hold the rows that were "
            "cross-validated, in their first order. Pass y, weights and by as compare had them. "
            "If you have matched the rows yourself, pass predicted.to_numpy()."
        )


def _bands(predicted: Floats, weights: Floats) -> Indices:
    """Put each distinct prediction in the band that holds the middle of its weight."""
    which = np.unique(predicted, return_inverse=True)[1]
    share = np.bincount(which, weights) / weights.sum()
    band = np.minimum(np.floor(BANDS * (share.cumsum() - share / 2)), BANDS - 1)
    return np.unique(band, return_inverse=True)[1][which]


def _summarise(
    y: Floats, predicted: Floats, weights: Floats, group: Indices, scale: str, level: float
) -> tuple[pd.DataFrame, Floats]:
    """Return the table of ratios, and the limits of each group's actual mean."""
    exposure = np.bincount(group, weights)
    actual, expected = np.bincount(group, weights * y), np.bincount(group, weights * predicted)
    tail = (1 - level) / 2
    if scale == "logit":
        limits = _chance_limits(actual / exposure, weights, group, tail)
    else:
        limits = _total_limits(y, predicted, weights, group, scale, tail) / exposure
    table = pd.DataFrame({"actual": actual / exposure, "predicted": expected / exposure})
    table["ratio"] = table["actual"] / table["predicted"]
    with np.errstate(divide="ignore", invalid="ignore"):  # where 0 was predicted
        ends = limits / (expected / exposure)
    table["lower"], table["upper"] = np.where(expected < 0, ends[::-1], ends)
    return table, limits


def _chance_limits(share: Floats, weights: Floats, group: Indices, tail: float) -> Floats:
    """Clopper and Pearson's limits, on the number of equal rows that the weights are worth."""
    size = np.bincount(group, weights) ** 2 / np.bincount(group, weights**2)
    if not share.any():  # nothing then shows that y is not a rate, whose size is its exposure
        size = np.minimum(size, np.bincount(group, weights))
    events, others = size * share, size * (1 - share)
    lower = np.where(events > 0, special.betaincinv(events, others + 1, tail), 0)
    upper = np.where(others > 0, special.betaincinv(events + 1, others, 1 - tail), 1)
    return np.array([lower, upper])


def _total_limits(
    y: Floats, predicted: Floats, weights: Floats, group: Indices, scale: str, tail: float
) -> Floats:
    """Limits for each group's total of weight times y."""
    size, total = np.bincount(group), np.bincount(group, weights * y)
    exposure, expected = np.bincount(group, weights), np.bincount(group, weights * predicted)
    if scale == "log":
        fitted = predicted * ratio(total, expected, 0)[group]
    else:
        fitted = predicted + ((total - expected) / exposure)[group]
    residuals = weights * (y - fitted)
    squares = residuals**2 * ratio(size, size - 1, 0)[group]
    informative = size[group] > 1
    if not squares.any():  # no scatter to measure
        return np.outer([0 if y.min() >= 0 else -np.inf, np.inf], np.ones(len(size)))

    # A small group often lacks the large values that it could have had, and looks steadier than
    # it is. So its variance is at least what all the rows suggest, and it leans on them a little.
    freedom = np.minimum(size + 4, len(y) - len(size))
    widening = (stats.t.ppf(tail, freedom) / stats.norm.ppf(tail)) ** 2
    own = np.bincount(group, squares)
    extremes = pd.Series(residuals).groupby(group).agg(["min", "max"]).to_numpy().T
    if y.min() < 0:
        pooled = exposure * squares.sum() / weights[informative].sum()
        margin = stats.norm.isf(tail) * np.sqrt(widening * np.maximum(own, pooled))
        skew = extremes.sum(axis=0)
        return total + np.array([np.minimum(skew, 0) - margin, np.maximum(skew, 0) + margin])

    # The dispersion, variance over mean, is 1 for Poisson counts, and about a claim for costs.
    growth = np.ones(len(size))
    if scale == "log" and expected.all():
        growth = (expected / exposure) ** (_variance_power(y, predicted, weights, squares) - 1)
    pooled = growth * ratio(squares.sum(), (total * growth)[size > 1].sum(), np.inf)
    dispersion = widening * np.maximum(ratio(own, total, 0), pooled)
    lower = np.where(total > 0, dispersion * special.gammaincinv(total / dispersion, tail), 0)
    unseen = np.maximum(dispersion, extremes[1])  # the upper limit allows for one more such value
    mean, variance = total + unseen, dispersion * total + unseen**2
    return np.array([lower, variance / mean * special.gammainccinv(mean**2 / variance, tail)])


def _variance_power(y: Floats, predicted: Floats, weights: Floats, squares: Floats) -> float:
    """Estimate the power of the mean that the variance follows: 1 for counts, 2 for amounts."""
    band = _bands(predicted, weights)
    sums = np.array([np.bincount(band, values) for values in (weights * predicted, squares)])
    usable = sums.all(axis=0)
    if usable.sum() < BANDS / 2 or np.ptp(predicted) < 1e-6 * predicted.max():
        return 1.0
    means, variances = np.log(sums[:, usable] / np.bincount(band, weights)[usable])
    return float(np.clip(stats.linregress(means, variances).slope, 0 if y.all() else 1, 2))


def _slope(
    y: Floats, predicted: Floats, weights: Floats, scale: str, level: float
) -> tuple[float, float, str]:
    """Return the calibration slope and its margin of error, or the reason why there is none."""
    with np.errstate(divide="ignore"):
        x = {"logit": special.logit, "log": np.log, "identity": np.asarray}[scale](predicted)
    certain = np.isinf(x)
    if (y != predicted)[certain].any():
        return np.nan, np.nan, "something happened that was predicted to be impossible"
    # A certainty that came true adds nothing to the likelihood.
    y, x, weights = y[~certain], x[~certain], weights[~certain] / weights.mean()
    if len(y) < 3:
        return np.nan, np.nan, "there are too few rows"
    if np.ptp(x) <= 1e-9 * np.abs(x).max():
        return np.nan, np.nan, "the prediction is flat"
    if scale != "identity":
        events, others = x[y > 0], x[y == 0] if scale == "logit" else x
        if not (events.size and others.size):
            return np.nan, np.nan, "y is the same in every row"
        if events.min() >= others.max() or events.max() <= others.min():
            return np.nan, np.nan, "the predictions separate the events from the other rows"

    design = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std()])
    exact = {"solver": "newton-cholesky", "tol": 1e-10}
    if scale == "logit":
        # So much weight that the penalty, whose name varies between versions, counts for nothing.
        glm = LogisticRegression(**exact).fit(design[:, 1:], y, 1e15 * weights)
        slope, fitted = glm.coef_.item(), glm.predict_proba(design[:, 1:])[:, 1]
        variance = fitted * (1 - fitted)
    elif scale == "log":
        y = y / np.average(y, weights=weights)  # so that the tolerance suits any unit
        glm = PoissonRegressor(alpha=0, **exact).fit(design[:, 1:], y, weights)
        slope, fitted = glm.coef_.item(), glm.predict(design[:, 1:])
        variance = fitted
    else:
        glm = LinearRegression().fit(design[:, 1:], y, weights)
        slope, fitted, variance = glm.coef_.item(), glm.predict(design[:, 1:]), np.ones(len(y))

    # The sandwich variance (HC3) suits any noise, but is erratic with few events. The model's
    # own is the floor.
    inverse = np.linalg.pinv(design.T * (weights * variance) @ design)
    leverage = weights * variance * (design @ inverse * design).sum(axis=1)
    pulls = design @ inverse[1] * weights * (y - fitted) / np.maximum(1 - leverage, 1e-9)
    dispersion = weights @ (y - fitted) ** 2 / variance.sum()
    error = np.sqrt(max(pulls @ pulls, dispersion * inverse[1, 1]))
    margin = stats.t.ppf((1 + level) / 2, len(y) - 2) * error
    return float(slope / x.std()), float(margin / x.std()), ""
