"""The report's sections on work that may not be the student's own."""

from collections.abc import Iterable, Iterator
from html import escape

from puzzlekit.course.building.source import Source
from puzzlekit.draw import documents
from puzzlekit.draw.direction import isolated
from puzzlekit.draw.markup import Html, paragraph
from puzzlekit.draw.page_parts import remark, stacking_table
from puzzlekit.grading.copies.pairs import Pair
from puzzlekit.grading.copies.search import Evidence, Search
from puzzlekit.grading.marking.kit_use import use_of_the_kit
from puzzlekit.grading.marking.record import Record
from puzzlekit.grading.marking.steps import imports_of
from puzzlekit.grading.reports.side_by_side import side_by_side
from puzzlekit.grading.wording import form_for

MAX_CODE_QUOTED = 200  # characters
# So many are shown side by side. The others are only named.
MAX_PAIRS = 40
MAX_PAIRS_OF_A_GROUP = 4
MAX_LIKE_PUBLISHED = 15
MAX_PLACES = 10  # of one pair

ABOUT_PAIRS = (
    "These students share much that is rare in this class. Each pair is a lead, and not a verdict: "
    "they may have worked together as you allow, or had help from the same person or chatbot. "
    "Read the work, and talk to them. The strongest lead is first. Click a pair to see their work, "
    "in which the rare parts that they share are highlighted. No mark is changed."
)
ABOUT_PUBLISHED = (
    "Each student here is closer to the public worked answers or model answers than the hints "
    "would bring them. This too is only a lead: the full course shows those to anyone who asks."
)


def sections(records: list[Record], source: Source) -> Iterator[Html]:
    """The sections for one lesson."""
    search = Search(records, source)
    names = [record.student for record in records]
    yield documents.heading("Possible copies", 3)
    yield from _pairs(search, names)
    yield from _about_early_records(records)
    yield documents.heading("Like the published solution", 3)
    yield from _like_published(search, names)
    yield documents.heading("Answers that call on the kit", 3)
    yield _calls_on_the_kit(records, source)


def _pairs(search: Search, names: list[str]) -> Iterator[Html]:
    if not search.groups:
        yield paragraph("No pair stands out. That does not show that nobody copied.")
        return
    yield remark(ABOUT_PAIRS)
    room = MAX_PAIRS
    only_named = []
    for pairs in search.groups:
        members = sorted({student for pair in pairs for student in (pair.first, pair.second)})
        listed = _listed(names[student] for student in members)
        shown = pairs[: min(room, MAX_PAIRS_OF_A_GROUP)]
        room -= len(shown)
        if not shown:
            only_named.append(listed)
            continue
        folds = "".join(_pair(search, pair, names) for pair in shown)
        if len(members) > 2:
            closest = form_for(len(shown), "pair is this", "pairs are these")
            title = f"A group of {len(members):,}: {listed}. Its closest {closest}."
            folds = f'<div>{title}</div><div style="margin-left:12px">{folds}</div>'
        yield Html(folds, ", ".join(names[student] for student in members))
    yield from _more("pairs or groups", only_named)


def _pair(search: Search, pair: Pair, names: list[str]) -> str:
    first, second = names[pair.first], names[pair.second]
    evidence = search.evidence_of_pair(pair)
    about = "all their work is the same" if pair.is_identical else _alike_in(evidence)
    if pair.is_weak:
        about += " <i>(a weak lead, which may be chance)</i>"
    title = f"<b>{isolated(first)}</b> and <b>{isolated(second)}</b>: {about}"
    return _folded(title, first, second, evidence)


def _like_published(search: Search, names: list[str]) -> Iterator[Html]:
    matches = search.like_published
    yield remark(ABOUT_PUBLISHED) if matches else paragraph("None.")
    students = sorted(matches, key=lambda each: -len(matches[each].code + matches[each].written))
    for student in students[:MAX_LIKE_PUBLISHED]:
        name = names[student]
        evidence = search.evidence_of_published(student)
        title = f"<b>{isolated(name)}</b>: {_alike_in(evidence)}"
        yield Html(_folded(title, name, "The published solution", evidence), name)
    others = [names[student] for student in students[MAX_LIKE_PUBLISHED:]]
    yield from _more("students", [isolated(name) for name in others])


def _folded(title: str, left: str, right: str, evidence: list[Evidence]) -> str:
    """The work side by side, under a title that is HTML already."""
    markup = side_by_side(left, right, evidence[:MAX_PLACES]).markup
    if evidence[MAX_PLACES:]:
        markup += paragraph(f"Not shown: {_alike_in(evidence[MAX_PLACES:])}.").markup
    return f"<details><summary>{title}</summary>{markup}</details>"


def _alike_in(evidence: list[Evidence]) -> str:
    return escape(f"alike in {', '.join(sorted(each.place for each in evidence))}")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(isolated, names))


def _more(what: str, lines: list[str]) -> Iterator[Html]:
    if lines:
        items = Html(f"<ul>{''.join(f'<li>{line}</li>' for line in lines)}</ul>", "")
        yield documents.folded(f"More {what}, by name only: {len(lines):,}", items)


def _about_early_records(records: list[Record]) -> Iterator[Html]:
    early = sum(record.own_code is None and bool(record.outcomes) for record in records)
    if early:
        yield paragraph(
            f"An earlier version of the kit marked {early:,} of these, and kept only the answers. "
            "To compare their other cells too, grade the download into a new folder."
        )


def _calls_on_the_kit(records: list[Record], source: Source) -> Html:
    imports = [statement.text for statement in imports_of(source.lesson.number)]
    lines = []
    for record in records:
        for exercise_id, outcome in record.outcomes.items():
            use = use_of_the_kit(outcome.code, source.answer_cell(exercise_id), imports)
            if use:
                quoted = use[:MAX_CODE_QUOTED]
                code = Html(f"<code>{escape(quoted)}</code>", quoted)
                lines.append((exercise_id, record.student, code))
    if not lines:
        return paragraph("None.")
    return stacking_table(["exercise", "student", "uses"], lines, words=3)
