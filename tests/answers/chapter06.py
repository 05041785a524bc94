"""Answers to chapter 6's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.metrics import precision_recall_curve


def corrected_by_odds(chance, kept):
    odds = kept * chance / (1 - chance)
    return odds / (1 + odds)


def corrected_by_log_odds(chance, kept):
    return expit(logit(chance) + np.log(kept))


def corrected_by_counting(chance, kept):
    return [p / (p + (1 - p) / kept) for p in chance]


def chance_scaled(chance, kept):
    return chance * kept


def odds_divided(chance, kept):
    return corrected_by_odds(chance, 1 / kept)


def left_as_odds(chance, kept):
    return kept * chance / (1 - chance)


def threshold_by_running_total(y, chance):
    order = np.argsort(-chance)
    f1 = 2 * np.cumsum(y[order]) / (np.arange(1, len(y) + 1) + y.sum())
    return chance[order][f1.argmax()]


def threshold_by_groups(y, chance):
    totals = pd.Series(y).groupby(chance).agg(["sum", "size"])[::-1].cumsum()
    return (2 * totals["sum"] / (totals["size"] + y.sum())).idxmax()


def threshold_by_loop(y, chance):
    return max(set(chance), key=lambda t: y[chance >= t].sum() / ((chance >= t).sum() + y.sum()))


def threshold_by_scikit_learn(y, chance):
    precision, recall, thresholds = precision_recall_curve(y, chance)
    return thresholds[np.argmax(precision * recall / (precision + recall + 1e-12))]


def threshold_strictly_above(y, chance):
    return max(chance, key=lambda t: y[chance > t].sum() / ((chance > t).sum() + y.sum()))


def threshold_for_accuracy(y, chance):
    return max(chance, key=lambda t: np.mean((chance >= t) == y))


def best_f1_itself(y, chance):
    flagged = chance >= threshold_by_loop(y, chance)
    return 2 * y[flagged].sum() / (flagged.sum() + y.sum())


with_outliers = np.repeat([-1, 1, 100], [48, 48, 4])
spread_out = np.arange(-50, 50)

RIGHT = {
    "6.1": [[0.0045 / 0.05425, 0.0045 / 0.995], [0.083, 0.0045], (90 / 1085, 90 / 19900)],
    "6.2": [0.9515909794092188, 0.952, 0.95],
    "6.3": [corrected_by_odds, corrected_by_log_odds, corrected_by_counting],
    "6.4": [threshold_by_groups, threshold_by_loop, threshold_by_scikit_learn],
    "6.5": [
        (with_outliers, np.repeat([0, 1, 0], [48, 48, 4])),
        ([0] * 50 + [1] * 45 + [-100] * 5, [0] * 50 + [1] * 50),
        (with_outliers[:, None], with_outliers != 1),
        (pd.DataFrame({"x": with_outliers * 1.0}), pd.Series(with_outliers == 1)),
    ],
    "6.6": [[0.75, 0.18], (3 / 4, 54 / 300), [15_000 / 20_000, 0.180]],
}
WRONG = {
    "6.1": [[0.9 / 0.95, 0.9], [0.083, 0.005], [8.3, 0.45]],
    # Of the predicted classes; of the wrong column of chances; the accuracy.
    "6.2": [0.6188, 0.0484, 0.9702],
    "6.3": [chance_scaled, odds_divided, left_as_odds],
    "6.4": [
        threshold_strictly_above,
        threshold_for_accuracy,
        best_f1_itself,
        threshold_by_running_total,  # it can stop among rows that share a chance
    ],
    "6.5": [
        (spread_out, spread_out > 0),
        (spread_out, spread_out % 2),
        (with_outliers * 10, with_outliers == 1),
    ],
    # Ties as losses; ties left out; Brier scores summed over the grades.
    "6.6": [[0.615, 0.18], [0.842, 0.18], [0.75, 0.54]],
}
