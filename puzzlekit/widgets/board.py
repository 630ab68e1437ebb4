"""A board that a person plays with the keyboard, the mouse or buttons.

Besides the messages of playable.py, board.js sends these two, which may come as one:

    {"x": 120.5, "y": 40}    the pointer is here
    {"play": "left"}         this control was pressed

In some games, such as 2048, each control is an action. In the others a person first aims, with
the mouse or with controls such as "left", and then makes the move with "drop" or "pick".
"""

from typing import Any

from puzzlekit.draw.scene import Atlas, Scene
from puzzlekit.game import Aim
from puzzlekit.widgets import pad
from puzzlekit.widgets.hand_game import SEAT
from puzzlekit.widgets.history import Step
from puzzlekit.widgets.live import script, style
from puzzlekit.widgets.playable import PlayableWidget

AIMED_AT_ADVICE = "It is aimed there now."
AIMED_ELSEWHERE = "You have moved the aim. Press H to aim there again."


class BoardWidget(PlayableWidget):
    """Any game, as one picture and a pad of buttons."""

    _esm = script("frame.js", "pad.js", "pointer.js", "board.js")
    _css = style("frame.css", "board.css")

    def _reset(self) -> None:
        self._animated = len(self.hand.steps)  # how many of the moves the browser has been sent
        self._aim: Aim | None = None
        self._aimed_in: int | None = None  # the position that the aim is for
        self._aims = False
        self._refusal = ""

    def _act(self, message: dict[str, Any]) -> None:
        control = message.get("play")
        if self._aim is None:
            if control is not None:
                self._play_by_name(control)
            return
        if "x" in message:
            x = float(message["x"])
            y = float(message.get("y", 0))
            self._move_aim(self._game.aim_at(self.state, self._aim.action, x, y))
        if control in pad.PLAYS:
            self._play(self._aim.action)
        elif control is not None:
            self._move_aim(self._game.aim(self.state, self._aim.action, control))

    def _move_aim(self, aim: Aim | None) -> None:
        if aim is None or self._aim is None:
            return
        has_moved = aim.action != self._aim.action
        if has_moved and self._status == self._refusal:
            self._status = ""
        self._aim = aim
        if self._advice is not None and has_moved:
            self._say_advice()

    def _follows_advice(self) -> bool:
        return self._aim is not None and self._aim.action == self._advice

    def _where_advice_is(self) -> str:
        if self._aim is None:
            return ""
        return AIMED_AT_ADVICE if self._follows_advice() else AIMED_ELSEWHERE

    def _take_advice(self, action: Any) -> None:
        if self._aim is None:
            return
        aim = self._game.aim(self.state, action, None)
        is_on_target = aim is not None and aim.action == action
        self._aim = aim if is_on_target else Aim(action, self._aim.scene)

    def _play_by_name(self, name: str) -> None:
        actions = [*self._game.keys, *self._game.actions(self.state)]
        by_name = {str(action): action for action in actions}
        if name in by_name:
            self._play(by_name[name])

    def _refuse(self, action: Any) -> None:
        super()._refuse(action)
        legal = self._game.actions(self.state)
        if len(legal) == 1 and self._game.keys.get(legal[0]):
            key = self._game.keys[legal[0]][0]
            self._status += f" Press {pad.key_name(key)} for {legal[0]}."
        self._refusal = self._status

    def _show_own_move(self, step: Step) -> None:
        self._show()

    def _resting_scene(self) -> Scene:
        """The position, with the agent's advice or the person's aim."""
        if self.hand.over or self.hand.rival_is_to_move:
            return self._picture()
        if self._aimed_in != self._position:
            aimed = self._aim.action if self._aim else None
            self._aim = self._game.aim(self.state, aimed, None)
            self._aimed_in = self._position
            self._aims = self._aim is not None
        if self._advice is not None and (self._aim is None or self._follows_advice()):
            return self._game.marked_picture(self.state, self._advice)
        return self._aim.scene if self._aim else self._picture()

    def _measures(self) -> list[str]:
        if self._game.headline == "win":  # its score says nothing until the end
            side = self.hand.side_of(SEAT)
            return [f"You are {side}" if side else "You", f"against {self.hand.rival_name}"]
        return super()._measures()

    def _new_frames(self) -> list[Scene]:
        steps = self.hand.steps[self._animated :]
        self._animated = len(self.hand.steps)
        return self.hand.frames(steps)

    def _contents(self) -> dict[str, Any]:
        game = self._game
        state = self.state
        resting = self._resting_scene()
        legal = () if self.hand.rival_is_to_move else game.actions(state)
        atlas = Atlas()
        return {
            "frames": [atlas.add(frame) for frame in self._new_frames()],
            "resting": atlas.add(resting),
            "atlas": atlas.data(),
            "text": resting.text,
            "aims": self._aims and not self.hand.over,
            "aimed": self._aim_in_words(),
            "follows_advice": self._follows_advice(),
            "keyed": bool(game.keys),
            "help": pad.help_for(game, self._aims),
            "buttons": pad.buttons(game, state, legal, self._aims),
        }

    def _aim_in_words(self) -> str:
        """Where the aim is, for a screen reader."""
        if self._aim is None or self.hand.over or self.hand.rival_is_to_move:
            return ""
        if self._aim.action not in self._game.actions(self.state):
            return self._game.why_illegal(self.state, self._aim.action)
        return self._game.action_in_words(self.state, self._aim.action)
