import pytest
from classroom import as_bytes, folder_of, grade, notebook

from puzzlekit.course import catalogue
from puzzlekit.course.checking import marking
from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.grading.marking import examiner

pytestmark = pytest.mark.notebook

each_lesson = pytest.mark.parametrize("lesson", catalogue.lessons())


@each_lesson
def test_the_solution_gets_every_mark_and_the_untouched_notebook_none(lesson, tmp_path):
    files = {f"{w}.ipynb": notebook(lesson=lesson, worked=w) for w in (True, False)}
    _, rows = grade(
        folder_of(tmp_path / "in", files), tmp_path / "out", "[limits]\nseconds = 120", lesson
    )
    assert rows["True"]["total"] == rows["True"]["possible"] != "0", rows["True"]["notes"]
    assert rows["False"]["total"] == "0"
    assert "LOOK" not in rows["False"]["notes"]


@each_lesson
def test_an_answer_that_knows_only_the_visible_cases_gets_no_mark(lesson):
    exercises = catalogue.lesson(lesson).exercises
    key = examiner.AnswerKey.private(lesson, 4711, exercises)
    for exercise in exercises:
        known, expected = {}, catalogue.key_of(exercise)["expected"]
        for part in exercise.parts:
            cases = map(repr, marking.cases_of(exercise, part, marking.PUBLIC_SEED))
            known |= dict(zip(cases, expected[part.name], strict=True))
        answers = marking.examine(
            exercise, lambda c, k=known: k.get(repr(c), {"error": "KeyError"}), 4711
        )
        assert examiner.judge(key, exercise, answers, examiner.Outcome()).share(exercise) == 0


@each_lesson
def test_none_of_a_lessons_own_experiments_is_run_for_an_answer(lesson):
    parsed = ParsedNotebook.from_bytes(as_bytes(notebook(lesson=lesson)))
    for exercise in catalogue.lesson(lesson).exercises:
        others = [s.text for s in parsed.needed_by(exercise.function) if not s.is_definition]
        assert not [text for text in others if "pk." in text.replace("pk.make", "")]
