// The card table. Python holds the game; this shows one screen of it, a hand or a score sheet.

const SHEET_GUARD_MS = 900; // for which a new score sheet ignores a stray click or key

// A score sheet that waits until the person goes on. The last of a game has no button.
function makeScore({ sheet, prompt }, onGoOn) {
  const node = sheetOf(sheet);
  const goOn = (event) => {
    if (prompt && !isRepeated(event)) onGoOn(event);
  };
  if (prompt) {
    const goOnButton = element("button", "pk-confirm", prompt);
    goOnButton.type = "button";
    goOnButton.onclick = goOn;
    node.append(goOnButton);
  }
  return {
    node,
    focus: () => node.focus({ preventScroll: true }),
    keyAction: (event) => event.key === "Enter" && (() => goOn(event)),
  };
}

// What stands in for the hand if a rival's program has raised an error.
function makeRetry(onRetry) {
  const retry = button("Ask the rival again", "Ask the rival again", onRetry);
  const node = element("div", "pk-hand", retry);
  return { node, focus: () => retry.focus({ preventScroll: true }), keyAction: () => null };
}

function render({ model, el }) {
  const surface = element("div", "pk-card-table");
  let shownScreen = null; // its position, and whether a rival was still to move
  let front; // the hand or the score sheet

  const keyAction = (event) => front.keyAction(event);
  const playArea = () => front.node;
  const frame = makeFrame(model, el, { surface, stacked: true, keyAction, show, playArea });
  frame.root.classList.add("pk-card-frame");

  function makeFront({ table, waiting }) {
    if (waiting) return makeRetry((event) => frame.move({}, event));
    if (table.sheet) return makeScore(table, (event) => frame.move({ go_on: true }, event));
    return makeHand(table, frame.isReady, (play, event) => frame.move({ play }, event));
  }

  function draw(view) {
    const { title, rows, faces, note, sheet } = view.table;
    const hadSheet = surface.querySelector(".pk-sheet") !== null;
    const inUse = frame.root.contains(document.activeElement);
    const heldFocus = surface.contains(document.activeElement);
    front = makeFront(view);
    surface.replaceChildren(
      element("div", "pk-table-heading",
        element("span", "pk-table-title", title),
        element("span", "", `Against the agent “${view.rival}”`)),
      front.node,
      readable("pk-seats", "The cards on the table",
        ...rows.map((row) => rowOf(row, faces)),
        element("div", "pk-table-note", note)));
    if (heldFocus || (inUse && sheet)) front.focus();
    if (inUse && (sheet || hadSheet)) surface.firstChild.scrollIntoView({ block: "nearest" });
  }

  function show(view) {
    const screen = `${view.position} ${view.waiting}`;
    const isNew = screen !== shownScreen;
    shownScreen = screen;
    if (isNew) draw(view);
    if (view.advice.length > 0) front.advise(view.advice);
    return isNew && view.table.sheet && !view.over ? SHEET_GUARD_MS : 0;
  }

  frame.start();
}

export default liveWidget(render);
