"""A table at which a person plays a card game. The game lays it out, in `card_tables`.

Cards are chosen in the browser. Besides the messages of playable.py, card_table.js sends these:

    {"play": 3}        the person has confirmed this entry of the screen's `plays`
    {"go_on": true}    the person has read the score sheet
"""

import dataclasses
from typing import Any

from puzzlekit.draw.cards import CardTable
from puzzlekit.widgets.hand_game import SEAT
from puzzlekit.widgets.live import script, style
from puzzlekit.widgets.playable import PlayableWidget

HOW_TO_PLAY = "Click or tap a card to choose it. Then press the Play button."
HELP = {
    "keys": [
        [["1", "2", "…"], "choose that card, or put it back"],
        [["←", "→"], "move along your hand"],
        [["Space"], "choose the card that you are on"],
        [["Enter"], "play your choice, or go on"],
    ],
    "mouse": HOW_TO_PLAY,
}
GO_ON_FIRST = "Go on from the score first. Then an agent can see your new hand."


class CardTableWidget(PlayableWidget):
    """A hand of cards to choose from, each player's played cards, and score sheets."""

    _esm = script("frame.js", "cards.js", "card_hand.js", "card_table.js")
    _css = style("frame.css", "card_table.css")

    def _reset(self) -> None:
        self._screens_read = 0  # since the last move

    def _screens(self) -> list[CardTable]:
        """The screen that is on show, and any that come after it."""
        steps = self.hand.steps
        states = [step.before for step in steps]
        states.append(steps[-1].after if steps else self.state)
        actions = [step.action for step in steps]
        return self._game.card_tables(states, actions, SEAT)[self._screens_read :]

    def _act(self, message: dict[str, Any]) -> None:
        screen, *later = self._screens()
        if later and message.get("go_on"):
            self._screens_read += 1
            self._new_position()
        elif message.get("play") in range(len(screen.plays)):
            self._screens_read = 0
            self._play(screen.plays[message["play"]].action)

    def _advise(self) -> None:
        if self._screens()[0].sheet:
            self._status = GO_ON_FIRST
        else:
            super()._advise()

    def _contents(self) -> dict[str, Any]:
        screen = self._screens()[0]
        table = dataclasses.asdict(screen)
        for play in table["plays"]:
            play["action"] = str(play["action"])
        advised = [play.cards for play in screen.plays if play.action == self._advice]
        return {
            "table": table,
            "advice": advised[0] if advised else [],
            "status": self._status_for(screen),
            "help": HELP,
        }

    def _status_for(self, screen: CardTable) -> str:
        if self.hand.over:
            on_the_sheet = screen.sheet.verdict if screen.sheet else ""
            return " ".join(self.hand.ending().replace(on_the_sheet, "").split())
        news = [f"{row.name} {row.latest}." for row in screen.rows if row.latest]
        return self._status or " ".join(news) or HOW_TO_PLAY
