"""The replay player: one game, or several side by side, in a notebook or on a page of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.draw import curve, documents, pages
from puzzlekit.draw.markup import Html, paragraph, show, stack
from puzzlekit.draw.reel import Packer, Reel
from puzzlekit.draw.scene import Scene

SCRIPTS = ("stage.js", "keys.js", "screen.js", "curve.js", "player.js")
STYLES = ("views.css", "player.css")

EMBEDDED_BYTES = 280_000  # about how much of one replay a notebook holds
FIXED_BYTES = 36_000  # of those, for the script and the curves

# The limits of a saved page.
MOST_MOVES = 50_000  # of all its games together
ANIMATED_BYTES = 10_000_000  # once it holds this much, the earlier moves are still pictures
MOST_BYTES = 40_000_000

OTHER_WAYS = (
    "Nothing was saved. Play a shorter game with max_moves=..., or watch any part of this one "
    "in a notebook with .window(first, last). A replay of any length can be saved as .json."
)


class Title(NamedTuple):
    """The words above a player."""

    text: str
    small_print: str = ""


@dataclass(frozen=True)
class Player:
    """Some games that share one set of controls, and are always at the same move number."""

    title: Title
    reels: Sequence[Reel]
    caveats: Sequence[str] = ()
    step: str = "move"  # what the counter counts
    is_slide_show: bool = False  # if so, it opens at its end, and has a caption in place of a score

    @property
    def length(self) -> int:
        """The number of moves in the longest game."""
        return max(reel.length for reel in self.reels)

    def window(self, first: int | None = None, last: int | None = None) -> dict[str, Any]:
        """The data for web/player.js, with as many moves as fit in a notebook.

        They are counted forwards from `first` if that is given, or else backwards from `last`.
        """
        stop = self.length if last is None else min(whole("last", last), self.length)
        numbers: Iterable[int] = reversed(range(stop))
        if first is not None:
            first = whole("first", first, most=stop)
            numbers = range(first, stop)
        excerpt = _Excerpt(self.reels)
        room = EMBEDDED_BYTES - FIXED_BYTES - len(self._still(stop).markup)
        room = max(room, EMBEDDED_BYTES // 2)  # even a huge still picture leaves some
        is_cut = False
        for number in numbers:
            is_cut = excerpt.packer.size > room
            if is_cut:
                break
            excerpt.add(number, animated=True)
        start = min(excerpt.numbers, default=stop)
        data = self._data(excerpt, start)
        data["title"] = self.title.text
        data["smallPrint"] = self.title.small_print
        data["caveats"] = " ".join(self.caveats)
        if is_cut and len(self.reels) == 1 and self.reels[0].curves:
            data["overview"] = curve.drawn(self.reels[0].curves[0], 0, self.length)
        return data

    def output(self, data: dict[str, Any], text: str) -> Html:
        """A window as a notebook's output. Its still picture is the last position that it holds."""
        still = stack(paragraph(text), self._still(data["last"]))
        return pages.page("player", data, still, text, SCRIPTS, STYLES)

    def page(self) -> str:
        """The text of an HTML page that holds every move."""
        moves = sum(reel.length for reel in self.reels)
        if moves > MOST_MOVES:
            problem = f"A page holds up to {MOST_MOVES:,} moves, and this would need {moves:,}."
            raise PuzzlekitError(f"{problem} {OTHER_WAYS}")
        excerpt = _Excerpt(self.reels)
        first_animated = self.length
        for number in reversed(range(self.length)):
            if excerpt.packer.size > MOST_BYTES:
                problem = f"A page holds up to {MOST_BYTES / 1e6:g} MB, and this would need more."
                raise PuzzlekitError(f"{problem} {OTHER_WAYS}")
            if excerpt.packer.size <= ANIMATED_BYTES:
                first_animated = number
            excerpt.add(number, animated=number == first_animated)
        data = self._data(excerpt, 0) | {"firstAnimated": first_animated, "isWholePage": True}
        still = self._still(self.length)
        title, small_print = self.title
        player = pages.page("player", data, still, title, SCRIPTS, STYLES, in_notebook=False)
        return documents.document(
            title, *map(paragraph, self.caveats), player, subtitle=small_print
        )

    def _data(self, excerpt: "_Excerpt", first: int) -> dict[str, Any]:
        last = first + len(excerpt.numbers)
        boards = [excerpt.board(index, first, last) for index in range(len(self.reels))]
        span = {"first": first, "last": last, "length": self.length}
        manner = {"step": self.step, "isSlideShow": self.is_slide_show}
        return span | manner | {"boards": boards} | excerpt.packer.data()

    def _still(self, move: int) -> Html:
        scenes = {reel.name: reel.position(min(move, reel.length))[0] for reel in self.reels}
        if len(scenes) > 1:
            return show(scenes)
        [scene] = scenes.values()
        return Html(scene.img(), scene.text)


class _Excerpt:
    """The moves of each game that have been packed so far."""

    def __init__(self, reels: Sequence[Reel]) -> None:
        self.packer = Packer()
        self.numbers: list[int] = []
        self._reels = reels
        self._turns: list[dict[int, list[Any]]] = [{} for _ in reels]
        self._sizes: list[set[tuple[float, float]]] = [set() for _ in reels]

    def add(self, number: int, animated: bool) -> None:
        """Pack the move of this number, in each game that has one."""
        self.numbers.append(number)
        for index, reel in enumerate(self._reels):
            if number < reel.length:
                turn = reel.turn(number)
                scenes = [turn.before, *turn.frames()] if animated else [turn.before]
                self._measure(index, scenes)
                self._turns[index][number] = self.packer.turn(turn, scenes)

    def board(self, index: int, first: int, last: int) -> dict[str, Any]:
        """One game's part of the data, as web/screen.js reads it."""
        reel = self._reels[index]
        turns = self._turns[index]
        scene, score = reel.position(min(last, reel.length))
        self._measure(index, [scene])
        widths, heights = zip(*self._sizes[index], strict=True)
        curves = [curve.drawn(each, first, last) for each in reel.curves]
        has_ended = reel.length <= last
        return {
            "name": reel.name,
            "size": [max(widths), max(heights)],
            "turns": [turns[number] for number in sorted(turns)],
            "closing": [self.packer.scenes([scene]), score],
            "ending": reel.ending if has_ended else "The game goes on.",
            "reason": reel.reason if has_ended else "This replay does not hold the later moves.",
            "curves": [each for each in curves if each],
        }

    def _measure(self, index: int, scenes: Sequence[Scene]) -> None:
        self._sizes[index].update((scene.width, scene.height) for scene in scenes)
