"""A reader's text stays text, and a number keeps its digits."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor

import helpers as hp

AWKWARD = r"<b>$5 \oops$</b>"


@pytest.mark.parametrize("estimator", [hp.compare, hp.nested_cv])
def test_names_are_escaped_in_html(estimator):
    found = estimator({AWKWARD: DummyRegressor()}, range(20), range(20), loss="rmse")
    assert "&lt;b&gt;" in found._repr_html_() and "<b>" not in found._repr_html_()
    assert AWKWARD in repr(found)


def test_names_are_not_mathematics_in_a_plot():
    found = hp.compare({AWKWARD: DummyRegressor()}, range(20), range(20), loss="rmse")
    ax = found.plot()
    ax.figure.canvas.draw()  # as mathematics, the name would not parse
    assert ax.lines[0].get_xdata().tolist() == found.table[["lower", "upper"]].iloc[0].tolist()
    plt.close(ax.figure)


def test_a_bar_with_an_infinite_limit_runs_to_the_edge():
    table = pd.DataFrame([[2, 1, 3], [2, 0, np.inf], [5, -np.inf, np.inf]])
    ax = hp.plot_intervals(table, label="RMSE")
    ax.figure.canvas.draw()
    left, right = ax.get_xlim()
    assert -1 < left < 0 and 5 < right < 6
    bars = [list(line.get_xdata()) for line in ax.lines if len(line.get_xdata()) == 2]
    assert bars == [[1, 3], [0, right], [left, right]]
    heads = [(line.get_marker(), *line.get_xydata()[0]) for line in ax.lines[6:]]
    assert heads == [(">", right, 1), ("<", left, 2), (">", right, 2)]
    plt.close(ax.figure)


@pytest.mark.parametrize("scale, shown", [(1e-7, "3.5e-14"), (1, "3.5"), (1e4, "350000000")])
def test_an_error_shows_its_digits_in_any_units(scale, shown):
    found = hp.Interval(3.5 * scale**2, 0.0, 1.0)
    assert repr(found).split()[3] == shown


def test_test_rows_and_no_others_are_hatched():
    ax = hp.plot_splits([([1, 2], [0, 3, 4]), ([0, 1, 2], [])], 5)
    runs = [run for drawn in ax.collections if drawn.get_hatch() for run in drawn.get_paths()]
    assert [run.get_extents().bounds for run in runs] == [(-0.5, -0.5, 1, 1), (2.5, -0.5, 2, 1)]
    assert [bool(key.get_hatch()) for key in ax.get_legend().legend_handles] == [False, True, False]
    plt.close(ax.figure)
