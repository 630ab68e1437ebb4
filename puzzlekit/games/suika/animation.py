"""A drop in motion. An engine records every step, and a few of those become *keyframes*.

The browser glides each circle in a straight line from one keyframe to the next.
"""

import math
from collections.abc import Iterator
from typing import TypeAlias

from puzzlekit.draw.scene import Scene, Sprite
from puzzlekit.games.suika import drawing
from puzzlekit.games.suika.drawing import Box
from puzzlekit.games.suika.rules import GRAVITY, STEPS_A_SECOND, Circle, Fall

Snapshot: TypeAlias = dict[int, Circle]  # by a number that stays with the circle
Recording: TypeAlias = list[Snapshot]  # one for each step of the engine

TOLERANCE = 4  # pixels by which a glide may stray from the true path
SPEED_UP = 1.6  # an animation runs this much faster than life
SHORTEST_FALL = 0.05  # seconds, for each half of it
LONGEST_FRAME = 0.3  # seconds
FEWEST_STEPS = 2  # that a frame lasts


def frames(box: Box, fall: Fall, recording: Recording) -> Iterator[Scene]:
    """The fall, and then the keyframes of the recording. A losing drop has an empty recording."""
    yield from _falling(box, fall)
    if recording:
        yield from _settling(box, recording)


def _falling(box: Box, fall: Fall) -> Iterator[Scene]:
    """Two frames, so that it speeds up: in half the time, it falls a quarter of the way."""
    circle = fall.circle
    seconds = max(SHORTEST_FALL, fall.speed / GRAVITY / SPEED_UP / 2)
    top = drawing.release_y(box, circle)
    quarter = top - (top - circle.y) / 4
    at_rest = [*drawing.header_sprites(box), *drawing.pile_sprites(box)]
    for start, end in ((top, quarter), (quarter, circle.y)):
        sprite = drawing.circle_sprite(box, circle._replace(y=end))
        falling = sprite._replace(origin=drawing.at(box, circle.x, start))
        yield drawing.scene(box, [*at_rest, falling], seconds, smooth=True)


def _settling(box: Box, recording: Recording) -> Iterator[Scene]:
    start = 0
    for end in _keyframes(recording):
        steps = max(FEWEST_STEPS, end - start)
        seconds = min(LONGEST_FRAME, steps / STEPS_A_SECOND / SPEED_UP)
        gliding = _gliding(box, recording[start], recording[end])
        sprites = [*drawing.header_sprites(box), *gliding]
        yield drawing.scene(box, sprites, seconds, smooth=True)
        start = end


def _gliding(box: Box, before: Snapshot, after: Snapshot) -> Iterator[Sprite]:
    """Each circle glides in from where it was. One that a merge has just made pops up."""
    for number, circle in after.items():
        sprite = drawing.circle_sprite(box, circle)
        if number not in before:
            yield sprite._replace(pops=True)
            continue
        origin = drawing.at(box, before[number].x, before[number].y)
        has_moved = origin != (sprite.x, sprite.y)
        yield sprite._replace(origin=origin) if has_moved else sprite


def _keyframes(recording: Recording) -> Iterator[int]:
    """The steps between which every circle moves in nearly a straight line, and none merges."""
    start = 0
    for end in range(2, len(recording)):
        if end - 1 > start and not _can_glide(recording, start, end):
            start = end - 1
            yield start
    yield len(recording) - 1


def _can_glide(recording: Recording, start: int, end: int) -> bool:
    """Whether straight lines from one step to a later one are near enough to what happened."""
    numbers = recording[end].keys()
    if numbers != recording[start].keys() or numbers != recording[end - 1].keys():
        return False  # circles have merged
    length = end - start
    tested_steps = {start + max(1, length * quarter // 4) for quarter in (1, 2, 3)}
    for number, last in recording[end].items():
        first = recording[start][number]
        for step in tested_steps:
            share = (step - start) / length
            glided = first.x + share * (last.x - first.x), first.y + share * (last.y - first.y)
            actual = recording[step][number]
            if math.dist(glided, (actual.x, actual.y)) > TOLERANCE:
                return False
    return True
