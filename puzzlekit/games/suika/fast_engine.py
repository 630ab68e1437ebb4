"""A drop in the fast engine, which planners simulate with. Its physics is in kernels/physics.py."""

import threading

from puzzlekit.games.suika.animation import Recording, Snapshot
from puzzlekit.games.suika.kernels import physics
from puzzlekit.games.suika.rules import NO_TYPE, Circle, CircleArray, Fall, RuleSet


class _PerThread(threading.local):
    """Each thread simulates in a space of its own, and uses it again for every drop."""

    def __init__(self) -> None:
        self.space = physics.new_space()


per_thread = _PerThread()


def drop(
    circles: CircleArray, rule_set: RuleSet, fall: Fall, recording: Recording | None
) -> tuple[CircleArray, int]:
    """The circles once they have settled, and the points. Each step is added to `recording`."""
    space = per_thread.space
    if recording is None:
        count, points = physics.simulate(space, circles, rule_set, fall, physics.ACCURATE)
    else:
        physics.load(space, circles, rule_set.radii, fall)
        _settle_and_record(space, rule_set, recording)
        count, points = physics.unload(space)
    return space.result[:count].copy(), points


def _settle_and_record(space: physics.Space, rule_set: RuleSet, recording: Recording) -> None:
    recording.append(_snapshot(space))  # circles may merge in the very first step
    settled = False
    while not settled:
        settled = physics.step(space, rule_set, physics.ACCURATE)
        recording.append(_snapshot(space))


def _snapshot(space: physics.Space) -> Snapshot:
    bodies = space.bodies[: space.progress[0]["bodies"]]
    circles = map(Circle._make, bodies[list(Circle._fields)].tolist())
    return {number: circle for number, circle in enumerate(circles) if circle.type != NO_TYPE}
