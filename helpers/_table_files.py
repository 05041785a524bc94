"""From a text file or a workbook to standard CSV, and from that to cells of text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from helpers._table_cells import blank, fit, kind_of

LIMITS = {"bytes": 250_000_000, "cells": 20_000_000, "columns": 25_000}


def check_size(amount: int, unit: str) -> None:
    if amount > LIMITS[unit]:
        raise ValueError(f"The file is too large: the limit is {LIMITS[unit]:,} {unit}.")


def read_text(path: Path, sep: str | None, encoding: str) -> tuple[str, str]:
    """Return the file as standard CSV, and its separator."""
    stream = pa.input_stream(path, "gzip" if path.suffix.lower() == ".gz" else None)
    try:
        with stream:
            data = stream.read(LIMITS["bytes"] + 1)
        check_size(len(data), "bytes")
        sep = sep or _separator(data[:200_000].decode(encoding, "ignore").removeprefix("\ufeff"))
        codes, line_end = np.frombuffer(data, np.uint8), "\n" if b"\n" in data else "\r"
        check_size(sum(int(np.count_nonzero(codes == ord(end))) for end in sep + line_end), "cells")
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
        if "\0" in text:
            raise UnicodeError("it holds NUL characters")
    except OSError as error:
        raise ValueError(f"{path.name} is not a whole gzip file: {error}.") from None
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"{path.name} cannot be read as {encoding} text ({error}). Name its encoding: "
            "Excel's are encoding='cp1252' for a western CSV and encoding='utf-16' for Unicode."
        ) from None
    check_size(text.count(sep, text.rfind("\n", 0, -1) + 1) + 1, "columns")  # in the last line
    mark = re.escape(sep)
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {mark}\n][^{mark}\n]*)?)(?:[{mark}\n]|$)'
    if sep == " " or ('"' in text and not fit(pa.array([text]), rf"(?:{cell})*")[0]):
        # Mend R's \" and spaces around quotes. Arrow would let a stray quote swallow rows.
        text = re.sub(rf'(?m)(?<=[^"]") +(?={mark})| +$', "", text.replace('\\"', '""'))
        rows = rows_of(io.StringIO(text), sep, loose=True)
        csv.writer(mended := io.StringIO(), delimiter=sep).writerows(rows)
        text = mended.getvalue()
    return text, sep


def _separator(start: str) -> str:
    """Return the mark that is in the most lines, outside quotes."""
    if re.match(r'"[^"\n]*"( "[^"\n]*")+[\r\n]', start):  # R's write.table
        return " "
    lines = [line for line in re.sub(r'"[^"]*"', "x", start).splitlines() if line.strip()][:100]
    counts = {sep: sum(sep in line for line in lines) for sep in "\t;|,"}
    best = [sep for sep in counts if counts[sep] == max(counts.values()) > 0]
    if not best and lines and all(" " in line.strip() for line in lines):
        best = [" ", ";"]
    if len(best) > 1 and best[0] != "\t":  # cells seldom hold tabs
        raise ValueError(f"The separator is ambiguous. Pass sep={best[0]!r} or sep={best[1]!r}.")
    if best == [","] and "," not in lines[0] and "word" not in map(kind_of, lines[1:]):
        return ";"  # one column, whose commas belong to its numbers
    return best[0] if best else ";"


def rows_of(lines: Iterable[str], sep: str, loose: bool = False) -> Iterator[list[str]]:
    rows = csv.reader(lines, delimiter=sep, skipinitialspace=loose, strict=True)
    try:
        yield from rows
    except csv.Error as error:
        raise ValueError(f"Line {rows.line_num}: {error}. Mend the quotes, or pass sep=.") from None


def split(data: bytes, sep: str, width: int, skipped: set[int], quick: bool = True) -> pd.DataFrame:
    """Return the cells, by row and place. Only a row that is blank or skipped may be ragged."""
    check_size(width, "columns")
    check_size(width * data.count(b"\n"), "cells")
    names, ragged = [str(k) for k in range(width)], {}

    def set_aside(row: Any) -> str:
        ragged[row.number] = row.actual_columns
        return "error" if row.number not in skipped and row.text.strip(f'{sep}" \t') else "skip"

    parsing = ParseOptions(delimiter=sep, invalid_row_handler=None if quick else set_aside)
    parsing.newlines_in_values, parsing.ignore_empty_lines = True, False
    blocks = ReadOptions(column_names=names, use_threads=quick, block_size=None if quick else 2**30)
    as_text = ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False)
    try:
        cells = read_csv(pa.py_buffer(data), blocks, parsing, as_text)
    except pa.ArrowInvalid:
        if quick:  # with threads, Arrow does not know the number of a ragged row
            return split(data, sep, width, skipped, quick=False)
        row, count = ragged.popitem()
        raise ValueError(
            f"Row {row} has {count} cells, but the table has {width} columns. "
            f"Mend it, or pass skip_rows=[{row}], or the right sep= or header_row=."
        ) from None
    rows = np.delete(np.arange(len(cells) + len(ragged) + 1), [0, *ragged])
    trimmed = map(pc.utf8_trim_whitespace, cells.columns)
    cells = pa.table([blank(words, pc.equal(words, "")) for words in trimmed], names)
    return cells.to_pandas().set_axis(rows).set_axis(range(width), axis=1)


def read_sheet(path: Path, name: str | None) -> tuple[str, dict[int, list[int]]]:
    """Return a sheet as CSV and, for each column, the rows in which it stores a fraction."""
    try:
        _check_workbook_size(path)
        with CalamineWorkbook.from_path(path) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            names = shown if name is None else {name} & set(book.sheet_names)
            sheets = [book.get_sheet_by_name(each, load_merged_cells=True) for each in names]
            # Beside a table, a sheet with one column holds notes.
            sheets = [s for s in sheets if s.width > 1] or [s for s in sheets if s.height]
            if len(sheets) != 1:
                raise ValueError(f"The sheet is unclear. Pass sheet= one of {book.sheet_names}.")
    except (zipfile.BadZipFile, CalamineError) as error:
        raise ValueError(f"{path.name} is not a readable xlsx workbook: {error}.") from None
    rows: Any = sheets[0].to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in sheets[0].merged_cell_ranges or []:
        if left == right and left < len(rows[0]):
            for row in rows[top : bottom + 1]:  # one label that stands for several rows
                row[left] = rows[top][left]
    values = pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object)
    stored = values.map(lambda value: isinstance(value, float) and not value.is_integer())
    content = values.map(_written).to_csv(header=False, index=False, lineterminator="\r\n")
    return content, {place: stored.index[stored[place]].tolist() for place in stored}


def _check_workbook_size(path: Path) -> None:
    """Count the cells from A1 to the furthest value, as one stray value can take gigabytes."""
    with zipfile.ZipFile(path) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), "bytes")
        for xml in map(archive.read, archive.namelist()):
            if columns := set(re.findall(rb'<c r="([A-Z]+)[^>/]*>\s*<[^/]', xml)):
                last_cell = xml.rfind(b'<c r="', 0, max(xml.rfind(b"</v>"), xml.rfind(b"</is>")))
                height = int(re.findall(rb"\d+", xml[last_cell : last_cell + 20])[0])
                width = max(np.polyval([letter - 64 for letter in each], 26) for each in columns)
                check_size(height * int(width), "cells")


def _written(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(getattr(value, "value", value))  # an error's value is its text
