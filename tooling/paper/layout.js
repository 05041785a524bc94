// What tooling/pdf.py asks of the joined book.

// Code wraps, by the print stylesheet. Tables and formulas cannot, so they shrink to fit.
function shrinkWhatIsWide() {
  const items = [...document.querySelectorAll("article :is(table, div.math mjx-math)")];
  const fits = items.map((item) => item.parentElement.clientWidth / item.getBoundingClientRect().width);
  items.forEach((item, i) => fits[i] < 0.999 && (item.style.zoom = 0.98 * fits[i]));
}

function clipped() {
  return [...document.querySelectorAll("article :is(pre, code, table, img, mjx-math)")]
    .filter((item) => item.getBoundingClientRect().right > innerWidth + 1
      || (item.matches("pre") && item.scrollWidth > item.clientWidth + 1))
    .map((item) => `${item.closest("[id]").id}: ${item.outerHTML.slice(0, 200)}`);
}

function writePageNumbers(pages) {
  for (const link of document.querySelectorAll("a.page")) {
    link.textContent = pages[link.hash.slice(1)];
    if (!link.textContent) throw new Error(`${link.hash} is cited, but is on no page`);
  }
  // An entry of the index names each page once, in order.
  for (const entry of document.querySelectorAll(".book-index p:has(a.page)")) {
    // The sort is stable, so the main reference, which comes first, is the one that stays.
    const links = [...entry.querySelectorAll("a.page")].sort((a, b) => a.text - b.text);
    const distinct = links.filter((link, i) => link.text !== links[i - 1]?.text);
    entry.replaceChildren(entry.querySelector(".headword"), ...distinct.flatMap((link) => [", ", link]));
  }
}
