"""A board that a person plays with the keyboard, the mouse or buttons."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from puzzlekit.arena.episode import opening, result_row
from puzzlekit.arena.replay import Replay, replay_of
from puzzlekit.arena.runner import Match, Move
from puzzlekit.core.errors import IllegalAction
from puzzlekit.core.keys import MOVE, agent_generator, derive
from puzzlekit.draw.markup import figure
from puzzlekit.draw.scene import Atlas, Scene, picture
from puzzlekit.game import Agent, AnyGame, Choice, name_of
from puzzlekit.widgets.live import LiveWidget, script

SEAT = 0  # the person's
PLAYS = ("drop", "pick")  # the controls that make the move that is aimed
ARROWS = {"ArrowLeft": "←", "ArrowUp": "↑", "ArrowDown": "↓", "ArrowRight": "→"}


class BoardWidget(LiveWidget):
    """`.state` is the position as the person sees it, and `.replay` the game so far."""

    _esm = script("board.js")

    def __init__(
        self,
        game: AnyGame,
        seed: int | None,
        on_finish: Callable[[Replay], str],
        against: Agent | str | None = None,
    ) -> None:
        """`on_finish` is given each finished game, and returns what to tell the player."""
        self._rival = Match.of(game, "first", against, 0).against
        super().__init__()
        self._game, self._on_finish = game, on_finish
        self._start(seed)
        self.on_msg(self._receive)

    @property
    def state(self) -> Any:
        return self._game.view(self._whole_state, SEAT)

    @property
    def replay(self) -> Replay:
        game, moves = self._game, self._moves
        row = result_row(game, self._whole_state, self._seed, SEAT, self._score, len(moves))
        rivals = [name_of(self._rival)] * (game.players - 1) if self._rival else []
        return replay_of(game, ["you", *rivals], moves, row)

    @property
    def _whole_state(self) -> Any:
        return self._moves[-1].state if self._moves else opening(self._game, self._seed)

    def _start(self, seed: int | None) -> None:
        self._seed = secrets.randbelow(10**9) if seed is None else seed
        self._moves: list[Move] = []
        self._score: float = 0
        self._aimed: Any = None
        self._rngs = [agent_generator(self._seed, seat) for seat in range(self._game.players)]
        self._show(self._rivals_play(), "Click the board, then play." if self._game.keys else "")

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("restart"):
            return self._start(None)
        legal = {str(action): action for action in self._game.actions(self.state)}
        control = message.get("play")
        if not legal:
            return None
        if self._aimed is not None:
            if "x" in message or control not in PLAYS:
                self._show([], "", float(message["x"]) if "x" in message else control)
            return self._play(self._aimed) if control in PLAYS else None
        if control in legal:
            self._play(legal[control])
        elif control:
            self._show([], f"{control} is not possible here.")

    def _play(self, action: Any) -> None:
        try:
            action = self._game.legal(self.state, action)
        except IllegalAction:
            return self._show([], f"{action} is not possible here.")
        frames = [*self._move(SEAT, action), *self._rivals_play()]
        over = not self._game.actions(self._whole_state)
        self._show(
            frames, f"Game over. {self._verdict()}{self._on_finish(self.replay)}" if over else ""
        )

    def _move(self, seat: int, action: Any) -> Sequence[Scene]:
        game, before, key = (
            self._game,
            self._whole_state,
            derive(self._seed, MOVE, len(self._moves)),
        )
        state, reward = game.step(before, action, key)
        self._moves.append(Move(seat, game.legal(before, action), reward, {}, state))
        self._score += reward
        return game.frames_for(before, action, key, SEAT)

    def _rivals_play(self) -> list[Scene]:
        game, frames = self._game, list[Scene]()
        while (
            self._rival and game.actions(state := self._whole_state) and game.player(state) != SEAT
        ):
            seat = game.player(state)
            choice = self._rival(game, game.view(state, seat), self._rngs[seat])
            frames += self._move(seat, choice.action if isinstance(choice, Choice) else choice)
        return frames

    def _verdict(self) -> str:
        winners = self._game.winners(self._whole_state) if self._rival else []
        names = " and ".join("you" if seat == SEAT else f"seat {seat}" for seat in winners)
        return f"First place: {names}. " if winners else ""

    def _show(
        self, frames: Sequence[Scene], status: str, control: str | float | None = None
    ) -> None:
        """`frames` are played, and then the board rests on the position and any aim."""
        game, state, atlas = self._game, self.state, Atlas()
        legal = game.actions(state)
        aim = game.aim(state, self._aimed, control) if legal else None
        self._aimed, resting = aim or (None, picture(state))
        keys = game.keys or dict.fromkeys(legal, ())
        self.view = {
            "frames": [atlas.add(frame) for frame in frames],
            "resting": atlas.add(resting),
            "atlas": atlas.data(),
            "text": resting.text,
            "score": figure((game.scores(state) or [self._score])[SEAT]),
            "moves": sum(move.seat == SEAT for move in self._moves),
            "status": status,
            "aims": aim is not None,
            "help": _help(game.keys, aim is not None),
            "buttons": [
                {"label": str(a), "keys": list(k), "legal": bool(aim) or a in legal}
                for a, k in keys.items()
            ],
        }

    def _still(self) -> Scene:
        return picture(self.state)


def _help(keys: Mapping[Any, Sequence[str]], aims: bool) -> str:
    sets = zip(*keys.values(), strict=False)
    spoken = " or ".join(" ".join(ARROWS.get(key, key) for key in each) for each in sets)
    mouse = "".join(f" Or point, and click to {play}." for play in PLAYS if aims and play in keys)
    return f"Keys: {spoken}.{mouse}" if keys else ""
