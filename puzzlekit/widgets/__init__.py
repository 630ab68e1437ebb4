"""The live ipywidgets. They load only when one is made."""

from collections.abc import Callable, Mapping
from typing import Any

from puzzlekit.core.errors import whole
from puzzlekit.game import Agent, AnyGame, Game, as_game


def playable_view(hand: Any) -> Any:
    """The widget for a `HandGame`: a card table if its game can lay one out, or else a board."""
    if type(hand.game).card_tables is not Game.card_tables:
        from puzzlekit.widgets.card_table import CardTableWidget

        return CardTableWidget(hand)
    from puzzlekit.widgets.board import BoardWidget

    return BoardWidget(hand)


def sliders(
    game: AnyGame | str,
    weights: Mapping[str, float],
    agent: Callable[[dict[str, float]], Agent] | None = None,
    seed: int = 0,
) -> Any:
    """A game that plays itself, with a slider for each weight. `.weights` holds their values.

    `agent` turns {feature: weight} into an agent; without it, the game's `weighted` agent plays.
    """
    from puzzlekit.widgets.panel import SliderPanel

    return SliderPanel(as_game(game), weights, agent, seed)


def steer(
    game: AnyGame | str,
    Q: Mapping[Any, float],
    update: Callable[[Any, Any, float, Any], object],
    seed: int | None = None,
) -> Any:
    """A maze that you steer with the arrow keys, while you watch its Q-values change.

    After each move it calls `update(state, action, reward, next_state)`, which is to change Q.
    When a game ends the next one starts, and Q is kept.
    """
    from puzzlekit.widgets.steering import SteeringWidget

    if seed is not None:
        seed = whole("seed", seed)
    return SteeringWidget(as_game(game), Q, update, seed)
