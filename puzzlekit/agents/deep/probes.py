"""Games so small that their true Q values are plain. Each shows up one bug in a DQN.

A game is {position: [(reward, next position) for each action]}. "a|b" is a toss of a coin.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from puzzlekit.agents import dqn
from puzzlekit.agents.deep.settings import Settings
from puzzlekit.agents.deep.task import Inputs, Task
from puzzlekit.core.errors import unknown
from puzzlekit.core.keys import Rng
from puzzlekit.draw.markup import Html, Shown, box, paragraph
from puzzlekit.game import Game

END = "end"
GAMES = 300
TOLERANCE = 0.15


@dataclass(frozen=True)
class Probe(Game[str, int]):
    story: str  # what happens in it
    suspect: str  # the bug to look for, if this is the first that fails
    gamma: float
    opening: str
    moves: Mapping[str, Sequence[tuple[float, str]]]

    name: ClassVar[str] = "probe"

    def start(self, rng: Rng) -> str:
        return self.chance(self.opening, rng)[0]

    def actions(self, state: str) -> range:
        return range(len(self.moves.get(state, ())))

    def afterstate(self, state: str, action: int) -> tuple[str, float]:
        reward, after = self.moves[state][action]
        return after, reward

    def outcomes(self, after: str) -> list[tuple[float, str, float]]:
        states = after.split("|")
        return [(1 / len(states), state, 0) for state in states]

    def parse(self, text: str) -> str:
        return text

    def inputs(self, state: str) -> Inputs:
        """One input for each position. The end looks like the first, so only `done` tells it."""
        looks_like = next(iter(self.moves)) if state == END else state
        return np.array([position == looks_like for position in self.moves], np.float32)

    def true_values(self, state: str) -> list[float]:
        """The exact Q of each action."""
        values = []
        for reward, after in self.moves.get(state, ()):
            expected_value = 0.0
            for probability, next_state, _ in self.outcomes(after):
                expected_value += probability * max(self.true_values(next_state), default=0)
            values.append(reward + self.gamma * expected_value)
        return values


PROBES = {
    "gift": Probe(
        "One move, which earns 1.",
        "The training step does not settle. Does it clear the gradients, find new ones, and step?",
        0,
        "start",
        {"start": [(1, END)]},
    ),
    "lamps": Probe(
        "A green lamp pays 1, and a red one −1.",
        "Moves are compared with each other's targets. Are both of shape (batch,), not (batch, 1)?",
        0,
        "green|red",
        {"green": [(1, END)], "red": [(-1, END)]},
    ),
    "doors": Probe(
        "The left door pays −1, and the right one 1.",
        "The wrong output is trained. It must be that of the action taken, and no other.",
        0,
        "hall",
        {"hall": [(-1, END), (1, END)]},
    ),
    "last move": Probe(
        "The gift again, now with γ = 0.9.",
        "Value leaks in from after the end. Where `done` is 1, the target is only the reward.",
        0.9,
        "start",
        {"start": [(1, END)]},
    ),
    "corridor": Probe(
        "Two steps, and only the second pays. γ = 0.5.",
        "The future is not discounted, or is not read from `next_inputs`.",
        0.5,
        "far",
        {"far": [(0, "near")], "near": [(1, END)]},
    ),
    "forks": Probe(
        "Each of two roads leads to a choice.",
        "The future is not the best action of each next position. Is the maximum along dim=1?",
        0.9,
        "high road|low road",
        {
            "high road": [(0, "high fork")] * 2,
            "low road": [(0, "low fork")] * 2,
            "high fork": [(0, END), (1, END)],
            "low fork": [(-0.5, END), (-1, END)],
        },
    ),
    "coin": Probe(
        "A coin is tossed. Then heads pays 1, and tails −1.",
        "Training moves the targets too. Work them out under `torch.no_grad()`.",
        0.9,
        "toss",
        {"toss": [(0, "heads|tails")], "heads": [(1, END)], "tails": [(-1, END)]},
    ),
}


@dataclass(frozen=True, repr=False)
class Report(Shown):
    """`.failed` names the first probe game that went wrong, or is None."""

    _lines: list[Html]
    failed: str | None
    _tried: bool = True

    def summary(self) -> Html:
        if not self._tried:
            return box("neutral", *self._lines)
        return box("wrong" if self.failed else "right", *self._lines)


def run(
    pieces: dqn.Components | None = None, *names: str, components: dqn.Components | None = None
) -> Report:
    """Train a DQN of these components on each probe game, or on those named.

    A later game needs all that the earlier ones do, so it stops at the first that fails.
    `pieces` is the earlier name of `components`. Either may be given first, without its name.
    """
    components = components or pieces or dqn.Components()
    lines = []
    for name in names or PROBES:
        if name not in PROBES:
            raise unknown("probe game", name, PROBES)
        probe = PROBES[name]
        try:
            errors = _errors(probe, components)
        except NotImplementedError:
            note = "○ Write the three exercises above, and then run this cell again."
            return Report([paragraph(note)], name, _tried=False)
        lines.append(paragraph(f"{'✗' if errors else '✓'} {name}. {probe.story}"))
        if errors:
            lines += map(paragraph, errors)
            lines.append(paragraph(probe.suspect, bold=True))
            return Report(lines, name)
    return Report(lines, None)


def _errors(probe: Probe, components: dqn.Components) -> list[str]:
    """Train on a probe game, and describe each position whose Q values come out wrong."""
    import torch  # after `dqn`, which says what to install

    actions = probe.actions(probe.start(0))
    network = torch.nn.Linear(len(probe.moves), len(actions), bias=False)  # here, a table of Q
    torch.nn.init.zeros_(network.weight)
    settings = Settings(
        GAMES,
        gamma=probe.gamma,
        learning_rate=0.05,
        first_epsilon=1,
        last_epsilon=1,
        batch=16,
        every=1,
        tau=1,
        double=False,
        mirror=False,
        device="cpu",
    )
    learner = dqn.DQN(Task(probe, actions, probe.inputs), network, settings, components)
    list(learner.games())
    errors = []
    for state in probe.moves:
        learned = learner.q(probe.inputs(state))
        true = probe.true_values(state)
        if not np.allclose(learned, true, rtol=0, atol=TOLERANCE):
            errors.append(
                f"At “{state}”, Q should be {_listed(true)}. Yours is {_listed(learned)}."
            )
    return errors


def _listed(values: Any) -> str:
    return " and ".join(f"{value:.2f}" for value in values)
