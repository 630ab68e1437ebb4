// Sliders beside a game that plays itself. It asks Python for the next move once the last is shown.

const MOVES_AT_ONCE = { slow: 1, fast: 2, "very fast": 25 };
const STEPS_EACH_WAY = 100; // from the middle of a slider to its end
const PAUSE_AFTER_A_GAME_MS = 1200;

// The smallest power of ten that holds every weight.
function reachOf(weights) {
  const largest = Math.max(1, ...Object.values(weights).map(Math.abs));
  return 10 ** Math.ceil(Math.log10(largest));
}

function setWeights(model, changes) {
  model.set("weights", { ...model.get("weights"), ...changes });
  model.save_changes();
}

function makeSlider(model, name, reach) {
  const input = element("input", "");
  Object.assign(input, { type: "range", min: -reach, max: reach, step: reach / STEPS_EACH_WAY });
  input.setAttribute("aria-label", name);
  input.oninput = () => setWeights(model, { [name]: Number(input.value) });
  const figure = element("span", "pk-weight-figure");

  function follow() {
    const weight = Number(model.get("weights")[name] ?? 0);
    input.value = weight;
    figure.textContent = weight.toFixed(2);
  }

  model.on("change:weights", follow);
  follow();
  const track = element("span", "pk-weight-track", input);
  return element("label", "pk-weight", element("span", "pk-weight-name", name), track, figure);
}

function makeSpeedMenu() {
  const menu = element("select", "pk-button");
  menu.setAttribute("aria-label", "Speed");
  for (const [name, moves] of Object.entries(MOVES_AT_ONCE)) {
    menu.add(new Option(name, moves));
  }
  return menu;
}

function render({ model, el }) {
  const stage = makeStage();
  const headline = element("div", "pk-score");
  const counter = element("div", "pk-counter");
  const finished = element("div", "pk-finished");
  const status = element("div", "pk-sliders-status");
  status.setAttribute("role", "status");
  const speed = makeSpeedMenu();
  const toggle = button("Play", "Play or pause", () => setPlaying(!playing));
  toggle.classList.add("pk-main");
  let playing = false;
  let timer;

  function askForMoves() {
    if (!el.isConnected) return setPlaying(false);
    model.send({ moves: Number(speed.value) });
  }

  function setPlaying(isPlaying) {
    clearTimeout(timer);
    playing = isPlaying;
    toggle.textContent = playing ? "Pause" : "Play";
    if (playing) askForMoves();
  }

  function show(pace) {
    const now = model.get("view");
    const lasts = stage.show(now.atlas, now.frames, pace);
    stage.svg.setAttribute("aria-label", now.text);
    headline.textContent = now.headline;
    counter.textContent = `Move ${now.moves}`;
    finished.textContent = now.finished;
    // A screen reader would say the status again each time that it is set.
    if (status.textContent !== now.status) status.textContent = now.status;
    status.classList.toggle("pk-failed", now.failed);
    clearTimeout(timer);
    if (now.failed) setPlaying(false);
    if (playing) timer = setTimeout(askForMoves, now.over ? PAUSE_AFTER_A_GAME_MS : lasts);
  }

  const firstWeights = model.get("weights");
  const reach = reachOf(firstWeights);
  const sliders = Object.keys(firstWeights).map((name) => makeSlider(model, name, reach));
  const restart = button("New game", "Start a new game", () => model.send({ restart: true }));
  const reset = button("Reset weights", "Reset weights", () => setWeights(model, firstWeights));
  const help = "Press Play, and move a slider while the agent plays.";

  const panel = element(
    "div",
    "pk-panel",
    element("div", "pk-sliders-top", headline, counter),
    element("div", "pk-controls", toggle, speed, restart),
    element("div", "pk-sliders-top", element("div", "pk-heading", "Weights"), reset),
    ...sliders,
    element("div", "pk-faint pk-only-live", help),
    finished,
    status,
  );
  const beside = element("div", "pk-beside", stage.svg, panel);
  const view = element("div", "pk-view pk-board pk-sliders", beside);
  view.setAttribute("role", "group");
  view.setAttribute("aria-label", "A game with a slider for each weight");
  takeKeys(view, ({ key, target }) => {
    const togglesPlay = key === " " && !target.matches("button, select");
    return togglesPlay ? () => setPlaying(!playing) : null;
  });

  model.on("change:view", () => show(speed.value === "1" ? 1 : 0));
  el.append(view);
  show(0);
  return () => setPlaying(false);
}

export default liveWidget(render);
