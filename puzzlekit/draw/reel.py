"""A game as the replay player sees it, and its moves packed as the data for web/player.js."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from puzzlekit.draw.curve import LOSING, Curve
from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Atlas, Scene

MOST_VALUES_SHOWN = 8
SHORTEST_RUN = 3  # of placements that is worth referring to, and not writing again


class Turn(NamedTuple):
    """One move, ready to draw."""

    before: Scene  # the position before the move, with the move marked
    frames: Callable[[], Sequence[Scene]]  # the move in motion; the last is the next position
    action: Any
    values: Mapping[Any, float]  # by action
    score: str  # before the move; in a slide show, the caption
    mover: str
    in_words: Callable[[Any], str] = str  # the name of an action


class Reel(NamedTuple):
    """A whole game, drawn on demand."""

    length: int  # in moves
    position: Callable[[int], tuple[Scene, str]]  # the picture and the score after so many moves
    turn: Callable[[int], Turn]  # the move of this number, counted from 0
    ending: str
    reason: str = ""  # why it ended
    curves: Sequence[Curve] = ()
    name: str = ""  # which tells it from the others, if several are shown side by side


class Packer:
    """Packs moves into little space, and counts their bytes.

        turn    [scenes, score, mover, action, values, how many values there were, chosen row]
        scenes  the position with the move marked, and then the frames of the move
        scene   [milliseconds, smooth, index of a placement in the atlas, ...]
        values  [[action, value], ...]

    A mover or an action is an index into `words`. The scenes of one move have much in common, so
    [start, count] may stand for that run of the placements of the scene before.
    """

    def __init__(self) -> None:
        self._atlas = Atlas()
        self._words: dict[str, int] = {}
        self._bytes = 0

    @property
    def size(self) -> int:
        """Roughly the bytes of JSON so far."""
        return self._bytes + self._atlas.size

    def data(self) -> dict[str, Any]:
        """What the packed moves refer to."""
        return {"atlas": self._atlas.data(), "words": list(self._words)}

    def turn(self, turn: Turn, scenes: Sequence[Scene]) -> list[Any]:
        """The list that stands for a move, which is shown by these scenes."""
        shown = _best_actions(turn)
        values = [[self._word(turn.in_words(each)), _rounded(turn.values[each])] for each in shown]
        packed = [
            self.scenes(scenes),
            turn.score,
            self._word(turn.mover),
            self._word(turn.in_words(turn.action)),
            values,
            len(turn.values),
            shown.index(turn.action) if turn.action in shown else -1,
        ]
        self._bytes += len(json.dumps(packed, separators=(",", ":")))
        return packed

    def scenes(self, scenes: Sequence[Scene]) -> list[list[Any]]:
        """The lists that stand for some scenes that follow each other."""
        packed = []
        previous: list[int] = []
        for scene in scenes:
            placements = self._atlas.place(scene)
            timing = [round(1000 * scene.seconds), int(scene.smooth)]
            packed.append([*timing, *_with_runs(placements, previous)])
            previous = placements
        return packed

    def _word(self, text: str) -> int:
        if text not in self._words:
            self._words[text] = len(self._words)
            self._bytes += len(json.dumps(text))
        return self._words[text]


def _with_runs(placements: list[int], previous: list[int]) -> list[int | list[int]]:
    """The placements, with [start, count] in place of each run that `previous` has too."""
    starts = {placement: start for start, placement in enumerate(previous)}
    packed: list[int | list[int]] = []
    done = 0
    while done < len(placements):
        start = starts.get(placements[done], len(previous))
        longest = min(len(placements) - done, len(previous) - start)
        count = 0
        while count < longest and placements[done + count] == previous[start + count]:
            count += 1
        if count >= SHORTEST_RUN:
            packed.append([start, count])
            done += count
        else:
            packed.append(placements[done])
            done += 1
    return packed


def _best_actions(turn: Turn) -> list[Any]:
    """The chosen action and its closest rivals, in the order of the turn's values."""
    values = turn.values

    def chosen_first_then_highest(action: Any) -> tuple[bool, float]:
        value = values[action]
        return action != turn.action, math.inf if math.isnan(value) else -value

    best = set(sorted(values, key=chosen_first_then_highest)[:MOST_VALUES_SHOWN])
    return [action for action in values if action in best]


def _rounded(value: float) -> float | str:
    """A value to about four digits; or a word, if it has no place on the scale of the bars."""
    if value <= LOSING:
        return "loses"
    if not math.isfinite(value):
        return figure(value)
    if abs(value) >= 1000 or value.is_integer():
        return round(value)
    return float(f"{value:.4g}")
