"""Read the reader's own table. Rows are numbered from 1, as a spreadsheet shows them."""

import io
import re
import unicodedata
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from os import cpu_count
from pathlib import Path
from statistics import median_high, median_low, mode

import numpy as np
import pandas as pd

from helpers._arguments import as_list, check_count
from helpers._table_cells import convert, kind_of
from helpers._table_files import read_sheet, read_text, rows_of, split

TOTAL = r"(?i:(.* )?(sub-?)?totals?|sum|summe|gesamt):?"
SUMMARY = rf"{TOTAL}|(?i:average|avg|mean|median|mittelwert|durchschnitt):?"


def read_table(
    path: str | Path,
    *,
    sep: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    header_row: int | None = None,
    skip_rows: Collection[int] = (),
    keep_totals: bool = False,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    missing: Collection[str] = (),
    text: Collection[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file as people save them, and stop rather than guess.

    Parameters
    ----------
    path : str or Path
        Text may be gzipped (``.gz``). At most 250 MB, 20 million cells and 25,000 columns.
    sep : str, optional
        The separator. By default a comma, semicolon, tab or bar, or a space between quoted names.
    encoding : str, default "utf-8"
    sheet : str, optional
        The name of the sheet, where a workbook has several.
    header_row : int, optional
        The row of column names, counting from 1. By default, titles above it are passed over.
    skip_rows : list of int
        Rows to leave out, such as units or totals, counting from 1.
    keep_totals : bool, default False
        Keep rows that look like totals or notes, instead of stopping at them.
    decimal : {".", ","}, optional
        Settles whether 1.234 and 1,234 are near one or over a thousand, where the column cannot.
    dayfirst : bool, optional
        Settles whether 01/02/2024 is in February.
    missing : list of str
        Cells that mark a gap. Empty cells always do, and so does NA among numbers and dates.
    text : list of str
        Columns to keep as they are written.

    Returns
    -------
    pandas.DataFrame
        Columns of numbers, dates, truth values or text. Row names, as R writes them, are the index.

    Examples
    --------
    >>> cars = hp.read_table("data/auto.csv", text=["origin"])
    >>> cars.select_dtypes("number").shape
    (392, 7)
    """
    if decimal not in (None, ".", ",") or not re.fullmatch(r'(?!["\r\n])[\x01-\x7f]', sep or ","):
        raise ValueError("decimal must be '.' or ',', and sep one ASCII character, but no quote.")
    if header_row is not None:
        check_count("header_row", header_row, 1)
    path = Path(path).expanduser()
    if path.suffix.lower() in (".xls", ".ods", ".xlsb", ".numbers", ".zip", ".parquet"):
        raise ValueError(f"{path.suffix} files are not read. Save the table as CSV or xlsx.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        (content, stored), sep, points = read_sheet(path, sheet), ",", False
    else:
        (content, sep), stored = read_text(path, sep, encoding), {}
        # Between commas 1.234 is near one, unless a quoted cell shows a decimal comma.
        shows_comma = re.search(r'"\W?\W?[\d.]+,\d\d?\W?\W?"', content[:200_000])
        points = sep in ", " and decimal != "," and not shows_comma
    names, body = _header_and_body(content, sep, header_row, set(as_list(skip_rows)))

    jobs, text, missing = {}, as_list(text), [str(marker) for marker in as_list(missing)]
    if unknown := [name for name in text if name not in names]:
        raise ValueError(f"text names {unknown[0]!r}, but the columns are {names}.")
    cells = (body.mask(body.isin(missing)) if missing else body).set_axis(names, axis=1)
    with ThreadPoolExecutor(cpu_count()) as pool:  # Arrow lets columns be converted side by side
        for name, exact in zip(names, map(stored.get, body), strict=True):
            if name and name not in text:
                jobs[name] = pool.submit(convert, cells[name], exact, decimal, dayfirst, points)
    columns = {name: jobs[name].result() if name in jobs else cells[name] for name in names}
    table = pd.DataFrame(columns, body.index, copy=False).reset_index(drop=True)
    if not keep_totals and (totals := body.index[_totals(table, body.iloc[:, 0])[:20]].tolist()):
        raise ValueError(
            f"Row {totals[0]} looks like a total or a note, not data. Pass skip_rows={totals} to "
            "leave it out, or keep_totals=True."
        )
    return table.set_index("").rename_axis(None) if "" in table else table


def _header_and_body(
    text: str, sep: str, header_row: int | None, skipped: set[int]
) -> tuple[list[str], pd.DataFrame]:
    """Return the columns' names and the cells under them. A column of row names is named ""."""
    data = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ").encode()
    rows = rows_of(map(bytes.decode, io.BytesIO(data)), sep)
    tidy = enumerate(([" ".join(cell.split()) for cell in row] for row in rows), start=1)
    filled = ((number, row) for number, row in tidy if any(row) and number not in skipped)
    first = dict(islice(filled, 100 + (header_row or 0)))
    top = header_row or _find_header(first)
    if top not in first or top == max(first):
        raise ValueError(f"There is no header with rows of data under it at row {top}.")
    header, *below = (row for number, row in first.items() if number >= top)
    width = max(_length(header), median_low(map(len, below)))
    body = split(data, sep, width, skipped | {*range(top + 1)})
    body = body.loc[top + 1 :].dropna(how="all").loc[lambda rows: ~rows.index.isin(skipped)]
    from_r = text.startswith('"') or sep in "\t "
    if from_r and width == len(header) + 1 and body[len(header)].count():
        header.insert(0, "")  # R gives its row names no place in the header
    header += [""] * width
    body = body[[k for k in body if header[k] or body[k].count()]]
    if not header_row and (doubt := _doubt([header[k] for k in body], body)):
        raise ValueError(
            f"Row {top} may not be the header: {doubt}. Pass header_row={top} if it is, "
            "or the right header_row= or sep=, or add names."
        )
    names = [header[k] or f"column {k + 1}" for k in body]
    if not header[body.columns[0]] and kind_of(str(body.iloc[0, 0])) != "date":
        names[0] = ""
    if (count := names.count(name := mode(names))) > 1:
        raise ValueError(f"{count} columns in row {top} are named {name!r}. Rename all but one.")
    return names, body


def _length(row: list[str]) -> int:
    """Count the cells up to the last that is filled."""
    return max(place for place, cell in enumerate(row, start=1) if cell)


def _find_header(rows: dict[int, list[str]]) -> int:
    """Return the first row that is as long as the table, or is neither a title nor a note."""
    width = median_high([length for length in map(_length, rows.values()) if length > 1] or [1])
    for number, row in rows.items():
        is_title = sum(map(bool, row)) == 1 or row[0].endswith(":") or row[0].startswith("#")
        if _length(row) >= width or not is_title:
            return number
    raise ValueError("The file is empty.")


def _doubt(names: list[str], body: pd.DataFrame) -> str | None:
    """Say why a row may not be the header: it looks like data, or the next looks like names."""
    first, last = body.iloc[[0, -1]].to_numpy(na_value="")
    kinds = list(zip(map(kind_of, names), map(kind_of, first), strict=True))
    against = sum(kind == "number" or kind == under in ("year", "date") for kind, under in kinds)
    backing = sum(kind != "number" and under not in (kind, "word", "gap") for kind, under in kinds)
    like_data = [name for name in names if kind_of(name) not in ("word", "gap")]
    doubt = max(2 * against, any(map(str.isdigit, first)))  # a lone 2000 over 1500 may be an amount
    if "" in names[1:] or (like_data and backing <= doubt):
        return f"a column is named {[*like_data, ''][0]!r}"
    are_words = len(body) > 1 and all(kind_of(cell) in ("word", "gap") for cell in [*first, *last])
    if are_words and not any(body[k].eq(body[k].iloc[0]).sum() > 1 for k in body):
        return "the next row could be names too, as no word in it comes again"
    return None


def _totals(table: pd.DataFrame, labels: pd.Series) -> list[int]:
    """Find the rows labelled as totals, and a last row that is a note or sums most columns."""
    numbers, last = table.select_dtypes("number"), table.iloc[-1].dropna()
    totals = np.flatnonzero(labels.str.fullmatch(TOTAL, na=False)).tolist()
    if len(totals) == 1 and totals[0] > 0 and not _ends_in_sum(numbers[: totals[0] + 1]).any():
        totals = []  # a firm may be called Total
    # One sum alone, or a sum of two numbers, may be chance.
    sums = np.sum(_ends_in_sum(numbers) & ((numbers > 0).sum() > 3))
    is_odd = sums > numbers.iloc[-1].count() / 2 and (sums > 1 or len(last) < table.shape[1])
    if len(last) and isinstance(label := last.iloc[0], str):
        is_note = table.shape[1] > 2 and list(last.index) == [table.columns[0]]
        if is_note or re.fullmatch(SUMMARY, label):
            is_odd |= (table[last.index[0]] == label).sum() == 1
    return sorted({*totals, len(table) - 1}) if is_odd else totals


@np.errstate(invalid="ignore")  # Inf - Inf
def _ends_in_sum(numbers: pd.DataFrame) -> np.ndarray:
    return np.isclose(numbers[:-1].sum(), numbers.iloc[-1], rtol=1e-4, atol=0) & (len(numbers) > 2)
