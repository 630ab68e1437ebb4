// The frame that every playable view shares: the score, the status, New game, advice and help.
// playable.py is its other half. No part changes its size with what it says, so nothing jumps.

const PATIENCE_MS = 700; // how long an answer may take before the status mentions it
const HOW_TO_BEGIN = "Click the board, then play.";
const CLICK_TO_BEGIN = "Click the board to play";
const CLICK_TO_GO_ON = "Click the board to play on";
const KEYS_ARE_OFF = "Your keys go to the notebook now. Click the board, and they go to the game.";
const YOUR_MOVE = "Your move.";
const GAME_OVER = "Game over.";
const THINKING = "The agent is thinking. The first time, it may need half a minute to compile.";
const RIVAL_THINKING = "Your rival is thinking.";
const KERNEL_BUSY = "Waiting for Python.";

// Changes a text only if it differs, or a screen reader would read it out again.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function withHeading(text) {
  if (!text.startsWith(GAME_OVER)) return [text];
  return [element("strong", "", GAME_OVER), text.slice(GAME_OVER.length)];
}

function keyName(event) {
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

function isSecondClick(event) {
  return event?.type === "click" && event.detail === 2;
}

// A button that shows the key which presses it, unless a learner's own game has taken that key.
function keyedButton(text, name, key, action, help) {
  const node = button(text, name, action);
  if (help?.keys?.some(([names]) => names.includes(key))) return node;
  node.setAttribute("aria-keyshortcuts", key);
  node.append(element("kbd", "", key));
  return node;
}

function helpLines({ keys = [], mouse = "" } = {}) {
  const allKeys = [...keys, [["Esc"], "back to the notebook"]];
  const cells = allKeys.flatMap(([names, meaning]) => [
    element("span", "pk-keys", ...names.map((name) => element("kbd", "", name))),
    element("span", "", meaning),
  ]);
  const keysAreOff = element("div", "pk-keys-off pk-only-live", KEYS_ARE_OFF);
  return [element("div", "pk-key-table", ...cells, keysAreOff), element("div", "", mouse)];
}

// The question that New game asks. It covers the status, well away from the button that asks it.
function makeQuestion(onYes, onNo) {
  const no = button("Keep playing", "Keep playing", onNo);
  const yes = button("Start again", "Start again", onYes);
  const text = "Give up this game, and start a new one?";
  const answers = element("div", "pk-answers", no, yes);
  const node = element("div", "pk-question", element("div", "", text), answers);
  node.setAttribute("role", "alertdialog");
  node.setAttribute("aria-label", text);
  node.hidden = true;

  // While the question is open, no key makes a move.
  function keyAction(event) {
    if (!event.key.startsWith("Arrow")) return null;
    const isBackwards = ["ArrowLeft", "ArrowUp"].includes(event.key);
    return () => (isBackwards ? no : yes).focus({ preventScroll: true });
  }

  return { node, no, keyAction };
}

// `surface` and `controls` are the view's own elements, and `stacked` gives the surface the whole
// width. `keyAction(event)` gives the function that a key calls. `show(view)` draws the view, and
// may return the milliseconds until it is at rest. `hurry()` brings it to rest at once.
// `playArea()` gives the part of the surface that a player must see.
function makeFrame(model, el, parts) {
  const { surface, controls = "", stacked, keyAction, show, hurry } = parts;
  const { playArea = () => surface } = parts;
  let view = model.get("view");
  let seen = view.position; // the latest position that has been shown at rest
  let awaited = null; // the id of the last message, until Python has answered it
  let isMoving = false;
  let prompt = YOUR_MOVE; // what is shown while there is nothing else to say
  let restTimer;
  let patienceTimer;

  const measures = element("div", "pk-measures");
  const counter = element("div", "pk-counter");
  const status = element("div", "pk-status");
  status.setAttribute("role", "status");
  const invitation = element("div", "pk-invitation pk-only-live");
  const spokenTally = element("div", "pk-spoken");
  spokenTally.setAttribute("aria-live", "polite");
  const question = makeQuestion(restart, closeQuestion);
  const askButton = keyedButton("Ask an agent", "Ask an agent", "H", askAgent, view.help);
  const newButton = keyedButton("New game", "Start a new game", "N", askToRestart, view.help);
  const actions = element("div", "pk-actions", view.advises ? askButton : "", newButton);
  const note = element("div", "pk-note");
  const clickSign = element("div", "pk-click-sign pk-only-live");
  const main = element("div", "pk-column", element("div", "pk-surface", surface, clickSign), note);
  const side = element("div", "pk-column",
    element("div", "pk-tally", measures, counter),
    element("div", "pk-messages", status, invitation, question.node),
    element("div", "pk-inputs", controls, actions),
    element("div", "pk-help", ...helpLines(view.help)));
  const layout = element("div", "pk-layout", main, side);
  const root = element("div", "pk-view pk-board pk-frame", layout, spokenTally);
  root.classList.toggle("pk-stacked", Boolean(stacked));
  root.setAttribute("role", "application");
  root.setAttribute("aria-label", `A game of ${view.name}`);
  const reveal = revealWhenTaken(root, playArea);

  function focus() {
    root.focus({ preventScroll: true });
  }

  function say(text) {
    if (status.textContent !== text) status.replaceChildren(...withHeading(text));
    // A long message scrolls, which the keyboard must be able to do too.
    if (status.scrollHeight > status.clientHeight) status.tabIndex = 0;
    else status.removeAttribute("tabindex");
  }

  function isReady() {
    return !isMoving && awaited === null;
  }

  function markReadiness() {
    root.dataset.ready = isReady();
  }

  function send(message) {
    if (awaited === null) patienceTimer = setTimeout(explainDelay, PATIENCE_MS);
    awaited = Math.random().toString(36);
    model.send({ ...message, id: awaited });
    markReadiness();
  }

  function explainDelay() {
    if (status.textContent !== THINKING) say(view.waiting ? RIVAL_THINKING : KERNEL_BUSY);
  }

  // Sends a move that is meant for the position on show. Python ignores it in any other.
  function move(message, event) {
    if (event?.repeat || isSecondClick(event)) return;
    closeQuestion();
    if (isMoving && hurry) {
      hurry();
      comeToRest();
    } else if (!isMoving) {
      send({ ...message, seen });
    }
  }

  function askAgent(event) {
    if (!view.advises || view.over || event.repeat || isSecondClick(event)) return;
    closeQuestion();
    say(THINKING);
    send({ advise: true });
  }

  function askToRestart(event) {
    if (event.repeat || isSecondClick(event)) return;
    const mayBeInPlay = view.moves > 0 || awaited !== null;
    if (view.over || !mayBeInPlay) {
      restart();
      return;
    }
    question.node.hidden = false;
    question.node.scrollIntoView({ block: "nearest" });
    question.no.focus({ preventScroll: true });
  }

  // The page may scroll to the question, so the rest of a double-click could land on any button.
  function ignoreLaterClicks(event) {
    if (question.node.hidden || event.detail <= 1) return;
    event.stopPropagation();
    question.no.focus({ preventScroll: true });
  }

  function closeQuestion() {
    if (question.node.contains(document.activeElement)) focus();
    question.node.hidden = true;
  }

  function restart() {
    closeQuestion();
    send({ restart: true });
  }

  function invite(text = prompt) {
    prompt = text;
    setText(invitation, root.matches(":focus-within") ? prompt : HOW_TO_BEGIN);
  }

  function comeToRest() {
    clearTimeout(restTimer);
    isMoving = false;
    if (!view.waiting) seen = view.position;
    if (awaited === null) {
      say(view.status);
      setText(spokenTally, [counter.textContent, ...view.measures].join(". "));
    }
    root.classList.toggle("pk-over", view.over);
    markReadiness();
  }

  function update() {
    const oldPosition = view.position;
    view = model.get("view");
    invite(view.position === oldPosition ? prompt : YOUR_MOVE);
    if (view.answered === awaited) {
      awaited = null;
      clearTimeout(patienceTimer);
    }
    measures.replaceChildren(...view.measures.map((text) => element("span", "pk-score", text)));
    setText(counter, `Move ${view.moves}`);
    setText(note, view.note);
    setText(clickSign, view.moves > 0 ? CLICK_TO_GO_ON : CLICK_TO_BEGIN);
    askButton.setAttribute("aria-disabled", view.over);
    const lasts = show(view) ?? 0;
    if (lasts > 0) {
      isMoving = true;
      say("");
      clearTimeout(restTimer);
      restTimer = setTimeout(comeToRest, lasts);
      markReadiness();
    } else {
      comeToRest();
    }
  }

  function actionFor(event) {
    if (!question.node.hidden) return question.keyAction(event);
    const ownAction = { h: askAgent, n: askToRestart }[keyName(event)];
    const action = keyAction?.(event) || (ownAction && (() => ownAction(event)));
    if (action) reveal();
    return action;
  }

  function start() {
    takeKeys(root, actionFor);
    root.addEventListener("keydown", (event) => {
      const wouldClickAgain = event.repeat && event.key === "Enter";
      if (wouldClickAgain) event.preventDefault();
    });
    root.addEventListener("focusin", () => invite());
    root.addEventListener("focusout", () => invite());
    root.addEventListener("click", ignoreLaterClicks, { capture: true });
    // After a click, keys go to the game and not to the button that was clicked.
    root.addEventListener("click", (event) => {
      const isByKeyboard = event.detail === 0;
      if (isByKeyboard) return;
      if (question.node.hidden) focus();
      else question.no.focus({ preventScroll: true });
    });
    model.on("change:view", update);
    el.append(root);
    update();
  }

  const isWaiting = () => awaited !== null;
  return { root, start, send, move, say, invite, focus, isReady, isWaiting, closeQuestion };
}
