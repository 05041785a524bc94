// On a narrow screen, a list of contents is a drawer. The theme leaves it open after a choice.
addEventListener("DOMContentLoaded", () => {
  for (const drawer of document.querySelectorAll("dialog[id$='-sidebar-modal']")) {
    drawer.addEventListener("click", (event) => event.target.closest("a[href]") && drawer.close());
  }
});
