// The curves under the replay player. Their paths come from curve.py.

const SHORTEST_DRAG = 16; // in pixels

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function makeChart(curve, label) {
  const attributes = { viewBox: "0 0 1000 100", preserveAspectRatio: "none" };
  const svg = svgElement("svg", { ...attributes, role: "img", "aria-label": label },
    svgElement("path", { class: "pk-line", d: curve.line }),
    svgElement("path", { class: "pk-dots", d: curve.dots }));
  return element("div", "pk-chart", svg);
}

// A curve that can be clicked or dragged. `jumpTo` takes the number of a move.
function makeCurve(curve, { first, last }, jumpTo) {
  const label = [curve.label, withMinus(curve.range)].filter(Boolean).join(", ");
  const caption = element("div", "pk-faint", `${label}.`);
  if (curve.dots) caption.append(" A dot marks a number that is off this scale.");
  const top = element("div", "pk-curve-top", caption);
  if (curve.fall !== null) {
    const name = `Largest fall: go to move ${count(curve.fall)}, just before it`;
    top.append(button("Largest fall", name, () => jumpTo(curve.fall)));
  }

  const chart = makeChart(curve, label);
  function follow(event) {
    const box = chart.getBoundingClientRect();
    const share = (event.clientX - box.left) / box.width;
    jumpTo(first + Math.round(share * (last - first)));
  }
  // A finger that touches the curve may be about to scroll, so it must first move sideways.
  let start;
  let isDragging;
  chart.onpointerdown = (event) => {
    if (event.button !== 0) return;
    start = event.clientX;
    chart.setPointerCapture(event.pointerId);
    isDragging = event.pointerType === "mouse";
    if (isDragging) follow(event);
  };
  chart.onpointermove = (event) => {
    if (!chart.hasPointerCapture(event.pointerId)) return;
    isDragging ||= Math.abs(event.clientX - start) > SHORTEST_DRAG;
    if (isDragging) follow(event);
  };
  chart.onpointerup = (event) => chart.hasPointerCapture(event.pointerId) && follow(event);
  return element("div", "pk-curve", top, chart);
}

// The curve of the whole game, with a box around the part that the player holds.
function makeOverview({ overview, first, last, length }) {
  const chart = makeChart(overview, `The curve of all ${count(length)} moves`);
  const held = element("div", "pk-held");
  held.style.left = `${(100 * first) / length}%`;
  held.style.right = `${100 - (100 * last) / length}%`;
  chart.append(held);
  return element("div", "pk-overview", chart);
}
