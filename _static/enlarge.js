// A tap, Enter or Space shows a figure over the whole screen.
addEventListener("DOMContentLoaded", () => {
  const LEAST_GROWTH = 2.2; // on a phone, where fitting the screen would gain nothing
  const dialog = document.createElement("dialog");
  dialog.className = "enlarged";
  dialog.ariaLabel = "Enlarged figure";
  dialog.innerHTML = `<button type="button">Close</button>
    <div class="view" role="group" aria-label="Figure" tabindex="0" autofocus></div><p></p>`;
  const [, view, caption] = dialog.children;
  dialog.addEventListener("click", () => dialog.close());
  addEventListener("popstate", () => dialog.close());
  // Sphinx's search highlighting would otherwise keep the Escape key for itself.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  document.body.append(dialog);

  function enlarge(image) {
    const words = image.closest("figure")?.querySelector("figcaption p")?.cloneNode(true);
    words?.querySelector(".headerlink")?.remove();
    caption.replaceChildren(...(words?.childNodes ?? []));
    view.replaceChildren(Object.assign(new Image(), { src: image.src, alt: image.alt }));
    image.focus({ preventScroll: true }); // where the dialog will hand the focus back
    dialog.showModal();
    const fitted = 0.96 * Math.min(view.clientWidth, (view.clientHeight * image.width) / image.height);
    const least = innerWidth < 600 ? LEAST_GROWTH : 1.3;
    view.style.setProperty("--width", `${Math.max(fitted, least * image.width)}px`);
    view.scrollTo(0, 0);
  }

  for (const image of document.querySelectorAll("article img")) {
    Object.assign(image, { role: "button", tabIndex: 0, ariaHasPopup: "dialog" });
    image.addEventListener("click", () => enlarge(image));
    image.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      enlarge(image);
    });
  }
});
