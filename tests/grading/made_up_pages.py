"""The pages of a made-up class and tournament, with awkward names and texts. No code is run."""

import sys
from collections import Counter
from pathlib import Path
from unittest import mock

import puzzlekit as pk
from puzzlekit.course.building.source import Source
from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.grading import written_questions
from puzzlekit.grading.course import Course
from puzzlekit.grading.groups import Group
from puzzlekit.grading.marking import doubts
from puzzlekit.grading.marking.outcome import Outcome, describe_error
from puzzlekit.grading.reports import feedback, feedback_zip, marking_page, report
from puzzlekit.grading.reports.rows import row_of
from puzzlekit.grading.sandbox.limits import Limits
from puzzlekit.grading.tournaments import leaderboard
from puzzlekit.grading.tournaments.contestant import Contestant
from puzzlekit.grading.tournaments.entries import Entry
from puzzlekit.grading.tournaments.tournament import Tournament
from puzzlekit.grading.work import Work

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
from made_up import classes, students

LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff" * 2
ARABIC_NAME = "محمد عبد الله"
TICKED_NAME = "Dee `D` <b>"
LONG_LINE = f"return {'a_very_long_name_' * 12}('`a` and `b`')"
FENCED_LINE = "return `top_tiles`"
WIDE_TABLE = "|a" * 12 + "|\n" + "|-" * 12 + "|\n" + "|1234567890" * 12 + "|"
ARABIC_ANSWER = f"المتوسط يتغير من عينة إلى أخرى $\\sqrt n$\n\n{WIDE_TABLE}"
COURSE = Course(seed=0, points={"01.q1": 2})


def class_pages(folder, partners=()):
    """The report, a marking page, and each student's feedback by their name.

    The `partners` share the work of the student who tried nothing.
    """
    source = Source.read("01")
    copied = classes.published_work(source)
    copied.written["01.q1"] = ARABIC_ANSWER
    copied.code["01.3"] += f"\n    {LONG_LINE}"
    fenced = students.Work({"01.3": f"def tile_rates(top_tiles, levels):\n    {FENCED_LINE}"})
    works = {LONG_NAME: copied, ARABIC_NAME: copied, TICKED_NAME: fenced, "Idle": students.Work({})}
    records = {name: classes.record_of(name, work, source) for name, work in works.items()}

    reason = describe_error({"error": "TypeError", "line": LONG_LINE}, LONG_LINE)
    parts = {"`levels` in order": True, "rare tiles": False}
    for name in (LONG_NAME, ARABIC_NAME):
        records[name].outcomes["01.3"] = Outcome(parts, 0.5, reason, look="Odd.", code=LONG_LINE)
    records[TICKED_NAME].outcomes["01.3"] = outcome = Outcome()
    notebook = ParsedNotebook.from_bytes(classes.notebook_of(fenced, source))
    doubts.explain(outcome, COURSE.exercises("01")[2], notebook)

    assignment = COURSE.assignment("01")
    work = []
    rows = []
    pages = {}
    for name, record in records.items():
        group = Group({name: None}, dict.fromkeys(partners if name == "Idle" else ()))
        work.append(Work(group, {"01": record}))
        for member in group.row_names:
            row = row_of(member, {"01": record}, COURSE)
            row.total = row.earned
            row.possible = sum(COURSE.max_points("01").values())
            row.partners = [other for other in group.row_names if other != member]
            row.comments["01.q1"] = record.written.get("01.q1", "")
            rows.append(row)
            page = feedback.page({"01": record}, row, COURSE, assignment)
            pages[member] = feedback_zip.FORMS[".html"](page).decode()
    pages["report"] = report.page(work, rows, COURSE, assignment)

    questions = {question.id: question for question in written_questions.in_source(source)}
    entries = [marking_page.Entry(name, "01.q1", ARABIC_ANSWER, "1", "Ok", True) for name in works]
    marking_page.write(folder / "sheet.csv", entries, questions, {"01.q1": 2})
    pages["marking"] = (folder / "sheet.html").read_text(encoding="utf-8")
    return pages


def tournament_page(folder):
    """The leaderboard, the tournament and its standings. One entry forfeits its first 7 games."""
    failures = ["KeyError", "KeyError", "KeyError", "OSError", "TypeError", "ValueError", "Odd"]
    started = Counter()

    def answer(contestant, state, seed, seconds):
        name = contestant.entry.name
        started[name] += seed is not None
        if name == TICKED_NAME and started[name] <= len(failures):
            message = f"no `card` {started[name]} {'x' * 90}"
            contestant.sandbox = mock.MagicMock()
            error = {"error": failures[started[name] - 1], "message": message}
            contestant.sandbox.call.return_value = error
            return ask(contestant, state, seed, seconds)
        return contestant.game.actions(state)[-1 if name == LONG_NAME else 0], 0.001

    ask = Contestant._ask
    entries = [Entry(name, [name]) for name in (LONG_NAME, ARABIC_NAME, TICKED_NAME, "Bo")]
    entries.append(Entry("Empty", problem="It does not define `agent`."))
    tournament = Tournament(pk.make("four"), 8, 4711, Limits())
    with mock.patch.multiple(Contestant, _load=lambda _: "", _ask=answer):
        standings = tournament.run(entries, jobs=1)
    leaderboard.write(folder, tournament, standings)
    return (folder / leaderboard.PAGE).read_text(encoding="utf-8"), tournament, standings
