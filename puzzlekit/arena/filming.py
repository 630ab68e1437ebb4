"""The pictures, words and curves of a recorded game, as the replay player needs them."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from puzzlekit.arena import titles
from puzzlekit.arena.runner import Move
from puzzlekit.core.keys import MOVE, derive
from puzzlekit.draw.curve import Curve, is_on_a_scale
from puzzlekit.draw.markup import figure
from puzzlekit.draw.reel import Reel, Turn
from puzzlekit.draw.scene import Scene, picture
from puzzlekit.game import AnyGame, Game

# Decorated states form a chain. A late part of a long game starts its own, a little earlier.
CHAIN_LENGTH = 1000
LEAD_IN = 300

HIDDEN_MOVE = "out of sight"


@dataclass
class Film:
    """Draws any move of a game on demand, as all the seats saw it, or as one did."""

    game: AnyGame | None  # None if the game is not at hand, so that the states are text
    agents: Sequence[str]
    states: Sequence[Any]
    moves: Sequence[Move]
    result: dict[str, Any]
    loaded: bool  # if so, it may have been played under other rules
    viewer: int | None
    _decorated: dict[int, Any] = field(default_factory=dict)

    def reel(self, name: str = "") -> Reel:
        """The game for the player. It has a `name` if it is shown beside others."""
        ending = "Cut off before the end." if self.result["cut_off"] else "Game over."
        length = len(self.moves)
        reason = self._why_over()
        if name:
            noun = "move" if length == 1 else "moves"
            reason = f"It lasted {length:,} {noun}. {reason}".strip()
        return Reel(length, self._position, self._turn, ending, reason, self._curves(name), name)

    def _position(self, number: int) -> tuple[Scene, str]:
        return picture(self._seen(number)), self._score_in_words(number)

    def _turn(self, number: int) -> Turn:
        game = self.game
        move = self.moves[number]
        state = self._seen(number)
        frames = functools.partial(self._frames, number)
        score = self._score_in_words(number)
        mover = self._who(move.seat) or "The agent"
        if self.viewer not in (None, move.seat):
            return Turn(picture(state), frames, HIDDEN_MOVE, {}, score, mover)
        legal = dict.fromkeys(game.actions(state) if game else ())
        values = {action: move.values[action] for action in legal if action in move.values}
        values.update(move.values)  # any others come after those in the game's own order

        def in_words(action: Any) -> str:
            return game.action_in_words(state, action) if game and action in legal else str(action)

        can_mark = game is not None and move.action in legal
        before = game.marked_picture(state, move.action) if game and can_mark else picture(state)
        return Turn(before, frames, move.action, values, score, mover, in_words)

    def _frames(self, number: int) -> Sequence[Scene]:
        """A move in motion; or just its result, if today's rules would lead somewhere else."""
        if self.game is None or not self._follows_the_rules(self.game, number):
            return [picture(self._seen(number + 1))]
        before = self._decorated_state(number)
        action = self.moves[number].action
        if self.viewer is None:
            return self.game.frames(before, action, self._key(number))
        return self.game.frames_for(before, action, self._key(number), self.viewer)

    def _seen(self, number: int) -> Any:
        """The position after so many moves, as it is shown."""
        state = self._decorated_state(number)
        if self.game is None or self.viewer is None:
            return state
        return self.game.view(state, self.viewer)

    def _decorated_state(self, number: int) -> Any:
        game = self.game
        if game is None or type(game).decorated is Game.decorated:
            return self.states[number]
        if number in self._decorated:
            return self._decorated[number]
        if number - 1 in self._decorated:
            state = self._next_link(game, self._decorated[number - 1], number - 1)
            self._decorated[number] = state
            return state
        first_kept = number - number % CHAIN_LENGTH
        start = max(0, first_kept - LEAD_IN)
        state = self.states[start]
        for earlier in range(start, number):
            if earlier >= first_kept:
                self._decorated.setdefault(earlier, state)
            state = self._next_link(game, state, earlier)
        self._decorated[number] = state
        return state

    def _next_link(self, game: AnyGame, before: Any, number: int) -> Any:
        move = self.moves[number]
        if not self._follows_the_rules(game, number):
            return move.state
        return game.decorated(before, move.action, self._key(number), move.state)

    def _follows_the_rules(self, game: AnyGame, number: int) -> bool:
        """Whether today's rules lead to the position that was recorded after this move."""
        if not self.loaded:
            return True
        before = self.states[number]
        move = self.moves[number]
        if move.action not in game.actions(before):
            return False
        after, _ = game.step(before, move.action, self._key(number))
        return str(after) == str(move.state)

    def _key(self, number: int) -> int:
        return derive(self.result["seed"], MOVE, number)

    def _why_over(self) -> str:
        if self.game is None or self.result["cut_off"] or self.game.actions(self.states[-1]):
            return ""
        return self.game.why_over(self._seen(len(self.moves)))

    def _who(self, seat: int) -> str:
        """What to call a seat, if the game has more than one."""
        names = titles.short_names(self.agents)
        return f"Seat {seat} ({names[seat]})" if len(names) > 1 else ""

    @functools.cached_property
    def _totals(self) -> list[float]:
        return [0, *itertools.accumulate(move.reward for move in self.moves)]

    def _scores(self, number: int) -> Sequence[float]:
        scores = self.game.scores(self.states[number]) if self.game else None
        return scores or [self._totals[number]]

    def _score_in_words(self, number: int) -> str:
        return " : ".join(map(figure, self._scores(number)))

    def _curves(self, name: str) -> list[Curve]:
        """A curve for each seat whose agent gave values; or else, one of our own seat's score."""
        own_seat = self.result.get("seat", 0) if self.viewer is None else self.viewer
        shows_all_seats = self.viewer is None and not name
        seats = range(len(self.agents)) if shows_all_seats else [own_seat]
        curves = []
        for seat in seats:
            values = [m.values.get(m.action) if m.seat == seat else None for m in self.moves]
            if sum(map(is_on_a_scale, values)) > 1:
                who = name or self._who(seat) or "the agent"
                curves.append(Curve(f"How {who} rated the move that it chose", values))
        return curves or self._score_curves(own_seat, name)

    def _score_curves(self, seat: int, name: str) -> list[Curve]:
        if len(self._scores(0)) <= seat or (self.game is None and len(self.agents) > 1):
            return []
        scores = [self._scores(number)[seat] for number in range(len(self.states))]
        if min(scores) == max(scores):
            return []
        who = name or self._who(seat) or "The agent"
        return [Curve(f"{who} gave no values to draw, so this is its score", scores)]
