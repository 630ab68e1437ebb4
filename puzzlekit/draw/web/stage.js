// What every view shares: building elements, and drawing the scenes of an Atlas (scene.py).

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children); // strings become text, never markup
  return node;
}

function button(text, name, action) {
  const node = element("button", "pk-button", text);
  Object.assign(node, { type: "button", title: name, onclick: action });
  node.setAttribute("aria-label", name);
  return node;
}

// Slides a sprite in from where it was, or makes it pop up, in a frame that lasts `ms`.
function animateSprite(node, [, x, y, pops, fromX, fromY], ms, smooth) {
  if (fromX !== undefined) {
    const away = `translate(${fromX - x}px, ${fromY - y}px)`;
    const quick = { duration: Math.min(0.6 * ms, 200), easing: "ease-out" };
    node.animate({ transform: [away, "none"] }, smooth ? { duration: ms } : quick);
  } else if (pops) {
    const delay = smooth ? 0 : Math.min(0.55 * ms, 180);
    const timing = { delay, duration: Math.min(ms - delay, 150), fill: "backwards" };
    node.animate({ opacity: [0, 1], transform: ["scale(0.6)", "none"] }, timing);
  }
}

function makeStage(scale = 1) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("role", "img");
  svg.classList.add("pk-stage");
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let timer;
  let waiting = []; // [atlas, frame, ms] for each frame still to come

  function draw(atlas, [width, height, , smooth, ...ids], ms) {
    const placed = ids.map((id) => atlas.placements[id]);
    const markup = ([shape, x, y]) =>
      `<g transform="translate(${x} ${y})"><g>${atlas.shapes[shape]}</g></g>`;
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    svg.setAttribute("font-family", atlas.font);
    svg.style.width = `${width * scale}px`;
    svg.innerHTML = placed.map(markup).join("");
    if (!ms || calm) return;
    placed.forEach((sprite, i) => animateSprite(svg.children[i].firstChild, sprite, ms, smooth));
  }

  function advance() {
    const next = waiting.shift();
    if (next) draw(...next);
    timer = next?.[2] ? setTimeout(advance, next[2]) : null;
  }

  // Shows the frames in turn, at `pace` times their own speed; at no pace, only the last.
  // Returns how many milliseconds that takes.
  function show(atlas, frames, pace = 0) {
    clearTimeout(timer);
    const shown = pace ? frames : frames.slice(-1);
    waiting = shown.map((frame) => [atlas, frame, pace && frame[2] / pace]);
    const total = waiting.reduce((sum, [, , ms]) => sum + ms, 0);
    advance();
    return total;
  }

  // Shows a still picture as soon as what is moving has come to rest.
  function settle(atlas, frame) {
    waiting = [...waiting.filter(([, , ms]) => ms), [atlas, frame, 0]];
    if (!timer) advance();
  }
  return { svg, show, settle };
}

// Replaces an output's still picture by what `mount` makes of its data (see pages.py).
function upgrade(className, css, mount) {
  const own = document.currentScript?.closest(`.${className}`);
  for (const host of own ? [own] : document.querySelectorAll(`.${className}`)) {
    const data = host.querySelector('script[type="application/x-puzzlekit+json"]');
    if (!data) continue;
    host.replaceChildren(element("style", "", css));
    mount(host, JSON.parse(data.textContent));
  }
}
