// The search tree: one row for each level. Picking a card opens its children in the row below.

function mount(host, { title, root, atlas }) {
  const levels = element("div", "");

  function open(depth, [, , , heading, , children]) {
    while (levels.children.length > depth) levels.lastChild.remove();
    addLevel(heading, children);
  }

  function addLevel(heading, branches) {
    const depth = levels.children.length + 1;
    const cards = branches.map((branch) => {
      const [scene, label, value, , best] = branch;
      const stage = makeStage(Math.min(1, 104 / Math.max(scene[0], scene[1] * 0.7)));
      stage.show(atlas, [scene]);
      stage.svg.setAttribute("aria-hidden", true); // the card has the label
      const card = button(stage.svg, `${label}: ${value}${best ? ", the best" : ""}`, () => {
        for (const other of cards) other.setAttribute("aria-pressed", other === card);
        open(depth, branch);
      });
      card.className = "pk-card";
      card.prepend(element("div", "", label));
      card.append(element("b", "", best ? `★ ${value}` : value));
      return card;
    });
    const row = element("div", "pk-cards", ...cards);
    levels.append(element("div", "pk-level", element("div", "pk-heading", heading), row));
    if (cards.length) (cards[branches.findIndex((branch) => branch[4])] ?? cards[0]).click();
  }

  const help = element("div", "pk-faint", `${title} Click a board to open it.`);
  const view = element("div", "pk-view pk-wide", help, levels);
  takeKeys(view, () => null);
  host.append(view);
  addLevel("", [root]);
}
