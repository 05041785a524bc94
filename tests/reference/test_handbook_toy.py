"""Chapter 2's own cells, run on the handbook's table, which the book may not ship."""

import os

import numpy as np
import pandas as pd
import pytest

import helpers as hp
from tooling import pages

TABLE = os.environ.get("HANDBOOK_TOY_CSV")


@pytest.mark.skipif(not TABLE, reason="set HANDBOOK_TOY_CSV to the handbook's simpleReg.csv")
def test_the_chapter_gives_the_ten_published_figures():
    names = {"hp": hp, "np": np, "pd": pd, "toy": pd.read_csv(TABLE)}
    chapter = pages.read(pages.ROOT / "chapters" / "02-toy-regression.md")
    for cell in pages.code_cells(chapter, tag="handbook"):
        exec(cell.source, names)
    line, errors = names["line"], names["errors"]
    assert [round(line.intercept_, 2), round(line.coef_[0], 2)] == [-6.31, 6.38]
    assert errors(line.predict).round(2).tolist() == [477.82, 462.06]
    assert errors(names["cubic"].predict).round(2).tolist() == [229.72, 184.59]
    assert errors(names["wiggly"].predict).round(2).tolist() == [162.80, 71336.91]
    assert errors(names["ten_neighbours"]).round(2).tolist() == [257.63, 214.64]

    train, test = names["train"], names["test"]
    squares = (test.Y - names["wiggly"].predict(test[["X"]])) ** 2
    assert squares.max() > 0.99 * squares.sum()
    assert not train.X.min() <= test.X[squares.idxmax()] <= train.X.max()
