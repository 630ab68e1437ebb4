"""The buttons of a board, and the help that says what each key does."""

from collections.abc import Sequence
from typing import Any

from puzzlekit.game import AnyGame

PLAYS = ("drop", "pick")  # the controls that make the move that is aimed
ARROWS = {"ArrowUp": "↑", "ArrowLeft": "←", "ArrowDown": "↓", "ArrowRight": "→"}
KEY_NAMES = ARROWS | {" ": "Space"}


def key_name(key: str) -> str:
    """A key as it is printed on a keyboard."""
    return KEY_NAMES.get(key, key.upper() if len(key) == 1 else key)


def buttons(game: AnyGame, state: Any, legal: Sequence[Any], aims: bool) -> list[dict[str, Any]]:
    """A button for each of the game's controls; or, if it has none, for each legal action."""
    if not game.keys:
        return [
            _button(action, game.action_in_words(state, action), (), is_legal=True)
            for action in legal
        ]
    return [
        _button(control, str(control), keys, is_legal=bool(legal) and (aims or control in legal))
        for control, keys in sorted(game.keys.items(), key=lambda item: _place_on_pad(item[1]))
    ]


def help_for(game: AnyGame, aims: bool) -> dict[str, Any]:
    """Each control's keys with what they do, and how to play with the mouse."""
    rows = []
    for control, keys in game.keys.items():
        meaning = game.key_help.get(control) or _default_meaning(control, aims)
        rows.append([[key_name(key) for key in keys], meaning])
    return {"keys": rows, "mouse": game.mouse_help or _default_mouse_help(game, aims)}


def _place_on_pad(keys: Sequence[str]) -> int:
    """The arrows come first, in the order in which a keyboard has them."""
    places = [place for place, arrow in enumerate(ARROWS) if arrow in keys]
    return min(places, default=len(ARROWS))


def _button(control: Any, text: str, keys: Sequence[str], is_legal: bool) -> dict[str, Any]:
    return {
        "label": str(control),
        "text": text,
        "keys": [key.lower() if len(key) == 1 else key for key in keys],
        "legal": is_legal,
        "plays": control in PLAYS,
    }


def _default_meaning(control: Any, aims: bool) -> str:
    if aims and control in PLAYS:
        return "make the move"
    if aims and control in ("left", "right", "up", "down"):
        return f"aim {control}"
    return str(control)


def _default_mouse_help(game: AnyGame, aims: bool) -> str:
    if aims:
        return "Point to aim, and click to make the move."
    if not game.keys:
        return "Each button makes one move. Tab goes from one button to the next."
    return ""
