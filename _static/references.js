// Docutils gives bibliography entries a deprecated role, which screen readers do not count as items.
addEventListener("DOMContentLoaded", () =>
  document.querySelectorAll(".citation-list > .citation").forEach((entry) => (entry.role = "listitem")),
);
