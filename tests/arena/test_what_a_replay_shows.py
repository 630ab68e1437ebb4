"""The data that a replay hands to its player, in a notebook and on a saved page."""

import json
import math
import re
from dataclasses import dataclass, field, replace

import pytest
from games.toys import Tricks, Walk

import puzzlekit as pk
from puzzlekit.arena import filming, stopping
from puzzlekit.draw import curve, player
from puzzlekit.draw.scene import Scene, Sprite, text_scene


@dataclass(frozen=True)
class Place(pk.State):
    distance: int
    remembered: int = field(default=0, compare=False)  # the length of the decorated chain

    def __str__(self):
        return str(self.distance)

    def draw(self):
        scenery = [Sprite(f"<g>tree {n}</g>") for n in range(5)]
        sprite = Sprite(f"<g>at {self.distance} remembering {self.remembered}</g>")
        return Scene(50, 50, (*scenery, sprite), str(self))


@dataclass(frozen=True)
class Road(pk.Game):
    """Steps of 1 to 12, until the end of the road. It uses every method that is for display."""

    end: int = 30
    name = "road"

    def start(self, rng):
        return Place(0)

    def actions(self, state):
        return range(1, 13) if state.distance < self.end else ()

    def afterstate(self, state, action):
        return Place(state.distance + self.legal(state, action)), action

    def parse(self, text):
        return Place(int(text))

    def decorated(self, before, action, key, after):
        assert after.distance == before.distance + action
        return Place(after.distance, before.remembered + 1)

    def marked_picture(self, state, action):
        mark = Sprite(f"<g>mark {self.legal(state, action)}</g>")
        return Scene(50, 60, (*state.draw().sprites, mark), str(state))

    def action_in_words(self, state, action):
        return f"a step of {self.legal(state, action)}"

    def why_over(self, state):
        return f"The road ended after {state.remembered} steps."


def stepper(length, values=None):
    return lambda game, state, rng: pk.Choice(length, values or {})


def data_of(html):
    text = html if isinstance(html, str) else html._repr_html_()
    return json.loads(re.search(r'\+json">(.*?)</script>', text)[1])


def pictures(data, scenes):
    """The SVG of each scene of a move, unpacked as the player unpacks it."""
    atlas = data["atlas"]
    found = []
    previous = []
    for _, _, *parts in scenes:
        runs = [previous[p[0] : p[0] + p[1]] if isinstance(p, list) else [p] for p in parts]
        previous = [index for run in runs for index in run]
        found.append("".join(atlas["shapes"][atlas["placements"][i][0]] for i in previous))
    return found


def thoughts(data, number=0):
    _, _, _, action, values, total, chosen = data["boards"][0]["turns"][number]
    named = {data["words"][word]: value for word, value in values}
    return data["words"][action], named, total, chosen


def saved(shown, folder):
    shown.save(folder / "game.HTML")
    return (folder / "game.HTML").read_text(encoding="utf-8")


def test_a_move_is_marked_and_named_on_a_decorated_position():
    data = data_of(pk.play(Road(), stepper(10)))
    [board] = data["boards"]
    scenes = board["turns"][2][0]
    marked, frame = pictures(data, scenes)
    assert marked.endswith("<g>at 20 remembering 2</g><g>mark 10</g>")
    assert frame == "".join(sprite.svg for sprite in Place(30).draw().sprites)
    assert scenes[1][2] == [0, 5]  # the scenery is not written twice
    assert thoughts(data)[0] == "a step of 10"
    assert "remembering 3" in pictures(data, board["closing"][0])[0]
    assert (board["ending"], board["reason"]) == ("Game over.", "The road ended after 3 steps.")
    assert board["size"] == [50, 60]


def test_a_late_window_starts_its_chain_a_few_hundred_moves_earlier():
    data = data_of(pk.play(Road(end=5000), stepper(1)).window(4000, 4002))
    [board] = data["boards"]
    assert f"remembering {filming.LEAD_IN}<" in pictures(data, board["turns"][0][0])[0]
    assert f"remembering {filming.LEAD_IN + 2}<" in pictures(data, board["closing"][0])[0]
    assert board["ending"] == "The game goes on."


def test_a_seats_view_marks_only_its_own_moves():
    class Marked(Tricks):
        def view(self, state, seat):  # the hands are known, but the choices are not
            return replace(super().view(state, seat), hands=state.hands)

        def marked_picture(self, state, action):
            return text_scene(f"{state}\nsecret {action}")

    replay = pk.play(Marked(), lambda game, view, rng: game.actions(view)[0], seat=1)
    reel = replay.seen_by(1).film().reel()
    for number, action in enumerate(replay.actions):
        view = Marked().view(replay.states[number], 1)
        mark = f"\nsecret {action}" if number % 3 == 1 else ""
        assert reel.turn(number).before.text == f"{view}{mark}"


def test_a_loaded_move_that_todays_rules_refuse_is_shown_plainly(tmp_path):
    pk.play(Road(end=60), stepper(10, {10: 1, 11: 0})).save(tmp_path / "road.json")
    data = data_of(pk.Replay.load(tmp_path / "road.json", Road(end=30)))
    assert [thoughts(data, number)[0] for number in (2, 3)] == ["a step of 10", "10"]
    as_text = data_of(pk.Replay.load(tmp_path / "road.json"))
    assert thoughts(as_text) == ("10", {"10": 1, "11": 0}, 2, 0)


def test_the_best_eight_values_are_kept_with_the_chosen_one_and_the_count_of_all():
    values = {step: float(step) for step in range(1, 13)} | {12: math.nan, "wait": 99.0}
    _, named, total, chosen = thoughts(data_of(pk.play(Road(), stepper(2, values))))
    assert list(named) == [*(f"a step of {n}" for n in (2, 6, 7, 8, 9, 10, 11)), "wait"]
    assert (total, chosen) == (13, 0)


def test_values_are_listed_in_the_games_order_of_actions():
    values = {"wait": 0, 5: 3, 2: 1, 9: 2}
    _, named, _, chosen = thoughts(data_of(pk.play(Road(), stepper(5, values))))
    assert list(named) == ["a step of 2", "a step of 5", "a step of 9", "wait"]
    assert chosen == 1


def test_the_title_is_plain_and_the_settings_are_in_small_print():
    replay = pk.play("four:width=6,height=5", "alpha_beta:depth=1", 3, against="random", seat=1)
    data = data_of(replay)
    assert data["title"] == "Four in a row, played by alpha_beta against random"
    settings = "Settings of four: width=6, height=5. Settings of alpha_beta: depth=1."
    assert data["smallPrint"] == f"{settings} Seed 3."
    assert "Seat 1 (alpha_beta)" in data["words"]
    assert repr(replay).startswith("random v alpha_beta:depth=1 on four:width=6,height=5, seed 3: ")

    alike = pk.play("four", "alpha_beta:depth=1", against="alpha_beta:depth=2", max_moves=2)
    assert data_of(alike)["title"].endswith("alpha_beta:depth=1 against alpha_beta:depth=2")
    watched = data_of(pk.watch(Road(end=5), {"a: b": stepper(1), "c": stepper(2)}))
    assert watched["title"] == "Road, played by a: b and c"
    assert watched["smallPrint"] == "Settings of road: end=5. Seed 0."


def test_a_stored_result_for_a_seat_with_no_agent_is_refused(tmp_path):
    path = tmp_path / "road.json"
    replay = pk.play(Road(), stepper(10))
    replace(replay, result=replay.result | {"seat": 4}).save(path)
    with pytest.raises(pk.PuzzlekitError, match="no agent for seat 4"):
        pk.Replay.load(path)


def test_values_that_are_not_numbers_become_words():
    data = data_of(pk.play(Walk(), stepper(0, [math.nan, -math.inf, math.inf]), max_moves=3))
    assert thoughts(data)[1] == {"0": "nan", "1": "loses", "2": "inf"}


def test_a_saved_page_holds_the_whole_game_and_has_a_title(tmp_path):
    replay = pk.play("2048", "td", seed=11747532803615, max_moves=3000)
    assert data_of(replay)["first"] > 0
    page = saved(replay, tmp_path)
    data = data_of(page)
    assert [data["words"][turn[3]] for turn in data["boards"][0]["turns"]] == replay.actions
    assert "<title>2048, played by td · Seed 11747532803615.</title>" in page
    assert "Run the cell" not in page
    assert "Trust HTML" in page
    assert len(page) < 500 * len(replay.actions)


def test_a_large_page_gives_up_its_early_animation_but_no_move(tmp_path, monkeypatch):
    monkeypatch.setattr(player, "ANIMATED_BYTES", 1000)
    data = data_of(saved(pk.play(Road(), stepper(1)), tmp_path))
    stills = data["firstAnimated"]
    assert 0 < stills < 30
    scenes = [len(turn[0]) for turn in data["boards"][0]["turns"]]
    assert scenes == [1] * stills + [2] * (30 - stills)


@pytest.mark.parametrize(("limit", "value"), [("MOST_MOVES", 29), ("MOST_BYTES", 1000)])
def test_too_large_a_page_is_refused_and_the_old_file_stays(limit, value, tmp_path, monkeypatch):
    monkeypatch.setattr(player, limit, value)
    (tmp_path / "game.html").write_text("earlier")
    with pytest.raises(pk.PuzzlekitError, match=r"A page holds up to .* max_moves"):
        pk.play(Road(), stepper(1)).save(tmp_path / "game.html")
    assert (tmp_path / "game.html").read_text() == "earlier"


def drawn(numbers):
    return curve.drawn(curve.Curve("", numbers), 0, len(numbers) - 1)


def test_a_curve_passes_over_gaps_and_puts_losses_and_infinities_off_its_scale():
    found = drawn([math.inf, 5, None, math.nan, 4.5, 4, -1e15, -1e15, 4.5, None, 4])
    assert found["range"] == "from 4 to 5"
    assert found["dots"] == "M0 0h0M600 100h0M700 100h0"
    assert found["line"] == "M0 0 100 15 400 50 500 85 600 100 700 100 800 50 1000 85"
    assert drawn([math.nan, None, 3]) is None
    assert drawn([-math.inf, -math.inf])["line"] == "M0 100 1000 100"
    assert drawn([2, 2, 2])["fall"] is None
    assert drawn([9, 2, 2, -1e15, -math.inf])["fall"] == 2


def test_a_long_curve_is_thinned_but_keeps_its_dip():
    numbers = [100 + move % 7 for move in range(50_000)]
    numbers[31_234] = 60
    found = drawn(numbers)
    assert found["fall"] == 31_233
    assert " 625 100 " in found["line"]
    assert len(found["line"]) < 5000
    numbers[40_000] = -1e9
    assert drawn(numbers)["range"] == "from 60 to 106"


def test_a_curve_is_of_the_chosen_moves_value_or_else_of_the_score():
    def agent(game, state, rng):
        return pk.Choice(1, {1: 1 if state.distance > 12 else 9, 2: 50})

    replay = pk.play(Road(), agent)
    [values] = data_of(replay.window(10, 20))["boards"][0]["curves"]
    assert (values["range"], values["fall"]) == ("from 1 to 9", 12)
    assert "rated" in values["label"]
    [scores] = data_of(pk.play(Road(), stepper(10)))["boards"][0]["curves"]
    assert (scores["range"], scores["fall"]) == ("from 0 to 30", None)
    assert "score" in scores["label"]


def test_each_seat_has_its_own_curve_but_a_seats_view_has_only_one():
    def agent(game, view, rng):
        return pk.Choice.best({action: action[0] for action in game.actions(view)})

    def seats(shown):
        return [each["label"].split()[2] for each in data_of(shown)["boards"][0]["curves"]]

    replay = pk.play(Tricks(), agent, against=agent)
    assert seats(replay) == ["0", "1", "2"]
    assert seats(replay.seen_by(2)) == ["2"]


def test_watched_agents_play_the_games_that_they_would_play_alone():
    agents = {"mine": "best", "other": "random"}
    watched = pk.watch(Tricks(), agents, seed=4, against="best", seat=1)
    for name, agent in agents.items():
        alone = pk.play(Tricks(), agent, seed=4, against="best", seat=1)
        assert watched.replays[name].states == alone.states
        assert watched.replays[name].agents == ["best", name, "best"]
    assert not watched.interrupted


def test_long_games_side_by_side_start_together_and_a_page_holds_them_all(tmp_path):
    watched = pk.watch(Road(end=3000), {"slow": stepper(1), "fast": stepper(10)})
    assert len(watched._repr_html_()) < player.EMBEDDED_BYTES
    data = data_of(watched)
    slow, fast = data["boards"]
    assert data["first"] == 0
    assert len(fast["turns"]) == 300 < len(slow["turns"]) == data["last"] < 3000
    assert (slow["ending"], fast["ending"]) == ("The game goes on.", "Game over.")
    assert [len(board["turns"]) for board in data_of(watched.window(500, 510))["boards"]] == [10, 0]
    whole = data_of(saved(watched, tmp_path))
    assert [len(board["turns"]) for board in whole["boards"]] == [3000, 300]
    with pytest.raises(pk.PuzzlekitError, match=r"must end in \.html"):
        watched.save(tmp_path / "both.json")


@pytest.mark.parametrize(
    ("agents", "options", "cause"),
    [
        (["random", "first"], {}, "Name the agents"),
        ({"alone": "random"}, {}, "pk.play shows one"),
        (dict.fromkeys("abcde", "random"), {}, "not 5"),
        ({1: "random", "1": "first"}, {}, "a name of its own"),
        ({"a": "random", "b": 3}, {}, "An agent is a function"),
        ({"a": "random", "b": "first"}, {"against": "random"}, "one player"),
        ({"a": "random", "b": "first"}, {"seed": 0.5}, "seed must be a whole number"),
    ],
)
def test_watch_refuses_bad_arguments(agents, options, cause):
    with pytest.raises(pk.PuzzlekitError, match=cause):
        pk.watch(Road(), agents, **options)


@pytest.mark.parametrize(("distance", "kept"), [(0, [3]), (5, [3, 5])])
def test_the_stop_button_keeps_the_games_so_far(distance, kept, monkeypatch):
    def stopped(game, state, rng):
        if state.distance == distance:
            raise KeyboardInterrupt
        return 1

    agents = {"a": stepper(10), "b": stopped, "c": stepper(1)}
    with pytest.raises(KeyboardInterrupt):
        pk.watch(Road(), agents)  # outside a notebook, it stops the program
    monkeypatch.setattr(stopping, "in_cell", lambda: True)
    monkeypatch.setattr(stopping.interrupts, "ignore_double_presses", lambda: None)
    watched = pk.watch(Road(), agents)
    assert watched.interrupted
    assert [len(replay.actions) for replay in watched.replays.values()] == kept
    assert "c: Interrupted before any move." in data_of(watched)["caveats"]
