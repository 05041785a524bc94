"""Checks for the exercises on ranges for one prediction."""

import numpy as np

from helpers._arrays import Array, Floats, Indices

from . import Check, Choice, Function, Value


def chances_and_labels(rng: np.random.Generator) -> tuple[Floats, Indices, Floats]:
    held, new = rng.dirichlet(np.ones(4), 25), rng.dirichlet(np.ones(4), 200)
    return held, rng.multinomial(1, held).argmax(axis=1), new


def sets(chances: Floats, p_new: Floats, extra: int = 1) -> Array:
    """Mark the classes whose scores are within the margin that these chances set."""
    rank = int(np.ceil(0.9 * (len(chances) + extra)))
    return 1 - p_new <= np.sort(1 - chances)[rank - 1]


def of_true_class(p: Floats, labels: Indices) -> Floats:
    return p[np.arange(len(labels)), labels]


def margins(errors: Floats, q: float, step: float, share: float = 0.1) -> Floats:
    """Return the margin before each row, and the one after the last."""
    path = [q]
    for error in errors:
        path.append(path[-1] + step * ((error > path[-1]) - share))
    return np.array(path)


CHECKS: dict[str, Check] = {
    "24.1": Value(
        [18 / 21, 19 / 21],
        parts=["Share covered by their margin", "Share covered by the conformal margin"],
        mistakes={
            "The new row takes a rank too, so there are more than twenty places.": [0.9, 0.95],
            "Count the piece below the smallest error too.": [17 / 21, 18 / 21],
            "Give shares between 0 and 1, not percentages.": [1800 / 21, 1900 / 21],
        },
    ),
    "24.2": Function(
        lambda p, labels, p_new: sets(of_true_class(p, labels), p_new),
        chances_and_labels,
        mistakes={
            "Score each calibration row by its true class, and not by its likeliest.": (
                lambda p, labels, p_new: sets(p.max(axis=1), p_new)
            ),
            "Your margin is a little too small. The rank counts the new row too.": (
                lambda p, labels, p_new: sets(of_true_class(p, labels), p_new, extra=0)
            ),
            "Your margin is an ordinary quantile. Take the conformal rank instead.": (
                lambda p, labels, p_new: 1 - p_new <= np.quantile(1 - of_true_class(p, labels), 0.9)
            ),
            "Those are the classes to leave out.": (
                lambda p, labels, p_new: ~sets(of_true_class(p, labels), p_new)
            ),
        },
    ),
    "24.3": Choice(
        {"b", "d"},
        options="abcd",
        mistakes={
            "It assumes one thing. Are her rows like the calibration rows?": {"a"},
            "More rows steady the margin. Do they change what it aims at?": {"b", "c", "d"},
            "Is a row easier to predict if the model has met its recipe?": {"d"},
            "Which way of dealing makes the calibration rows as new as hers?": {"b"},
        },
    ),
    "24.4": Function(
        lambda errors, q, step: margins(errors, q, step)[:-1],
        lambda rng: (rng.exponential(size=30), rng.uniform(1, 2), rng.uniform(0.2, 0.6)),
        mistakes={
            "Each of those margins has already seen its own row's error.": (
                lambda errors, q, step: margins(errors, q, step)[1:]
            ),
            "A miss should move the margin much further than a hit.": (
                lambda errors, q, step: margins(errors, q, step, share=0.9)[:-1]
            ),
        },
    ),
}
