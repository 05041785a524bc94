"""The PDF as a reader meets it, held against the pages from which it was printed."""

import re
import unicodedata
from contextlib import closing
from functools import cache
from typing import NamedTuple

import pikepdf
import pypdfium2
import pytest
from bs4 import BeautifulSoup, Comment

from tooling.pages import HTML, ROOT, all_pages, table_of_contents

PDF = HTML / "how-good-is-my-model.pdf"
FRONT, PARTS = table_of_contents()
NAMES = [name for part in PARTS.values() for name in part]
CHAPTERS = [name for name in NAMES if re.match(r"chapters/\d", name)]
WORKSHEETS = [name for name in NAMES if name.startswith("exercises/")]
MM = 72 / 25.4

pytestmark = pytest.mark.skipif(
    not PDF.exists() or PDF.stat().st_mtime < (HTML / f"{FRONT}.html").stat().st_mtime,
    reason="run `make pdf` first: there is no PDF of the present pages",
)


class Sheet(NamedTuple):
    head: str
    body: str
    foot: str
    sides: str
    pictures: int


class Bookmark(NamedTuple):
    level: int
    title: str
    page: int


def squeezed(text):
    """Drop what setting a line can change: its spaces and its ligatures."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text)).replace("\x02", "-")


def words(text):
    """Keep letters and digits. Tall brackets are cut from bars that reach into the margins."""
    return re.sub(r"[^A-Za-z0-9]", "", squeezed(text))


@cache
def document():
    return pypdfium2.PdfDocument(PDF)


@cache
def sheet(number):
    with closing(document()[number - 1]) as page:
        within = page.get_textpage().get_text_bounded
        return Sheet(
            head=words(within(bottom=276 * MM)),
            body=within(top=276 * MM, bottom=18 * MM),
            foot=words(within(top=18 * MM)),
            sides=words(within(right=26 * MM) + within(left=184 * MM)),
            pictures=len(list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))),
        )


def text_of(numbers):
    return squeezed("".join(sheet(number).body for number in numbers))


@cache
def bookmarks():
    return [
        Bookmark(mark.level, mark.get_title(), mark.get_dest().get_index() + 1)
        for mark in document().get_toc()
    ]


def pages_of(title):
    """Return the pages from a bookmark to the next that is not under it."""
    (place,) = [i for i, mark in enumerate(bookmarks()) if mark.title == title]
    start, *later = bookmarks()[place:]
    ends = (mark.page for mark in later if mark.level <= start.level)
    return range(start.page, next(ends, len(document()) + 1))


@cache
def article(name):
    html = (HTML / f"{name}.html").read_text(encoding="utf-8")
    text = html[html.index("<article") : html.index("</article>")]
    # Code and tables are most of what there is to parse.
    return BeautifulSoup(re.sub(r"(?s)<(pre|table)\b.*?</\1>", "", text), "html.parser")


def headings(name, level):
    return [tag.text.removesuffix("#") for tag in article(name).select(f"section > h{level}")]


@cache
def title_of(name):
    if name in WORKSHEETS:
        return f"Worksheet {int(re.search(r'[0-9]+', name)[0])}"
    return headings(name, 1)[0]


def pages_printing(name):
    """Return the pages of a chapter, which come before its worksheet, or of a worksheet."""
    title = title_of(name)  # which its solutions, further on, also have
    start = next(mark.page for mark in bookmarks() if mark.title == title)
    later = [mark for mark in bookmarks() if mark.level < 2 or mark.title.startswith("Worksheet")]
    return range(start, min(mark.page for mark in later if mark.page > start))


def phrases(tag):
    """Return the longer stretches of plain prose in some HTML."""
    texts = [text for part in tag("p") for text in part(string=True, recursive=False)]
    return [squeezed(text) for text in texts if len(text) > 80 and not isinstance(text, Comment)]


def found_in(printed, phrases):
    """A phrase may run over the end of a page, so either of its halves will do."""
    return [p for p in phrases if p[: len(p) // 2] in printed or p[len(p) // 2 :] in printed]


@pytest.fixture(scope="module", autouse=True)
def close_the_document():
    yield
    document().close()


def test_the_title_page():
    for part in ("How Good Is My Model?", "which one should I keep?", "CC BY 4.0", "MIT"):
        assert squeezed(part) in text_of([1])
    assert not sheet(1).head and not sheet(1).foot
    assert document().get_metadata_value("Title") == "How Good Is My Model?"


def test_bookmarks_are_clean_and_nested_by_part_chapter_and_section():
    expected = []
    for caption, names in PARTS.items():
        expected.append((0, caption))
        for name in (name for name in names if title_of(name) != "Index"):
            level = 2 if name in WORKSHEETS else 1
            expected += [(level, title_of(name)), *((level + 1, h) for h in headings(name, 2))]
    found = [mark[:2] for mark in bookmarks()]
    assert found[found.index(expected[0]) : found.index((0, "Solutions"))] == expected


def test_each_bookmark_opens_the_page_of_its_heading():
    for mark in bookmarks():
        assert squeezed(re.sub(r"^\d+\. ", "", mark.title)) in text_of([mark.page]), mark
    assert [mark.page for mark in bookmarks()] == sorted(mark.page for mark in bookmarks())


def test_the_contents_give_the_right_page_for_every_part_chapter_section_and_worksheet():
    listed = [m for m in bookmarks()[1:] if not re.match(r"(Exercise|Solution) \d", m.title)]
    lines = [re.sub(r"^(\d+)\. ", r"\1", mark.title) + str(mark.page) for mark in listed]
    assert len(lines) > 200
    assert text_of(pages_of("Contents")) == squeezed("Contents" + "".join(lines))


def test_every_page_has_its_number_and_none_is_blank():
    for number in range(2, len(document()) + 1):
        assert sheet(number).foot == str(number)
        assert sheet(number).body.strip(), number


@pytest.mark.parametrize("name", CHAPTERS + WORKSHEETS)
def test_it_opens_a_page_and_heads_the_pages_that_follow(name):
    first, *rest = pages_printing(name)
    assert re.match(r"(Part[IV]+:\D+)?(Chapter|Worksheet)\d", text_of([first]))
    assert not sheet(first).head
    for number in rest:
        assert sheet(number).head.startswith(words(title_of(name)))


@pytest.mark.parametrize("name", WORKSHEETS)
def test_a_worksheet_can_be_handed_out_and_its_solutions_are_at_the_back(name):
    handout = text_of(pages_printing(name))
    page_of = {mark.title: mark.page for mark in bookmarks()}
    folds = article(name).select("details.solution")
    for exercise, fold in zip(headings(name, 2), folds, strict=True):
        solution = exercise.replace("Exercise", "Solution")
        here, there = page_of[exercise], page_of[solution]
        assert there > pages_printing(WORKSHEETS[-1])[-1]
        assert squeezed(f"{exercise} Solution on page {there}") in text_of([here])
        assert squeezed(f"{solution} Exercise on page {here}") in text_of([there])
        working = text_of(range(there, min(there + 6, len(document()))))
        assert found_in(working, phrases(fold)) == phrases(fold)
        assert found_in(handout, phrases(fold)) == []
    for label in article(name).select("form.practice label"):
        assert squeezed(label.text).partition("\\(")[0] in handout
    assert "correct." not in handout and "downloadthisworksheet" not in handout


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_prints_its_prose_its_questions_and_their_answers(name):
    printed = text_of(pages_printing(name))
    assert found_in(printed, prose := phrases(article(name))) == prose
    assert len(re.findall(r"[a-z]\.Right\.", printed)) == len(article(name).select("form.practice"))
    assert "\\(" not in printed and "\\[" not in printed


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_slider_prints_its_chosen_frames_and_no_others(name):
    numbers = pages_printing(name)
    for slider in article(name).select("figure.slider"):
        frames = slider.select(".frame.printed")
        assert len(frames) > 1
        for frame in frames:
            assert squeezed(f"{frame['data-label']}: {frame['data-value']}") in text_of(numbers)
    pictures = sum(sheet(number).pictures for number in numbers)
    assert pictures == len(article(name).select("img:not(.frame img), .frame.printed img"))


def test_no_prose_asks_the_reader_of_a_printed_page_to_move_a_slider():
    asking = re.compile(r"\b(drag|move|on)\s+the\s+slider|\bslide\s+(it|down|up)\b", re.IGNORECASE)
    assert [page.name for page in all_pages() if asking.search(page.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "term", [".632+ estimate", "Nested cross-validation", "Log loss", "hp.compare", "cv.glm"]
)
def test_the_index_gives_pages_on_which_a_term_stands(term):
    index = "\n".join(sheet(number).body for number in pages_of("Index"))
    entry = re.search(rf"^{re.escape(term)}((?:,\s+\d+)+)", index, re.MULTILINE)
    assert not re.search(r",\s*,|000|[Cc]hapter", index)
    numbers = [int(number) for number in re.findall(r"\d+", entry[1])]
    assert numbers == sorted(set(numbers))
    word = term.removesuffix(" estimate").removeprefix("hp.")
    for number in numbers:
        assert squeezed(word).lower() in text_of([number]).lower()


def test_nearly_every_page_in_the_index_holds_its_term_word_for_word():
    """The rest explain it in other words. Citing where each section starts gives about 76%."""
    index = "\n".join(sheet(number).body for number in pages_of("Index"))
    held = [
        words(term.rpartition(".")[2]).lower() in words(sheet(int(number)).body).lower()
        for term, numbers in re.findall(r"^(.+?)((?:,\s+\d+\b)+)", index, re.MULTILINE)
        for number in re.findall(r"\d+", numbers)
    ]
    assert len(held) > 500 and sum(held) / len(held) > 0.88


def test_links_lead_to_a_place_in_the_book_or_to_the_web():
    with pikepdf.open(PDF) as pdf:
        links = [link for page in pdf.pages for link in page.get("/Annots", [])]
        outside = [str(link.A.URI) for link in links if "/A" in link]
        inside = {str(link.Dest) for link in links if "/A" not in link}
        assert inside <= set(pdf.Root.Dests.keys())
        # The preface sends the reader to chapter 9.
        preface = pdf.pages[pages_of("Preface")[0] - 1 : pages_of("Preface")[-1]]
        places = [
            link.Dest for page in preface for link in page.get("/Annots", []) if "/Dest" in link
        ]
        reached = {pikepdf.Page(pdf.Root.Dests[place][0]).index + 1 for place in places}
    assert reached & set(pages_printing("chapters/09-cross-validation"))
    assert outside and not [url for url in outside if re.search(r"127\.0\.0\.1|^file:", url)]


def test_no_text_runs_into_the_side_margins():
    assert [n for n in range(1, len(document()) + 1) if sheet(n).sides] == []


def test_every_page_of_the_site_offers_the_pdf():
    assert PDF.read_bytes() == (ROOT / "_build" / PDF.name).read_bytes()
    assert PDF.stat().st_size < 25_000_000
    for name in [FRONT, *NAMES]:
        html = (HTML / f"{name}.html").read_text(encoding="utf-8")
        assert html.count(f'href="../{PDF.name}"') == 2, name
