"""A figure for each value of a setting, shown one at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import escape
from numbers import Real
from typing import Any

import matplotlib.pyplot as plt

from helpers.plots import as_image

MOST_FRAMES = 40  # each adds about 35 kB to the page
SHOW_FRAME = (
    "const frames = this.closest('figure').querySelectorAll('.frame'), at = event.target.value;"
    "frames.forEach((frame, i) => frame.style.display = i == at ? '' : 'none');"
)
SHOW_VALUE = (
    "const text = frames[at].dataset.value;"
    "this.nextElementSibling.textContent = text; this.setAttribute('aria-valuetext', text);"
)
OWN_KEYS = "data-lm-suppress-shortcuts"  # or JupyterLab keeps the arrow keys for itself


@dataclass(frozen=True)
class Slider:
    """Frames behind a native control, which works offline and by keyboard."""

    label: str
    values: list[str]
    images: list[str] = field(repr=False)
    caption: str = field(repr=False)
    start: int = field(repr=False)
    printed: list[int] = field(repr=False)
    named: bool = field(repr=False)

    def _repr_html_(self) -> str:
        frames = "".join(map(self._frame, range(len(self.values))))
        return (
            f'<figure class="slider">{frames}{self._choice() if self.named else self._range()}'
            f"<figcaption><p>{escape(self.caption)}</p></figcaption></figure>"
        )

    def _frame(self, place: int) -> str:
        classes = "frame printed" if place in self.printed else "frame"
        style = "" if place == self.start else ' style="display:none"'
        return (
            f'<div class="{classes}" data-label="{escape(self.label)}" '
            f'data-value="{escape(self.values[place])}"{style}>{self.images[place]}</div>'
        )

    def _range(self) -> str:
        value = escape(self.values[self.start])
        return (
            '<label class="control" style="display:flex;gap:.75em;align-items:center">'
            f'{escape(self.label)}<input type="range" min="0" max="{len(self.values) - 1}" '
            f'value="{self.start}" aria-valuetext="{value}" autocomplete="off" {OWN_KEYS} '
            f'style="flex:1;min-width:0" oninput="{SHOW_FRAME}{SHOW_VALUE}">'
            f'<span style="min-width:3.5em">{value}</span></label>'
        )

    def _choice(self) -> str:
        buttons = "".join(
            f'<label style="white-space:nowrap"><input type="radio" name="frame" value="{place}"'
            f" {OWN_KEYS}{' checked' if place == self.start else ''}> {escape(value)}</label>"
            for place, value in enumerate(self.values)
        )
        # A form of their own keeps these buttons apart from those of another figure.
        return (
            f'<form class="control" autocomplete="off" oninput="{SHOW_FRAME}" '
            'onsubmit="return false"><fieldset style="display:flex;flex-wrap:wrap;gap:.4em 1em;'
            f'border:0"><legend>{escape(self.label)}</legend>{buttons}</fieldset></form>'
        )


def slider(
    draw: Callable[[Any], Any],
    values: Iterable[Any],
    *,
    label: str,
    caption: str,
    alt: str,
    start: Any = None,
    printed: Iterable[Any] | None = None,
) -> Slider:
    """Draw a figure for each value, and show them one at a time under a slider.

    Values that are not numbers are named settings, and get radio buttons instead.

    Parameters
    ----------
    draw : function
        ``draw(value)`` makes one new matplotlib figure. Fix its limits, so that the axes stay put.
    values : iterable
        At most 40.
    label : str
        The name of what varies.
    caption, alt : str
        What the figure shows, and a description for readers who cannot see it. Plain text.
    start : optional
        The value shown at first. By default the first.
    printed : iterable, optional
        The values whose frames the book shows on paper. By default, ``start``.

    Returns
    -------
    Slider
        Shown when it is the last line of a notebook cell.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> def draw(slope):
    ...     plt.subplots()[1].plot([0, 1], [0, slope])
    >>> hp.slider(draw, [1, 2], label="slope", caption="It rises.", alt="A line.")
    Slider(label='slope', values=['1', '2'])
    """
    values = list(values)
    if not 1 <= len(values) <= MOST_FRAMES:
        raise ValueError(f"A slider takes 1 to {MOST_FRAMES} values, not {len(values)}.")
    first = 0 if start is None else _place(start, values, "start")
    on_paper = [first] if printed is None else [_place(v, values, "printed") for v in printed]
    shown = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
    images = []
    for value, name in zip(values, shown, strict=True):
        before = set(plt.get_fignums())
        draw(value)
        made = set(plt.get_fignums()) - before
        if len(made) != 1:
            raise ValueError(f"draw must make one new figure, but it made {len(made)}.")
        figure = plt.figure(made.pop())
        images.append(as_image(figure, f"{alt} ({label}: {name})"))
        plt.close(figure)
    named = any(isinstance(value, bool) or not isinstance(value, Real) for value in values)
    return Slider(label, shown, images, caption, first, on_paper, named)


def _place(value: Any, values: list[Any], argument: str) -> int:
    if value not in values:
        raise ValueError(f"{value!r}, given as {argument}=, is not one of the values.")
    return values.index(value)
