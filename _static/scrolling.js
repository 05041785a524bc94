// Whatever scrolls sideways says on which side there is more, and can be reached by keyboard.
addEventListener("load", async () => {
  const SCROLLERS = `pre, .text_html, .text_html [style*="overflow-x"], .pst-scrollable-table-container,
    div.math > mjx-container`;

  function mark(boxes) {
    // All are measured before any is changed, so that the page is laid out once.
    const hidden = boxes.map((box) => ({
      left: box.scrollLeft,
      right: box.scrollWidth - box.clientWidth - box.scrollLeft,
    }));
    boxes.forEach((box, i) => {
      const sides = ["left", "right"].filter((side) => hidden[i][side] > 1).join(" ");
      if (sides) Object.assign(box, { tabIndex: 0 }).dataset.more = sides;
      else delete box.dataset.more;
    });
  }

  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const boxes = [...document.querySelectorAll(`article :is(${SCROLLERS})`)];
  const sizes = new ResizeObserver((changes) => mark(changes.map((change) => change.target)));
  for (const box of boxes) {
    sizes.observe(box);
    box.addEventListener("scroll", () => mark([box]), { passive: true });
  }
  document.addEventListener("toggle", () => mark(boxes), { capture: true });
});
