"""Python's half of the frame that every playable view shares. frame.js is the other half.

Each message from the browser has an `id`, which the next `view` gives back as `answered`.

    {"restart": true}    start a new game
    {"advise": true}     ask an agent
    {"seen": 7, ...}     a move, which counts only if `position` is still 7

Any other message, and a move that counts, goes to the subclass.
"""

from typing import Any

from puzzlekit.arena.replay import Replay
from puzzlekit.core.errors import IllegalAction
from puzzlekit.draw.markup import figure
from puzzlekit.widgets.failures import explain
from puzzlekit.widgets.hand_game import HandGame
from puzzlekit.widgets.history import Step
from puzzlekit.widgets.live import LiveWidget

RESUMED = "Here is your unfinished game, as you left it."
CAUGHT_UP = "This game went on in another board. Here is its latest position."
ADVICE_IS_COUNTED = "The scoreboard will list this game as one with advice."
STOPPED = "You stopped Python before it had an answer. You can play on, or ask again."
RIVAL_STOPPED = "You stopped your rival while it was thinking. Try a move to ask it again."
FAILED = "Python raised an error, which is shown below."
RIVAL_FAILED = "Your rival raised an error, which is shown below. Try a move to ask it again."


class PlayableWidget(LiveWidget):
    """A view of a `HandGame`. A subclass writes `_act` and `_contents`."""

    offers_advice = True

    def __init__(self, hand: HandGame) -> None:
        super().__init__()
        self.hand = hand
        self._game = hand.game
        self._position = 0  # it grows whenever the person has a new position to look at
        self._status = RESUMED if hand.resumed else ""
        self._note = ""  # any lines to show under everything else
        self._advice: Any = None  # the action that an agent has advised in this position
        self._adviser = ""  # and that agent's name
        self._reset()
        self._show()
        self.on_msg(self._receive)

    @property
    def state(self) -> Any:
        """The position, as the person may see it."""
        return self.hand.state

    @property
    def replay(self) -> Replay:
        """The game so far."""
        return self.hand.replay

    def _act(self, message: dict[str, Any]) -> None:
        """Carry out a message of the view's own, while the game is in play."""
        raise NotImplementedError

    def _contents(self) -> dict[str, Any]:
        """The view's own part of `view`."""
        raise NotImplementedError

    def _reset(self) -> None:
        """Forget any aim or selection, as another game is on show."""

    def _take_advice(self, action: Any) -> None:
        """Move any aim or selection to the action that an agent advises."""

    def _show_own_move(self, step: Step) -> None:
        """Show the person's move before the rivals think, if the view can."""

    def _receive(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        try:
            self._dispatch(message)
        except Exception as error:  # Jupyter would show it only in its log
            self._status = RIVAL_FAILED if self.hand.rival_is_to_move else FAILED
            self._note = explain(error)
        except KeyboardInterrupt:  # Jupyter's stop button
            self._status = RIVAL_STOPPED if self.hand.rival_is_to_move else STOPPED
        finally:
            self._show(answered=message.get("id"))

    def _dispatch(self, message: dict[str, Any]) -> None:
        if message.get("restart"):
            self.hand.restart()
            self._new_position("This is a new game.")
            self._reset()
        elif self.hand.rival_is_to_move:  # it raised an error the last time
            if "seen" in message:
                self.hand.let_rivals_play()
                self._new_position()
        elif self.hand.over or message.get("seen", self._position) != self._position:
            return
        elif self.hand.catch_up():
            self._new_position(CAUGHT_UP)
            self._reset()
        elif message.get("advise"):
            self._advise()
        else:
            self._act(message)

    def _new_position(self, status: str = "") -> None:
        self._position += 1
        self._advice = None
        self._status = status
        self._note = ""

    def _play(self, action: Any) -> list[Step]:
        """Make the person's move and the rivals' moves; or say why not, and return no steps."""
        try:
            action = self._game.legal(self.state, action)
        except IllegalAction:
            self._refuse(action)
            return []
        step = self.hand.play(action)
        self._new_position()
        if self.hand.rival_is_to_move:
            self._show_own_move(step)
        return [step, *self.hand.let_rivals_play()]

    def _refuse(self, action: Any) -> None:
        self._status = self._game.why_illegal(self.state, action)

    def _advise(self) -> None:
        if self._advice is None:
            self._adviser, self._advice = self.hand.advice()
        self._take_advice(self._advice)
        self._say_advice()

    def _say_advice(self) -> None:
        words = self._game.action_in_words(self.state, self._advice)
        advice = f"The agent “{self._adviser}” would play {words}."
        self._status = " ".join(filter(None, [advice, self._where_advice_is(), ADVICE_IS_COUNTED]))

    def _where_advice_is(self) -> str:
        """A sentence on how the view shows the advice, if it needs one."""
        return ""

    def _measures(self) -> list[str]:
        """The game's headline and its score, under the names that the scoreboard gives them."""
        result = self.hand.result
        names = ["score"]
        if self._game.headline not in ("score", "win"):
            names.insert(0, self._game.headline)
        return [f"{name.replace('_', ' ').capitalize()} {figure(result[name])}" for name in names]

    def _show(self, answered: object = None) -> None:
        hand = self.hand
        contents = self._contents()
        self.view = {
            "answered": answered,
            "position": self._position,
            "name": self._game.name,
            "measures": self._measures(),
            "moves": hand.turns,
            "over": hand.over,
            "rival": hand.rival_name,
            "waiting": hand.rival_is_to_move,
            "advises": self.offers_advice,
            "advised": hand.advised,
            "status": hand.ending() if hand.over else self._status,
            "note": self._note or hand.problem,
            **contents,
        }
