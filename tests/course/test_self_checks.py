"""`pk.quiz`, and the parts that a question is written with."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.course import catalogue
from puzzlekit.course.quizzes import self_check
from puzzlekit.course.quizzes.finding import quizzes_of
from puzzlekit.course.quizzes.question import Question, Quiz, Redraw, only_best, paper
from puzzlekit.course.quizzes.steady_generator import SteadyGenerator
from puzzlekit.draw.canvas import Canvas

STEP = "Add the two."
PRUNED = frozenset({"D", "F"})


@pytest.fixture
def shown(monkeypatch):
    """What `pk.quiz` shows for a question with this answer, if a student types that."""

    def show(answer, typed, **others):
        question = Question("The setting.\n\nThe question?", answer, [STEP], **others)
        outputs = []
        monkeypatch.setattr(self_check, "announce", outputs.append)
        monkeypatch.setattr(
            self_check, "quiz_called", lambda id_: Quiz(id_, "", lambda _: question)
        )
        pk.quiz("01.a", answer=typed)
        [output] = outputs
        return output

    return show


@pytest.mark.parametrize(
    ("answer", "ways_to_type_it"),
    [
        (5.31, [5.31, "5.31", " 5,31 ", "5.310", 5 + 0.31, np.float32(5.31), Decimal("5.31")]),
        (0.25, [1 / 4, "1/4", "1 / 4", ".25", "¼", "25%", Fraction(1, 4), np.array([0.25])]),
        (-2, [-2, -2.0, "−2", "–2", "- 2", "-４/２", np.int64(-2)]),
        (0, [0, -0.0, "0"]),
        (1250, [1250, "1,250", "1 250", "1250,0"]),
        ("B", ["B", "b", " B. ", "(b)", ["B"], np.str_("B")]),
        ("3", [3, "3"]),
        ("(2, 0)", [(2, 0), "2,0"]),
        (PRUNED, ["D and F", "f, d", "D,F", "DF", "{D; F}", ["D", "F"], ("f", "d"), {"F", "D"}]),
        (frozenset(), ["none", "None", [], set()]),
    ],
)
def test_a_right_answer_is_right_however_it_is_typed(shown, answer, ways_to_type_it):
    for typed in ways_to_type_it:
        output = shown(answer, typed)
        assert "✓" in output.text and STEP in output.text, typed


@pytest.mark.parametrize(
    ("answer", "wrong_answers"),
    [
        (5.31, [5.3, 5.32, -5.31, "531", 0]),
        (-2, [2, "2"]),
        ("B", ["A", "B or C", ["B", "C"], 2]),
        (PRUNED, ["D", "D, E, F", "DEF", [], "none"]),
    ],
)
def test_after_a_wrong_answer_the_working_and_the_answer_are_folded(shown, answer, wrong_answers):
    for typed in wrong_answers:
        visible, folded = shown(answer, typed).markup.split("<details>")
        assert "✗" in visible and STEP not in visible and "The answer is" not in visible
        assert STEP in folded and "The answer is" in folded


@pytest.mark.parametrize(
    "typed",
    [
        *["", "five", "<b>", "1/0", "nan", "1e999", "9" * 10**6, "%" * 200, np.inf, 1j, True, ...],
        *[[1, 2], [[1]], {"a": 1}, print, np.zeros((3, 3)), [10**5000]],
    ],
    ids=lambda typed: type(typed).__name__,
)
def test_what_is_no_number_gets_advice_and_gives_nothing_away(shown, typed):
    markup = shown(1, typed).markup
    assert "cannot be read" in markup and "as a number" in markup
    assert STEP not in markup and "<b>" not in markup


def test_a_known_mistake_is_named_and_so_is_rounding(shown):
    mistakes = {"you left out the discount": 7}
    assert "Perhaps you left out the discount." in shown(5.31, "7", mistakes=mistakes).text
    assert "without rounding" in shown(5.31, 5.3, mistakes=mistakes).text
    other = shown(5.31, 6, mistakes=mistakes).text
    assert "Perhaps" not in other and "rounding" not in other


def test_with_no_answer_only_the_question_is_shown_with_its_picture_inside(shown):
    output = shown(5.31, None, picture=Canvas(50, 50), description="A tree.")
    assert output.text.index("setting") < output.text.index("A tree.") < output.text.index("The q")
    assert 'alt="A tree."' in output.markup
    assert STEP not in output.markup and "5.31" not in output.markup


def test_a_seed_gives_its_own_numbers_and_no_progress_is_saved(capsys, home):
    said = []
    for question_id, seed in [("01.a", 1), ("1.A", 1), ("01.a", 2)]:
        pk.quiz(question_id, seed, answer=0)
        said.append(capsys.readouterr().out)
    assert said[0] == said[1] != said[2]
    assert not home.exists()


def test_a_root_brings_its_font_but_an_output_without_one_stays_small(shown, monkeypatch):
    monkeypatch.setitem(globals(), "STEP", "Take $x^2$.")
    assert "@font-face" not in shown(2, 2).markup
    monkeypatch.setitem(globals(), "STEP", r"Take $\sqrt{4}$.")
    assert "@font-face" in shown(2, 2).markup


def test_a_wrong_id_or_seed_is_named():
    with pytest.raises(pk.PuzzlekitError, match=r"no by-hand question '01\.z'.*01\.a, 01\.b"):
        pk.quiz("01.z")
    with pytest.raises(pk.PuzzlekitError, match="seed must be a whole number"):
        pk.quiz("01.a", 5.31)


@pytest.mark.parametrize(
    "ending", ["", "QUIZZES = [print]", "QUIZZES = [q('05.a')]", "QUIZZES = [q('01.a')] * 2"]
)
def test_a_slip_in_the_list_of_questions_names_the_file(ending):
    code = f"from {Quiz.__module__} import Quiz\nq = lambda id_: Quiz(id_, '', print)\n{ending}"
    lesson = replace(catalogue.lesson("01"), quiz_code={"own.quizzes": code})
    with pytest.raises(pk.PuzzlekitError, match=r"01_random_baselines/quizzes\.py must end"):
        quizzes_of(lesson)


def test_the_generator_draws_what_it_always_has():
    """If this fails, every printed key and every saved notebook has other questions."""
    rng = SteadyGenerator(2**200)
    assert rng.integers(5) == 1
    assert rng.integers(2, 9, (2, 2)).tolist() == [[8, 5], [5, 3]]
    assert rng.choice([(1, 2), (3, 4)]).tolist() == [1, 2]
    assert rng.choice(["a", "b"]) == "b"
    assert rng.choice(9, 3, replace=False).tolist() == [5, 3, 2]
    assert rng.permutation(["a", "b", "c"]).tolist() == ["c", "a", "b"]


def test_awkward_numbers_and_ties_are_drawn_again():
    assert [paper(x) for x in (100, -2.5, 0.1 + 0.2, -0.0)] == ["100", "−2.5", "0.3", "0"]
    for unsuitable in (lambda: paper(0.125), lambda: only_best({"a": 0.3, "b": 0.1 + 0.2})):
        with pytest.raises(Redraw):
            unsuitable()

    def thirds(rng):
        return Question("?", rng.integers(1, 7) / 3, [STEP], mistakes={"you guessed": 1})

    assert {Quiz("01.a", "", thirds).draw(seed).answer for seed in range(20)} == {2}


def test_a_question_that_never_comes_out_is_reported():
    with pytest.raises(pk.PuzzlekitError, match=r"01\.a found no suitable numbers.*quizzes\.py"):
        Quiz("01.a", "", lambda _: Question("?", 1 / 3, [STEP])).draw(1)
