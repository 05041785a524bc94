"""A Sphinx extension that sets each table's numbers under their headings, in one header row."""

import re
from typing import Any

from bs4 import BeautifulSoup

TABLE = re.compile(r"<table\b.*?</table>", re.DOTALL)
PANDAS_STYLE = re.compile(r"<style scoped>.*?</style>", re.DOTALL)  # browsers apply it to all
# A number, an interval or a percentage: anything with a digit and no word but these.
NUMBER_WORDS = re.compile(r"\b(?:to|inf|nan)\b|(?<=\d)e(?=[-+]?\d)", re.IGNORECASE)


def is_number(text: str) -> bool:
    rest = NUMBER_WORDS.sub("0", text)
    return any(map(str.isdigit, rest)) and not any(map(str.isalpha, rest))


def cells(row: Any) -> list[Any]:
    return row.find_all(["th", "td"])


def lift_index_names(soup: Any, width: int) -> None:
    """Move the names of pandas' index up from their own row, to stand beside the columns' names."""
    rows = soup.select("thead > tr")
    if len(rows) < 2 or any(cell.text.strip() for cell in cells(rows[-1])[-width:]):
        return
    headings, names = rows[-2], rows[-1].extract()
    corner = cells(headings)[:-width]
    if title := corner[-1].text.strip():  # what the columns stand for, which now goes above them
        above = soup.new_tag("tr")
        above.append(soup.new_tag("td", colspan=len(corner)))
        above.append(soup.new_tag("th", colspan=width, string=title))
        headings.insert_before(above)
    for old, name in zip(corner, cells(names), strict=False):
        old.replace_with(name)


def aligned(table: str) -> str:
    soup: Any = BeautifulSoup(table, "html.parser")
    # Columns are counted from the right, as the cells of an index may span several rows.
    columns = list(zip(*(row("td") for row in soup.select("tbody > tr")), strict=False))
    if not columns:
        return table
    lift_index_names(soup, len(columns))
    last_header = soup.select("thead > tr:last-of-type > th")[-len(columns) :]
    for place, column in enumerate(columns):
        filled = [cell.text for cell in column if cell.text.strip()]
        if 2 * sum(map(is_number, filled)) > len(filled):
            for cell in [*column, *last_header[place : place + 1]]:
                cell["class"] = [*cell.get("class", []), "numeric"]
    return str(soup)


def align(app: Any, name: str, template: str, context: dict[str, Any], document: Any) -> None:
    if document is not None:
        body = PANDAS_STYLE.sub("", context["body"])
        context["body"] = TABLE.sub(lambda found: aligned(found[0]), body)


def setup(app: Any) -> dict[str, bool]:
    app.connect("html-page-context", align)
    return {"parallel_read_safe": True}
