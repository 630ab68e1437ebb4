// The parts of a card table that are only to be read. draw/cards.py describes their data.

// Gives `node` the colour, the picture and the title of a card.
function paintCard(node, face) {
  const picture = element("span", "pk-face-picture");
  picture.innerHTML = face.picture;
  picture.setAttribute("aria-hidden", true);
  node.classList.add("pk-face");
  node.style.backgroundColor = face.colour;
  node.append(picture, element("span", "pk-face-title", face.title));
  return node;
}

function smallCards(className, names, faces) {
  const cards = names.map((name) => {
    const isBack = faces[name].title === "";
    return paintCard(element("span", isBack ? "pk-back" : ""), faces[name]);
  });
  return element("div", className, ...cards);
}

function pileOf(pile, faces) {
  const fan = smallCards("pk-fan", pile.cards, faces);
  if (pile.new) fan.lastChild.append(element("span", "pk-tag", "new"));
  const title = element("div", "pk-pile-title", pile.title);
  const worth = element("div", "pk-pile-worth", pile.worth);
  const node = element("li", "pk-pile", fan, title, worth);
  node.classList.toggle("pk-new", pile.new);
  return node;
}

function rowOf(row, faces) {
  const heading = element("div", "pk-seat-heading",
    element("span", "pk-seat-name", row.name),
    element("span", "pk-seat-score", row.score),
    element("span", "pk-seat-latest", row.latest));
  const piles = element("ul", "pk-piles", ...row.piles.map((pile) => pileOf(pile, faces)));
  const cards = element("div", "pk-seat-cards", piles);
  if (row.piles.length === 0) piles.replaceWith(element("div", "pk-no-piles", "No cards played"));
  if (row.hand.length > 0) {
    const note = element("div", "pk-their-note", row.hand_note);
    const hand = smallCards("pk-their-cards", row.hand, faces);
    cards.append(element("div", "pk-their-hand", note, hand));
  }
  const node = element("div", "pk-seat", heading, cards);
  node.setAttribute("role", "group");
  node.setAttribute("aria-label", row.name);
  return node;
}

// Inside the game, a screen reader passes its keys on. In a document it uses them to read.
function readable(className, name, ...children) {
  const node = element("div", className, ...children);
  node.setAttribute("role", "document");
  node.setAttribute("aria-label", name);
  node.tabIndex = 0;
  return node;
}

function headerCell(text, scope) {
  const cell = element("th", "", text);
  cell.scope = scope;
  return cell;
}

function sheetLine({ title, entries, total }) {
  const cells = entries.map(({ points, reason }) => {
    const figure = element("div", "pk-points", String(points).replace("-", "−"));
    const className = points === 0 ? "pk-zero" : "";
    return element("td", className, figure, element("div", "pk-reason", reason));
  });
  return element("tr", total ? "pk-total" : "", headerCell(title, "row"), ...cells);
}

function sheetOf(sheet) {
  const players = sheet.players.map((name) => headerCell(name, "col"));
  const table = element("table", "",
    element("thead", "", element("tr", "", element("td", ""), ...players)),
    element("tbody", "", ...sheet.lines.map(sheetLine)));
  table.style.setProperty("--pk-players", sheet.players.length);
  const name = `${sheet.title}. ${sheet.verdict}`.trim();
  return readable("pk-sheet", name,
    element("div", "pk-sheet-title", sheet.title),
    element("div", "pk-verdict", sheet.verdict),
    table,
    ...sheet.notes.map((text) => element("div", "pk-sheet-note", text)));
}
