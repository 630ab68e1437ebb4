// One game in the replay player: its board, its score, and what the agent thought of each move.

const NUMBERS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 6 });
const SHORTEST_BAR = 12; // in percent, for the lowest value shown
const LOSING_BAR = 4;

const withMinus = (text) => text.replaceAll("-", "−");
const count = (value) => (typeof value === "number" ? withMinus(NUMBERS.format(value)) : value);
const longest = (texts) => texts.reduce((a, b) => (b.length > a.length ? b : a), "");

// A box with room for its longest text, so that nothing moves when the text changes.
function steady(longestText, node) {
  const box = element("div", "pk-steady", node);
  box.dataset.longest = longestText;
  return box;
}

// The lists are those of Packer, in reel.py.
function readTurn([scenes, score, mover, action, values, total, chosen], words) {
  const heading = `${words[mover]} plays ${words[action]}`;
  return { scenes, score, heading, values, total, chosen };
}

function readScenes(scenes, size) {
  let previous = [];
  return scenes.map(([ms, smooth, ...parts]) => {
    const run = ([start, length]) => previous.slice(start, start + length);
    previous = parts.flatMap((part) => (Array.isArray(part) ? run(part) : part));
    return [...size, ms, smooth, ...previous];
  });
}

// The length of a bar, in percent. A value that is not a finite number comes as a word.
function barLength(value, low, high) {
  if (value === "loses") return LOSING_BAR;
  if (value === "inf") return 100;
  if (!Number.isFinite(value)) return 0;
  const share = high > low ? (value - low) / (high - low) : 1;
  return SHORTEST_BAR + (100 - SHORTEST_BAR) * share;
}

function valueRows({ values, chosen }, words) {
  const numbers = values.map(([, value]) => value).filter(Number.isFinite);
  const low = Math.min(...numbers);
  const high = Math.max(...numbers);
  return values.map(([action, value], index) => {
    const tick = element("span", "", index === chosen ? "✓" : "");
    const name = element("span", "", words[action]);
    const row = element("div", "pk-value", tick, name, element("span", "", count(value)));
    row.classList.toggle("pk-chosen", index === chosen);
    row.style.setProperty("--bar", `${barLength(value, low, high)}%`);
    name.title = words[action];
    return row;
  });
}

function valuesCaption({ values, total, chosen }) {
  if (!values.length) return "";
  const others = values.filter((_, index) => index !== chosen);
  const isOutsider = chosen >= 0 && others.every(([, value]) => value > values[chosen][1]);
  let moves = `the best ${values.length} of ${count(total)} moves`;
  if (isOutsider) moves = `its choice and the best ${others.length} of ${count(total)} moves`;
  if (values.length === total) moves = "each move";
  const scale = "The bars run from the lowest rating shown to the highest, not from zero.";
  return `How the agent rated ${moves}. ${scale}`;
}

// The score and the bars beside a board. `show` returns what a screen reader should say.
function makePanel(board, stops, words) {
  const roomFor = (text, node) => steady(longest(stops.map(text)), node);
  const scoreInWords = (stop) => `Score ${withMinus(stop.score)}`;
  const score = element("div", "");
  const heading = element("div", "");
  const rows = element("div", "pk-values");
  rows.style.setProperty("--rows", Math.max(...new Set(stops.map((stop) => stop.values.length))));
  const caption = element("div", "");
  const node = element("div", "pk-panel",
    element("div", "pk-score", roomFor(scoreInWords, score)),
    element("div", "pk-heading", roomFor((stop) => stop.heading, heading)),
    steady(board.reason, rows),
    element("div", "pk-faint", roomFor(valuesCaption, caption)));

  function show(stop) {
    const isLast = stop === stops.at(-1);
    score.textContent = scoreInWords(stop);
    heading.textContent = stop.heading;
    rows.replaceChildren(...(isLast ? [board.reason] : valueRows(stop, words)));
    caption.textContent = valuesCaption(stop);
    const news = isLast ? `${board.ending} ${board.reason}` : `${stop.heading}.`;
    return `${board.name && `${board.name}: `}${scoreInWords(stop)}. ${news}`.trim();
  }
  return { node, show };
}

// In place of that panel, a slide show has a caption under its picture.
function makeCaption(stops) {
  const caption = element("div", "");
  const node = element("div", "pk-caption", steady(longest(stops.map((s) => s.score)), caption));

  function show(stop) {
    caption.textContent = stop.score;
    return stop.score;
  }
  return { node, show };
}

function makeScreen(board, { atlas, words, first, step, isSlideShow }) {
  const turns = board.turns.map((turn) => readTurn(turn, words));
  const [closingScenes, closingScore] = board.closing;
  const closing = { scenes: closingScenes, score: closingScore, heading: board.ending, values: [] };
  const stops = [...turns, closing];

  const stage = makeStage();
  const frame = element("div", "pk-picture", stage.svg);
  frame.style.setProperty("--width", board.size[0]);
  frame.style.setProperty("--height", board.size[1]);
  const panel = isSlideShow ? makeCaption(stops) : makePanel(board, stops, words);
  const node = element("div", "pk-screen", element("div", "pk-beside", frame, panel.node));
  if (board.name) node.prepend(element("div", "pk-name", board.name));

  // A game that is shorter than the others stays at its end.
  const stopAt = (index) => stops[Math.min(index, turns.length)];
  const scenesAt = (index) => readScenes(stopAt(index).scenes, board.size);

  function describe(index) {
    const summary = panel.show(stopAt(index));
    const picture = `The ${isSlideShow ? "picture" : "board"} at ${step} ${count(first + index)}`;
    stage.svg.setAttribute("aria-label", `${picture}. ${summary}`);
    return summary;
  }

  // Shows the move that leads to this position, at `pace` times its own speed, or at once if
  // `pace` is 0. Returns how many milliseconds that takes.
  function arrive(index, pace) {
    const frames = index > 0 && index <= turns.length ? scenesAt(index - 1).slice(1) : [];
    if (frames.length) return stage.show(atlas, frames, pace);
    return stage.show(atlas, scenesAt(index).slice(0, 1));
  }

  // Marks the next move, as soon as the board is at rest.
  const mark = (index) => stage.settle(atlas, scenesAt(index)[0]);

  return { node, describe, arrive, mark };
}
