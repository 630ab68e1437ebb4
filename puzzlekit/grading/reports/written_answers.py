"""Written answers as a marker reads them: whole, and beside the rubric and the model answer."""

from collections.abc import Iterator, Sequence

from puzzlekit.course.building.source import Source
from puzzlekit.draw import documents, prose
from puzzlekit.draw.direction import isolated
from puzzlekit.draw.markup import Html, stack
from puzzlekit.grading import written_questions
from puzzlekit.grading.marking.record import Record
from puzzlekit.grading.wording import counted
from puzzlekit.grading.written_questions import WrittenQuestion


def section(records: list[Record], source: Source) -> Iterator[Html]:
    """The report's section for one lesson."""
    for question in written_questions.in_source(source):
        if not any(record.items is None or question.id in record.items for record in records):
            continue
        answers = [
            answer_box(record.student, record.written[question.id])
            for record in records
            if record.written.get(question.id)
        ]
        count = counted(len(answers), "answer")
        yield documents.heading(question.id, 3)
        yield in_a_box(question.wording)
        yield documents.folded(
            f"{count}, with the rubric and the model answer", beside(how_to_mark(question), answers)
        )


def in_a_box(markdown: str) -> Html:
    """Anyone's Markdown, which cannot cover the rest of the page."""
    shown = prose.rendered(markdown)
    may_scroll = "<table" in shown.markup or "<math" in shown.markup
    for_keyboard = ' tabindex="0"' if may_scroll else ""
    return Html(f'<div class="prose"{for_keyboard}>{shown.markup}</div>', shown.text)


def answer_box(name: str, answer: str, notes: Sequence[Html] = ()) -> Html:
    """One student's answer under their name, with any notes below it."""
    shown = in_a_box(answer)
    footer = f"<footer>{stack(*notes).markup}</footer>" if notes else ""
    inner = f"<header>{isolated(name)}</header>{shown.markup}{footer}"
    return Html(f'<article class="answer">{inner}</article>', f"{name}\n{shown.text}")


def how_to_mark(question: WrittenQuestion, rubric_title: str = "Rubric", level: int = 4) -> Html:
    """A question's rubric, if it has one, and its model answer, under headings of this level."""
    parts = [documents.heading("Model answer", level), in_a_box(question.model_answer)]
    if question.rubric:
        numbered = [f"{n}. {' '.join(line.split())}" for n, line in enumerate(question.rubric, 1)]
        parts = [documents.heading(rubric_title, level), in_a_box("\n".join(numbered)), *parts]
    return stack(*parts)


def beside(guide: Html, answers: Sequence[Html]) -> Html:
    """The answers in a column, beside a guide that stays in sight while they scroll."""
    column = stack(*answers)
    attributes = 'class="guide" tabindex="0" role="group" aria-label="How to mark"'
    inner = f"<div {attributes}>{guide.markup}</div><div>{column.markup}</div>"
    return Html(f'<div class="beside">{inner}</div>', stack(guide, column).text)
