"""Answers to chapter 12's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd


def by_the_hint(person, rng):
    people = np.unique(person)
    drawn = rng.choice(people, len(people))
    return np.concatenate([np.flatnonzero(person == one) for one in drawn])


def by_groupby(person, rng):
    rows = list(pd.Series(person).groupby(person).indices.values())
    return [row for i in rng.integers(len(rows), size=len(rows)) for row in rows[i]]


def by_counts(person, rng):
    people, which = np.unique(person, return_inverse=True)
    times = rng.multinomial(len(people), np.full(len(people), 1 / len(people)))
    return np.repeat(np.arange(len(person)), times[which])


def by_merging(person, rng):
    rows = pd.DataFrame({"person": person}).reset_index()
    drawn = rows[["person"]].drop_duplicates().sample(frac=1, replace=True, random_state=rng)
    return drawn.merge(rows)["index"]


def each_person_once(person, rng):
    people = np.unique(person)
    return np.flatnonzero(np.isin(person, rng.choice(people, len(people))))


def rows_not_people(person, rng):
    return rng.integers(len(person), size=len(person))


def people_by_their_rows(person, rng):
    drawn = rng.choice(person, len(np.unique(person)))
    return np.concatenate([np.flatnonzero(person == one) for one in drawn])


RIGHT = {
    "12.1": [[10.2156, 26], (1000 * 0.632**10, 26), [10.2, 26.0], [10, 26]],
    "12.2": [by_the_hint, by_groupby, by_counts, by_merging],
    "12.3": ["b", "B", "(b)"],
    "12.4": [1 - 1 / (2 * 0.632), 1 - 0.5 / (1 - np.exp(-1)), 0.209, 0.21],
    "12.5": [[0.70, 0.26, 1.44], (19 / 27, 7 / 27, 1.4383), [0.704, 0.259, 1.438]],
}
WRONG = {
    "12.1": [[10.2, 25], [10.2, 25.12], [0.045, 12]],
    "12.2": [each_person_once, rows_not_people, people_by_their_rows],
    "12.3": ["a", "c", "d"],
    "12.4": [0.791, 0.5, 0.368],
    # At most 2, not exactly 2; the variance; resamples counted without their order.
    "12.5": [[0.70, 0.30, 1.44], [0.70, 0.26, 2.07], [0.6, 0.3, 1.63]],
}
