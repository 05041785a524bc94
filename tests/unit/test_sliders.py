"""A slider's frames and its control. The browser tests work the controls."""

import base64
from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

import helpers as hp

AWKWARD = '"><b>$5</b>'


def slider(values, words="size", **options):
    text = dict.fromkeys(["label", "caption", "alt"], words)
    made = hp.slider(lambda _: plt.figure(figsize=(1, 0.5), dpi=100), values, **text, **options)
    return BeautifulSoup(made._repr_html_(), "html.parser")


@pytest.mark.parametrize("values", [[1, 2], [1, AWKWARD]])
def test_each_value_has_a_frame_in_which_text_stays_text_and_no_figure_is_left_open(values):
    before = plt.get_fignums()
    html = slider(values, AWKWARD)
    frames = [(frame["data-label"], frame["data-value"]) for frame in html.select(".frame")]
    assert frames == [(AWKWARD, str(value)) for value in values]
    assert not html.b and plt.get_fignums() == before


@pytest.mark.parametrize("values", [["few", "many"], [False, True], [3, None]])
def test_named_settings_are_a_choice(values):
    html = slider(values)
    assert [control["type"] for control in html.select("input")] == ["radio", "radio"]


def test_numbers_of_any_kind_slide():
    assert slider([np.int64(1), 1.5, np.inf]).input["type"] == "range"


@pytest.mark.parametrize("values", [[1, 2], ["few", "many"]])
def test_jupyterlab_is_told_to_leave_the_keys_to_each_control(values):
    html = slider(values)
    assert html.select("input[data-lm-suppress-shortcuts]") == html.select("input") != []


def test_a_choice_opens_on_its_start():
    html = slider(["few", "many"], start="many")
    assert html.select_one("input[checked]").parent.text.strip() == "many"
    assert [frame["data-value"] for frame in html.select(".frame:not([style])")] == ["many"]


@pytest.mark.parametrize(
    "options, marked",
    [({}, ["1"]), ({"start": 2}, ["2"]), ({"start": 2, "printed": [3, 1]}, ["1", "3"])],
)
def test_the_frames_to_print_are_marked(options, marked):
    assert [f["data-value"] for f in slider([1, 2, 3], **options).select(".printed")] == marked


@pytest.mark.parametrize("argument, value", [("start", 4), ("printed", [1, 4])])
def test_a_value_without_a_frame_is_refused(argument, value):
    with pytest.raises(ValueError, match=f"4, given as {argument}="):
        slider([1, 2], **{argument: value})


def test_a_frame_has_two_pixels_for_each_that_it_covers():
    image = slider([1]).img
    pixels = Image.open(BytesIO(base64.b64decode(image["src"].partition(",")[2]))).size
    assert (image["width"], image["height"], pixels) == ("100", "50", (200, 100))
