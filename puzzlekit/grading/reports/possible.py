"""What to tell an instructor whose students' notebooks are not all of the current edition."""

from collections import defaultdict
from collections.abc import Sequence

from puzzlekit.core.quoting import verbatim
from puzzlekit.course.notebooks.assigned import listed
from puzzlekit.grading.course import Course
from puzzlekit.grading.platforms.sheets import format_number
from puzzlekit.grading.reports.rows import LOOK, Row
from puzzlekit.grading.wording import some_of


def remarks(rows: list[Row], course: Course, lessons: Sequence[str]) -> list[str]:
    """Sentences on what the totals are out of. There are none if everyone has every exercise."""
    max_points = course.max_points(*lessons)
    students_without: dict[frozenset[str], list[str]] = defaultdict(list)
    for row in rows:
        students_without[frozenset(max_points.keys() - row.marks.keys())].append(row.student)
    if not any(students_without):
        return []

    if len(students_without) == 1:
        [lacking] = students_without
        return [f"This class has an earlier edition, so it is not marked on {listed(lacking)}."]

    sentences = [f"{LOOK} This class has mixed editions. Each student is marked out of their own."]
    for lacking, students in sorted(students_without.items(), key=lambda group: len(group[0])):
        possible = sum(points for item, points in max_points.items() if item not in lacking)
        without = f", without {listed(lacking)}" if lacking else ""
        names = some_of([verbatim(student) for student in students])
        sentences.append(f"Out of {format_number(possible)}{without}: {names}.")
    return sentences
