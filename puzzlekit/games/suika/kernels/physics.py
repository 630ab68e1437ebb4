"""The fast engine: a compiled imitation of pymunk, for circles in a box.

Each step does what pymunk's does, in the same order:

    move each body by its velocity
    find the contacts
    apply gravity and damping
    solve the contacts, which changes the velocities
    merge the twins that touch

Most of its speed comes from leaving the pile asleep. A circle moves only once it has been hit hard
enough, or what it leans on has moved away. The array of bodies is laid out like this:

    | WALLS | the pile's circles | the dropped circle | circles that merges have made | unused |

A circle that has merged keeps its index, but has NO_TYPE and lies far below the floor.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.suika import rules
from puzzlekit.games.suika.kernels.contacts import (
    BODY,
    CONTACT,
    Bodies,
    Body,
    Contacts,
    prepare,
    solve,
)
from puzzlekit.games.suika.kernels.rules import circle_at, mass_of, store
from puzzlekit.games.suika.rules import NO_TYPE, WIDTH, Circle, CircleArray, Fall, Floats, RuleSet

DT = 1 / rules.STEPS_A_SECOND
DAMPING_A_STEP = rules.DAMPING**DT

WALLS = 0  # the index of the body that stands for the floor and both walls
FIRST_CIRCLE = 1
MOST_BODIES = 2 * rules.MOST_CIRCLES + 2
MOST_CONTACTS = 2000
NO_CONTACT = -1
GONE = Circle(NO_TYPE, 0.0, -1e9, 0.0)
# A body's contacts are numbered in the order in which they are found: these two, and then circles.
FLOOR_CONTACT, WALL_CONTACT = 0, 1

LEANING_GAP = 1.0  # across a gap this small, one circle still counts as leaning on another
NEIGHBOUR_GAP = 2.0  # circles this close may wake each other
SQUEEZED = 2.0  # an overlap this deep wakes a circle
LOOSE = 0.5  # how far a circle must move to wake those that lean on it
STEEPLY_BELOW = -0.5  # the sine of the angle to a neighbour that is too low to be leaning on it
UNSUPPORTED = 2.0  # in place of the sine of an angle, and more than any
CHECKS_TO_SLEEP = 2

PROGRESS = np.dtype(
    [
        ("bodies", np.int64),  # how many are in use
        ("dropped", np.int64),  # the index of the dropped circle, or of what it has merged into
        ("points", np.int64),
        ("steps", np.int64),
        ("steps_since_merge", np.int64),
        ("contacts", np.int64),  # how many the last step found
    ],
    align=True,
)
Progress: TypeAlias = Any


class Accuracy(NamedTuple):
    """How closely to follow pymunk."""

    waking_speed: float  # in pixels a second: a gentler hit leaves a circle asleep
    most_steps_after_merge: int


ACCURATE = Accuracy(10.0, rules.MOST_STEPS_AFTER_MERGE)  # for the game
ROUGH = Accuracy(20.0, 90)  # for a planner, which tries many drops


class Space(NamedTuple):
    """The arrays in which one drop is simulated."""

    bodies: Bodies
    contacts: Contacts  # two rows, which take turns as this step's and the last step's
    progress: Progress  # an array of one record
    result: CircleArray


def new_space() -> Space:
    return Space(
        bodies=np.zeros(MOST_BODIES, BODY),
        contacts=np.zeros((2, MOST_CONTACTS), CONTACT),
        progress=np.zeros(1, PROGRESS),
        result=np.zeros((MOST_BODIES, rules.COLUMNS), np.int16),
    )


@kernel
def simulate(
    space: Space, circles: CircleArray, rule_set: RuleSet, fall: Fall, accuracy: Accuracy
) -> tuple[int, int]:
    """A whole drop. Returns how many circles it leaves in `space.result`, and its points."""
    load(space, circles, rule_set.radii, fall)
    settled = False
    while not settled:
        settled = step(space, rule_set, accuracy)
    return unload(space)


@kernel
def load(space: Space, circles: CircleArray, radii: Floats, fall: Fall) -> None:
    """Begin a drop: fill the space with a pile at rest, and the falling circle."""
    bodies = space.bodies
    _place(bodies[WALLS], GONE)
    for index in range(len(circles)):
        _place(bodies[FIRST_CIRCLE + index], circle_at(circles, radii, index))
    dropped = FIRST_CIRCLE + len(circles)
    _wake_the_unsteady(bodies[:dropped])
    _place(bodies[dropped], fall.circle)
    _wake(bodies[dropped])
    bodies[dropped].vy = -fall.speed

    progress = space.progress[0]
    progress.bodies = dropped + 1
    progress.dropped = dropped
    progress.points = 0
    progress.steps = 0
    progress.steps_since_merge = 0
    progress.contacts = 0


@inline_kernel
def step(space: Space, rule_set: RuleSet, accuracy: Accuracy) -> bool:
    """Advance by one step. Returns whether the drop is over."""
    progress = space.progress[0]
    bodies = space.bodies[: progress.bodies]
    row = progress.steps % 2
    earlier_contacts = space.contacts[1 - row, : progress.contacts]

    _move(bodies)
    progress.contacts = _find_all_contacts(bodies, space.contacts[row], accuracy.waking_speed)
    contacts = space.contacts[row, : progress.contacts]
    _carry_impulses_over(earlier_contacts, contacts)
    _accelerate(bodies)
    solve(bodies, contacts)
    progress.steps += 1
    progress.steps_since_merge += 1
    _merge_touching_twins(space.bodies, contacts, progress, rule_set)

    if progress.steps % rules.REST_STEPS != 0:
        return False
    still = _check_for_rest(space.bodies[: progress.bodies])
    if progress.steps_since_merge >= accuracy.most_steps_after_merge:
        return True
    return still and progress.steps_since_merge >= rules.REST_STEPS


@kernel
def unload(space: Space) -> tuple[int, int]:
    """Write the circles to `space.result`, the dropped one last. Returns (how many, the points)."""
    progress = space.progress[0]
    count = 0
    for index in range(FIRST_CIRCLE, progress.bodies):
        if index != progress.dropped:
            count = _append(space.result, count, space.bodies[index])
    count = _append(space.result, count, space.bodies[progress.dropped])
    return count, progress.points


@inline_kernel
def _append(circles: CircleArray, count: int, body: Body) -> int:
    """Store a body after `count` others, unless it has merged away. Returns the new count."""
    if body.type == NO_TYPE:
        return count
    store(circles, count, body.type, body.x, body.y, body.radius)
    return count + 1


# Moving, sleeping and waking


@inline_kernel
def _move(bodies: Bodies) -> None:
    for body in bodies:
        if body.awake:
            body.x += (body.vx + body.bias_vx) * DT
            body.y += (body.vy + body.bias_vy) * DT
            body.bias_vx = body.bias_vy = 0.0


@inline_kernel
def _accelerate(bodies: Bodies) -> None:
    for body in bodies:
        if body.awake:
            body.vx *= DAMPING_A_STEP
            body.vy = body.vy * DAMPING_A_STEP - rules.GRAVITY * DT
            body.spin *= DAMPING_A_STEP
            body.shock = 0.0


@inline_kernel
def _place(body: Body, circle: Circle) -> None:
    """Make a body into this circle, asleep."""
    body.type = circle.type
    body.radius = circle.radius
    body.x = body.checked_x = circle.x
    body.y = body.checked_y = circle.y
    _sleep(body)


@inline_kernel
def _sleep(body: Body) -> None:
    body.awake = False
    body.inverse_mass = 0.0
    body.vx = body.vy = body.spin = 0.0
    body.bias_vx = body.bias_vy = 0.0
    body.shock = 0.0
    body.slept_x = body.x
    body.slept_y = body.y


@inline_kernel
def _wake(body: Body) -> None:
    body.awake = True
    body.inverse_mass = 1 / mass_of(body.radius)
    body.checks_at_rest = 0


@kernel
def _wake_the_unsteady(bodies: Bodies) -> None:
    """Wake the circles that touch a twin, and those that are not held up from both sides."""
    for i in range(FIRST_CIRCLE, len(bodies)):
        a = bodies[i]
        # The lowest support on each side, as the sine of its angle above the horizontal.
        left = 0.0 if a.x < a.radius + LEANING_GAP else UNSUPPORTED
        right = 0.0 if a.x > WIDTH - a.radius - LEANING_GAP else UNSUPPORTED
        touches_twin = False
        for j in range(FIRST_CIRCLE, len(bodies)):
            b = bodies[j]
            dx, dy = b.x - a.x, b.y - a.y
            reach = a.radius + b.radius + LEANING_GAP
            if dx * dx + dy * dy < reach * reach and i != j:
                if a.type == b.type:
                    touches_twin = True
                if dx < 0:
                    left = min(left, dy / reach)
                else:
                    right = min(right, dy / reach)
        on_floor = a.y < a.radius + LEANING_GAP
        held_up = on_floor or left + right < 0
        if touches_twin or not held_up:
            _wake(a)


@kernel
def _check_for_rest(bodies: Bodies) -> bool:
    """Whether nothing has moved since the last check. A circle that stays at rest falls asleep."""
    all_at_rest = True
    for body in bodies:
        if not body.awake:
            continue
        dx, dy = body.x - body.checked_x, body.y - body.checked_y
        body.checked_x = body.x
        body.checked_y = body.y
        if dx * dx + dy * dy < rules.REST_DISTANCE**2:
            body.checks_at_rest += 1
        else:
            body.checks_at_rest = 0
            all_at_rest = False
        if body.checks_at_rest == CHECKS_TO_SLEEP:
            _sleep(body)
    return all_at_rest


# Finding contacts. Each function that adds some takes the count so far, and returns the new count.


@inline_kernel
def _find_all_contacts(bodies: Bodies, contacts: Contacts, waking_speed: float) -> int:
    """List the contacts of this step. Returns how many there are."""
    while True:
        count, woke_any = _find_contacts(bodies, contacts, waking_speed)
        if not woke_any:  # a circle that has just woken has contacts of its own to find
            return count


@kernel
def _find_contacts(bodies: Bodies, contacts: Contacts, waking_speed: float) -> tuple[int, bool]:
    """List the contacts of the circles that are awake. Returns (how many, whether others woke)."""
    count = 0
    woke_any = False
    for i in range(FIRST_CIRCLE, len(bodies)):
        a = bodies[i]
        if not a.awake:
            continue
        count = _add_wall_contacts(contacts, count, bodies, i)
        for j in range(FIRST_CIRCLE, len(bodies)):
            b = bodies[np.uint64(j)]  # unsigned: numba need not test for j < 0
            dx, dy = b.x - a.x, b.y - a.y
            reach = a.radius + b.radius
            if dx * dx + dy * dy >= (reach + NEIGHBOUR_GAP) ** 2:
                continue
            if b.awake and j <= i:  # this pair was found from b's side, or b is a itself
                continue
            distance = np.sqrt(dx * dx + dy * dy)
            nx, ny = (dx / distance, dy / distance) if distance else (1.0, 0.0)
            overlap = reach - distance
            if not b.awake and _wake_if_disturbed(b, a, nx, ny, overlap, waking_speed):
                woke_any = True
            if overlap > 0:
                count = _add_contact(
                    contacts, count, bodies, i, j, WALL_CONTACT + j, nx, ny, overlap
                )
    return count, woke_any


@inline_kernel
def _wake_if_disturbed(
    sleeper: Body, mover: Body, nx: float, ny: float, overlap: float, waking_speed: float
) -> bool:
    """Wake a circle that a neighbour hits, squeezes or stops supporting. Returns whether it woke.

    (nx, ny) points from the neighbour to the sleeper.
    """
    shock = 0.0
    if overlap > 0:
        closing_speed = max(mover.shock, mover.vx * nx + mover.vy * ny)
        shock = closing_speed / (1 + mass_of(sleeper.radius) * mover.inverse_mass)
    has_moved = abs(mover.x - mover.slept_x) + abs(mover.y - mover.slept_y) > LOOSE
    lost_support = has_moved and ny > STEEPLY_BELOW
    if shock > waking_speed or lost_support or overlap > SQUEEZED:
        _wake(sleeper)
        sleeper.shock = shock
        return True
    return False


@inline_kernel
def _add_wall_contacts(contacts: Contacts, count: int, bodies: Bodies, i: int) -> int:
    body = bodies[i]
    if body.y < body.radius:
        overlap = body.radius - body.y
        count = _add_contact(contacts, count, bodies, i, WALLS, FLOOR_CONTACT, 0.0, -1.0, overlap)
    from_middle = body.x - WIDTH / 2
    if abs(from_middle) > WIDTH / 2 - body.radius:
        overlap = abs(from_middle) - WIDTH / 2 + body.radius
        side = np.sign(from_middle)
        count = _add_contact(contacts, count, bodies, i, WALLS, WALL_CONTACT, side, 0.0, overlap)
    return count


@inline_kernel
def _add_contact(
    contacts: Contacts,
    count: int,
    bodies: Bodies,
    i: int,
    j: int,
    number: int,
    nx: float,
    ny: float,
    overlap: float,
) -> int:
    """Add a contact between the bodies i and j, if there is room. `number` orders those of i."""
    if count == len(contacts):
        return count
    contact = contacts[count]
    contact.a = i
    contact.b = j
    contact.id = i * (MOST_BODIES + 1) + number
    prepare(contact, bodies[i], bodies[j], nx, ny, overlap)
    return count + 1


@inline_kernel
def _carry_impulses_over(earlier: Contacts, contacts: Contacts) -> None:
    """Start each contact from its impulses of the last step. Both lists are in order of id."""
    index = 0
    for contact in contacts:
        while index < len(earlier) and earlier[index].id < contact.id:
            index += 1
        if index < len(earlier) and earlier[index].id == contact.id:
            contact.normal_impulse = earlier[index].normal_impulse
            contact.friction_impulse = earlier[index].friction_impulse


# Merging


@inline_kernel
def _merge_touching_twins(
    bodies: Bodies, contacts: Contacts, progress: Progress, rule_set: RuleSet
) -> None:
    """Merge each pair, the deepest overlap first. No circle merges twice."""
    largest = len(rule_set.radii) - 1
    largest_to_merge = largest if rule_set.largest_vanish else largest - 1
    while True:
        deepest = _deepest_twins(bodies, contacts, largest_to_merge)
        if deepest == NO_CONTACT:
            return
        _merge(bodies, contacts[deepest].a, contacts[deepest].b, progress, rule_set)


@kernel
def _deepest_twins(bodies: Bodies, contacts: Contacts, largest_to_merge: int) -> int:
    """The index of the contact between twins that overlap the most, or NO_CONTACT."""
    deepest = NO_CONTACT
    for index in range(len(contacts)):
        contact = contacts[index]
        kind = bodies[contact.a].type
        can_merge = kind == bodies[contact.b].type and NO_TYPE < kind <= largest_to_merge
        if can_merge and (deepest == NO_CONTACT or contact.bias > contacts[deepest].bias):
            deepest = index
    return deepest


@kernel
def _merge(bodies: Bodies, i: int, j: int, progress: Progress, rule_set: RuleSet) -> None:
    a = bodies[i]
    b = bodies[j]
    progress.points += rule_set.points[a.type]
    progress.steps_since_merge = 0
    successor = a.type + 1
    if successor < len(rule_set.radii):
        x, y = (a.x + b.x) / 2, (a.y + b.y) / 2
        merged = bodies[progress.bodies]
        _place(merged, Circle(successor, x, y, rule_set.radii[successor]))
        _wake(merged)
        merged.vx = (a.vx + b.vx) / 2
        merged.vy = (a.vy + b.vy) / 2
        if progress.dropped in (i, j):
            progress.dropped = progress.bodies
        progress.bodies += 1
    _remove(bodies[: progress.bodies], a)
    _remove(bodies[: progress.bodies], b)


@inline_kernel
def _remove(bodies: Bodies, removed: Body) -> None:
    """Take a circle away, and wake its neighbours."""
    for body in bodies:
        dx, dy = body.x - removed.x, body.y - removed.y
        reach = body.radius + removed.radius + NEIGHBOUR_GAP
        if body.type != NO_TYPE and dx * dx + dy * dy < reach * reach:
            _wake(body)
    _place(removed, GONE)
