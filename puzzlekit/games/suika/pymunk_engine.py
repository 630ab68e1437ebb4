"""A drop in pymunk: the engine in which people play, and in which scores are measured.

The space is built anew for each drop, since a copied one is slow and does not go on exactly.
In it, a circle is a pymunk shape whose `collision_type` is the circle's type.
"""

import itertools
import math
from typing import Any, TypeAlias

import numpy as np
import pymunk

from puzzlekit.games.suika import rules
from puzzlekit.games.suika.animation import Recording, Snapshot
from puzzlekit.games.suika.kernels.rules import mass_of, store
from puzzlekit.games.suika.rules import COLUMNS, TENTHS, WIDTH, Circle, CircleArray, Fall, RuleSet

Shape: TypeAlias = Any
Vector: TypeAlias = tuple[float, float]

WALL_RADIUS = 300  # half the thickness: a fast circle would pass through a thin wall
WALL_HEIGHT = 5000


def drop(
    circles: CircleArray, rule_set: RuleSet, fall: Fall, recording: Recording | None
) -> tuple[CircleArray, int]:
    """The circles once they have settled, and the points. Each step is added to `recording`."""
    simulation = Simulation(circles, rule_set, fall)
    simulation.settle(recording)
    return simulation.circles(), simulation.points


class Simulation:
    """One drop, from the moment of its first contact."""

    def __init__(self, circles: CircleArray, rule_set: RuleSet, fall: Fall) -> None:
        self.rule_set = rule_set
        self.points = 0
        self.space = _empty_box()
        self.numbers: dict[Shape, int] = {}  # of the circles that are in the space
        self._counter = itertools.count()
        self._watched_types: set[int] = set()
        self._touching_twins: list[tuple[Shape, Shape]] = []
        for kind, x, y in circles.tolist():
            self._add(kind, (x / TENTHS, y / TENTHS), (0, 0))
        falling = fall.circle
        self.dropped = self._add(falling.type, (falling.x, falling.y), (0, -fall.speed))

    def settle(self, recording: Recording | None) -> None:
        """Run until all is at rest, or nothing has merged for three seconds."""
        steps_since_merge = 0
        before = self._positions()
        while steps_since_merge < rules.MOST_STEPS_AFTER_MERGE:
            for _ in range(rules.REST_STEPS):
                self.space.step(1 / rules.STEPS_A_SECOND)
                steps_since_merge += 1
                if recording is not None:
                    recording.append(self._snapshot())
                if self._touching_twins:
                    self._merge_touching_twins()
                    steps_since_merge = 0
            now = self._positions()
            if steps_since_merge >= rules.REST_STEPS and _is_still(before, now):
                return
            before = now

    def circles(self) -> CircleArray:
        """The circles as they lie, with the dropped one last."""
        shapes = sorted(self.numbers, key=lambda shape: shape is self.dropped)
        circles = np.empty((len(shapes), COLUMNS), np.int16)
        for index, shape in enumerate(shapes):
            x, y = shape.body.position
            store(circles, index, shape.collision_type, x, y, shape.radius)
        return circles

    def _positions(self) -> list[Vector]:
        return [shape.body.position for shape in self.numbers]

    def _snapshot(self) -> Snapshot:
        snapshot = {}
        for shape, number in self.numbers.items():
            x, y = shape.body.position
            snapshot[number] = Circle(shape.collision_type, x, y, shape.radius)
        return snapshot

    def _add(self, kind: int, position: Vector, velocity: Vector) -> Shape:
        radius = float(self.rule_set.radii[kind])
        mass = mass_of(radius)
        body = pymunk.Body(mass, moment=mass * radius * radius / 2)
        body.position = position
        body.velocity = velocity
        shape = pymunk.Circle(body, radius)
        shape.collision_type = kind
        self.space.add(body)
        _add_shape(self.space, shape)
        self.numbers[shape] = next(self._counter)
        if kind not in self._watched_types:
            self._watch(kind)
        return shape

    def _watch(self, kind: int) -> None:
        """Have pymunk tell us when twins of this type begin to touch, if they can merge."""
        self._watched_types.add(kind)
        if self._has_successor(kind) or self.rule_set.largest_vanish:
            # pymunk swallows errors in callbacks, so this one only takes a note. It holds the
            # list and not `self`, so that a finished simulation is freed at once.
            touching = self._touching_twins
            self.space.on_collision(kind, kind, begin=lambda hit, *_: touching.append(hit.shapes))

    def _has_successor(self, kind: int) -> bool:
        return kind + 1 < len(self.rule_set.radii)

    def _merge_touching_twins(self) -> None:
        """Merge each pair, the deepest overlap first. No circle merges twice."""
        for one, other in sorted(self._touching_twins, key=_gap):
            if one in self.numbers and other in self.numbers:
                self._merge(one, other)
        self._touching_twins.clear()

    def _merge(self, one: Shape, other: Shape) -> None:
        kind = one.collision_type
        self.points += int(self.rule_set.points[kind])
        if self._has_successor(kind):
            position = (one.body.position + other.body.position) / 2
            velocity = (one.body.velocity + other.body.velocity) / 2
            merged = self._add(kind + 1, position, velocity)
            if self.dropped in (one, other):
                self.dropped = merged
        self.space.remove(one, other, one.body, other.body)
        del self.numbers[one]
        del self.numbers[other]


def _empty_box() -> pymunk.Space:
    space = pymunk.Space()
    space.gravity = (0, -rules.GRAVITY)
    space.damping = rules.DAMPING
    space.iterations = rules.SOLVER_ITERATIONS
    left = -WALL_RADIUS
    right = WIDTH + WALL_RADIUS
    bottom = -WALL_RADIUS
    floor = (left, bottom), (right, bottom)
    left_wall = (left, bottom), (left, WALL_HEIGHT)
    right_wall = (right, bottom), (right, WALL_HEIGHT)
    for start, end in (floor, left_wall, right_wall):
        _add_shape(space, pymunk.Segment(space.static_body, start, end, WALL_RADIUS))
    return space


def _add_shape(space: pymunk.Space, shape: Shape) -> None:
    shape.friction = rules.FRICTION
    shape.elasticity = rules.ELASTICITY
    space.add(shape)


def _gap(twins: tuple[Shape, Shape]) -> float:
    one, other = twins
    return float(math.dist(one.body.position, other.body.position) - 2 * one.radius)


def _is_still(before: list[Vector], now: list[Vector]) -> bool:
    """Whether no circle has moved far. None may have merged in between."""
    return all(math.dist(a, b) < rules.REST_DISTANCE for a, b in zip(before, now, strict=True))
