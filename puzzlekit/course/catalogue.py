"""Every lesson and exercise, and the stored key of each exercise."""

import functools
import importlib
import re
from pathlib import Path
from typing import Any

from puzzlekit.core.errors import unknown
from puzzlekit.core.files import Format, shipped
from puzzlekit.course.checking.exercise import Exercise

KEY = Format("exercise key", 1)
LESSONS = {
    "00": "00_play",
    "01": "01_random_baselines",
    "02": "02_is_it_better",
    "03": "03_heuristics",
    "04": "04_evolving_weights",
    "05": "05_values",
    "06": "06_q_learning",
    "07": "07_features",
    "08": "08_td_afterstates",
    "09": "09_expectimax",
    "10": "10_imitation",
    "11": "11_dqn",
    "12": "12_fixing_dqn",
    "13": "13_monte_carlo",
    "14": "14_mcts",
    "15": "15_hidden_cards",
    "16": "16_card_odds",
    "17": "17_endgames",
    "18": "18_capstone",
}


def lesson_number(name: str) -> str:
    """ "08", from "8", "08" or "08_td_afterstates.ipynb"."""
    number = Path(name).stem.partition("_")[0].zfill(2)
    if number not in LESSONS:
        raise unknown("lesson", name, LESSONS.values())
    return number


def present() -> dict[str, str]:
    """The lessons of this copy of the course. A class's bundle may have only some."""
    return {lesson: name for lesson, name in LESSONS.items() if key_path(lesson).exists()}


def questions_of(lesson: str) -> list[str]:
    """The ids of its written questions."""
    text = (shipped("lessons") / f"{LESSONS[lesson]}.ipynb").read_text(encoding="utf-8")
    return sorted({f"{lesson}.{name}" for name in re.findall(rf'"answer-{lesson}-(q\d+)"', text)})


def exercises_of(lesson: str) -> list[Exercise]:
    module = importlib.import_module(f"puzzlekit.course.lessons.l{LESSONS[lesson]}")
    return list(module.EXERCISES)


def find(exercise_id: object) -> Exercise:
    lesson, _, number = str(exercise_id).partition(".")
    lesson = lesson.zfill(2)
    near = (
        exercises_of(lesson) if lesson in LESSONS else [e for n in LESSONS for e in exercises_of(n)]
    )
    for exercise in near:
        if exercise.id == f"{lesson}.{number}":
            return exercise
    raise unknown("exercise", exercise_id, [exercise.id for exercise in near])


def source_path(lesson: str) -> Path:
    return shipped("solutions") / "source" / f"{LESSONS[lesson]}.py"


def key_path(lesson: str) -> Path:
    return shipped("data") / "exercises" / f"{lesson}.json"


def key_of(exercise: Exercise) -> dict[str, Any]:
    """Its hints, the solution's answers to the public cases, and those of known mistakes."""
    return dict(_keys(exercise.lesson)[exercise.id])


@functools.cache
def _keys(lesson: str) -> dict[str, Any]:
    return dict(KEY.read(key_path(lesson))["exercises"])
