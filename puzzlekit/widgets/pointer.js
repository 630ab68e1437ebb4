// What the mouse or a finger does on a board that is aimed.
//
//   mouse    pointing aims, and a click plays; but the first click only takes the keyboard
//   finger   a tap aims, and a second tap in the same place plays; a swipe scrolls the page

const SAME_TAP_PIXELS = 24;

// Calls `aim(place, isTap)`, `play(place, event)` and `turn()`. A place is in the scene's units.
function followPointer(svg, frame, { aim, play, turn, position }) {
  let isTouch = false;
  let hadKeyboard = false;
  let lastTap = null;

  function placeOf(event) {
    const onScreen = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = onScreen.matrixTransform(svg.getScreenCTM().inverse());
    return { x, y };
  }

  function tap(event) {
    const { x, y } = placeOf(event);
    const reach = SAME_TAP_PIXELS / svg.getScreenCTM().a;
    const isNear = lastTap && Math.hypot(x - lastTap.x, y - lastTap.y) < reach;
    if (isNear && lastTap.position === position()) {
      lastTap = null;
      play({}); // the aim that is on show, since a finger never lands twice on one pixel
    } else {
      lastTap = { x, y, position: position() };
      aim({ x, y }, true);
    }
  }

  svg.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") aim(placeOf(event));
  });
  svg.addEventListener("pointerdown", (event) => {
    isTouch = event.pointerType === "touch";
    hadKeyboard = frame.root.contains(document.activeElement);
  });
  // A browser sends no click after a swipe.
  svg.addEventListener("click", (event) => {
    if (isTouch) tap(event);
    else if (hadKeyboard) play(placeOf(event), event);
    else aim(placeOf(event));
  });
  svg.addEventListener("contextmenu", (event) => {
    if (!turn()) return;
    event.preventDefault();
    event.stopPropagation();
    frame.focus();
  });
}
