"""An answer that the grader stops is reported as stopped, whatever the kind of its check."""

import pytest
from classroom import cell_of, folder_of, grade, notebook

from puzzlekit.course import catalogue
from puzzlekit.course.checking import marking
from puzzlekit.grading.sandbox.limits import TIMED_OUT, Stopped


@pytest.mark.parametrize("lesson", catalogue.lessons())
def test_no_check_takes_a_stop_for_a_wrong_answer(lesson):
    def ask(case):
        raise Stopped(TIMED_OUT)

    for exercise in catalogue.lesson(lesson).exercises:
        for part in exercise.parts:
            case = marking.cases_of(exercise, part, marking.PUBLIC_SEED)[0]
            with pytest.raises(Stopped):
                part.examine(ask, case)


@pytest.mark.notebook
def test_an_agent_that_runs_out_of_time_is_not_blamed_for_an_illegal_move(tmp_path):
    book = notebook(lesson="00", worked=False)
    cell_of(book, "00.4").source = "def my_agent(game, state, rng):\n    while True:\n        pass"
    submissions = folder_of(tmp_path / "in", {"slow.ipynb": book})
    _, rows = grade(submissions, tmp_path / "out", "[limits]\nseconds = 3", "00")
    assert "00.4: It ran for more than 3 seconds of CPU time." in rows["slow"]["notes"]
