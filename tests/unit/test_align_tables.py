"""The headers of pandas' tables, as the book mends them."""

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from tooling.align_tables import aligned, is_number

PLAIN = pd.DataFrame({"error": [1.5, 20.25], "kept": ["yes", "no"]}, index=["a", "b"])
PAIRS = pd.MultiIndex.from_product([["x"], ["a", "b"]], names=["outer", "inner"])


def mended(table):
    return BeautifulSoup(aligned(table.to_html()), "html.parser")


@pytest.mark.parametrize(
    "table, header",
    [
        (PLAIN, [["", "error", "kept"]]),
        (PLAIN.rename_axis("model"), [["model", "error", "kept"]]),
        (PLAIN.set_axis(PAIRS), [["outer", "inner", "error", "kept"]]),
        (
            PLAIN.rename_axis(index="model", columns="result"),
            [["", "result"], ["model", "error", "kept"]],
        ),
        (
            PLAIN.rename_axis("model").set_axis(PAIRS.set_names([None, None]), axis=1),
            [["", "x"], ["model", "a", "b"]],
        ),
        (
            PLAIN.rename_axis("model").set_axis(PAIRS, axis=1),
            [["outer", "x"], ["", "inner"], ["model", "a", "b"]],
        ),
    ],
)
def test_no_header_row_is_empty_and_no_name_is_lost(table, header):
    rows = mended(table).select("thead tr")
    assert [[cell.text for cell in row.select("th, td")] for row in rows] == header


def test_numbers_and_their_heading_are_marked_beside_an_index_that_spans_rows():
    marked = mended(PLAIN.set_axis(PAIRS)).select(".numeric")
    assert [cell.text for cell in marked] == ["error", "1.50", "20.25"]


def test_a_number_may_be_an_interval_but_not_a_name():
    assert all(map(is_number, ["-1.5", "1e-07", "95%", "1.2 to 3", "[0, inf]", "NaN", "$1,200"]))
    assert not any(map(is_number, ["5-fold", "degree 3", "-", "True"]))
