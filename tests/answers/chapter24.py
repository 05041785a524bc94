"""Answers to chapter 24's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd


def conformal(scores):
    rank = int(np.ceil(0.9 * (len(scores) + 1)))
    return np.append(np.sort(scores), np.inf)[rank - 1]


def scores_of(p_held, labels):
    return 1 - p_held[np.arange(len(labels)), labels]


def within_the_margin(p_held, labels, p_new):
    return 1 - p_new <= conformal(scores_of(p_held, labels))


def by_lists(p_held, labels, p_new):
    q = conformal([1 - row[label] for row, label in zip(p_held, labels, strict=True)])
    return [[p >= 1 - q for p in row] for row in p_new]


def as_frame(p_held, labels, p_new):
    return pd.DataFrame(p_new).ge(1 - conformal(scores_of(p_held, labels)))


def plain_quantile(p_held, labels, p_new):
    return 1 - p_new <= np.quantile(scores_of(p_held, labels), 0.9)


def chance_above_the_margin(p_held, labels, p_new):
    return p_new >= conformal(scores_of(p_held, labels))


def scores_the_likeliest_class(p_held, labels, p_new):
    return 1 - p_new <= conformal(1 - p_held.max(axis=1))


def by_list(errors, q, step):
    margins = []
    for error in errors:
        margins.append(q)
        q += 0.9 * step if error > q else -0.1 * step
    return margins


def by_array(errors, q, step):
    margins = np.full(len(errors), q, dtype=float)
    for i in range(1, len(errors)):
        margins[i] = margins[i - 1] + step * ((errors[i - 1] > margins[i - 1]) - 0.1)
    return margins


def one_too_many(errors, q, step):
    return by_list([*errors, 0], q, step)


def after_the_update(errors, q, step):
    return one_too_many(errors, q, step)[1:]


def against_the_first_margin(errors, q, step):
    return q + step * np.r_[0, np.cumsum((errors > q) - 0.1)[:-1]]


RIGHT = {
    "24.1": [[18 / 21, 19 / 21], (0.86, 0.9), [0.857, 0.905]],
    "24.2": [within_the_margin, by_lists, as_frame],
    "24.3": [["b", "d"], {"d", "b"}, "B, D"],
    "24.4": [by_list, by_array],
}
WRONG = {
    "24.1": [[0.9, 0.95], [18 / 21, 20 / 21], [19 / 21, 18 / 21], [85.7, 90.5]],
    "24.2": [plain_quantile, chance_above_the_margin, scores_the_likeliest_class],
    "24.3": [["b", "c", "d"], ["a"], ["d"]],
    "24.4": [after_the_update, one_too_many, against_the_first_margin],
}
