"""Several agents on the same seed, watched side by side with one set of controls."""

from collections.abc import Mapping
from dataclasses import dataclass

from puzzlekit.arena import replacements, stopping, titles
from puzzlekit.arena.replay import Replay, named_play
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import PathLike, write_text
from puzzlekit.core.settings import spec_of
from puzzlekit.core.wording import with_and
from puzzlekit.draw.markup import Html, Shown, figure
from puzzlekit.draw.player import Player
from puzzlekit.game import Agent, AnyGame, as_agent, as_game

MOST_AGENTS = 4


@dataclass(frozen=True, repr=False, eq=False)
class SideBySide(Shown):
    """`.replays[name]` holds each agent's game. In a notebook they show as one player."""

    replays: dict[str, Replay]
    _game_spec: str
    _seed: int
    _not_played: tuple[str, ...] = ()

    @property
    def interrupted(self) -> bool:
        """Whether the stop button was pressed before every agent had finished its game."""
        return bool(self._not_played) or any(each.interrupted for each in self.replays.values())

    def summary(self) -> Html:
        return self.window()

    def window(self, first: int | None = None, last: int | None = None) -> Html:
        """The player for some of the moves. Left to itself, it holds the start of long games."""
        player = self._player()
        if first is None and last is None:
            first = 0
        return player.output(player.window(first, last), repr(self))

    def save(self, path: PathLike) -> None:
        """Store the player, with every move of each game, as a page whose name ends in .html."""
        if not str(path).lower().endswith(".html"):
            raise PuzzlekitError(
                f"Games side by side are saved as a page, so {path} must end in .html. "
                "To store one of them as JSON, use .replays[name].save(path)."
            )
        write_text(path, self._player().page())

    def __repr__(self) -> str:
        outcomes = []
        for name, replay in self.replays.items():
            ending = ", cut off" if replay.result["cut_off"] else ""
            moves = replay.result["moves"]
            outcomes.append(f"{name}: score {figure(replay.score)} in {moves:,} moves{ending}.")
        opening = f"{with_and(self.replays)} on {self._game_spec}, seed {self._seed}."
        return " ".join([opening, *outcomes, *self._caveats()])

    def _player(self) -> Player:
        reels = [replay.film().reel(name) for name, replay in self.replays.items()]
        title = titles.of_several_games(self._game_spec, self.replays, self._seed)
        return Player(title, reels, self._caveats())

    def _caveats(self) -> list[str]:
        notes = []
        for name, replay in self.replays.items():
            notes += [f"{name}: {note}" for note in replacements.sentences(replay.result)]
            if replay.interrupted:
                notes.append(f"{name}: Interrupted, so its game is partial.")
        return notes + [f"{name}: Interrupted before any move." for name in self._not_played]


@stopping.stoppable()
def watch(
    game: AnyGame | str,
    agents: Mapping[str, Agent | str],
    seed: int = 0,
    *,
    against: Agent | str | None = None,
    seat: int = 0,
    max_moves: int | None = None,
) -> SideBySide:
    """Let each agent play its own game from the same seed, and show the games side by side.

    In a game of several players, each agent takes `seat` in its game, and `against` the others.
    """
    game = as_game(game)
    ready = {name: as_agent(game, agent) for name, agent in _named(agents).items()}
    replays: dict[str, Replay] = {}
    try:
        for name, agent in ready.items():
            replays[name] = named_play(game, agent, name, seed, against, seat, max_moves)
            if replays[name].interrupted:
                break
    except KeyboardInterrupt:
        if not replays or not stopping.in_cell():
            raise
    not_played = tuple(name for name in ready if name not in replays)
    watched = SideBySide(replays, spec_of(game.name, game.options), seed, not_played)
    if watched.interrupted:
        finished = sum(not replay.interrupted for replay in replays.values())
        stopping.end_cell(f"{finished} of {len(ready)} games")
    return watched


def _named(agents: object) -> dict[str, Agent | str]:
    if not isinstance(agents, Mapping):
        raise PuzzlekitError('Name the agents to watch: {"mine": agent, "baseline": "random"}.')
    if not 2 <= len(agents) <= MOST_AGENTS:
        raise PuzzlekitError(
            f"Give 2 to {MOST_AGENTS} agents to watch, not {len(agents)}. "
            "pk.play shows one agent, and pk.compare measures any number."
        )
    named = {str(name): agent for name, agent in agents.items()}
    if len(named) < len(agents) or not all(name.strip() for name in named):
        raise PuzzlekitError(f"Give each agent a name of its own. These are {list(agents)}.")
    return named
