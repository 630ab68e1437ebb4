"""A game that a person plays, apart from any view of it."""

import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from puzzlekit.arena.episode import result_row
from puzzlekit.arena.replay import Replay, replay_of
from puzzlekit.arena.runner import Match, Move
from puzzlekit.core.errors import FileError
from puzzlekit.core.keys import agent_generator
from puzzlekit.core.settings import spec_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Agent, AnyGame, name_of
from puzzlekit.widgets.advice import Advice, adviser
from puzzlekit.widgets.history import History, Step
from puzzlekit.widgets.live import action_of
from puzzlekit.widgets.saved_games import FORMAT, SavedGame, SavedGames, SaveFile

# It is given a finished game and whether an agent advised in it. It returns words for the player.
OnFinish: TypeAlias = Callable[[Replay, bool], str]

SEAT = 0  # where the person sits
RANDOM_SEEDS = 10**9
ALREADY_COUNTED = "You finished this game on another board, so it is not counted again."


class HandGame:
    """One game after another. `against` is the agent in any other seats.

    With a `folder`, each turn is saved there, and the same arguments take the game up again.
    Nothing is written before the person's first move.
    """

    def __init__(
        self,
        game: AnyGame,
        seed: int | None,
        against: Agent | str | None = None,
        on_finish: OnFinish | None = None,
        folder: Path | None = None,
    ) -> None:
        self.game = game
        # A match checks the rival. Its own agent, whose seat the person has, never plays.
        self._rival = Match.of(game, "first", against, max_moves=0).against
        self.rival_name = name_of(self._rival) if self._rival else None
        self._on_finish = on_finish
        self._adviser: Agent | None = None
        self._saved_games = None
        if folder is not None:
            call = [type(game).__name__, spec_of(game.name, game.options), seed, self.rival_name]
            self._saved_games = SavedGames(folder, repr(call))
        self._file: SaveFile | None = None
        self.problem = ""  # why a game could not be saved or taken up
        self._begin(seed)
        self.resumed = self._resume_latest()
        self._play_rivals()

    @property
    def seed(self) -> int:
        return self._history.seed

    @property
    def steps(self) -> list[Step]:
        """Every seat's moves so far."""
        return self._history.steps

    @property
    def states(self) -> list[Any]:
        """The opening, and the plain position after each move."""
        return self._history.states

    @property
    def state(self) -> Any:
        """The decorated position, as the person may see it."""
        return self.game.view(self._history.decorated_state, SEAT)

    @property
    def over(self) -> bool:
        return not self.game.actions(self._history.state)

    @property
    def turns(self) -> int:
        """How many moves the person has made."""
        return sum(step.seat == SEAT for step in self.steps)

    @property
    def result(self) -> dict[str, Any]:
        """The row that `evaluate` would keep of the game so far."""
        rewards = sum(step.reward for step in self.steps)
        state = self._history.state
        return result_row(self.game, state, self.seed, SEAT, rewards, len(self.steps))

    @property
    def score(self) -> Any:
        return self.result["score"]

    @property
    def replay(self) -> Replay:
        """The game so far."""
        names = ["you"]
        if self.rival_name:
            names += [self.rival_name] * (self.game.players - 1)
        moves = [
            Move(step.seat, step.action, step.reward, {}, state)
            for step, state in zip(self.steps, self.states[1:], strict=True)
        ]
        return replay_of(self.game, names, moves, self.result)

    @property
    def rival_is_to_move(self) -> bool:
        return not self.over and self.game.player(self._history.state) != SEAT

    def restart(self, seed: int | None = None) -> None:
        """Give up this game, and start another."""
        if self._file:
            self._file.remove()
        self.problem = ""
        self.resumed = False
        self._begin(seed)
        self._play_rivals()

    def play(self, action: Any) -> Step:
        """Make the person's move. Call `let_rivals_play` next."""
        step = self._history.play(action)
        self._record()
        return step

    def let_rivals_play(self) -> list[Step]:
        """Play the other seats until it is the person's turn."""
        steps = self._play_rivals()
        if steps:
            self._record()
        return steps

    def frames(self, steps: Sequence[Step]) -> list[Scene]:
        """What these moves look like to the person."""
        frames: list[Scene] = []
        for step in steps:
            frames += self.game.frames_for(step.before, step.action, step.key, SEAT)
        return frames

    def advice(self) -> Advice:
        """What an agent would play here, if it knew only what the person knows."""
        game = self.game
        if self._adviser is None:
            self._adviser = adviser(game)
        view = game.view(self._history.state, SEAT)
        # The generator is new each time, so asking twice gives the same answer.
        choice = self._adviser(game, view, agent_generator(self.seed, SEAT))
        action = game.legal(view, action_of(choice))
        self.advised = True
        self._save()
        return Advice(name_of(self._adviser), action)

    def ending(self) -> str:
        """The sentences that say why the game is over, who won, and where the result went."""
        reason = self.game.why_over(self.state) or self._first_place()
        return " ".join(filter(None, ["Game over.", reason, self._winning_side(), self._receipt]))

    def side_of(self, seat: int) -> str:
        """What the game's pictures call a seat, such as "X", if it has `side_names`; or else ""."""
        names = getattr(self.game, "side_names", None)
        return str(names[seat]) if names else ""

    def catch_up(self) -> bool:
        """Take on the moves that another board has made in this game. Says if there were any."""
        if self.over or not (self._file and self._file.has_changed):
            return False
        if self._resume(self._file):
            return True
        self._file = self._new_file()  # so that the unreadable file stays as it is
        return False

    def _begin(self, seed: int | None) -> None:
        if seed is None:
            seed = secrets.randbelow(RANDOM_SEEDS)
        self._history = History(self.game, seed)
        self._rngs = [agent_generator(seed, seat) for seat in range(self.game.players)]
        self._file = self._new_file()
        self._receipt = ""
        self.advised = False

    def _new_file(self) -> SaveFile | None:
        return self._saved_games.new() if self._saved_games else None

    def _play_rivals(self) -> list[Step]:
        game = self.game
        steps = []
        while self._rival and self.rival_is_to_move:
            state = self._history.state
            seat = game.player(state)
            choice = self._rival(game, game.view(state, seat), self._rngs[seat])
            steps.append(self._history.play(action_of(choice)))
        return steps

    def _first_place(self) -> str:
        """The sentence that names the winners, in a game of several players."""
        winners = self.game.winners(self._history.state) if self._rival else []
        if not winners:
            return ""
        if len(winners) == self.game.players:
            return "It is a draw."
        names = ["you" if seat == SEAT else f"seat {seat}" for seat in winners]
        return f"First place: {' and '.join(names)}."

    def _winning_side(self) -> str:
        """Who the winner is, in a game whose own words name only a side."""
        winners = self.game.winners(self._history.state) if self.side_of(SEAT) else []
        if len(winners) != 1:
            return ""
        [seat] = winners
        if seat == SEAT:
            return f"You ({self.side_of(seat)}) have won."
        return f"The agent “{self.rival_name}” ({self.side_of(seat)}) has won."

    def _record(self) -> None:
        """Save an unfinished game, or report a finished one."""
        if not self.over:
            self._save()
        elif self._file and not self._file.finish():
            self._receipt = ALREADY_COUNTED
        elif self._on_finish:
            self._receipt = self._on_finish(self.replay, self.advised)

    def _save(self) -> None:
        if self._file is None or self.turns == 0 or self.rival_is_to_move:
            return
        generators = [rng.bit_generator.state for rng in self._rngs]
        saved = SavedGame(self.seed, self.advised, generators, self._history.saved_moves())
        try:
            self._file.write(saved)
        except FileError as error:
            self.problem = f"You can play on, but this game is not being saved. {error}"
        else:
            self.problem = ""

    def _resume_latest(self) -> bool:
        files = self._saved_games.unfinished() if self._saved_games else []
        return any(self._resume(file) for file in files)

    def _resume(self, file: SaveFile) -> bool:
        """Go on with the game in a file. If that fails, nothing changes but `problem`."""
        try:
            saved = file.read()
            with FORMAT.reading(file.path):
                history = History(self.game, saved.seed)
                for move in saved.moves:
                    history.restore(move)
                rngs = _restored_generators(saved, self.game.players)
        except Exception as error:  # a learner's own game may raise anything
            self.problem = f"A saved game could not be opened, and is left as it is. {error}"
            return False
        self._history = history
        self._rngs = rngs
        self._file = file
        self.advised = saved.advised
        return True


def _restored_generators(saved: SavedGame, players: int) -> list[np.random.Generator]:
    rngs = [agent_generator(saved.seed, seat) for seat in range(players)]
    for rng, state in zip(rngs, saved.generators, strict=True):
        rng.bit_generator.state = state
    return rngs
