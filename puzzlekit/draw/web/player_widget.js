// The replay player as a live widget, whose `move` Python can read and set.

function render({ model, el }) {
  const wanted = model.get("move");
  let ready = false;
  const player = mount(el, model.get("data"), (move) => {
    if (!ready) return;
    model.set("move", move);
    model.save_changes();
  });
  player.seek(wanted);
  ready = true;
  model.on("change:move", () => player.seek(model.get("move")));
  return player.stop;
}

export default liveWidget(render, { needsPython: false });
