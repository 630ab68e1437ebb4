// What every page needs, and CSS cannot do.
"use strict";

(() => {
  const BOXES = "pre, .output, .book-output, .pst-scrollable-table-container, [role=group]";

  // theme.css draws a shadow on each side of a box that has more to scroll to.
  function markSides(box) {
    const canScroll = getComputedStyle(box).overflowX === "auto";
    const hidden = canScroll ? box.scrollWidth - box.clientWidth : 0;
    box.classList.toggle("book-more-left", box.scrollLeft > 1);
    box.classList.toggle("book-more-right", hidden - box.scrollLeft > 1);
    if (hidden > 0) box.tabIndex = 0;
  }

  function watchBoxes() {
    const observer = new ResizeObserver((changes) => {
      changes.forEach((change) => markSides(change.target));
    });
    for (const box of document.querySelectorAll(`.bd-article :is(${BOXES})`)) {
      observer.observe(box);
      box.addEventListener("scroll", () => markSides(box));
    }
  }

  // Chromium leaves room for the font's widest root, and what it does not use becomes a gap.
  function closeGapsAfterRoots() {
    for (const root of document.querySelectorAll(".book-formula msqrt")) {
      const end = root.lastElementChild.getBoundingClientRect().right;
      const gap = root.getBoundingClientRect().right - end;
      root.style.marginRight = `${1 - gap}px`;
    }
  }

  // The theme scrolls the sidebar to where it was on the page before.
  function showCurrentPage() {
    const link = document.querySelector("nav.bd-links a.current");
    const sidebar = link?.closest(".bd-sidebar-primary");
    if (!sidebar) return;
    const place = link.getBoundingClientRect();
    if (place.top < 0 || place.bottom > innerHeight) {
      sidebar.scrollTop += place.top - innerHeight / 2;
    }
  }

  addEventListener("load", async () => {
    showCurrentPage();
    // On a phone, the theme moves the sidebar into a dialog when its button is pressed.
    for (const button of document.querySelectorAll(".primary-toggle")) {
      button.addEventListener("click", () => requestAnimationFrame(showCurrentPage));
    }
    await document.fonts.ready;
    closeGapsAfterRoots();
    watchBoxes();
  });
})();
