"""Text diagrams that start with a heading, and errors that name the line.

next 3 rise 4 game over         what is coming; optional notes; whether the game is lost
. . 2 #                         the body. A slash may stand for the end of a line.
"""

from collections.abc import Iterable, Mapping, Sequence

from puzzlekit.core.errors import PuzzlekitError

OVER = ["game", "over"]
MAX_CHARACTERS = 100_000


def write(coming: str, notes: Mapping[str, object], over: bool, body: Iterable[str]) -> str:
    """The diagram with this heading and these lines under it. A note that is None is left out."""
    heading = ["next", coming]
    heading += [f"{name} {value}" for name, value in notes.items() if value is not None]
    if over:
        heading += OVER
    return "\n".join([" ".join(heading), *body])


class Diagram:
    """A diagram being read. Its heading, `.lines[0]`, gives `.coming`, `.notes` and `.over`."""

    def __init__(self, text: str, example: str, notes: Sequence[str]) -> None:
        if not isinstance(text, str):
            raise PuzzlekitError(f"A diagram is text, not {type(text).__name__}.")
        if len(text) > MAX_CHARACTERS:
            raise PuzzlekitError(f"A diagram has at most {MAX_CHARACTERS:,} characters.")
        lines = text.lstrip("\ufeff").replace("/", "\n").splitlines()
        self.lines = [line.strip() for line in lines if line.strip()] or [""]

        words = self.lines[0].split()
        self.over = words[-len(OVER) :] == OVER
        if self.over:
            words = words[: -len(OVER)]
        first_note = next((n for n, word in enumerate(words) if word in notes), len(words))
        self.coming = words[1:first_note]
        if words[:1] != ["next"] or not self.coming:
            raise self.error(0, f"must say what comes next, such as {example!r}")

        names = words[first_note::2]
        values = words[first_note + 1 :: 2]
        self.notes = dict(zip(names, values, strict=False))
        if len(self.notes) != len(names) or not set(names) <= set(notes):
            raise self.error(0, f"may go on with {' and '.join(notes)}, each once, with a value")

    def error(self, line: int, problem: str) -> PuzzlekitError:
        """The error to raise about a line, counted from 0."""
        shown = self.lines[line][:60]
        return PuzzlekitError(f"Line {line + 1} of the diagram, {shown!r}, {problem}.")

    def number(self, note: str, default: int, least: int, most: int = 10**12) -> int:
        """The whole number that follows a note in the heading."""
        text = self.notes.get(note, str(default))
        if not (text.isdecimal() and len(text) < 15 and least <= int(text) <= most):
            raise self.error(0, f"needs a whole number from {least} to {most:,} after {note!r}")
        return int(text)

    def grid(self, width: int, height: int, cells: str) -> list[str]:
        """The body's rows, without any spaces between their cells."""
        rows = ["".join(line.split()) for line in self.lines[1:]]
        for number, row in enumerate(rows, 1):
            if strange := [cell for cell in row if cell not in cells]:
                raise self.error(number, f"has {strange[0]!r}, which is not one of {cells!r}")
            if len(row) != width:
                raise self.error(number, f"has {len(row)} cells, and needs {width}")
        if len(rows) != height:
            raise PuzzlekitError(
                f"A diagram has {height} rows under its first line, and this has {len(rows)}."
            )
        return rows
