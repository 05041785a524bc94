// Sphinx finds pages. This moves each result to the page's best section, scores it, and quotes it.
// search.py writes PLACES. Sphinx supplies Stemmer and stopwords.
var Scorer = (() => {
  const WORD = /[\p{L}\p{N}_]+(\.\d+)?\+*/gu; // keeps "9.2" and "632+" whole
  const QUOTE = { before: 80, length: 240 };

  const remembered = (compute) => {
    const known = new Map();
    return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
  };
  const stem = remembered((word) => new Stemmer().stemWord(word));
  const stems = remembered((text) =>
    (text.toLowerCase().replace(/['’]s\b|\b0(?=\.)/g, "").match(WORD) ?? [])
      .filter((word) => !stopwords.includes(word))
      .map(stem),
  );
  const spaced = remembered((text) => ` ${stems(text).join(" ")} `);
  const query = () => document.querySelector("input[name=q]").value.trim();

  const share = (asked, texts) =>
    stems(asked).filter((word) => texts.some((text) => spaced(text).includes(` ${word} `))).length /
    (stems(asked).length || 1);

  // A name earns its whole score if it is the query, and a part for the words that they share.
  function nameScores(names, asked) {
    let [whole, part] = [0, 0];
    for (const [name, score] of Object.entries(names)) {
      const shared = stems(asked).filter((word) => stems(name).includes(word)).length;
      const likeness = shared && shared ** 2 / (stems(asked).length * stems(name).length);
      if (likeness === 1) whole = Math.max(whole, score + (name === asked ? 10 : 0));
      else part = Math.max(part, 0.6 * score * likeness);
    }
    return [whole, part];
  }

  function fit({ names, prose, otherWords }, asked) {
    const [whole, part] = nameScores(names, asked);
    const covered = share(asked, [...Object.keys(names), prose, otherWords]);
    const times = spaced(prose).split(spaced(asked)).length - 1;
    // The text counts for less than a name. It settles ties, and queries that name nothing.
    const text = 3 * share(asked, [prose]) + 2 * covered + (4 * times) / (times + 1);
    return (whole ? whole + part / 3 : part * covered ** 3) + text;
  }

  function score(result) {
    const [page, , anchor] = result;
    const named = PLACES[page].filter((place) => place.anchor === anchor);
    const places = named.length ? named : PLACES[page];
    const fits = places.map((place) => fit(place, query()));
    const best = Math.max(...fits);
    const place = places[fits.indexOf(best)];
    // Sphinx sets a title as HTML, and merges the results that now agree.
    result.splice(1, 3, new Option(place.title).innerHTML, place.anchor, null);
    return best;
  }

  function quote(prose) {
    const wanted = stems(query());
    const hits = [...prose.matchAll(WORD)].filter(([word]) => wanted.includes(stems(word)[0]));
    const from = (hit) => prose.slice(hit.index, hit.index + QUOTE.before);
    const hit = hits.find((hit) => spaced(from(hit)).startsWith(spaced(query()))) ?? hits[0];
    const earliest = Math.min((hit?.index ?? 0) - QUOTE.before, prose.length - QUOTE.length);
    const start = prose.lastIndexOf(" ", earliest) + 1;
    const end = `${prose} `.indexOf(" ", Math.min(start + QUOTE.length, prose.length));
    const paragraph = Object.assign(document.createElement("p"), { className: "context" });
    const text = `${start ? "… " : ""}${prose.slice(start, end)}${end < prose.length ? " …" : ""}`;
    for (const piece of text.split(/([\p{L}\p{N}_]+\+*)/u)) {
      const mark = () => Object.assign(document.createElement("mark"), { textContent: piece });
      paragraph.append(wanted.includes(stems(piece)[0]) ? mark() : piece);
    }
    return paragraph;
  }

  new MutationObserver(() => {
    for (const link of document.querySelectorAll("ul.search > li > a:only-child")) {
      const [page, anchor] = link.getAttribute("href").split(".html");
      link.after(quote(PLACES[page].find((place) => place.anchor === anchor).prose));
    }
  }).observe(document, { childList: true, subtree: true });

  // Sphinx needs its own weights, although score() replaces what it makes of them.
  const weights = { objNameMatch: 1, objPartialMatch: 1, objPrio: {}, objPrioDefault: 0 };
  return { ...weights, title: 1, partialTitle: 1, term: 1, partialTerm: 1, score };
})();
