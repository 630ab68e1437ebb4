// Brings a live widget into sight: when its cell has just run, and when a person starts to use it.
// Jupyter scrolls before the widget has come, so the widget may grow out of sight at either end.

const SETTLING_MS = 300; // for the outputs of the cell to reach their final sizes
const DOUBLE_CLICK_MS = 500; // the longest wait for a second click, on most computers
const REACTION_MS = 300; // a click this soon after a scroll was meant for what was there before
const ENOUGH_IN_SIGHT = 0.95;

// The top and the bottom of the part of the window in which `node` scrolls.
function sightOf(node) {
  const notebook = node.closest(".jp-WindowedPanel-outer, .jp-Notebook");
  const { top = 0, bottom = innerHeight } = notebook?.getBoundingClientRect() ?? {};
  return { top: Math.max(top, 0), bottom: Math.min(bottom, innerHeight) };
}

function isCutOff(node) {
  const sight = sightOf(node);
  const box = node.getBoundingClientRect();
  const shown = Math.min(box.bottom, sight.bottom) - Math.max(box.top, sight.top);
  return shown < ENOUGH_IN_SIGHT * Math.min(box.height, sight.bottom - sight.top);
}

// Scrolls as little as will show all of `node`; or to its top, if it is too tall for that.
function bringIntoSight(node) {
  const sight = sightOf(node);
  const fits = node.offsetHeight <= sight.bottom - sight.top;
  node.scrollIntoView({ block: fits ? "nearest" : "start" });
}

// Scrolls to a new widget, unless the person has turned to something else or has found it already.
function revealWhenDrawn(el) {
  let timer;
  const observer = new ResizeObserver(() => {
    if (!el.offsetHeight) return;
    observer.disconnect();
    timer = setTimeout(() => isAwaited(el) && bringIntoSight(el), SETTLING_MS);
  });
  observer.observe(el);
  el.addEventListener("pointerdown", () => clearTimeout(timer), { once: true });
}

// Ctrl+Enter leaves the person at the widget's cell, and Shift+Enter at the next one.
function isAwaited(el) {
  const cell = el.closest(".jp-Cell");
  if (cell?.querySelector(".pk-live") !== el) return false;
  const focused = document.activeElement;
  const activeCell = focused?.closest(".jp-Cell");
  if (!activeCell || ![cell, cell.nextElementSibling].includes(activeCell)) return false;

  const isTyping = focused.isContentEditable && focused.textContent !== "";
  const isPlaying = focused.closest(".pk-live") !== null;
  const sight = sightOf(el);
  const hasScrolledBack = cell.getBoundingClientRect().top > sight.bottom;
  const hasScrolledOn = activeCell.getBoundingClientRect().bottom < sight.top;
  return !(isTyping || isPlaying || hasScrolledBack || hasScrolledOn);
}

// Scrolls to a view after the click that gives it the keyboard. `playArea()` is the part that a
// player must see. Returns a function that scrolls at once, for a key to call.
function revealWhenTaken(root, playArea) {
  let timer;
  let isTaking = false;
  let scrolledAt = -Infinity;

  function reveal() {
    clearTimeout(timer);
    if (!root.contains(document.activeElement) || !isCutOff(playArea())) return;
    bringIntoSight(root);
    if (isCutOff(playArea())) bringIntoSight(playArea());
    scrolledAt = performance.now();
  }

  // A press stops a scroll that is due, so that nothing moves between the clicks of a double-click.
  function onPress(event) {
    clearTimeout(timer);
    const isAtButton = event.target.closest("button") !== null; // it may be clicked again and again
    const isFirst = !root.contains(document.activeElement);
    const isByMouse = event.pointerType !== "touch";
    isTaking = isByMouse && !isAtButton && (isFirst || isTaking);
  }

  function onClick(event) {
    const isByKeyboard = event.detail === 0;
    if (!isByKeyboard && performance.now() - scrolledAt < REACTION_MS) event.stopPropagation();
    if (!isTaking) return;
    timer = setTimeout(() => {
      isTaking = false;
      reveal();
    }, DOUBLE_CLICK_MS);
  }

  root.addEventListener("pointerdown", onPress, { capture: true });
  root.addEventListener("click", onClick, { capture: true });
  return reveal;
}
