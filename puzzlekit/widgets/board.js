// The board that a person plays. Python holds the game; this shows `view` and sends back moves.

const PACE = 1.3; // how much faster than in a replay a move is shown
const LARGEST_SCALE = 2;
const ROOM = { width: 560, height: 480 }; // in pixels; a smaller scene is scaled up towards this
const POINTER_INTERVAL_MS = 40;
const GLANCE_MS = 200; // with reduced motion, how long it takes to see a new position
const TAP_AGAIN = "Tap the same place again to make the move.";

// The stage, in a box that keeps its size. It also queues a rival's move behind the person's.
function makeScreen() {
  const stage = makeStage();
  const node = element("div", "pk-screen", stage.svg);
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  let size = [1, 1];
  let latest; // the latest view
  let restsAt = 0; // when the frames that are on show end
  let queued = null; // a view whose frames come after those
  let queueTimer;

  function fit([width, height]) {
    size = [Math.max(size[0], width), Math.max(size[1], height)];
    const scale = Math.min(LARGEST_SCALE, ROOM.width / size[0], ROOM.height / size[1]);
    node.style.setProperty("--width", `${Math.round(size[0] * Math.max(1, scale))}px`);
    node.style.setProperty("--shape", size[0] / size[1]);
  }

  function play(view) {
    queued = null;
    stage.show(view.atlas, view.frames, PACE);
    stage.settle(latest.atlas, latest.resting);
  }

  function rest() {
    clearTimeout(queueTimer);
    queued = null;
    restsAt = 0;
    stage.show(latest.atlas, [latest.resting]);
  }

  // Returns the milliseconds until the picture is at rest.
  function show(view) {
    const isFirst = !latest;
    const isReply = latest?.waiting;
    const isAnotherGame = !isFirst && view.moves < latest.moves;
    const now = performance.now();
    latest = view;
    fit(view.resting);
    stage.svg.setAttribute("aria-label", view.text);
    if (isFirst || isAnotherGame) {
      rest();
    } else if (view.frames.length && reducedMotion.matches) {
      rest();
      restsAt = now + GLANCE_MS;
    } else if (view.frames.length) {
      const delay = isReply ? Math.max(0, restsAt - now) : 0;
      const lasts = view.frames.reduce((sum, [, , ms]) => sum + ms / PACE, 0);
      restsAt = now + delay + lasts;
      clearTimeout(queueTimer);
      queued = view;
      if (delay) queueTimer = setTimeout(play, delay, view);
      else play(view);
    } else if (!queued) {
      stage.settle(view.atlas, view.resting);
    }
    return Math.max(0, restsAt - now);
  }

  return { node, svg: stage.svg, show, rest };
}

function render({ model, el }) {
  const view = () => model.get("view");
  const screen = makeScreen();
  const pad = makePad(view().keyed, press);
  const spokenAim = element("div", "pk-spoken");
  spokenAim.setAttribute("aria-live", "polite");
  const surface = element("div", "", screen.node, spokenAim);
  const parts = { surface, controls: pad.node, keyAction, show, hurry: screen.rest };
  const frame = makeFrame(model, el, parts);
  let pointedAt = null; // the pointer's latest place, until it has been sent

  function show(now) {
    if (!now.waiting) pad.update(now.buttons);
    setText(spokenAim, now.aimed);
    if (pointedAt !== null) setTimeout(offerPointer, POINTER_INTERVAL_MS);
    return screen.show(now);
  }

  function keyAction(event) {
    const control = view().buttons.find(({ keys }) => keys.includes(keyName(event)));
    return control && (() => press(control, event));
  }

  // Alone, with keys that always mean the same, a person may play ahead of the picture.
  function press(control, event) {
    const { aims, keyed, rival } = view();
    const needsALook = control.plays || (!aims && (rival || !keyed));
    sendPointer();
    if (needsALook) {
      frame.move({ play: control.label }, event);
    } else if (!event.repeat || frame.isReady()) {
      frame.closeQuestion();
      frame.send({ play: control.label });
    }
  }

  function sendPointer() {
    if (pointedAt !== null) frame.send(pointedAt);
    pointedAt = null;
  }

  // A busy kernel gets only the pointer's latest place, and not a queue of old ones.
  function offerPointer() {
    if (!frame.isWaiting()) sendPointer();
  }

  function aim(place, isTap) {
    if (!view().aims) return;
    if (isTap) frame.invite(TAP_AGAIN);
    if (pointedAt === null) setTimeout(offerPointer, POINTER_INTERVAL_MS);
    pointedAt = place;
  }

  function play(place, event) {
    if (!view().aims) return;
    sendPointer();
    // Advice moves the aim away from a mouse that is at rest. A click plays what is on show.
    const target = view().follows_advice ? {} : place;
    frame.move({ ...target, play: "drop" }, event);
  }

  function turn() {
    const control = view().buttons.find(({ label }) => label === "turn");
    if (control) press(control, {});
    return Boolean(control);
  }

  followPointer(screen.svg, frame, { aim, play, turn, position: () => view().position });
  frame.start();
}

export default liveWidget(render);
