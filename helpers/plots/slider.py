"""A figure that moves, with no server behind it: every frame is drawn in advance."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import escape
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from PIL import Image

MOST_FRAMES = 40  # each adds about 15 kB to the page
SHOW_FRAME = (
    "const frames = this.closest('figure').querySelectorAll('img');"
    "frames.forEach((frame, i) => frame.style.display = i == this.value ? '' : 'none');"
    "const text = frames[this.value].dataset.value;"
    "this.nextElementSibling.textContent = text; this.setAttribute('aria-valuetext', text);"
)


@dataclass(frozen=True)
class Slider:
    """Frames behind a native range input, which works offline and by keyboard."""

    label: str
    values: list[str]
    start: int = field(repr=False)
    caption: str = field(repr=False)
    alt: str = field(repr=False)
    frames: list[bytes] = field(repr=False)

    def _repr_html_(self) -> str:
        label, values = escape(self.label), [escape(value) for value in self.values]
        images = "".join(
            f'<img src="data:image/png;base64,{base64.b64encode(frame).decode()}" '
            f'alt="{escape(self.alt)} ({label}: {value})" data-value="{value}" '
            f'style="max-width:100%;{"" if i == self.start else "display:none"}">'
            for i, (frame, value) in enumerate(zip(self.frames, values, strict=True))
        )
        return (
            f'<figure class="slider">{images}'
            f'<label style="display:flex;gap:.75em;align-items:center">{label}'
            f'<input type="range" min="0" max="{len(values) - 1}" value="{self.start}" '
            f'aria-valuetext="{values[self.start]}" autocomplete="off" '
            "data-lm-suppress-shortcuts "  # or JupyterLab keeps the arrow keys for itself
            f'style="flex:1;min-width:0" oninput="{SHOW_FRAME}">'
            f'<span style="min-width:3.5em">{values[self.start]}</span></label>'
            f"<figcaption><p>{escape(self.caption)}</p></figcaption></figure>"
        )


def slider(
    draw: Callable[[Any], Any],
    values: Iterable[Any],
    *,
    label: str,
    caption: str,
    alt: str,
    start: Any = None,
) -> Slider:
    """Draw a figure for each value, and show them one at a time under a slider.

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
        The value shown at first, and in print. By default the first.

    Returns
    -------
    Slider
        Shown when it is the last line of a notebook cell.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> def draw(slope):
    ...     plt.subplots()[1].plot([0, 1], [0, slope])
    >>> hp.slider(draw, [1, 2], label="slope", caption="It steepens.", alt="A rising line.")
    Slider(label='slope', values=['1', '2'])
    """
    values = list(values)
    if not 1 <= len(values) <= MOST_FRAMES:
        raise ValueError(f"A slider takes 1 to {MOST_FRAMES} values, not {len(values)}.")
    if start is not None and start not in values:
        raise ValueError(f"start={start!r} is not one of the values.")
    frames = []
    for value in values:
        before = set(plt.get_fignums())
        draw(value)
        made = set(plt.get_fignums()) - before
        if len(made) != 1:
            raise ValueError(f"draw must make one new figure, but it made {len(made)}.")
        figure = plt.figure(made.pop())
        frames.append(_as_png(figure))
        plt.close(figure)
    shown = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
    return Slider(label, shown, 0 if start is None else values.index(start), caption, alt, frames)


def _as_png(figure: Figure) -> bytes:
    """Save with a palette, which makes a plot about a third of the size."""
    full, small = BytesIO(), BytesIO()
    figure.savefig(full, format="png", pil_kwargs={"compress_level": 0})
    picture = Image.open(full).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(small, format="png")
    return small.getvalue()
