"""The study's questions about the game itself, asked of games with one agent in every seat."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from puzzlekit.arena.replay import play
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.core.keys import game_seeds
from puzzlekit.draw.live import Progress
from puzzlekit.game import Agent, AnyGame, as_agent
from puzzlekit.games.sushigo import cards, rules
from puzzlekit.games.sushigo.cards import CARDS
from puzzlekit.games.sushigo.state import Deal

WASABI_ADDS = 4  # to the average nigiri
QUANTILES = ("lowest", "lower quartile", "median", "upper quartile", "highest")


@dataclass(frozen=True)
class Survey:
    winning_scores: list[float]
    figures: dict[str, Any]  # quantiles of those; and shares of the games, or of the first cards


def survey(game: AnyGame, agent: Agent | str, games: int = 500, seed: int = 0) -> Survey:
    """A wasted wasabi "costs the game" if its owner ends at most 4 points behind, and loses."""
    if game.name != "sushigo":
        raise PuzzlekitError(f"A survey is of Sushi Go, not of {game.name}.")
    agent, scores = as_agent(game, agent), []
    first_cards, shares = Counter[str](), Counter[str]()
    seeds = game_seeds(whole("seed", seed), whole("games", games, 1, 10**6)).tolist()
    picks = game.players * cards.hand_size(game.players)
    with Progress("survey", games, "games") as progress:
        for game_seed in seeds:
            replay = play(game, agent, game_seed, against=agent)
            states, actions = replay.states, replay.actions
            final, winners = np.array(game.scores(states[-1])), set(game.winners(states[-1]))
            first_round = np.array(game.scores(states[picks]))
            ends = range(picks - 1, len(actions), picks)
            wasters = {s for n in ends for s in _wasters(game.afterstate(states[n], actions[n])[0])}
            first_cards.update(card for seat in winners for card in actions[seat::picks])
            shares["first round's winner wins"] += any(first_round[[*winners]] == first_round.max())
            shares["a wasabi is wasted"] += bool(wasters)
            close = (final[seat] + WASABI_ADDS >= final.max() for seat in wasters - winners)
            shares["a wasted wasabi costs the game"] += any(close)
            scores.append(float(final.max()))
            progress.advance()
    figures = dict(zip(QUANTILES, np.quantile(scores, np.linspace(0, 1, 5)).tolist(), strict=True))
    figures |= {name: round(count / games, 4) for name, count in shares.items()}
    cards_share = {card: round(first_cards[card] / first_cards.total(), 4) for card in CARDS}
    return Survey(scores, figures | {"first cards": cards_share})


def _wasters(last_picks: Deal) -> list[int]:
    cells = last_picks._cells
    rules.reveal(cells)
    return np.flatnonzero(Deal(cells.tobytes())._each(cards.SPARE_WASABI)).tolist()
