"""Answers to chapter 3's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from scipy.special import expit


def recipe(chance):
    def draw(rng, n):
        X = rng.random((n, 2))
        return X, (rng.random(n) < chance(*X.T)).astype(int)

    return draw


def disc_as_booleans(rng, n):
    X = rng.random((n, 2))
    return X, np.hypot(*(X - 0.5).T) < 0.38


def chessboard_as_floats(rng, n):
    X = rng.random((n, 2))
    return X, np.floor(6 * X).sum(axis=1) % 2


def corner_as_a_frame(rng, n):
    X = pd.DataFrame(rng.random((n, 2)), columns=["a", "b"])
    return X, ((X.a > 0.3) & (X.b > 0.3)).astype(int)


def off_the_square(rng, n):
    X = rng.normal(size=(n, 2))
    return X, (np.hypot(*X.T) < 1).astype(int)


halves = recipe(lambda a, b: a + b > 1)

RIGHT = {
    "3.1": [[4.4, 3], ((5 * 10 + 20 * 3) / 25, 0.3 * 10), np.array([4.40, 3.00])],
    "3.2": [["a", "d"], "a, d", {"d", "a"}, ("A", "D"), "a and d"],
    "3.3": [
        [2, -4, 32],
        [1 / 0.5, -4.0, 2**5],
        [*np.linalg.solve([[0.5, 0], [1, 0.5]], [1, 0]), 32],
    ],
    "3.4a": [recipe(lambda a, b: expit(4 * (a + b - 1)))],
    "3.4b": [chessboard_as_floats],
    "3.4c": [disc_as_booleans],
    "3.4d": [corner_as_a_frame],
}
WRONG = {
    "3.1": [[2, 0], [5, 3], [3.2, 1.5]],
    "3.2": [["d"], ["a", "b", "d"], ["c", "d"]],
    "3.3": [[2, -2, 32], [2, -4, 10], [2, -4, 31]],
    "3.4a": [halves],
    "3.4b": [lambda rng, n: rng.random((n, 2))],
    "3.4c": [off_the_square],
    "3.4d": [recipe(lambda a, b: a > 2)],
}
