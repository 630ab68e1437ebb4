"""For every exercise: the solution, another right answer, the stub and the typical mistakes."""

import functools
import tomllib

import pytest
from other_answers import ANSWERS

import puzzlekit as pk
from puzzlekit.course import catalogue
from puzzlekit.course.building import build
from puzzlekit.course.building.source import Source
from puzzlekit.course.checking import marking
from puzzlekit.course.checking.asking import ask
from puzzlekit.course.checking.exercise import ByStrength

EXERCISES = [e for lesson in catalogue.LESSONS for e in catalogue.exercises_of(lesson)]
# Other agents stand in for 00.2 and 00.4, and for 01.4 the kit's interval, which uses Student's t.
INTERCHANGEABLE = [e for e in EXERCISES if e.id not in ("00.2", "00.4", "01.4")]
each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: e.id)
source_of = functools.cache(Source.read)


def notes_of(exercise):
    path = catalogue.source_path(exercise.lesson).with_suffix(".toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))[exercise.id]


def defined_by(cell, exercise):
    return source_of(exercise.lesson).run(cell)[exercise.function]


def solution_cell(exercise):
    return source_of(exercise.lesson).answer_cell(exercise.id)


@each_exercise
def test_the_solution_earns_every_point(exercise):
    verdict = pk.check(exercise.id, defined_by(solution_cell(exercise), exercise))
    assert (verdict.status, verdict.points) == ("right", exercise.points)


@each_exercise
def test_a_differently_written_answer_is_right(exercise):
    verdict = pk.check(exercise.id, ANSWERS[exercise.id])
    assert verdict.status == "right", verdict


@each_exercise
def test_the_stub_is_not_tried_and_the_kit_stands_in(exercise):
    cells = source_of(exercise.lesson).notebook(worked=False).cells
    [cell] = [c for c in cells if c.id == f"answer-{exercise.id.replace('.', '-')}"]
    stub = defined_by(cell.source, exercise)
    verdict = pk.check(exercise.id, stub)
    assert (verdict.status, verdict.points) == ("not tried", 0)
    assert pk.use(exercise.id, stub) is exercise.stand_in
    assert pk.check(exercise.id, exercise.stand_in).points == 0


@pytest.mark.parametrize("exercise", INTERCHANGEABLE, ids=lambda e: e.id)
def test_the_stand_in_does_what_the_exercise_asks(exercise):
    verdict = pk.check(exercise.id, lambda *arguments: exercise.stand_in(*arguments))
    assert verdict.status == "right", verdict


@each_exercise
def test_each_typical_mistake_is_wrong_and_named(exercise):
    mistakes = notes_of(exercise)["mistakes"]
    assert len(mistakes) >= 2
    for mistake in mistakes:
        cell = solution_cell(exercise).replace(mistake["right"], mistake["wrong"])
        verdict = pk.check(exercise.id, defined_by(cell, exercise))
        assert verdict.status == "wrong"
        assert verdict.points < exercise.points
        assert mistake["says"] in repr(verdict)


@each_exercise
def test_an_answer_that_returns_nothing_earns_nothing(exercise):
    verdict = pk.check(exercise.id, lambda *arguments: None)
    assert (verdict.status, verdict.points) == ("wrong", 0)


@each_exercise
def test_fresh_cases_judge_alike(exercise):
    """As in grading: other cases, and a key that is made from the solution on the spot."""
    key = build.key_for(exercise, source_of(exercise.lesson), {"hints": [], "mistakes": []}, 77)
    answers = marking.examine(exercise, lambda c: ask(exercise, ANSWERS[exercise.id], c)[0], 77)
    assert marking.status_of(marking.mark(exercise, answers, key, 77)) == "right"
    if not isinstance(exercise.parts[0], ByStrength):
        assert key["expected"] != catalogue.key_of(exercise)["expected"]


@each_exercise
def test_it_has_two_or_three_hints(exercise):
    assert len(catalogue.key_of(exercise)["hints"]) in (2, 3)


def test_a_strength_threshold_is_four_standard_errors_below_the_solution():
    exercise = catalogue.find("00.4")
    [part] = exercise.parts
    [case] = marking.cases_of(exercise, part, 0)
    agent = defined_by(solution_cell(exercise), exercise)
    scores = pk.evaluate("2048", agent, 300, seed=5, max_moves=part.max_moves, jobs=1).scores
    assert 3.5 < (scores.mean() - part.threshold) / (scores.std() / case["games"] ** 0.5) < 5
