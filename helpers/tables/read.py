"""Read the reader's own table."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.tables.cells import Column
from helpers.tables.files import check_size, sheet_rows, text_rows
from helpers.tables.layout import find_table, refuse_totals
from helpers.validation import check_count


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

    No argument but the path is needed until a message asks for it.

    Parameters
    ----------
    path : str or Path
        Text may be gzipped (``.gz``). At most 250 MB, stored or unpacked, and 20 million cells.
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
        Settles whether 1.234 and 1,234 are near one or over a thousand.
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
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     file = Path(folder, "sales.csv")
    ...     _ = file.write_text("Sales\\n\\nshop;takings\\n01067;1.234,5\\n80331;98,25\\n")
    ...     hp.read_table(file)
        shop  takings
    0  01067  1234.50
    1  80331    98.25
    """
    if decimal not in (None, ".", ",") or (sep is not None and len(sep) != 1):
        raise ValueError("decimal must be '.' or ',', and sep must be one character.")
    if header_row is not None:
        check_count("header_row", header_row, 1)
    path = Path(path).expanduser()
    check_size(path.stat().st_size)
    if path.suffix.lower() in (".xls", ".ods", ".xlsb", ".numbers", ".zip", ".parquet"):
        raise ValueError(f"{path.suffix} files are not read. Save the table as CSV or xlsx.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        rows, sep = sheet_rows(path, sheet), None
    else:
        rows, sep = text_rows(path, sep, encoding)
    cells = find_table(rows, header_row, as_list(skip_rows))
    text, missing = as_list(text), [str(marker) for marker in as_list(missing)]
    if unknown := [name for name in text if name not in cells]:
        raise ValueError(f"text names {unknown[0]!r}, but the columns are {list(cells)}.")
    if not keep_totals:
        refuse_totals(cells)

    columns = {name: Column(name, cells[name], missing) for name in cells if name}
    marks = {
        mark
        for c in columns.values()
        if len(c.readings) == 1 and c.name not in text
        for mark in c.readings
    }
    usual = marks.pop() if len(marks) == 1 else None
    typed = {}
    for name, column in columns.items():
        # Where commas separate the cells and nothing speaks against it, 1.234 is near one.
        pointed = sep == "," and not marks and "," not in column.characters
        mark = usual or ("." if pointed else None)
        typed[name] = column.as_text() if name in text else column.typed(decimal, mark, dayfirst)
    table = pd.DataFrame(typed)
    if not keep_totals:
        refuse_totals(cells, table)
    return table.set_axis(cells[""].map(str).tolist() if "" in cells else range(len(table)))


def as_list(values: Any) -> list[Any]:
    """Let one name or number stand for a list of one."""
    return list(values) if pd.api.types.is_list_like(values) else [values]
