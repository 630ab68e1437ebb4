"""What a check tells the learner."""

from dataclasses import dataclass

from puzzlekit.course.checking.exercise import Answer, Exercise, close, failed, game_of
from puzzlekit.course.checking.marking import Mark, Status, status_of
from puzzlekit.draw.markup import Html, Shown, box, code, paragraph, show
from puzzlekit.draw.scene import picture

PICTURE_HEIGHT = 190
LINE = 80  # characters
POSITIONS = ("state", "after", "next_state", "board", "opening")


@dataclass(frozen=True, repr=False)
class Verdict(Shown):
    """`.status` is "not tried", "wrong" or "right"; `.points` is what the right parts earn."""

    _exercise: Exercise
    _marks: list[Mark]
    _printed: str = ""  # by the learner's code, on the failing case

    @property
    def status(self) -> Status:
        return status_of(self._marks) if self._marks else "not tried"

    @property
    def points(self) -> int:
        return sum(mark.part.points for mark in self._marks if mark.right)

    def summary(self) -> Html:
        exercise = self._exercise
        score = f"{self.points} of {exercise.points} points"
        hint = f'`pk.hint("{exercise.id}")`'
        if self.status == "right":
            return box("right", paragraph(f"✓ {exercise.id} is right: {score}.", bold=True))
        if self.status == "not tried":
            return box(
                "neutral",
                paragraph(f"○ {exercise.id} is not tried yet.", bold=True),
                paragraph(
                    f"In `{exercise.function}`, put your code in place of "
                    "`raise NotImplementedError`. Run that cell, then this one. "
                    f"For help, run {hint}."
                ),
            )
        parts = "   ".join(f"{'✓' if m.right else '✗'} {m.part.name}" for m in self._marks)
        return box(
            "wrong",
            paragraph(f"✗ {exercise.id} is not right yet: {score}.", bold=True),
            Html(paragraph(parts).markup.replace("   ", " &emsp; "), parts),
            *self._failure(first_failure(self._marks)),
            paragraph(f"For help, run {hint}."),
        )

    def _ipython_display_(self) -> None:
        """`check` has shown it already."""

    def _failure(self, mark: Mark) -> list[Html]:
        exercise, case, got = self._exercise, dict(mark.case or {}), mark.got
        told = [paragraph(f"It looks as if {mark.mistake}", bold=True)] if mark.mistake else []
        if got is None and not told:
            told = [paragraph("Your function returned None. Is a `return` missing?", bold=True)]
        if failed(got) and "state" in got:
            case = {"state": got["state"]}
        told.append(paragraph(f"The simplest case that fails, from the part “{mark.part.name}”:"))
        drawn = {name: case.pop(name) for name in POSITIONS if name in case}
        if drawn:
            game = game_of(mark.case or {})
            scenes = {name: picture(game.parse(text)) for name, text in drawn.items()}
            tallest = max(scene.height for scene in scenes.values())
            told.append(show(scenes, scale=min(1, PICTURE_HEIGHT / tallest)))
        if exercise.details and mark.case:
            told.append(exercise.details(mark.case))
        lines = [f"{name} = {value!r}" for name, value in case.items() if name[0] != "_"]
        got, wanted = _where_they_differ(got, mark.part.wanted(mark.expected))
        lines += [f"expected: {_readable(wanted)}"]
        if failed(got):
            lines += [f"got:      {got['error']}: {got['message']}".rstrip(": ")]
            lines += [f"at:       {got['line']}"] if got.get("line") else []
        else:
            lines += [f"got:      {_readable(got)}"]
        lines += [f"\nYour code printed:\n{self._printed}"] if self._printed else []
        return [*told, code("\n".join(lines))]


def first_failure(marks: list[Mark]) -> Mark:
    """The first failed part whose mistake has a name; or else the first failed part."""
    return min((mark for mark in marks if not mark.right), key=lambda mark: mark.mistake is None)


def _where_they_differ(got: Answer, wanted: Answer) -> tuple[Answer, Answer]:
    """In a long report, the entries that agree would hide the one that does not."""
    alike = isinstance(got, dict) and isinstance(wanted, dict) and got.keys() == wanted.keys()
    if not alike or len(_readable(wanted)) <= LINE:
        return got, wanted
    differing = [key for key in wanted if not close(got[key], wanted[key])]
    return {key: got[key] for key in differing}, {key: wanted[key] for key in differing}


def _readable(answer: Answer) -> str:
    if isinstance(answer, dict):
        return ", ".join(f"{key}: {_readable(value)}" for key, value in answer.items()) or "{}"
    if isinstance(answer, list):
        more = ", ..." if len(answer) > 12 else ""
        return f"[{', '.join(map(_readable, answer[:12]))}{more}]"
    return f"{answer:.8g}" if isinstance(answer, float) else str(answer)
