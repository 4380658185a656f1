// Mends what the theme gets wrong for a keyboard or a screen reader.
"use strict";

{
  /** @param {string} selector */
  const all = (selector) => document.querySelectorAll(selector);

  // Voice control finds a control by the words on it, and these labels say something else.
  for (const control of all("details.hide > summary, .search-button-field")) {
    control.removeAttribute("aria-label");
  }
  for (const icon of all(".theme-switch")) icon.removeAttribute("title");
  // An icon is a private character of its font, which would become part of its control's name.
  for (const icon of all(".fa-solid, .fas, .fab")) icon.setAttribute("aria-hidden", "true");

  for (const sidebar of all("#pst-primary-sidebar")) {
    sidebar.setAttribute("role", "region");
    sidebar.setAttribute("aria-label", "The book");
  }

  // The theme drops the focus on a click, even one made by a key (whose `detail` is 0).
  /** @param {MouseEvent} event */
  const keepFocus = ({ target, detail }) => {
    if (!(target instanceof HTMLElement)) return;
    if (!detail && target.matches(".theme-switch-button, .primary-toggle")) {
      setTimeout(() => target.focus());
    }
  };
  addEventListener("click", keepFocus, { capture: true });

  // Whatever scrolls needs a tab stop. The theme misses formulas, and all that a fold hides.
  const BOXES = `pre, div.math, mjx-container[display], .cell_output > .output,
    .pst-scrollable-table-container`;
  const tabStops = new ResizeObserver((changes) => {
    const scrolls = changes.map(({ target }) => target.scrollWidth > target.clientWidth);
    changes.forEach(({ target }, i) => {
      target.setAttribute("tabindex", scrolls[i] ? "0" : "-1");
      target.classList.toggle("lb-cut-off", scrolls[i] && !target.scrollLeft);
    });
  });
  /** The sign that there is more goes once the reader has scrolled. @param {Event} event */
  const followScrolling = ({ target }) => {
    if (target instanceof Element && target.matches(BOXES)) {
      target.classList.toggle(
        "lb-cut-off",
        !target.scrollLeft && target.scrollWidth > target.clientWidth,
      );
    }
  };
  addEventListener("scroll", followScrolling, { capture: true, passive: true });
  addEventListener("load", async () => {
    if (typeof MathJax !== "undefined") await MathJax.startup?.promise;
    all(BOXES).forEach((box) => tabStops.observe(box));
  });
}
