"""The fast engine's contact solver: sequential impulses (Catto 2005), for circles only.

At each contact, a *normal impulse* pushes the two bodies apart, just enough to stop them closing.
A *friction impulse* acts along their surfaces, and is at most FRICTION times as large. Overlap is
removed by a separate *bias velocity*, which moves a body for one step and adds no real speed.
Solving one contact disturbs the others, so the solver goes over them all several times.
"""

from typing import Any, TypeAlias

import numpy as np

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.suika import rules

# pymunk multiplies the coefficients of the two shapes that touch.
FRICTION = rules.FRICTION**2
ELASTICITY = rules.ELASTICITY**2
# These two are pymunk's defaults.
SLOP = 0.1  # pixels of overlap that are left alone
CORRECTION = 0.1  # the share of the rest that is removed in each step

CONVERGED = 1.0  # pixels a second: the solver stops when no speed changes by as much
STRIDE = 4  # the solver takes every fourth contact in turn
# Friction both moves and spins a disc, so its rim gives way three times as easily as its centre.
RIM_MASS = 1 / 3

BODY = np.dtype(
    [
        ("x", float),
        ("y", float),
        ("radius", float),
        ("vx", float),
        ("vy", float),
        ("spin", float),  # the speed of its rim
        ("bias_vx", float),
        ("bias_vy", float),
        ("inverse_mass", float),  # 0 while it sleeps, so that no impulse moves it
        ("checked_x", float),  # where it was at the last check for rest
        ("checked_y", float),
        ("slept_x", float),  # where it last slept
        ("slept_y", float),
        ("shock", float),  # the speed that woke it in this step, and that it passes on
        ("type", np.int32),
        ("awake", np.bool_),
        ("checks_at_rest", np.int8),  # how many checks in a row have found it at rest
    ],
    align=True,
)
CONTACT = np.dtype(
    [
        ("a", np.uint32),  # the indices of its two bodies
        ("b", np.uint32),
        ("nx", float),  # the normal: a unit vector from a towards b
        ("ny", float),
        ("mass", float),  # the impulse that changes their closing speed by 1
        ("bias", float),  # the speed at which their overlap is to shrink
        ("bounce", float),  # the speed at which they are to rebound, as a negative number
        ("normal_impulse", float),  # these three are totals, over the iterations so far
        ("friction_impulse", float),
        ("bias_impulse", float),
        ("id", np.int64),  # the same in every step, for the same two things
    ],
    align=True,
)

# numba gives a record's fields as attributes, which a type checker cannot know.
Body: TypeAlias = Any
Bodies: TypeAlias = Any
Contact: TypeAlias = Any
Contacts: TypeAlias = Any


@inline_kernel
def prepare(contact: Contact, a: Body, b: Body, nx: float, ny: float, overlap: float) -> None:
    """Work out all that stays the same about a contact while it is being solved."""
    contact.nx = nx
    contact.ny = ny
    contact.mass = 1 / (a.inverse_mass + b.inverse_mass)
    contact.bias = CORRECTION * rules.STEPS_A_SECOND * max(0.0, overlap - SLOP)
    contact.bounce = ELASTICITY * ((b.vx - a.vx) * nx + (b.vy - a.vy) * ny)
    contact.normal_impulse = 0.0
    contact.friction_impulse = 0.0
    contact.bias_impulse = 0.0


@kernel
def solve(bodies: Bodies, contacts: Contacts) -> None:
    """Change the bodies' velocities until no contact is closing."""
    for contact in contacts:  # a warm start, with the impulses of the step before
        a = bodies[contact.a]
        b = bodies[contact.b]
        _apply(contact, a, b, contact.normal_impulse, contact.friction_impulse)
    for iteration in range(rules.SOLVER_ITERATIONS):
        largest_change = 0.0
        # Neighbours in the list share a body, so the processor would wait for each one's result.
        for offset in range(STRIDE):
            for index in range(offset, len(contacts), STRIDE):
                contact = contacts[np.uint64(index)]  # unsigned: numba need not test for index < 0
                a = bodies[contact.a]
                b = bodies[contact.b]
                _solve_overlap(contact, a, b)
                largest_change = max(largest_change, _solve_velocity(contact, a, b))
        if iteration > 0 and largest_change < CONVERGED:
            return


@inline_kernel
def _solve_overlap(contact: Contact, a: Body, b: Body) -> None:
    nx, ny = contact.nx, contact.ny
    parting_speed = (b.bias_vx - a.bias_vx) * nx + (b.bias_vy - a.bias_vy) * ny
    needed = (contact.bias - parting_speed) * contact.mass
    impulse = max(-contact.bias_impulse, needed)  # the total may push, but never pull
    contact.bias_impulse += impulse
    a.bias_vx -= nx * impulse * a.inverse_mass
    a.bias_vy -= ny * impulse * a.inverse_mass
    b.bias_vx += nx * impulse * b.inverse_mass
    b.bias_vy += ny * impulse * b.inverse_mass


@inline_kernel
def _solve_velocity(contact: Contact, a: Body, b: Body) -> float:
    """Apply a normal and a friction impulse. Returns how much the closing speed has changed."""
    nx, ny = contact.nx, contact.ny
    vx, vy = b.vx - a.vx, b.vy - a.vy

    needed = -(contact.bounce + vx * nx + vy * ny) * contact.mass
    normal = max(-contact.normal_impulse, needed)  # the total may push, but never pull
    contact.normal_impulse += normal

    slip = vy * nx - vx * ny - a.spin - b.spin
    total_needed = contact.friction_impulse - slip * contact.mass * RIM_MASS
    limit = FRICTION * contact.normal_impulse
    friction = max(-limit, min(limit, total_needed)) - contact.friction_impulse
    contact.friction_impulse += friction

    _apply(contact, a, b, normal, friction)
    return float(abs(normal) * (a.inverse_mass + b.inverse_mass))


@inline_kernel
def _apply(contact: Contact, a: Body, b: Body, normal: float, friction: float) -> None:
    """Give these two impulses to b, and their opposites to a."""
    impulse_x = contact.nx * normal - contact.ny * friction
    impulse_y = contact.ny * normal + contact.nx * friction
    a.vx -= impulse_x * a.inverse_mass
    a.vy -= impulse_y * a.inverse_mass
    a.spin -= 2 * friction * a.inverse_mass
    b.vx += impulse_x * b.inverse_mass
    b.vy += impulse_y * b.inverse_mass
    b.spin -= 2 * friction * b.inverse_mass
