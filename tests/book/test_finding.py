"""A reader can find things in the built book. The search is tried from disk."""

import re
from functools import cache
from posixpath import normpath
from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import helpers as hp
from tooling import citations, pages
from tooling.pages import HTML

WORKSHEETS = [page.stem for page in pages.numbered("exercises")]
CHAPTERS = {int(page.name[:2]): page.stem for page in pages.numbered("chapters")}
# A chapter, some words from the heading of a section, and what a reader might type to reach it.
QUERIES = [
    (1, "Parameters", "hyperparameters"),
    (2, "true error", "generalization error"),
    (2, "Nearest neighbours", "kNN", "nearest neighbors"),
    (2, "Overfitting", "overfit", "what is overfitting"),
    (3, "Ensembles", "random forests", "gradient boosting"),
    (3, "Support vector", "SVM"),
    (3, "Generalised linear", "GLM", "regularization"),
    (3, "Occam", "occams razor"),
    (5, "Scoring rules", "log loss", "logloss", "KL divergence"),
    (5, "Tweedie", "Tweedie"),
    (5, "Pinball", "quantile loss"),
    (6, "ROC curve", "ROC", "AUC", "area under the ROC curve"),
    (6, "Brier", "Brier"),
    (6, "confusion matrix", "F1", "specificity", "sensitivity and specificity"),
    (6, "precision-recall", "PR curve"),
    (7, "decomposition", "bias variance tradeoff"),
    (8, "Mallows", "Cp", "C_p", "AIC", "Mallows", "adjusted R2", "Akaike"),
    (8, "AIC or BIC", "AIC vs BIC"),
    (8, "degrees of freedom", "degrees of freedom"),
    (9, "one-standard-error", "one standard error", "1-SE rule", "1se"),
    (9, "Leave-one-out", "LOOCV", "leave one out"),
    (9, "K-fold", "k-fold", "k fold cross validation"),
    (9, "What should K be", "how many folds", "what should k be"),
    (9, "stratified", "stratified k-fold"),
    (9, "Training, validation", "holdout", "train test split"),
    (10, "Leakage and", "data leakage", "chapter 10"),
    (10, "Grouped data", "GroupKFold"),
    (10, "Time series", "time series CV", "rolling window"),
    (11, "Nested", "nested CV", "nested cross validation"),
    (11, "winner's curse", "winners curse"),
    (12, ".632+ estimate", ".632+", "632+"),
    (12, ".632 estimate", "632", "0.632 bootstrap"),
    (13, "AUC", "DeLong"),
    (13, "Many models", "Bonferroni"),
    (17, "Permutation importance", "feature importance"),
    (18, "Gini", "Gini coefficient"),
    (20, "McNemar", "McNemar"),
    (20, "5x2cv", "5x2cv"),
    (21, "lasso", "LASSO"),
    (21, "forward selection", "stepwise"),
    (22, "Class imbalance", "oversampling"),
    (22, "censoring", "survival analysis", "Kaplan Meier"),
    (24, "split conformal", "conformal prediction"),
    (25, "pass@k", "pass@k"),
]
# What Search.query shows, without its pause after each result.
FIRST_THREE = """queries => queries.map(query => {
    document.querySelector("input[name=q]").value = query;
    const results = Search._performSearch(...Search._parseQuery(query));
    return results.reverse().slice(0, 3).map(([page, , anchor]) => `${page}.html${anchor}`);
})"""
pytestmark = pytest.mark.skipif(not HTML.exists(), reason="run `make book` first")


@pytest.fixture(scope="module")
def search(from_disk):
    return lambda query: from_disk(f"search.html?q={quote(query)}")


@pytest.fixture(scope="module")
def search_page(search):
    return search("winner")[0]


@pytest.fixture(scope="module")
def missed(search_page):
    """Given pairs of a query and its right addresses, return those with none in the first three."""

    def run(wanted):
        found = search_page.evaluate(FIRST_THREE, [query for query, _ in wanted])
        pairs = zip(wanted, found, strict=True)
        return {query: first for (query, right), first in pairs if not set(right) & set(first)}

    return run


@cache
def parsed(name):
    return BeautifulSoup((HTML / name).read_text(encoding="utf-8"), "html.parser")


def article(name):
    return parsed(f"chapters/{name}.html").article


def address(link):
    return normpath(f"chapters/{link['href']}")


def headings(name):
    """Return the address and the heading of each section of a page."""
    sections = parsed(name).select("article section[id]")
    return {
        f"{name}#{s['id']}": s.find(re.compile(r"h\d")).text.replace("’", "'") for s in sections
    }


def glossary():
    return {term.text: term.find_next_sibling("dd") for term in article("glossary").select("dt")}


def test_search_finds_every_term_of_the_glossary_and_its_synonyms(missed):
    wanted = [
        (" ".join(name.replace("’", "'").lower().split()), [address(entry.a)])
        for term, entry in glossary().items()
        for name in (term, *(synonym.text for synonym in entry.select("em")))
    ]
    assert len(wanted) > 400 and missed(wanted) == {}


def test_search_finds_every_r_function(missed):
    sections = {}
    for code in article("r-to-python").select("td:first-child code"):
        if name := re.match(r"(\w+::)?([\w.]+)(\(|$)", code.text):
            for query in (name[2], name[0].rstrip("(")):
                here = f"chapters/r-to-python.html#{code.find_parent('section')['id']}"
                sections.setdefault(query, []).append(here)
    assert "cv.glm" in sections and missed(list(sections.items())) == {}


def test_search_finds_every_name_in_helpers(missed):
    wanted = [
        (prefix + name, [f"chapters/reference.html#helpers.{name}"])
        for name in hp.__all__
        for prefix in ("", "hp.")
    ]
    assert missed(wanted) == {}


def test_search_finds_every_exercise(missed):
    wanted = [
        (prefix + number[1], [section])
        for name in WORKSHEETS
        for section, heading in headings(f"exercises/{name}.html").items()
        if (number := re.match(r"Exercise ([\d.]+)", heading))
        for prefix in ("", "exercise ")
    ]
    assert len(wanted) > 200 and missed(wanted) == {}


def test_search_finds_what_a_reader_might_type(missed):
    wanted = []
    for chapter, words, *queries in QUERIES:
        sections = headings(f"chapters/{CHAPTERS[chapter]}.html")
        right = [section for section, heading in sections.items() if words in heading]
        wanted += [(query, right) for query in queries]
    assert missed(wanted) == {}


def test_a_result_names_its_section_quotes_it_and_opens_it(search):
    page, faults = search("one standard error")
    first = page.locator("ul.search > li").first
    assert re.fullmatch("9. .* › The one-standard-error rule", first.locator("a").text_content())
    assert "one-standard-error rule" in first.locator("p").text_content()
    with page.expect_navigation():
        first.locator("a").click()
    expect(page.get_by_role("heading", name="The one-standard-error rule")).to_be_in_viewport(
        timeout=60_000
    )
    assert not faults


def test_no_result_can_quote_latex_a_solution_or_an_answer(search_page):
    prose = search_page.evaluate("Object.values(PLACES).flat().map(place => place.prose).join(' ')")
    assert not re.findall(r".{20}(?:\\[a-zA-Z(\[]|[_^]\{).{20}", prose)
    quotable = " ".join(re.findall(r"\w+", prose))
    assert "keeps the simplest model that comes within" in quotable
    for name in ("chapters/09-cross-validation.html", "exercises/09-cross-validation.html"):
        folded = [re.findall(r"\w+", p.text) for p in parsed(name).select("article details p")]
        openings = [" ".join(words[:12]) for words in folded if len(words) >= 12]
        assert openings and not [opening for opening in openings if opening in quotable]


def test_the_index_is_in_the_sidebar_and_names_its_sections():
    assert parsed("chapters/glossary.html").select("nav.bd-links a[href='book-index.html']")
    index = article("book-index")
    entries = {item.select_one(".headword").text: item for item in index.select(".book-index > li")}
    assert {*glossary(), *(f"hp.{name}" for name in hp.__all__), "cv.glm"} <= set(entries)
    assert all(item.select("a.locator, a.see") for item in entries.values())
    assert entries[".632+ estimate"].a.text == "Chapter 12: The .632+ estimate"
    assert entries["Hyperparameter,"].select_one("a.see").text == "Tuning parameter"
    assert "Nested cross-validation" in entries["Cross-validation"].ul.text
    assert not re.search(r"\[\d+\]|in module|Step 1|Recap", index.text)


@pytest.mark.parametrize("name", ["glossary", "corrections", "published-figures", "r-to-python"])
def test_an_appendix_links_to_sections_and_not_to_the_tops_of_chapters(name):
    links = [link["href"] for link in article(name).select("a[href]") if link["href"][0].isdigit()]
    assert links and [link for link in links if "#" not in link] == []


def test_the_glossary_explains_each_term_and_has_the_usual_ones():
    assert all(entry.a for entry in glossary().values())
    usual = {"Log loss", "ROC curve", "Cp", "Leave-one-out cross-validation", ".632+ estimate"}
    assert usual <= set(glossary())


def test_the_front_pages_paths_link_to_sections():
    links = [link["href"] for link in article("index").select("#ways-to-read-it > p a")]
    assert "14-trial.html#which-to-use-when" in links
    assert [link for link in links if link[0].isdigit() and "#" not in link] == []


@pytest.mark.parametrize("page", ["chapters/r-to-python", "exercises/09-cross-validation"])
def test_names_in_the_prose_link_to_the_reference(page):
    codes = parsed(f"{page}.html").select("article p code")
    named = [(code, name[1]) for code in codes if (name := re.match(r"hp\.(\w+)", code.text))]
    assert named
    for code, name in named:
        assert code.find_parent("a")["href"].endswith(f"reference.html#helpers.{name}")


def test_references_link_to_the_works():
    works = citations.read_bibliography().entries.values()
    links = {link["href"] for link in article("further-reading").select(".citation a.external")}
    dois = {f"https://doi.org/{work.fields['doi']}" for work in works if "doi" in work.fields}
    assert dois <= links and len(links) > len(works) / 2


def test_each_worksheet_sits_under_its_chapter():
    sidebar = parsed("chapters/glossary.html").select_one("nav.bd-links")
    for name in WORKSHEETS:
        chapter = sidebar.select_one(f"a[href='{name}.html']")
        assert chapter.text.startswith(f"{int(name[:2])}. ")
        assert chapter.parent.select(f"a[href='../exercises/{name}.html']"), name
    following = parsed("chapters/09-cross-validation.html").select_one("a.right-next")
    assert following["href"] == "../exercises/09-cross-validation.html"
