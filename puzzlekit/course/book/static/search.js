// Sphinx finds the pages that have the words. This orders them by how often they have the words,
// and shows the best passage of each. PASSAGES has every page's sections: see searching.py.
// Sphinx ignores numbers, so a lesson or an exercise is looked up in NUMBERED.
"use strict";

(() => {
  const BEFORE = 70; // characters that are shown before the word
  const LENGTH = 220;
  const TITLE_WEIGHT = 5;
  const KIND = /^(lesson|project|exercise|question|quiz|by hand)\s*/i;
  const NOTHING_FOUND =
    "Nothing was found. Check the spelling, or try fewer words. " +
    "You can also search for the number of a lesson or an exercise, such as 14 or 14.3.";

  const query = new URLSearchParams(location.search).get("q") ?? "";
  const stemmer = new Stemmer();
  const words = splitQuery(query.toLowerCase()).filter((word) => !stopwords.has(word));
  const number = numberIn(query);

  // "Exercise 6.2" gives "06.2". It is undefined if nothing in the book has such a number.
  function numberIn(text) {
    const bare = text.trim().replace(KIND, "").replace(/[.:]$/, "");
    const padded = bare.replace(/^\d(?!\d)/, "0$&").toLowerCase();
    return Object.keys(NUMBERED).find((each) => each.toLowerCase() === padded);
  }

  // A word matches by the start that it shares with its stem, as "polic" does in "policies".
  function startOf(word) {
    let stem = stemmer.stemWord(word);
    while (!word.startsWith(stem)) stem = stem.slice(0, -1);
    return stem || word;
  }

  function patternOfTheQuery() {
    if (number) return `(?<![\\w.])(${number.replace(".", "\\.")})(?!\\w)`;
    if (words.length === 0) return "(?!)"; // which matches nothing
    const starts = words.map(startOf).join("|");
    return `(?<![\\p{L}\\p{N}])((?:${starts})\\p{L}*)`;
  }
  const pattern = new RegExp(patternOfTheQuery(), "giu");

  function count(text) {
    return text.match(pattern)?.length ?? 0;
  }

  function weight(passage) {
    return TITLE_WEIGHT * count(passage.title) + count(passage.text);
  }

  function bestOf(passages) {
    return passages.reduce((best, each) => (weight(each) > weight(best) ? each : best));
  }

  Scorer.score = ([page, , , , score]) => {
    const total = PASSAGES[page].reduce((sum, passage) => sum + weight(passage), 0);
    return score + 3 * Math.log1p(total);
  };

  function excerpt(text, place = text.search(pattern)) {
    const start = place > BEFORE ? text.indexOf(" ", place - BEFORE) + 1 : 0;
    const opening = start > 0 ? "… " : "";
    const end = text.indexOf(" ", start + LENGTH);
    const shown = end < 0 ? text.slice(start) : `${text.slice(start, end)} …`;
    const paragraph = document.createElement("p");
    paragraph.className = "context";
    // Splitting by a pattern with a group puts each match at an odd index.
    const pieces = `${opening}${shown}`.split(pattern);
    pieces.forEach((piece, index) => {
      const element = document.createElement(index % 2 === 1 ? "mark" : "span");
      element.textContent = piece;
      paragraph.append(element);
    });
    return paragraph;
  }

  const shownPassages = new Set();

  function describe(hit) {
    const link = hit.querySelector("a");
    const [file, anchor] = link.getAttribute("href").split("#");
    const page = file.replace(/\.html$/, "");
    const passages = PASSAGES[page];
    const [opening] = passages;
    const named = passages.find((each) => each.anchor === anchor || anchor in each.terms);
    const passage = named ?? bestOf(passages);
    if (shownPassages.has(passage)) {
      hit.remove();
      return;
    }
    shownPassages.add(passage);

    // A hit in the page's own title leads to the top of the page.
    const isAboutThePage = !anchor && count(opening.title) >= words.length;
    const shown = isAboutThePage ? opening : passage;
    if (shown !== opening && page !== "glossary") {
      link.textContent = `${opening.title} > ${shown.title}`;
    }
    if (shown !== opening && !anchor) link.setAttribute("href", `${file}#${shown.anchor}`);
    const definition = shown.terms[anchor] ?? "";
    hit.append(excerpt(count(definition) > 0 ? definition : shown.text));
  }

  function hitOfTheNumber() {
    const [page, index] = NUMBERED[number];
    const [opening] = PASSAGES[page];
    const passage = PASSAGES[page][index];
    const link = document.createElement("a");
    link.href = `${encodeURIComponent(page)}.html#${passage.anchor}`;
    link.textContent = index === 0 ? opening.title : `${opening.title} > ${passage.title}`;
    const hit = document.createElement("li");
    hit.append(link, excerpt(passage.text, 0));
    return hit;
  }

  const observer = new MutationObserver(() => {
    const list = document.querySelector("ul.search");
    if (!list) return;
    for (const hit of list.querySelectorAll("li:not(:has(.context))")) {
      if (number) hit.remove();
      else describe(hit);
    }
    if (list.children.length > 0) return;
    // Sphinx writes its summary when it has finished.
    const summary = document.querySelector(".search-summary");
    if (number) list.append(hitOfTheNumber());
    else if (![NOTHING_FOUND, ""].includes(summary.textContent)) {
      summary.textContent = NOTHING_FOUND;
    }
  });
  observer.observe(document.getElementById("search-results"), { childList: true, subtree: true });
})();
