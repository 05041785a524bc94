"""hp.check takes any right form of an answer, and is helpful about the rest."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import helpers as hp
from helpers.checks import Choice, Function, Judge, Value, attempt, marking

DOUBLE = Function(
    lambda x: 2 * x, lambda rng: (rng.normal(size=4),), mistakes={"Halved.": lambda x: x / 2}
)


@pytest.fixture
def mark(monkeypatch):
    def with_check(check, answer):
        monkeypatch.setattr(marking, "checks_of", lambda chapter: {"1.1": check})
        return hp.check("1.1", answer)

    return with_check


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        *[(2, two) for two in (2.0, np.float64(2), np.int8(2), [2], np.array([[2.0]]))],
        *[(0.5, half) for half in (Fraction(1, 2), Decimal("0.5"), pd.Series({"mse": 0.5}))],
        *[([1, 2], form([1, 2])) for form in (tuple, np.array, pd.Series, pd.DataFrame, pd.Index)],
        ([1, 2], pd.Series([1, 2], index=["first", "second"])),
        ({"a": 1, "b": 2}, pd.Series({"b": 2, "a": 1})),
        ({"a": 1, "b": 2}, [1, 2]),
        (True, np.True_),
        ("Ridge", " ridge"),
        (1004.9, 1000),
        (0.36788, 0.37),
        (0.0, 1e-15),
    ],
)
def test_any_right_form_is_accepted(mark, expected, answer):
    assert mark(Value(expected), answer)


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (934, 935),
        (0.36788, 0.4),
        (292.6, 290),
        (2.0, "2.0"),
        (2.0, np.nan),
        (2.0, np.inf),
        (2.0, pd.NA),
        (2.0, []),
        ([2.0, 2.0], 2.0),
        ([1, 2], [2, 1]),
        ({"a": 1, "b": 2}, {"b": 1, "a": 2}),
    ],
)
def test_near_misses_are_refused(mark, expected, answer):
    assert mark(Value(expected), answer).status == "not right yet"


def test_a_wrong_answer_does_not_reveal_the_right_one(mark):
    for answer in (1.0, [1.0, 2.0], "text"):
        assert "73" not in repr(mark(Value(lambda: 73.0), answer))


def unfinished(x):
    factor = ...
    return factor * 2


def not_implemented(x):
    raise NotImplementedError


@pytest.mark.parametrize(
    "answer", [..., None, [1, ...], lambda x: ..., lambda x: None, unfinished, not_implemented]
)
def test_a_blank_is_not_answered_yet(mark, answer):
    verdict = mark(DOUBLE, answer)
    assert verdict.status == "not answered yet" and not verdict


def in_place(x):
    x *= 2
    return x


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda x: x / 2, "Halved."),
        (lambda x: 3 * x, "right on 0 of 5"),
        (lambda x: x.sum(), "should be 4 values, each a number, but it is a number"),
        (lambda x: x[9], "raised IndexError"),
        (lambda x, y: x, "called with (ndarray of shape (4,))"),
        (in_place, "changes its argument number 1"),
        (np.ones(4), "the function itself"),
    ],
)
def test_a_faulty_function_is_told_why(mark, answer, message):
    verdict = mark(DOUBLE, answer)
    assert verdict.status == "not right yet" and message in verdict.message


def test_a_function_is_judged_by_what_it_returns(mark):
    assert mark(DOUBLE, lambda x: [value + value for value in x])
    assert not mark(DOUBLE, lambda x: print(2 * x))


def test_a_function_may_fit_its_model_but_not_add_to_its_table(mark):
    table = pd.DataFrame({"x": [1.0, 2.0, 4.0]})
    judge = Judge(lambda f: None if attempt(f, hp.PolynomialRegression(1), table) else "No.")
    assert mark(judge, lambda model, rows: model.fit(rows, rows.x))
    assert "argument number 2" in mark(judge, lambda m, rows: rows.insert(0, "y", 0) or 1).message
    assert list(table) == ["x"]


def test_choices(mark):
    one, several = Choice("b", "abc"), Choice({"a", "c"}, "abc")
    assert mark(one, "B") and mark(several, ["c", "A"]) and mark(Choice(5, [1, 5]), np.float64(5))
    assert not mark(one, ["a", "b"]) and not mark(several, "a")
    assert mark(one, "z").message == "Choose from 'a', 'b', 'c'."


def test_the_readers_text_stays_text(mark):
    def shouts(x):
        raise ValueError("<b>bold</b>")

    html = mark(DOUBLE, shouts)._repr_html_()
    assert "&lt;b&gt;bold" in html and "<b>" not in html


@pytest.mark.parametrize(
    ("exercise", "message"), [("2.99", "has 2.1, 2.2"), ("99.1", "like"), ("two", "like")]
)
def test_an_unknown_exercise_is_an_error(exercise, message):
    with pytest.raises(ValueError, match=f"no check for exercise.*{message}"):
        hp.check(exercise, 1)


def blind_to_ties(y, chance):
    order = np.argsort(-chance)
    return chance[order][np.argmax(y[order].cumsum() / (np.arange(1, len(y) + 1) + y.sum()))]


@pytest.mark.parametrize(
    "exercise, answer, right",
    [
        ("9.4", 26.9999998, True),
        ("9.4", 26.9, False),
        ("5.3", "(c)", True),
        ("5.3", "c, d", False),
        ("6.4", blind_to_ties, False),
    ],
)
def test_answers_as_readers_give_them(exercise, answer, right):
    assert bool(hp.check(exercise, answer)) == right


@pytest.mark.parametrize("answer", ["a, d", "(a), (d)", "d and a", "A D", "a. and d.", "a & d"])
def test_letters_as_people_write_them(mark, answer):
    assert mark(Choice({"a", "d"}, "abcd"), answer)


@pytest.mark.parametrize(
    ("expected", "answer", "blamed"),
    [(51.96, 52.4, True), (292.6, 290, True), (0.368, 0.4, True), (51.96, 60, False)]
    + [(1400.5, 1000, False), (27, 26.9, False), (2.0, np.nan, False)],
)
def test_rounding_is_blamed_only_when_the_answer_is_close(mark, expected, answer, blamed):
    verdict = mark(Value(expected), answer)
    assert not verdict and ("round" in verdict.message) == blamed


def test_the_wrong_part_is_named(mark):
    check = Value([12.34, 5, 0.5], parts=["Bias", "Folds", "Share"])
    assert mark(check, [12.34, 6, 0.5]).message == "Right: Bias; Share. Wrong: Folds."
    assert mark(check, [12, 5, 9]).message == (
        "Right: Folds. Close, so perhaps rounded too much: Bias. Wrong: Share."
    )


def test_labelled_values_are_marked_by_their_labels(mark):
    errors = pd.Series({f"degree={degree}": float(degree) for degree in range(1, 11)})
    check = Value(errors.tolist(), parts=[f"Degree {degree}" for degree in range(1, 11)])
    assert mark(check, errors.sort_index()) and not mark(check, errors.sort_index().tolist())
    assert mark(check, errors.reset_index(drop=True))
    check = Value([1, 2], parts=["Price of AIC", "Price of BIC"])
    assert mark(check, {"bic": 2, "aic": 1}) and not mark(check, {"bic": 1, "aic": 2})
