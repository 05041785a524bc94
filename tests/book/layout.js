// Returns what is wrong with the page at its present width, with every fold open.
async ({ codeMustFit }) => {
  const SMALLEST_FORMULA = 15; // pixels
  // The page marks what scrolls in the frame after its size changes.
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));

  const faults = [];
  const report = (fault, item) => faults.push(`${fault}: ${item.textContent.trim().slice(0, 70)}`);
  const all = (selector) => [...document.querySelectorAll(`article ${selector}`)];
  const scrolls = (box) => box.scrollWidth > box.clientWidth + 1;
  const ink = (cell) => {
    const range = new Range();
    range.selectNodeContents(cell.querySelector("p") ?? cell);
    return range.getBoundingClientRect();
  };

  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");

  for (const { math, typesetRoot } of window.MathJax?.startup.document.math ?? []) {
    if (!typesetRoot.closest("article")) continue;
    const formula = typesetRoot.firstElementChild;
    const drawn = formula.getBoundingClientRect();
    const room = typesetRoot.closest("div.math, td, th, p, dd, li, div").getBoundingClientRect();
    const over = Math.ceil(Math.max(drawn.right - room.right, room.left - drawn.left));
    if (over > 1) faults.push(`a formula is cut off by ${over} px: ${math.trim()}`);
    const small = parseFloat(getComputedStyle(formula).fontSize) < SMALLEST_FORMULA;
    if (small && typesetRoot.hasAttribute("display")) faults.push(`a formula is tiny: ${math}`);
  }

  for (const box of all(":is(div, pre, table, mjx-container)").filter(scrolls)) {
    const { overflowX, boxShadow } = getComputedStyle(box);
    if (overflowX === "visible") continue;
    if (codeMustFit && box.matches("pre")) report("code does not fit", box);
    if (overflowX === "hidden" || !boxShadow.includes("inset")) report("nothing shows that this scrolls", box);
    if (box.tabIndex < 0) report("no keyboard can scroll this", box);
  }

  for (const table of all("table:has(thead)")) {
    const headings = [...[...table.tHead.rows].at(-1).cells].reverse();
    const rows = [...table.tBodies[0].rows].map((row) => [...row.querySelectorAll("td")].reverse());
    const isEmpty = (cell) => !cell.textContent.trim();
    if (rows[0]?.every((_, i) => isEmpty(headings[i]))) report("a header row is empty", table);
    rows[0]?.forEach((_, i) => {
      const column = rows.map((row) => row[i]).filter((cell) => cell && !isEmpty(cell));
      const edge = column.every((cell) => /^[-−+]?[\d,.]+%?$/.test(cell.textContent.trim())) && "right";
      const edges = [headings[i], ...column].filter((cell) => !isEmpty(cell)).map(ink);
      const flush = (side) => edges.every((box) => Math.abs(box[side] - edges[0][side]) < 1.5);
      // A line that wraps ends in a space, which hangs over the edge.
      const wraps = edges.some((box) => box.height > 30);
      if (!wraps && !(flush("right") || (!edge && flush("left")))) report("a column is ragged", headings[i]);
    });
  }
  return faults;
}
