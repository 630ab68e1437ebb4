"""Which edition a learner's notebook began as."""

from puzzlekit.course.notebooks import editions, headings
from puzzlekit.course.notebooks.cells import Cell
from puzzlekit.course.notebooks.editions import Edition
from puzzlekit.course.notebooks.passages import squeezed


def base_of(cells: list[Cell], all_editions: list[Edition], stamp: object) -> Edition:
    """The edition of which the most is in these cells, and the least is missing.

    Content cannot tell a correction from the learner's own edit of the same line. So the edition
    named by the `stamp` in its metadata is believed, unless another fits plainly better.
    """
    theirs = _texts(cells)

    def fit(edition: Edition) -> tuple[int, int]:
        """How many of its texts are found, and how many are missing."""
        texts = _texts(edition)
        return len(texts & theirs), len(texts - theirs)

    def score(edition: Edition) -> int:
        found, missing = fit(edition)
        return found - missing

    best = max(all_editions, key=score)
    most_found, fewest_missing = fit(best)
    for edition in reversed(all_editions):
        if editions.stamp(cell.source for cell in edition) == stamp:
            found, missing = fit(edition)
            if found >= most_found or missing <= fewest_missing:
                return edition
    return best


def _texts(cells: list[Cell]) -> set[tuple[str, str]]:
    """Each line, and each cell as a whole, without regard to spaces."""
    texts = set()
    for cell in cells:
        source = headings.without_points(cell.source)
        texts.add(("cell", squeezed(source)))
        texts.update(("line", squeezed(line)) for line in source.splitlines() if line.strip())
    return texts
