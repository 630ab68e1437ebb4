"""The words above a replay: who plays what, and then the settings and the seed in small print."""

import re
from collections.abc import Iterable, Sequence

from puzzlekit.core.wording import with_and
from puzzlekit.draw.player import Title
from puzzlekit.game import title_of

SPEC = re.compile(r"(?P<name>[^:]+):(?P<settings>\w+=.*)")  # such as "td:depth=2"


def of_one_game(game: str, agents: Sequence[str], seat: int, seed: int) -> Title:
    """The title of a game in which our agent has this seat. `game` may carry its settings."""
    names = short_names(agents)
    rivals = [name for other_seat, name in enumerate(names) if other_seat != seat]
    text = f"{_game_name(game)}, played by {names[seat]}"
    if rivals:
        each_once = dict.fromkeys(rivals)
        text += f" against {with_and(each_once)}"
    shortened = [agent for agent in agents if agent not in names]
    return Title(text, _small_print([game, *shortened], seed))


def of_several_games(game: str, names: Iterable[str], seed: int) -> Title:
    """The title of games side by side, whose agents go by names that the user chose."""
    return Title(f"{_game_name(game)}, played by {with_and(names)}", _small_print([game], seed))


def short_names(agents: Sequence[str]) -> list[str]:
    """The names without their settings, unless only the settings tell two agents apart."""
    names = [_without_settings(agent) for agent in agents]
    return names if len(set(names)) == len(set(agents)) else list(agents)


def _without_settings(spec: str) -> str:
    match = SPEC.fullmatch(spec)
    return match["name"] if match else spec


def _game_name(spec: str) -> str:
    return title_of(_without_settings(spec))


def _small_print(specs: Iterable[str], seed: int) -> str:
    sentences = []
    for spec in dict.fromkeys(specs):
        if match := SPEC.fullmatch(spec):
            settings = re.sub(r",(?=\w+=)", ", ", match["settings"])
            sentences.append(f"Settings of {match['name']}: {settings}.")
    return " ".join([*sentences, f"Seed {seed}."])
