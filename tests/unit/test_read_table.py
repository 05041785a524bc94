"""A table saved in any ordinary way reads as the same table, or stops and names the cause."""

import csv
import gzip
import io
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import helpers as hp
from helpers import _table_files as files
from tooling.pages import ROOT

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = """name,joined,visits,spend,member
Zoë,2023-01-15,3,1234.5,true
Bo Lee,2023-02-03,1500,-98.25,false
Ann,2024-12-28,0,,true
"""
TABLE = pd.DataFrame(
    {
        "name": ["Zoë", "Bo Lee", "Ann"],
        "joined": pd.to_datetime(["2023-01-15", "2023-02-03", "2024-12-28"]).as_unit("us"),
        "visits": [3, 1500, 0],
        "spend": [1234.5, -98.25, np.nan],
        "member": [True, False, True],
    }
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def save_and_read(content, name="table.csv", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return hp.read_table(folder / name, **options)

    return save_and_read


def dated(form):
    text = CLEAN
    for day in TABLE.joined:
        text = text.replace(f"{day:%Y-%m-%d}", day.strftime(form))
    return text


def workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


SAVED = {
    "clean": CLEAN,
    "byte-order mark and Windows line ends": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "far down": "\n" * 200 + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234").replace("1500", "1.500,0"),
    "thousands spaces": GERMAN.replace("1234", "1\xa0234").replace("1500", "1\u202f500"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("1500", '"1,500.0"'),
    "currency": CLEAN.replace("1234.5", "$1234.50").replace("-98", "-$98"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + ",,,,\n  \n",
    "title": "Members\n\n" + CLEAN,
    "padded title": "Members;;;;\nAs of May;;;;\n" + GERMAN,
    "notes": "# Members, by name\nAs of:,May\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "stray spaces": CLEAN.replace(",", " , ").replace("Bo Lee", '"Bo Lee"'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "separate accents": CLEAN.replace("ë", "e\u0308"),
    "day first": dated("%d/%m/%Y"),
    "month first": dated("%m/%d/%y"),
    "dotted dates": dated("%d.%m.%Y"),
    "month names": dated("%d %b %Y"),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(read, way):
    assert_frame_equal(read(SAVED[way]), TABLE)


def test_gzip(read):
    assert_frame_equal(read(gzip.compress(CLEAN.encode()), "table.csv.gz"), TABLE)
    with pytest.raises(ValueError, match="not a whole gzip"):
        read(gzip.compress(CLEAN.encode())[:-9], "table.csv.gz")


@pytest.mark.parametrize("sep", ", ")
@pytest.mark.parametrize("header", ['"","x","y"', '"x","y"'])
def test_row_names_from_r_become_the_index(read, header, sep):
    table = read((header + '\n"Fiat",1.5,2\n"Audi",NA,4\n').replace(",", sep))
    assert_frame_equal(table, pd.DataFrame({"x": [1.5, np.nan], "y": [2, 4]}, ["Fiat", "Audi"]))


def test_an_index_of_dates_from_pandas_stays_a_column(read):
    table = read(TABLE.set_index("joined").rename_axis(None).to_csv())
    assert table["column 1"].tolist() == TABLE.joined.tolist()


@pytest.mark.parametrize(("last", "second"), [("0.5", 1.001), ("0,5", 1001)])
def test_a_late_cell_settles_the_decimal_mark(read, last, second):
    rows = "".join(f"a;1.{k:03}\n" for k in range(500))
    assert read(f"k;x\n{rows}a;{last}\n").x[1] == second


@pytest.mark.parametrize(
    ("content", "cause", "remedy", "expected"),
    [
        ("k,x\na,é\n".encode("cp1252"), "encoding='cp1252'", {"encoding": "cp1252"}, ["é"]),
        ("k\tx\na\té\n".encode("utf-16"), "encoding='utf-16'", {"encoding": "utf-16"}, ["é"]),
        ("k;x\na;1.234\nb;5\n", "'1.234' in row 2.*decimal=", {"decimal": ","}, [1234, 5]),
        ('k,x\na,"1,234"\nb,5\n', "'1,234' in row 2.*decimal=", {"decimal": "."}, [1234, 5]),
        ("k,x\na,24-01-15\n", "years in full", {"dayfirst": True}, [pd.Timestamp("2015-01-24")]),
        ("k,x\na,1/2/2024\n", "dayfirst=", {"dayfirst": True}, [pd.Timestamp("2024-02-01")]),
        ("k,x\na,1\nb,?\nc,3\n", r"'x'.*'\?' in row 3.*missing=", {"missing": "?"}, [1, 3]),
        ("k,x\na,1\nb,2\nc,3+\n", r"'3\+' in row 4.*text=", {"text": ["x"]}, ["1", "2", "3+"]),
        ("k,x\na,1\nb,07\n", "'07' in row 3.*text=", {"text": ["x"]}, ["1", "07"]),
        ("k,x\n-,kg\na,1\nb,2\n", r"skip_rows=\[2\]", {"skip_rows": [2]}, [1, 2]),
        ("k,x\na,1\nb,2\nTotal,3\n", r"total.*skip_rows=\[4\]", {"skip_rows": [4]}, [1, 2]),
        ("k,x\na,1\nTotal,3\n", "keep_totals=True", {"keep_totals": True}, [1, 3]),
        ("x,0.5\n1,2\n", "header_row=1", {"header_row": 1}, [1]),
        ("k;x\n12,50;48.137\n3,99;52.520\n", "decimal=", {"decimal": "."}, [48.137, 52.52]),
        ('k,x\n"12,50",1.234\n"3,99",980\n', "decimal=", {"decimal": ","}, [1234, 980]),
        ("k,x\na,24/01/15\n", "years in full", {"dayfirst": True}, [pd.Timestamp("2015-01-24")]),
        ("k,x\na,1\nb,6\nAverage,3.5\n", r"skip_rows=\[4\]", {"skip_rows": 4}, [1, 6]),
        ("k,x\nTotal,7\na,1\nb,6\n", r"skip_rows=\[2\]", {"skip_rows": 2}, [1, 6]),
        ("k,x\na,1\nb,6\nSubtotal,7\nc,2\n", r"skip_rows=\[4\]", {"skip_rows": 4}, [1, 6, 2]),
        ("x,,z\nAnn,u,absent\nBo,v,none\n", "header_row=1", {"header_row": 1}, ["Ann", "Bo"]),
        ("k,l;x\na,b;1\n", "sep=';' or sep=','", {"sep": ";"}, [1]),
        ("Sales, May\nk,x,y\na,1,2\n", "header_row=", {"header_row": 2}, [1]),
        ("Shops, May\nk,x\na,u\nb,v\n", "could be names too", {"header_row": 2}, ["u", "v"]),
        ("k,x\na,u\nb,v\n", "header_row=1", {"header_row": 1}, ["u", "v"]),
        ("k,x\nTotal,3\na,1\nTotal,9\nb,2\n", r"\[2, 4\]", {"skip_rows": [2, 4]}, [1, 2]),
        ("k,x\na,1\nb,2\nSee over\n", r"Row 4 has 1 cells.*\[4\]", {"skip_rows": 4}, [1, 2]),
        ("k  x\na 1 \n b 2\n", "sep=' '", {"sep": " "}, [1, 2]),
    ],
)
def test_a_message_names_the_argument_that_settles_it(read, content, cause, remedy, expected):
    with pytest.raises(ValueError, match=cause):
        read(content)
    assert read(content, **remedy).x.dropna().tolist() == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no header with rows"),
        ("1,2\n3,4\n", "may not be the header"),
        ("Ann,2000\nBo,1500\n", "may not be the header"),
        ("x,y\n15/01/23,a\n31/04/23,b\n", "'31/04/23' in row 3"),
        ("x,y\n2024-01-01T10:00Z,a\n2024-01-01 10:00,b\n", "holds dates, but"),
        ("x,y\n15/01/2024,a\n16 Jan 2024,b\n", "'16 Jan 2024' in row 3"),
        ("x,y\n2024-02-31,a\n2024-01-31,b\n", "'2024-02-31' in row 2"),
        ("x,y\n2024-01-31T10:00:00.5,a\n?,b\n", r"'\?' in row 3"),
        ("x,y\n15/01/2024,a\n01/01/0001,b\n", "'01/01/0001' in row 3"),
        ("x,x\n1,2\n", "2 columns.*'x'"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        ('x,y\n1,"a\n2,b\n', "Mend the quotes"),
        ('x,y\n1,"a\n2,"b"\n', "Mend the quotes"),
        ("x,y\n1,2,9\n3,4\n6,7\n", "Row 2 has 3 cells"),
        ("x,y\n" + "0,a\n" * 9 + "?,a\n-,a\n", r"'\?' in row 11"),
        ("x,y\n" + "?,a\n" * 9 + "1,a\n2,a\n", r"'\?' in row 2"),
        ("x,y\n1,2\n3\n6,7\n", "Row 3 has 1 cells"),
        ('x,y\n"a\nb",2\n\nc\nd,7\n', "Row 4 has 1 cells"),
        ("x,y\n$1,a\n€2,b\n$3,c\n", "'€2' in row 3"),
        ("x,y\n2024-01-31,a\n2024-02-31,b\n", "'2024-02-31' in row 3"),
        ("x,y\n1,10\n2,20\n4,40\n7,70\n", "Row 5 looks like a total"),
        ("x,y\n" + "".join(f"{k} kg,a\n" for k in range(30)), "units, such as '0 kg'"),
    ],
)
def test_a_broken_file_is_refused(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_a_fault_in_a_long_file_with_line_breaks_in_its_cells_is_given_its_row(read):
    content = "k,x\n" + f'"{"a" * 500}\nb",1\n' * 3000
    assert read(content).shape == (3000, 2)
    with pytest.raises(ValueError, match="Row 3002 has 3 cells"):
        read(content + "a,1,2\n")


def test_codes_and_percentages_keep_their_meaning(read):
    table = read("zip,card,share\n02134,4000123412341234567,5%\n90210,4000123412341234568,12.5%\n")
    assert table.iloc[0].tolist() == ["02134", "4000123412341234567", 0.05]


@pytest.mark.parametrize(
    "codes",
    [
        ["008.45", "038.10", "038.1"],
        ["01.2024", "10.2024", "11.2024"],
        ["1001", "1002", "12E3"],
        ["9234567890123451.0", "9234567890123452.0"],
        ["+441632960123", "+441632960124"],
        ["1601", "A/5 21171", "113803", "PC 17599", "3734"],
        ["10.0.0.1", "10.0.0.2"],
        ["20-45-67", "40-47-84"],
        ["2024-03-01 10:00-11:00"],
        ["2024/01/15 3:04:05 PM GMT+1"],
        ["Shell", "Total", "Esso"],
    ],
)
def test_codes_stay_as_written(read, codes):
    assert read("x,y\n" + "".join(f"{code},1\n" for code in codes)).x.tolist() == codes


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        ("country,2019,2020\nChad,1.5,2\nPeru,3.5,4\n", "2019", [1.5, 3.5]),
        ("country,2019\nChad,1.5\nPeru,3.5\n", "2019", [1.5, 3.5]),
        ("country,2020-01-01,2020-02-01\nChad,1,2\n", "2020-02-01", [2]),
        ("x,y\nInf,1\n-Inf,2\n1.5,4\n", "x", [np.inf, -np.inf, 1.5]),
        ("x\n1,5\n2\n3,25\n", "x", [1.5, 2, 3.25]),
        ("x,y\n1.125,a\n2.250,b\n", "x", [1.125, 2.25]),
        ("x;y\n15. 1. 2024;1\n", "x", [pd.Timestamp("2024-01-15")]),
        ("x,y\n1/15/2024 3:04 PM,1\n", "x", [pd.Timestamp("2024-01-15 15:04")]),
        ("x,y\n1/15/2024 12:04 am,1\n", "x", [pd.Timestamp("2024-01-15 00:04")]),
        ("x,y\n1/15/2024 12:04:09\u202fPM,1\n", "x", [pd.Timestamp("2024-01-15 12:04:09")]),
        ("x,y\n2024-01-15T00:30+01:00,1\n", "x", [pd.Timestamp("2024-01-14 23:30")]),
        ('"x" "y"\n"1" "say \\"hi\\"" 2\n', "x", ['say "hi"']),
        ('"x" "y"\n"1" "" 2\n"2" "a" 3\n', "y", [2, 3]),
        ("x,y\nAnn,yes\nBo,no\nCy,yes\n", "y", ["yes", "no", "yes"]),
        ("x,y\nTRUE,1\n,2\nfalse,4\n", "x", [True, pd.NA, False]),
        ('x,y\n"January 5, 2024",1\n', "x", [pd.Timestamp("2024-01-05")]),
        ("x,y\n2024-01-15 10:00:00 UTC,1\n", "x", [pd.Timestamp("2024-01-15 10:00")]),
        ('"x","y"\n"C:\\dir\\",2\n', "x", ["C:\\dir\\"]),
    ],
)
def test_an_ordinary_file_needs_no_argument(read, content, name, expected):
    assert read(content)[name].tolist() == expected


def test_the_books_tables_read_as_pandas_reads_them():
    paths = list((ROOT / "data").rglob("*.csv"))
    assert len(paths) > 10
    for path in paths:
        expected = pd.read_csv(path).select_dtypes("number")
        assert_frame_equal(hp.read_table(path)[list(expected)], expected, check_dtype=False)


def test_na_among_labels_is_kept_with_a_warning(read):
    with pytest.warns(UserWarning, match=r"Column 'x'.*missing=\['NA'\]"):
        assert read("x,y\nNA,1\nEU,2\n").x.tolist() == ["NA", "EU"]
    assert read("x,y\nNA,1\nEU,2\n", text="x").x.tolist() == ["NA", "EU"]


@settings(max_examples=25)
@given(st.lists(st.floats(-1e14, 1e14), min_size=1, max_size=20), st.sampled_from(".,"))
def test_every_float_is_read_back_to_the_last_bit(read, numbers, mark):
    rows = "".join(f"{number!r};€{number!r}\n" for number in [*numbers, 0.5])
    table = read("plain;priced\n" + rows.replace(".", mark), keep_totals=True)
    assert table.plain.tolist() == table.priced.tolist() == [*numbers, 0.5]


@pytest.mark.parametrize("odd", ["007", "12E3", "closed"])
def test_every_cell_of_a_long_column_is_checked(read, odd):
    cells = [f"{k}.5" for k in range(3000)]
    cells[2001] = odd
    with pytest.raises(ValueError, match=f"'{odd}' in row 2003"):
        read("k,x\n" + "".join(f"a,{cell}\n" for cell in cells))


def test_workbook_with_a_title_and_a_sheet_of_notes(read):
    rows = [[None if pd.isna(cell) else cell for cell in row] for row in TABLE.to_numpy().tolist()]
    content = workbook(Notes=[["From the till"]], Data=[["Members"], [], list(TABLE), *rows])
    assert_frame_equal(read(content, "table.xlsx"), TABLE)


def test_workbook_with_two_tables_needs_a_choice(read):
    content = workbook(A=[["x", "y"], [1, 2]], B=[["x", "y"], [1.234, date(2024, 2, 1)]])
    with pytest.raises(ValueError, match=r"sheet= one of \['A', 'B'\]"):
        read(content, "table.xlsx")
    table = read(content, "table.xlsx", sheet="B")
    assert table.iloc[0].tolist() == [1.234, pd.Timestamp("2024-02-01")]


def test_workbook_merges_and_errors(read):
    content = workbook("A2:A3", A=[["shop", "x"], ["north", 1], [None, "#DIV/0!"], ["south", 3]])
    with pytest.raises(ValueError, match="'#DIV/0!' in row 3"):
        read(content, "table.xlsx")
    assert read(content, "table.xlsx", missing="#DIV/0!").shop[1] == "north"


def test_a_workbooks_fractions_have_one_reading_and_keep_their_digits_as_text(read):
    content = workbook(A=[["x", "y", "z"], [48.137, "1.234", 530.143], [52.521, "980", "n"]])
    table = read(content, "table.xlsx", decimal=",", text="z")
    assert table.iloc[0].tolist() == [48.137, 1234, "530.143"]


def test_a_workbooks_fractions_say_nothing_about_the_text_beside_them(read):
    content = workbook(A=[["x", "y"], [1.125, "a"], ["2.5", "b"]])
    assert read(content, "table.xlsx").x.tolist() == [1.125, 2.5]
    for typed in ["2,5", "1,234", "1.234", "5%"]:
        with pytest.raises(ValueError, match=f"stored numbers, but '{typed}' in row 3"):
            read(workbook(A=[["x", "y"], [1.125, "a"], [typed, "b"]]), "table.xlsx")


def test_a_sheet_may_start_away_from_the_corner(read):
    content = workbook(A=[[], [None, "Sales"], [], [None, "x", "y"], [None, 1, 2.5]])
    assert read(content, "table.xlsx").to_dict("list") == {"x": [1], "y": [2.5]}


def test_a_far_cell_counts_towards_the_limit_only_if_it_holds_something(tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "y"], [1, 2]]:
        book.active.append(row)
    book.active["ZZ100000"].number_format = "0.0"
    book.save(path := tmp_path / "table.xlsx")
    assert hp.read_table(path).shape == (1, 2)
    book.active["XFD100000"] = 1
    book.save(path)
    with pytest.raises(ValueError, match="limit is 20,000,000 cells"):
        hp.read_table(path)


def test_a_file_past_the_limits_is_refused(read, tmp_path, monkeypatch):
    with open(tmp_path / "large.csv", "wb") as stream:
        stream.truncate(files.LIMITS["bytes"] + 1)
    with pytest.raises(ValueError, match="limit is 250,000,000 bytes"):
        hp.read_table(tmp_path / "large.csv")
    with pytest.raises(ValueError, match="limit is 25,000 columns"):
        read("x," * 25_001)
    monkeypatch.setitem(files.LIMITS, "cells", 10)
    for content, name in [("x\n" * 11, "a.csv"), (workbook(A=[list("abcd")] * 9), "a.xlsx")]:
        with pytest.raises(ValueError, match="limit is 10 cells"):
            read(content, name)
    with pytest.raises(ValueError, match="limit is 10 cells"):
        read('"x" y\r' * 11, sep=",")  # before any slow work on its quotes
    monkeypatch.setitem(files.LIMITS, "bytes", 100)
    with pytest.raises(ValueError, match="limit is 100 bytes"):
        read(gzip.compress(b"x" * 101), "a.csv.gz")


def written(rows, sep, **options):
    csv.writer(stream := io.StringIO(), delimiter=sep, **options).writerows(rows)
    return stream.getvalue()


@given(
    rows=st.lists(
        st.tuples(
            st.from_regex(r"x[a-z ,;\"'$<é]{0,6}y", fullmatch=True), st.integers(-(10**9), 10**9)
        ),
        min_size=2,
        max_size=8,
    ),
    sep=st.sampled_from(",;\t"),
    marks=st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("'", ".")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_was_written_is_read_back(read, rows, sep, marks, quoting):
    local = str.maketrans(dict(zip(",.", marks, strict=True)))
    cells = [(label, f"{cents / 100:,.2f}".translate(local)) for label, cents in rows]
    table = read(written([("label", "amount"), *cells], sep, quoting=quoting))
    assert table.to_numpy().tolist() == [[label, cents / 100] for label, cents in rows]


@given(
    numbers=st.lists(st.integers(-9999, 9999), min_size=2, max_size=20),
    odd=st.sampled_from(["?", "-", "about 5", "<5", "5 kg", "1O", "(5)", "#REF!", "007", "1.2.3"]),
    place=st.integers(0, 20),
)
def test_one_odd_cell_never_makes_numbers_into_labels(read, numbers, odd, place):
    cells = [*numbers[:place], odd, *numbers[place:], 1]
    with pytest.raises(ValueError) as error:
        read(written([("k", "x"), *(("a", cell) for cell in cells)], ","))
    assert f"'x' holds numbers, but {odd!r} in row {cells.index(odd) + 2}" in str(error.value)
