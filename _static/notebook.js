// Makes every link to the page's notebook save it. See tooling/download_notebooks.py.
addEventListener("DOMContentLoaded", () => {
  const links = document.querySelectorAll("a.notebook-download[href]");
  for (const link of links) {
    link.download = link.pathname.split("/").pop();
    link.removeAttribute("target");
  }
  // From disk, a browser shows a linked file in place of saving it, so link to a copy in memory.
  if (links.length && location.protocol === "file:") {
    window.offerNotebook = (content) =>
      links.forEach((link) => (link.href = `data:application/x-ipynb+json;base64,${content}`));
    document.head.append(Object.assign(document.createElement("script"), { src: `${links[0].href}.js` }));
  }
});
