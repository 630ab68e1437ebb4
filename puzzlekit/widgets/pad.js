// The buttons of a board. Those that have an arrow key are laid out like the arrow keys.

const ARROW_ANGLES = { ArrowUp: 0, ArrowRight: 90, ArrowDown: 180, ArrowLeft: 270 };

function arrowIcon(angle) {
  const icon = element("span", "pk-arrow");
  const shape = `<path d="M0 6V-6M-5 -1L0 -6L5 -1" transform="rotate(${angle})"/>`;
  icon.innerHTML = `<svg viewBox="-8 -8 16 16" aria-hidden="true">${shape}</svg>`;
  return icon;
}

// `press(control, event)` is called with the entry of `view.buttons` that was pressed.
function makePad(hasKeys, press) {
  const node = element("div", hasKeys ? "pk-pad" : "pk-choices");
  let controls = [];

  function addButton(control, index) {
    const key = button("", control.text, (event) => press(controls[index], event));
    const arrow = control.keys.find((name) => name in ARROW_ANGLES);
    if (arrow) {
      key.dataset.arrow = arrow;
      key.append(arrowIcon(ARROW_ANGLES[arrow]));
    }
    key.append(element("span", "pk-label"));
    node.append(key);
  }

  // The buttons are kept from move to move, so that the one with the focus keeps it.
  function update(newControls) {
    controls = newControls;
    controls.forEach((control, index) => {
      if (index === node.children.length) addButton(control, index);
      const key = node.children[index];
      setText(key.lastChild, control.text);
      key.title = control.text;
      key.setAttribute("aria-label", control.text);
      key.setAttribute("aria-disabled", !control.legal);
    });
    for (const spare of [...node.children].slice(controls.length)) {
      const next = node.children[controls.length - 1] ?? node.closest(".pk-frame");
      if (spare === document.activeElement) next.focus({ preventScroll: true });
      spare.remove();
    }
  }

  return { node, update };
}
