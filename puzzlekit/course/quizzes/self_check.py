"""`pk.quiz`: a question to work out by hand, in a notebook."""

from collections.abc import Set

from puzzlekit.core.errors import whole
from puzzlekit.course.quizzes import typed_answers
from puzzlekit.course.quizzes.finding import quiz_called
from puzzlekit.course.quizzes.question import Answer, Question, written
from puzzlekit.course.quizzes.question_view import asked, worked_out
from puzzlekit.draw.documents import folded
from puzzlekit.draw.live import announce
from puzzlekit.draw.markup import Html, box, paragraph, stack
from puzzlekit.draw.maths_font import with_font


def quiz(question_id: str, seed: int = 1, answer: object = None) -> None:
    """Show a question to work out on paper. With your answer, also show whether it is right.

    Each seed gives other numbers. It is for practice, and counts for no marks.
    """
    kind = quiz_called(question_id)
    seed = whole("seed", seed)
    question = kind.draw(seed)
    heading = paragraph(f"{kind.id} · {kind.title}", bold=True)
    if answer is None:
        how_to_answer = paragraph(f"○ Not tried yet. {_how_to_type(question.answer)}")
        shown = box("neutral", heading, asked(question), how_to_answer)
    else:
        shown = stack(box("neutral", heading, asked(question)), _verdict(question, answer, seed))
    announce(with_font(shown))


def _how_to_type(expected: Answer) -> str:
    if isinstance(expected, Set):
        return 'Type your answer between quotes, with commas, as in `answer="..., ..."`.'
    if isinstance(expected, str):
        return 'Type your answer between quotes, as in `answer="..."`.'
    return "Type your answer as a number, as in `answer=12` or `answer=-0.5`."


def _verdict(question: Question, typed: object, seed: int) -> Html:
    if not typed_answers.is_readable(typed, question.answer):
        heading = paragraph("○ That cannot be read as an answer to this question.", bold=True)
        return box("neutral", heading, paragraph(_how_to_type(question.answer)))

    answer = written(question.answer)
    if typed_answers.means(typed, question.answer):
        heading = paragraph(f"✓ That is right: {answer}.", bold=True)
        another = paragraph(f"For other numbers, run it with `seed={seed + 1}, answer=None`.")
        return box("right", heading, worked_out(question), another)

    working = stack(worked_out(question), paragraph(f"The answer is {answer}.", bold=True))
    return box(
        "wrong",
        paragraph("✗ That is not right yet.", bold=True),
        paragraph(f"{_diagnosis(question, typed)}Try again before you open the working."),
        folded("Show the working", working),
    )


def _diagnosis(question: Question, typed: object) -> str:
    """A sentence and a space, if the mistake is a known one."""
    known = [says for says, wrong in question.mistakes.items() if typed_answers.means(typed, wrong)]
    if known:
        return f"Perhaps {', or '.join(known)}. "
    if typed_answers.is_rounded(typed, question.answer):
        return "It is close. Give the exact result, without rounding. "
    return ""
