"""The two pages of a quiz, made to be printed: the students' sheets, and the key."""

from collections.abc import Sequence
from html import escape

from puzzlekit.course.quizzes.question import Answer, Question, Redraw, written
from puzzlekit.course.quizzes.question_view import asked, worked_out
from puzzlekit.draw import maths_font
from puzzlekit.draw.direction import isolated
from puzzlekit.draw.markup import figure, inline
from puzzlekit.grading.quiz_sheets.sheet import Paper, QuizSheet

# The page has no size of its own, so it fits the printer's paper. Two short questions and the
# heading fill a page of Letter, which is lower than A4.
STYLE = """
@page { margin: 13mm 15mm; }
body { font: 10.5pt/1.4 Arial, Helvetica, "Liberation Sans", sans-serif; margin: 0; }
h1 { font-size: 15pt; margin: 0; }
h2, h3 { font-size: 11pt; margin: 0; }
p, ul, ol, pre { margin: 0.45em 0; }
table { border-collapse: collapse; margin: 0.5em 0; }
th, td { border: 1px solid #888; padding: 1px 9px; text-align: center; }
tr { break-inside: avoid; }
.pk-picture img { display: block; max-width: 100%; height: auto; zoom: 0.85; }
.line { display: flex; justify-content: space-between; align-items: baseline; gap: 2em; }
.small { font-size: 8.5pt; font-weight: normal; }
@media screen { body { max-width: 180mm; margin: 0 auto; padding: 10mm; } }
"""
SHEETS_STYLE = """
.sheet + .sheet { break-before: page; }
.name { font-size: 13pt; overflow-wrap: anywhere; }
.blank { display: inline-block; width: 75mm; border-bottom: 1px solid; }
.question { break-inside: avoid; min-height: 105mm; display: flex; flex-direction: column;
  box-sizing: border-box; border-top: 1px solid; padding: 2mm 0 3mm; }
.room { flex: 1; min-height: 38mm; display: flex; justify-content: end; align-items: end; }
.room b { line-height: 11mm; margin-right: 3mm; }
.box { width: 45mm; height: 11mm; margin-right: 1mm; border: 1.5px solid; }
@media screen { .sheet + .sheet { padding-top: 12mm; border-top: 6px solid #ccc; } }
"""
KEY_STYLE = """
a { color: inherit; }
.answers td:nth-child(2), .answers th:nth-child(2) { text-align: left; overflow-wrap: anywhere; }
.answers + section { break-before: page; }
section { border-top: 1px solid; padding: 2mm 0; font-size: 9.5pt; }
section h2 { break-after: avoid; }
section h3 { font-size: inherit; margin-top: 2mm; }
section p { margin: 0.15em 0; }
.working { break-inside: avoid; }
"""


def sheets_page(paper: Paper, sheets: Sequence[QuizSheet]) -> str:
    """Every student's sheet, each from the top of a page."""
    parts = [_sheet(paper, number, sheet) for number, sheet in enumerate(sheets, 1)]
    return _page(paper.name, SHEETS_STYLE, parts)


def key_page(paper: Paper, sheets: Sequence[QuizSheet]) -> str:
    """A table of all the answers, and then the working of each sheet."""
    title = f"The key of {paper.name}"
    listed = "<br>".join(
        escape(f"{number}. {quiz.title} ({quiz.id})")
        for number, quiz in enumerate(paper.quizzes, 1)
    )
    workings = [_working(paper, number, sheet) for number, sheet in enumerate(sheets, 1)]
    top = f"<h1>{escape(title)}</h1><p>{listed}</p>"
    return _page(title, KEY_STYLE, [top, _table_of_answers(paper, sheets), *workings])


def _page(title: str, style: str, parts: Sequence[str]) -> str:
    style += maths_font.css_for("".join(parts))
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}{style}</style>'
    return "\n".join([f'<!doctype html><html lang="en">{head}', *parts, "</html>\n"])


def _whose(number: int, sheet: QuizSheet) -> str:
    """Such as "Sheet 3 · Ana Lopez (101)"."""
    if not sheet.student.name:
        return f"Sheet {number}"
    return f"Sheet {number} · {isolated(sheet.student.label)}"


def _sheet(paper: Paper, number: int, sheet: QuizSheet) -> str:
    name = isolated(sheet.student.label)
    if not sheet.student.name:
        name = 'Name: <span class="blank"></span>'
    markup = (
        f'<div class="line"><h1 class="name">{name}</h1><span>{escape(paper.name)}</span></div>'
        "<p>Your numbers are your own. Show your working, and write each result in its box.</p>"
    )
    for index, (quiz, question) in enumerate(zip(paper.quizzes, sheet.questions, strict=True), 1):
        # Every question says whose it is, as a sheet's pages may come apart.
        markup += (
            f'<div class="question"><div class="line"><h2>{index}. {escape(quiz.title)}</h2>'
            f'<span class="small">{_whose(number, sheet)}</span></div>'
            f"<div>{asked(question).markup}</div>"
            f'<div class="room"><b>Answer {index}</b><div class="box"></div></div></div>'
        )
    return f'<section class="sheet">{markup}</section>'


def _table_of_answers(paper: Paper, sheets: Sequence[QuizSheet]) -> str:
    titles = ["Sheet", "Student", *range(1, len(paper.quizzes) + 1)]
    heading = "".join(f"<th>{title}</th>" for title in titles)
    rows = ""
    for number, sheet in enumerate(sheets, 1):
        name = isolated(sheet.student.label) if sheet.student.name else ""
        answers = [escape(written(question.answer)) for question in sheet.questions]
        cells = [f'<a href="#sheet-{number}">{number}</a>', name, *answers]
        rows += f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>\n"
    return f'<table class="answers"><thead><tr>{heading}</tr></thead>{rows}</table>'


def _working(paper: Paper, number: int, sheet: QuizSheet) -> str:
    markup = f"<h2>{_whose(number, sheet)}</h2>"
    for index, (quiz, question) in enumerate(zip(paper.quizzes, sheet.questions, strict=True), 1):
        heading = escape(f"{index}. {quiz.title}: {written(question.answer)}")
        steps = worked_out(question).markup
        markup += f'<div class="working"><h3>{heading}</h3>{steps}{_mistakes(question)}</div>'
    return f'<section id="sheet-{number}">{markup}</section>'


def _mistakes(question: Question) -> str:
    """The wrong answers to expect, for a marker who gives part of the credit."""
    known = [f"{_roughly(wrong)} ({says})" for says, wrong in question.mistakes.items()]
    if not known:
        return ""
    return f'<p class="small">Wrong answers to expect: {inline("; ".join(known)).markup}.</p>'


def _roughly(answer: Answer) -> str:
    """A mistake need not come out exactly."""
    try:
        return written(answer)
    except Redraw:
        return f"about {figure(answer)}"
