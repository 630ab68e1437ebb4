// How a view shares the keyboard with the notebook.

// Keeps plain keys from Jupyter, which would take them as commands: "d d" deletes the cell.
// `actionFor(event)` gives the function that a key calls, or nothing.
function takeKeys(node, actionFor) {
  node.tabIndex = 0;
  node.setAttribute("data-lm-suppress-shortcuts", "true");
  node.addEventListener("keydown", (event) => {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    const runsCell = event.key === "Enter" && (event.shiftKey || isShortcut);
    const leaves = runsCell || event.key === "Escape";
    event.stopPropagation();
    if (leaves || isShortcut) {
      passKeyOn(node, event, leaves);
      return;
    }
    const presses = event.key === "Enter" || event.key === " ";
    if (presses && event.target.matches("button, select, summary, a")) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

// Jupyter ignores all keys from inside a view, so it gets a copy from outside.
function passKeyOn(node, event, leaves) {
  const cell = node.parentElement?.closest("[tabindex]");
  if (leaves) {
    event.target.blur();
    cell?.focus({ preventScroll: true });
  }
  const copy = new KeyboardEvent("keydown", event);
  (cell ?? document.body).dispatchEvent(copy);
  if (leaves || copy.defaultPrevented) event.preventDefault();
}
