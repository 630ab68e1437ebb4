// The person's own hand: they choose cards, and then confirm. Only a click or a key chooses.

const DIGITS = "1234567890"; // the key for each place in the hand

// A held key, or the later clicks of a double or triple click.
function isRepeated(event) {
  return event.repeat || event.detail > 1;
}

// `mayChoose()` says whether the hand is live. `onConfirm(index, event)` is given a play's index.
function makeHand({ hand, faces, plays, prompt }, mayChoose, onConfirm) {
  let chosen = []; // places in the hand, in the order in which they were chosen

  const cards = hand.map(cardButton);
  const effect = element("div", "pk-effect");
  effect.setAttribute("aria-live", "polite");
  const playButton = element("button", "pk-confirm");
  playButton.type = "button";
  playButton.onclick = confirm;
  const swapButton = button("Swap the order", "Swap the order", (event) => {
    if (mayChoose() && !isRepeated(event)) setChosen([...chosen].reverse());
  });
  const node = element("div", "pk-hand",
    element("div", "pk-prompt", element("b", "", "Your hand. "), prompt),
    element("div", "pk-hand-cards", ...cards),
    element("div", "pk-hand-foot", playButton, swapButton, effect));
  node.setAttribute("role", "group");
  node.setAttribute("aria-label", `Your hand. ${prompt}`);

  function cardButton(name, place) {
    const face = faces[name];
    const card = paintCard(element("button", "pk-hand-card"), face);
    card.type = "button";
    card.append(
      element("span", "pk-face-hint", face.hint),
      element("span", "pk-face-key", DIGITS[place] ?? ""),
      element("span", "pk-face-order"));
    card.setAttribute("aria-label", `${face.title}: ${face.hint.replace("\n", " ")}`);
    card.setAttribute("aria-keyshortcuts", DIGITS[place] ?? "");
    card.style.setProperty("--pk-place", place);
    card.onclick = (event) => toggle(place, event);
    card.onkeydown = (event) => {
      const hasModifier = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
      if (event.key !== "Enter" || hasModifier || !chosen.includes(place)) return;
      event.preventDefault();
      confirm(event);
    };
    return card;
  }

  // The index of the play that these places make, or -1.
  function playFor(places) {
    const names = JSON.stringify(places.map((place) => hand[place]));
    return plays.findIndex((play) => JSON.stringify(play.cards) === names);
  }

  // Chooses a card or puts it back. If no more may be chosen, it replaces the latest choice.
  function toggle(place, event) {
    if (!mayChoose() || isRepeated(event)) return;
    if (chosen.includes(place)) setChosen(chosen.filter((other) => other !== place));
    else if (playFor([...chosen, place]) >= 0) setChosen([...chosen, place]);
    else setChosen([...chosen.slice(0, -1), place]);
  }

  function setChosen(places) {
    chosen = places;
    cards.forEach((card, place) => {
      const order = chosen.indexOf(place) + 1;
      const mark = chosen.length > 1 ? ["", "1st", "2nd", "3rd"][order] : "✓";
      card.setAttribute("aria-pressed", order > 0);
      card.querySelector(".pk-face-order").textContent = order > 0 ? mark : "";
    });
    const play = plays[playFor(chosen)];
    const swapped = plays[playFor([...chosen].reverse())];
    playButton.textContent = play?.label ?? "Choose a card";
    playButton.setAttribute("aria-disabled", !play);
    swapButton.hidden = !play || !swapped || swapped.action === play.action;
    setText(effect, play?.effect ?? "");
  }

  function confirm(event) {
    const index = playFor(chosen);
    if (index >= 0 && !isRepeated(event)) onConfirm(index, event);
  }

  // Chooses the cards that an agent advises, and labels them.
  function advise(names) {
    const places = [];
    for (const name of names) {
      places.push(hand.findIndex((card, place) => card === name && !places.includes(place)));
    }
    node.querySelectorAll(".pk-tag").forEach((tag) => tag.remove());
    places.forEach((place) => cards[place].append(element("span", "pk-tag", "advice")));
    setChosen(places);
    if (cards.includes(document.activeElement)) focus(places[0]);
  }

  function focus(place = 0) {
    cards[place].focus({ preventScroll: true });
  }

  function step(direction) {
    const current = cards.indexOf(document.activeElement);
    const outside = direction > 0 ? -1 : cards.length;
    const from = current >= 0 ? current : chosen.at(-1) ?? outside;
    cards.at((from + direction) % cards.length).focus();
  }

  function keyAction(event) {
    const key = keyName(event);
    const place = DIGITS.indexOf(key);
    if (place >= 0 && place < cards.length) {
      return () => {
        toggle(place, event);
        focus(chosen.at(-1) ?? place);
      };
    }
    return {
      ArrowLeft: () => step(-1),
      a: () => step(-1),
      ArrowRight: () => step(1),
      d: () => step(1),
      Enter: () => confirm(event),
    }[key];
  }

  setChosen([]);
  return { node, focus, keyAction, advise };
}
