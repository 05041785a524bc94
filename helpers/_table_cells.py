"""From a column's own cells to numbers, dates, truth values or text, with no silent guess."""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from itertools import product, starmap
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# Gaps among numbers or dates. Among text they may be real: NA is Namibia.
GAPS = ["NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NaT", "NULL", "null", "Null"]
UNITS = "%$€£¥₹₩₽₺₪₫₱₦"
THOUSANDS = ".,'’ "
# Whatever is meant as a number, even if it cannot be read, like (5.00).
FIGURES = rf"\d+(?:(?:,\d\d)*[{THOUSANDS}]\d{{3}})*(?:[.,]\d*)?|[.,]\d+"
AMOUNT = rf"[-+−({UNITS} ]*(?:{FIGURES})(?:[eE][-+]?\d+)?[-){UNITS} ]*"
WITH_UNIT = r"[-+−]?\d[\d.,]* [^\x00-@]{1,4}|(?:[A-Z]{3} |[A-Z]+\$ ?)[-+−]?\d[\d.,'’]*"
DIGIT_CODE = r"0\d[\d.]*|\d{16,}(?:\.0+)?|\+\d{9,}"  # as a number, it would lose something
LETTER_CODE = r"[A-Z][-A-Z/. ]*\d[-\w/. ]*|[a-z]+-?\d+|\d+-?[A-JLNP-Zab]\w*"  # not 5K or 1O
UNLIKE_STORED = r"\W*([\d.]+(,[\d,.]+| ?%)|[1-9]\d?\d?\.\d{3})\W*"  # 2,5 and 5% and 1.234
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
NAMED_DAY = rf"\d\d?[- ]{MONTH}[- ]\d\d(?:\d\d)?|{MONTH} \d\d?,? \d{{4}}"
SHORT_DAY = r"\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d"
DAY = rf"\d{{4}}[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{{4}}|{SHORT_DAY}|{NAMED_DAY}"
CLOCK = r"\d\d?:\d\d(?::[\d.]+(?: ?-[\d:]+)?)? ?(?:[AaPp][Mm]|Z|UTC|\+[\d:]+)?"  # not 10:00-11:00
DATE = rf"(?:{DAY})(?:T\d\d:[-+\d:.Z]+|,? {CLOCK})?"
KINDS = {"gap": "|".join(["", *GAPS]), "year": r"(1[89]|20)\d\d", "date": DATE, "number": AMOUNT}
ORDERS: dict = {True: ["%d-%m-%Y", "%d-%m-%y"], False: ["%m-%d-%Y", "%m-%d-%y"]}  # by dayfirst
DAYS = ["%Y-%m-%d", "%d-%b-%Y", "%d-%b-%y", "%b %d %Y", "%b %d, %Y"]
TIMES = [" %R", " %T", " %I:%M %p", " %r", ", %T", ", %r", " %T UTC", " %T %z", "T%T", "T%R%z"]
ODD = (
    ", but {at} cannot be read as one like the rest. Mend the cell, or pass missing=[{word!r}] "
    "if it marks a gap, or skip_rows=[{row}] if the row is not data"
)
TWOFOLD = "is ambiguous: {at} has two readings. Pass "
DAYFIRST = "dayfirst=True or dayfirst=False, or write the years in full if they come first"


def kind_of(cell: str) -> str:
    return next((kind for kind in KINDS if re.fullmatch(KINDS[kind], cell)), "word")


def fit(words: pa.Array, pattern: str) -> np.ndarray:
    """Say which words match in full. A gap does not."""
    return np.asarray(pc.match_substring_regex(words, f"^(?:{pattern})$").fill_null(False))


def blank(words: pa.Array, where: pa.Array) -> pa.Array:
    return pc.if_else(where, None, words) if pc.any(where).as_py() else words  # which saves a copy


def convert(
    cells: pd.Series, stored: list | None, decimal: str | None, dayfirst: bool | None, points: bool
) -> Any:
    """Judge a column's kind by a sample, then convert it if every cell fits, and else ask.

    1.234 is near one in the rows that are `stored`, and with `points` wherever nothing else tells.
    """
    name, values = cells.name, None
    written = pa.chunked_array(pa.array(cells, pa.large_string())).combine_chunks()
    words = blank(written, is_gap := pc.is_in(written, pa.array(GAPS)))

    def ask(flagged: Any, complaint: str) -> None:
        for k in np.flatnonzero(flagged & np.asarray(words.is_valid())):
            row, word = cells.index[k], cells.iloc[k]
            fault = complaint.format(at=f"{word!r} in row {row}", word=word, row=row)
            raise ValueError(f"Column {name!r} {fault}, or pass text=[{name!r}] for labels.")

    filled = words.drop_null()
    sample = filled[:: len(filled) // 1000 + 1]
    distinct, number = sample.unique(), f"{AMOUNT}|[-+−]?(?i:inf|infinity)"
    if any(fit(some, number).sum() >= len(some) / 2 for some in (distinct, sample)):
        if (is_stored := np.isin(cells.index, stored or [])).any():
            ask(fit(words, UNLIKE_STORED) & ~is_stored, "holds stored numbers" + ODD)
        values = _numbers(words, ask, "." if is_stored.any() else decimal, points)
    elif (are_dates := fit(distinct, DATE)).mean() >= 0.5:
        values = _dates(words, ask, distinct.filter(are_dates)[:10], dayfirst)
    elif fit(distinct, "(?i:true|false)").all() and fit(filled, "(?i:true|false)").all():
        truth, gaps = fit(words, "[Tt].*"), np.asarray(words.is_null())
        values = pd.arrays.BooleanArray(truth, gaps) if gaps.any() else truth
    elif len(distinct) > 20 and fit(distinct, WITH_UNIT).all():  # 4 GB and 8 GB are labels
        ask(True, "holds numbers with units, such as {at}. Remove those")
    if values is None and (gaps := written.filter(is_gap).unique().to_pylist()):
        advice = f"Pass missing={gaps} for gaps, or text=[{name!r}] for labels."
        warnings.warn(f"Column {name!r} keeps {gaps} as text. {advice}", stacklevel=2)
    return cells if values is None else values


def _numbers(words: pa.Array, ask: Callable, decimal: str | None, points: bool) -> Any:
    """Read the cells under the decimal mark that fits them all. Return None for codes."""
    filled = words.drop_null().cast(pa.string())
    # One match of all the cells together is several times quicker than a match of each.
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(filled)], filled), "\0")
    signs = list(filter(str(joined[0]).__contains__, UNITS + THOUSANDS + "−"))
    unit = next((sign for sign in signs if sign in UNITS), "")
    patterns = {mark: _number_pattern(mark, unit) for mark in (".," if signs else ".")}
    marks = [mark for mark in patterns if fit(joined, rf"(?:(?:{patterns[mark]})(?:\x00|$))*")[0]]
    if not marks and _are_codes(filled.unique()):
        return None
    if not marks:
        ask(~max((fit(words, p) for p in patterns.values()), key=np.sum), "holds numbers" + ODD)
    if len(marks) == 2 and not decimal and ("," in signs or ("." in signs and not points)):
        ask(fit(words, ".*[.,].*"), TWOFOLD + "decimal='.' or decimal=','")
    mark = decimal if decimal in marks else marks[0]
    for sign in (sign for sign in signs if not sign == mark == "."):
        words = pc.replace_substring(words, sign, {mark: ".", "−": "-"}.get(sign, ""))
    values = np.asarray(words.cast(pa.float64())) / (100 if unit == "%" else 1)
    return values.astype("int64") if np.all(values == values.round().clip(-1e15, 1e15)) else values


def _number_pattern(mark: str, unit: str) -> str:
    """Match what loses nothing as a number: not 007, 12E3, +441632960123 or 16 digits."""
    grouped = rf"[1-9]\d?\d?(?:[{THOUSANDS.replace(mark, '')}]\d{{3}}){{1,4}}"
    whole = rf"(?:0|[1-9]\d{{0,14}}|{grouped})"
    fraction = rf"{whole}?[{mark}]\d+(?:[eE][-+]?\d\d?\d?)?"
    digits = rf"{whole}(?:[{mark}]|[eE][-+]\d\d?\d?)?|{fraction}|(?i:inf|infinity)"
    around = f"(?: ?[{unit}] ?)?" if unit not in "%" else ""
    number = rf"[-−]?{around}(?:{digits})|\+{around}(?:0|[1-9]\d{{0,7}}|{grouped}|{fraction})"
    return f"{around}(?:{number})" + (" ?%" if unit == "%" else around)


def _are_codes(words: pa.Array) -> bool:
    """Tell codes from numbers with a slip among them. A lone 007 among 5 and 12 is a slip."""
    count = fit(words, DIGIT_CODE).sum()
    if count > 1 or (count == 1 and len(pc.utf8_length(words).unique()) == 1):
        return not fit(words, r"[-−]\d.*|.*,.*").any()
    lettered = fit(words, LETTER_CODE) & ~fit(words, WITH_UNIT)
    return lettered.sum() > np.sum(~fit(words, rf"\d+|{DIGIT_CODE}")) / 2


def _dates(words: pa.Array, ask: Callable, examples: pa.Array, dayfirst: bool | None) -> Any:
    """Read ISO 8601, or else the one form that fits every cell. Return None for other forms."""
    for stamp in starmap(pa.timestamp, product(["us", "ns"], [None, "UTC"])):
        with suppress(pa.ArrowInvalid):
            examples.cast(stamp)  # a few cells fail far sooner than all
            return np.asarray(words.cast(stamp), "datetime64[us]")
    mark, coded = re.findall(r"\W+", str(examples[0]))[0], words.dictionary_encode("encode")
    times = TIMES if fit(examples, ".*:.*").any() else [""]
    days = DAYS + ORDERS.get(dayfirst, [*ORDERS[True], *ORDERS[False], "%y-%m-%d"])
    forms = [day.replace("-", mark) + time for day, time in product(days, times)]
    forms = [form for form in forms if not np.isnat(_parse(examples, form)).all()]
    if all(form.startswith("%y") for form in forms):  # a short year in front only raises doubt
        ask(~fit(words, DATE) | (dayfirst is not None), "holds dates" + ODD)
        return None
    readings = {form: _parse(coded.dictionary, form)[coded.indices] for form in forms}
    best = min((readings[f] for f in forms if f[:2] != "%y"), key=lambda days: np.isnat(days).sum())
    ask(np.isnat(best), "holds dates" + ODD)
    for other in readings.values():
        if np.array_equal(np.isnat(other), np.isnat(best)):
            ask(other != best, TWOFOLD + DAYFIRST)
    return best


def _parse(words: pa.Array, form: str) -> np.ndarray:
    dates = np.asarray(pc.strptime(words, form, "us", error_is_null=True))
    return np.where(dates < np.datetime64("1000"), np.datetime64("NaT", "us"), dates)  # %Y takes 24
