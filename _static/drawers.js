// On a narrow screen, a list of contents is a drawer. The theme leaves it open after a choice, and
// loses the keyboard's place when it is closed without one.
addEventListener("DOMContentLoaded", () => {
  for (const side of ["primary", "secondary"]) {
    const drawer = document.getElementById(`pst-${side}-sidebar-modal`);
    drawer?.addEventListener("click", (event) => event.target.closest("a[href]") && drawer.close("chosen"));
    drawer?.addEventListener("close", () => {
      const toggles = [...document.querySelectorAll(`button.${side}-toggle`)];
      if (!drawer.returnValue) toggles.find((toggle) => toggle.offsetParent)?.focus({ preventScroll: true });
      drawer.returnValue = "";
    });
  }
});
