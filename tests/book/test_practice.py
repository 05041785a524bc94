"""Questions and exercises are marked in the built page, from disk, as hp.check marks them."""

import re
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import helpers as hp
from helpers.checks import Choice, Value
from helpers.checks.marking import checks_of
from tooling.pages import HTML, ROOT, code_cells, numbered, read
from tooling.questions import Question

CHAPTERS, WORKSHEETS = numbered("chapters"), numbered("exercises")
HAND_IN = """([id, answers]) => answers.map(answer => {
    const form = document.getElementById(id);
    form.querySelectorAll('[name=number]').forEach((box, place) => box.value = answer[place]);
    form.querySelectorAll('[name=choice]').forEach(box => box.checked = answer.includes(box.value));
    form.requestSubmit();
    return form.querySelector('.verdict').textContent.trim();
})"""
each_worksheet = pytest.mark.parametrize("source", WORKSHEETS, ids=lambda page: page.stem)
needs_the_book = pytest.mark.skipif(not HTML.exists(), reason="run `make book` first")


def questions_of(source):
    text = source.read_text(encoding="utf-8")
    return list(map(Question.parse, re.findall(r"(?ms)^:::\{question\}\n(.*?)^:::$", text)))


def in_the_page(source):
    checks = checks_of(int(source.stem[:2])).items()
    return {name: check for name, check in checks if isinstance(check, Value | Choice)}


def address(source):
    return f"{source.parent.name}/{source.stem}.html"


def test_there_is_practice_throughout():
    assert min(len(questions_of(source)) for source in CHAPTERS) >= 3
    questions = [question for source in CHAPTERS for question in questions_of(source)]
    assert len(questions) + sum(len(in_the_page(source)) for source in WORKSHEETS) >= 120
    texts = [source.read_text(encoding="utf-8") for source in WORKSHEETS]
    assert sum(text.count("\n## Exercise ") for text in texts) >= 105
    assert all("*Pencil and paper.*" in text for text in texts[4:14])


def test_neither_place_nor_length_gives_a_question_away():
    options = [question.options for source in CHAPTERS for question in questions_of(source)]
    places = Counter(option.letter for some in options for option in some if option.is_right)
    longest = sum(max(some, key=lambda option: len(option.text)).is_right for some in options)
    assert max(*places.values(), longest) < len(options) / 2


@pytest.mark.parametrize(
    "options", ["- [x] A\n  - So.\n- [ ] B", "- [ ] A\n  - No.\n- [ ] B\n  - No.", ""]
)
def test_a_question_needs_one_right_option_and_a_reason_for_each(options):
    with pytest.raises(ValueError, match="no explanation|one .x. option"):
        Question.parse(f"Which?\n\n{options}")


@each_worksheet
def test_a_form_hides_nothing_but_blanks(source):
    for cell in code_cells(read(source), tag="remove-output"):
        if any(f'"{name}"' in cell.source for name in in_the_page(source)):
            *blanks, _ = cell.source.strip().splitlines()
            assert all("..." in line for line in blanks), cell.source


def answers_to_try(check):
    if isinstance(check, Choice):
        sizes = range(1, len(check.options) + 1) if isinstance(check.right, set) else [1]
        return [list(chosen) for size in sizes for chosen in combinations(check.options, size)]
    right = np.ravel(check.right)
    known = [np.ravel(wrong) for wrong in check.wrong_answers().values()]
    rounded = [[float(f"{x:.{digits}g}") for x in right] for digits in (1, 2, 3)]
    slips = np.random.default_rng(0).choice([0, 0, 0.004, 0.011, -0.03, 1], (20, len(right)))
    answers = [right, *known, *rounded, *right * (1 + slips)]
    return [list(map(float, answer)) for answer in answers if len(answer) == len(right)]


@needs_the_book
@each_worksheet
def test_the_page_gives_the_verdicts_of_hp_check(source, from_disk):
    page, faults = from_disk(address(source))
    with page.context:
        assert page.locator("form.practice").count() == len(in_the_page(source))
        for name, check in in_the_page(source).items():
            answers = answers_to_try(check)
            typed = [list(map(str, answer)) for answer in answers]
            shown = page.evaluate(HAND_IN, [f"answer-{name.replace('.', '-')}", typed])
            verdicts = [hp.check(name, answer) for answer in answers]
            assert shown == [f"{v.status.capitalize()}. {v.message}".strip() for v in verdicts]
            assert "Correct." in shown
    assert not faults


@needs_the_book
@each_worksheet
def test_every_exercise_has_a_labelled_form_or_offers_the_notebook(source):
    page = BeautifulSoup((HTML / address(source)).read_text(encoding="utf-8"), "html.parser")
    for exercise in page.select("article section section"):
        assert exercise.select("form.practice, a.notebook-download"), exercise["id"]
    assert not re.search(r"(?i)run (the|this) cell", page.article.get_text())
    for label in page.select(".practice label"):
        assert not re.fullmatch(r"\s*[a-z]?\s*", label.get_text()), label


@needs_the_book
def test_every_option_of_a_question_is_explained_by_keyboard_on_a_phone(from_disk):
    source = ROOT / "chapters" / "09-cross-validation.md"
    page, faults = from_disk(address(source), viewport={"width": 390, "height": 800})
    with page.context:
        for form, question in zip(
            page.locator(".practice").all(), questions_of(source), strict=True
        ):
            verdict, radios = form.get_by_role("status"), form.get_by_role("radio")
            expect(form.locator("fieldset")).to_have_accessible_name(re.compile(r"Question\. \w"))
            expect(form.locator("[data-option]").first).to_be_hidden()
            radios.first.focus()
            for place, option in enumerate(question.options):
                page.keyboard.press("ArrowDown" if place else "Space")
                expect(verdict).to_be_empty()
                page.keyboard.press("Enter")
                why = form.locator(f"[data-option={option.letter}] > .why").text_content()
                status = "Correct" if option.is_right else "Not right yet"
                assert verdict.text_content() == f"{status}. {why}"
    assert not faults


@needs_the_book
def test_numbers_are_read_as_people_type_them_and_stay_text(from_disk):
    page, _ = from_disk("exercises/25-benchmarks.html")
    with page.context:
        right = ["0.8", " .80 ", "4/5", "80%", "8e-1", "+0.8"]
        unread = ["", "0,8", "1/0", "<b>0.8</b>", "0.8 or so", "1e999"]
        shown = page.evaluate(HAND_IN, ["answer-25-4", [[x] for x in [*right, *unread, "−0.8"]]])
    statuses = [verdict.partition(".")[0] for verdict in shown]
    assert statuses == ["Correct"] * 6 + ["Not answered yet"] * 6 + ["Not right yet"]
