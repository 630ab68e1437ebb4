"""The replay player: play, step, scrub and speed, with the agent's values beside the board."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from puzzlekit.draw.markup import Html, figure, paragraph, stack
from puzzlekit.draw.pages import page
from puzzlekit.draw.scene import Atlas, Scene

EMBEDDED_BYTES = 280_000  # about how much of one replay a notebook holds
MOST_VALUES_SHOWN = 8
LOSING = -1e14  # agents give such values, or minus infinity, to moves that lose the game


class Turn(NamedTuple):
    """One move, ready to draw."""

    frames: Sequence[Scene]  # what the move looks like; the last is the next position
    action: str
    values: dict[str, float]
    score: str  # after the move
    mover: str


class Reel(NamedTuple):
    """A whole game, drawn on demand."""

    title: str
    ending: str
    length: int  # in moves
    position: Callable[[int], tuple[Scene, str]]  # the picture and the score after so many moves
    turn: Callable[[int], Turn]  # the move of this number, counted from 0


def window(reel: Reel, first: int | None, last: int | None) -> dict[str, Any]:
    """The data for web/player.js, with as many moves as fit in a notebook.

    They are counted forwards from `first` if that is given, or else backwards from `last`.
    """
    stop = reel.length if last is None else last
    numbers = reversed(range(stop)) if first is None else range(first, stop)
    atlas = Atlas()
    turns = {}
    caption_bytes = 0
    for number in numbers:
        if atlas.size + caption_bytes > EMBEDDED_BYTES:
            break
        turn = reel.turn(number)
        frames = [atlas.add(frame) for frame in turn.frames]
        captions = [turn.action, turn.score, turn.mover, _best_values(turn)]
        caption_bytes += len(str(captions))
        turns[number] = [frames, *captions]
    start = min(turns, default=stop)
    scene, score = reel.position(start)
    return {
        "title": reel.title,
        "ending": reel.ending,
        "length": reel.length,
        "first": start,
        "opening": [atlas.add(scene), score],
        "turns": [turns[number] for number in sorted(turns)],
        "atlas": atlas.data(),
    }


def player(reel: Reel, text: str, first: int | None = None, last: int | None = None) -> Html:
    """The player as a notebook's output. Its still picture is the last position that it holds."""
    data = window(reel, first, last)
    scene, _ = reel.position(data["first"] + len(data["turns"]))
    still = stack(paragraph(text), Html(scene.img(), scene.text))
    return page("player", data, still, text)


def _best_values(turn: Turn) -> list[tuple[str, float | str]]:
    """The values of the chosen action and its closest rivals, in the game's own order."""
    values = turn.values

    def chosen_first_then_highest(action: str) -> tuple[bool, float]:
        return action != turn.action, -values[action]

    ranked = sorted(values, key=chosen_first_then_highest)
    shown = set(ranked[:MOST_VALUES_SHOWN])
    return [(action, _rounded(value)) for action, value in values.items() if action in shown]


def _rounded(value: float) -> float | str:
    """A value to about four digits; or a word, if it has no place on the scale of the bars."""
    if value <= LOSING:
        return "loses"
    if not math.isfinite(value):
        return figure(value)
    if abs(value) >= 1000 or value.is_integer():
        return round(value)
    return float(f"{value:.4g}")
