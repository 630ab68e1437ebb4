"""Agents whose illegal moves are replaced by random ones, and the count of those moves.

An agent cannot keep the count itself, since each worker plays with a copy of it. So the runner
puts a `Tally` in its seat for one game, and adds the totals to that game's row of results.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from puzzlekit.game import Agent, AnyGame, name_of

# The columns of results. A game of one player needs only the first.
REPLACED = "replaced_moves"
OWN_MOVES = "own_moves"
RIVALS_REPLACED = "rivals_replaced_moves"
RIVALS_MOVES = "rivals_moves"
COLUMNS = (REPLACED, OWN_MOVES, RIVALS_REPLACED, RIVALS_MOVES)

NOT_COUNTED = (
    "An illegal move was replaced by a random one. Such moves are counted only if the agent "
    "itself is given to pk.play, pk.evaluate or pk.compare."
)


class Decision(NamedTuple):
    """A legal action, and whether it is a random one in the place of an illegal one."""

    action: Any
    replaced: bool


class ReplacingAgent(ABC):
    """An agent that plays a random move when its own choice is illegal."""

    @abstractmethod
    def decide(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Decision:
        """Choose an action, and say whether it is a replacement."""

    def __call__(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
        """Choose an action. No tally is watching, so a replacement gives a warning."""
        decision = self.decide(game, state, rng)
        if decision.replaced:
            warnings.warn(NOT_COUNTED, RuntimeWarning, stacklevel=2)
        return decision.action


class Tally:
    """Plays as a `ReplacingAgent` does, in one seat of one game, and counts its moves."""

    def __init__(self, agent: ReplacingAgent) -> None:
        self.__name__ = name_of(agent)
        self.agent = agent
        self.moves = 0
        self.replaced = 0

    def __call__(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
        decision = self.agent.decide(game, state, rng)
        self.moves += 1
        if decision.replaced:
            self.replaced += 1
        return decision.action


def with_tallies(agents: Sequence[Agent]) -> list[Agent]:
    """The agent in each seat, with a fresh tally round any that replaces its moves."""
    return [Tally(agent) if isinstance(agent, ReplacingAgent) else agent for agent in agents]


def counts(agents: Sequence[Agent], seat: int) -> dict[str, int]:
    """What the tallies among `agents` add to the row of results of the agent in `seat`."""
    row = {}
    ours = agents[seat]
    if isinstance(ours, Tally):
        row[REPLACED] = ours.replaced
        if len(agents) > 1:
            row[OWN_MOVES] = ours.moves
    rivals = [agent for agent in agents if isinstance(agent, Tally) and agent is not ours]
    if rivals:
        row[RIVALS_REPLACED] = sum(rival.replaced for rival in rivals)
        row[RIVALS_MOVES] = sum(rival.moves for rival in rivals)
    return row


def sentences(results: Mapping[str, Any]) -> list[str]:
    """Say how many moves were replaced, if any were, in a row of results or in whole columns."""

    def total(column: str) -> int:
        return int(np.sum(results.get(column, 0)))

    notes = []
    if total(REPLACED):
        own_moves = total(OWN_MOVES) if OWN_MOVES in results else total("moves")
        notes.append(_sentence(total(REPLACED), f"{own_moves:,} moves"))
    if total(RIVALS_REPLACED):
        rivals_moves = f"the other seats' {total(RIVALS_MOVES):,} moves"
        notes.append(_sentence(total(RIVALS_REPLACED), rivals_moves))
    return notes


def _sentence(replaced: int, moves: str) -> str:
    if replaced == 1:
        return f"1 of {moves} was illegal and was replaced by a random one."
    return f"{replaced:,} of {moves} were illegal and were replaced by random ones."
