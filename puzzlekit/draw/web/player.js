// The replay player: one set of controls for one or more games. `data` comes from player.py.

const SPEEDS = [0.25, 0.5, 1, 3, 12, 60];
const FASTEST_ANIMATED = 6; // above this speed, the player skips moves
const FASTEST_STEP = 3;
const MOVE_MS = 200; // how long a move lasts if it has no animation
const MARK_MS = 150; // at a slow speed, how long the mark shows before its move
const ICONS = {
  start: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10 2l1.5 1.5L7 8l4.5 4.5L10 14 4 8z",
  forward: "M6 2L4.5 3.5 9 8l-4.5 4.5L6 14l6-6z",
  end: "M11 3h2v10h-2zM3 3v10l7-5z",
};

function icon(name) {
  const attributes = { viewBox: "0 0 16 16", "aria-hidden": true };
  return svgElement("svg", attributes, svgElement("path", { d: ICONS[name] }));
}

function makeTitle({ title, smallPrint, caveats }) {
  if (!title) return ""; // a saved page has its own
  return element("div", "",
    element("div", "pk-replay-title",
      element("strong", "", title),
      " ",
      element("span", "pk-faint", smallPrint)),
    caveats);
}

// What the reader should know if the player does not hold all of the game.
function makeNote({ first, last, length, overview, firstAnimated, boards }) {
  const note = element("div", "pk-faint pk-note");
  if (firstAnimated) {
    note.append(`To keep this page small, the animation starts at move ${count(firstAnimated)}.`);
  }
  if (last - first === length) return note;
  const game = boards.length > 1 ? "The longest game" : "This game";
  const part = `moves ${count(first)} to ${count(last)}`;
  note.append(`${game} has ${count(length)} moves, and this replay holds only ${part}. `);
  if (overview) note.append("The box shows where they lie on the curve of the whole game. ");
  note.append(element("div", "pk-needs-python",
    element("code", "", ".window(first, last)"), " shows other moves, and ",
    element("code", "", '.save("game.html")'), " keeps them all."));
  return note;
}

function mount(host, data, onSeek = () => {}) {
  const { first, last, length, boards, step } = data;
  const stepName = step[0].toUpperCase() + step.slice(1);
  const screens = boards.map((board) => makeScreen(board, data));
  const moveInWords = (move) => `${stepName} ${count(move)} of ${count(length)}`;
  const counter = element("div", "pk-counter");
  const spoken = element("div", "pk-spoken");
  spoken.setAttribute("aria-live", "polite");
  const scrub = element("input", "pk-scrub");
  Object.assign(scrub, { type: "range", min: 0, max: last - first });
  scrub.setAttribute("aria-label", stepName);
  const speed = element("select", "pk-button");
  for (const n of SPEEDS) speed.add(new Option(`speed × ${n}`, n, n === 1, n === 1));
  speed.setAttribute("aria-label", "Speed");
  let at = first; // the number of moves that have been made
  let summary = "";
  let timer = null;

  // Returns how many milliseconds the animation takes. Only a step forward has one.
  function seek(target, pace = 0) {
    const next = Math.max(first, Math.min(last, target));
    const index = next - first;
    const durations = screens.map((screen) => screen.arrive(index, next === at + 1 ? pace : 0));
    at = next;
    summary = screens.map((screen) => screen.describe(index)).join(" ");
    counter.textContent = moveInWords(at);
    scrub.value = index;
    scrub.setAttribute("aria-valuetext", moveInWords(at));
    timeline.style.setProperty("--at", `${(100 * index) / (last - first || 1)}%`);
    onSeek(at);
    return Math.max(...durations);
  }

  function mark() {
    for (const screen of screens) screen.mark(at - first);
  }

  function setTimer(next) {
    clearTimeout(timer);
    timer = next;
    toggle.textContent = next ? "Pause" : "Play";
  }

  function pause() {
    setTimer(null);
    mark();
    spoken.textContent = `${moveInWords(at)}. ${summary}`;
  }

  function tick() {
    if (at === last || !host.isConnected) return pause();
    const pace = Number(speed.value);
    const stride = Math.ceil(pace / FASTEST_ANIMATED);
    let wait = seek(at + stride, stride === 1 ? pace : 0) || (MOVE_MS * stride) / pace;
    if (pace < 1) {
      mark();
      wait += MARK_MS / pace;
    }
    setTimer(setTimeout(tick, wait));
  }

  function playOrPause() {
    if (timer) return pause();
    if (at === last) seek(first);
    tick();
  }

  function jumpTo(move, pace = 0) {
    if (move !== at) seek(move, pace);
    pause();
  }

  const leap = Math.ceil((last - first) / 20);
  const keys = {
    Home: () => jumpTo(first),
    End: () => jumpTo(last),
    ArrowLeft: () => jumpTo(at - 1),
    ArrowRight: () => jumpTo(at + 1, Math.min(FASTEST_STEP, speed.value)),
    PageDown: () => jumpTo(at - leap),
    PageUp: () => jumpTo(at + leap),
    " ": playOrPause,
  };
  const toggle = button("Play", "Play or pause (space)", playOrPause);
  toggle.classList.add("pk-main");
  scrub.oninput = () => jumpTo(first + Number(scrub.value));

  const controls = element("div", "pk-controls",
    button(icon("start"), `First ${step} (Home)`, keys.Home),
    button(icon("back"), "Step back (left arrow)", keys.ArrowLeft),
    toggle,
    button(icon("forward"), "Step forward (right arrow)", keys.ArrowRight),
    button(icon("end"), `Last ${step} (End)`, keys.End),
    speed,
    steady(moveInWords(length), counter));
  const curves = boards.flatMap((board) => board.curves);
  const timeline = element("div", "pk-timeline",
    scrub,
    ...curves.map((curve) => makeCurve(curve, data, jumpTo)));
  const view = element("div", "pk-view pk-replay",
    makeTitle(data),
    makeNote(data),
    ...(data.overview ? [makeOverview(data)] : []),
    element("div", "pk-screens", ...screens.map((screen) => screen.node)),
    controls,
    timeline,
    spoken);
  view.classList.toggle("pk-several", screens.length > 1);
  view.classList.toggle("pk-slides", data.isSlideShow);
  view.style.setProperty("--widest", Math.max(...boards.map((board) => board.size[0])));
  view.setAttribute("role", "group");
  view.setAttribute("aria-label", `Replay. ${data.title ?? ""}`);

  const isForTheControl = ({ target, key }) =>
    target === speed || (target.tagName === "BUTTON" && key === " ");
  takeKeys(view, (event) => !isForTheControl(event) && keys[event.key]);
  // After a click, Space plays, and does not press the same button again.
  view.addEventListener("click", (event) => {
    const isByKeyboard = event.detail === 0;
    if (!isByKeyboard && event.target.closest("button")) view.focus({ preventScroll: true });
  });
  host.append(view);
  if (data.isWholePage) view.focus({ preventScroll: true });
  seek(data.isSlideShow ? last : first);
  mark();
  return { seek: (move) => move === at || jumpTo(move), stop: () => setTimer(null) };
}
