"""What a person sees of Suika: the fruit, the aim, and the end of a game."""

import pickle
import re

import pytest

import puzzlekit as pk
from puzzlekit.games.suika import drawing, fruit
from puzzlekit.games.suika import game as suika
from puzzlekit.games.suika.rules import MOST_CIRCLES, RULES

GAME = pk.make("suika", physics="fast", height=100)
TOO_HIGH = GAME.parse("next 5 1 / 9 250 69.3")


def contrast(one, other):
    def luminance(colour):
        digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
        shares = [byte / 255 for byte in bytes.fromhex(digits)]
        red, green, blue = (
            share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4
            for share in shares
        )
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def marked(scene):
    """The sprites that have the red ring of a losing fruit."""
    return [sprite for sprite in scene.sprites[1:] if f'stroke="{drawing.WARNING}"' in sprite.svg]


@pytest.mark.parametrize("rules", RULES)
def test_every_fruit_shows_its_type_legibly(rules):
    game = pk.make("suika", rules=rules)
    types = range(1, len(RULES[rules].radii))
    for kind in types:
        pile = game.parse(f"next 1 1 / {kind} 250 200")
        [sprite] = drawing.pile_sprites(pile.box())
        size, ink = re.search(f'font-size="(\\d+)"[^>]* fill="(.*?)">{kind}<', sprite.svg).groups()
        behind = fruit.CREAM if fruit.CREAM in sprite.svg else fruit.FRUITS[kind].colour
        assert int(size) >= 11
        assert contrast(ink, behind) >= 4.5
        assert len(sprite.svg) < 1300
        assert " id=" not in sprite.svg
    order = game.start(0).draw().sprites[0].svg
    assert re.findall(r">(\d+)</text>", order) == [str(kind) for kind in types]


def test_no_two_fruit_differ_only_in_colour():
    shapes = {re.sub(r"#\w+", "", fruit.plain(kind, 30)) for kind in fruit.FRUITS}
    assert len(shapes) == 15


def test_the_header_names_the_held_fruit_and_the_next():
    words = re.findall(r">([a-z\d: ]+)</text>", GAME.parse("next 2 5").draw().svg())
    assert "held: 2, strawberry, next: 5, orange" in ", ".join(words)


def test_the_losing_fruit_stays_above_the_line_without_a_simulation(monkeypatch):
    plain, _ = GAME.step(TOO_HIGH, 260, 1)
    monkeypatch.setitem(suika.ENGINES, "fast", None)
    shown = GAME.decorated(TOO_HIGH, 260, 1, plain)
    [loser] = marked(shown.draw())
    assert ">5<" in loser.svg
    assert loser.x == pytest.approx(drawing.at(plain.box(), 260, 0)[0], abs=1)
    assert loser.y < drawing.HEADROOM
    assert not marked(plain.draw())
    assert GAME.frames(TOO_HIGH, 260, 1)[-1] == shown.draw()

    assert shown == plain
    assert plain == shown
    assert shown != TOO_HIGH
    assert (hash(shown), str(shown)) == (hash(plain), str(plain))
    assert pickle.loads(pickle.dumps(shown)).draw() == shown.draw()
    reason = "The orange (type 5) landed with its centre above the dashed line."
    assert GAME.why_over(shown) == GAME.why_over(GAME.parse(str(plain))) == reason
    assert GAME.why_over(TOO_HIGH) == ""


def test_a_losing_fruit_on_a_very_tall_pile_is_still_in_the_picture():
    [loser] = marked(GAME.frames(GAME.parse("next 5 1 / 15 250 200"), 250, 1)[-1])
    assert loser.y > drawing.SCALE * RULES["study"].radii[5]


def test_the_arcade_marks_the_fruit_that_came_to_rest_too_high():
    game = pk.make("suika", physics="fast", rules="arcade", height=100)
    before = game.parse("next 1 1 / 10 350 110")
    after, _ = game.step(before, 30, 1)
    shown = game.decorated(before, 30, 1, after)
    [loser] = marked(shown.draw())
    assert ">10<" in loser.svg
    assert game.why_over(after).startswith("The melon (type 10) came to rest")


def test_a_box_with_too_many_fruit_says_so():
    heading = str(GAME.step(TOO_HIGH, 260, 1)[0]).splitlines()[0]
    crowded = GAME.parse(" / ".join([heading, *["1 50 7.7"] * MOST_CIRCLES]))
    assert GAME.why_over(crowded) == "The box is full: it holds 250 fruit."


def test_an_aim_warns_of_exactly_the_drops_that_lose():
    seen = set()
    for x in range(130, 160):
        scene = GAME.aim(TOO_HIGH, x, None).scene
        [warning] = re.findall("this drop loses|this may lose", scene.svg()) or [""]
        outcomes = {GAME.step(TOO_HIGH, x, key)[0].lost for key in range(25)}
        if warning != "this may lose":
            assert outcomes == {bool(warning)}
        assert bool(marked(scene)) == bool(warning)
        seen.add(warning)
    assert seen == {"", "this may lose", "this drop loses"}


def test_a_marked_move_has_the_fruit_over_its_x():
    pile = GAME.parse("next 1 2")
    scene = GAME.marked_picture(pile, 488)
    *_, line, ring, held = scene.sprites
    x, floor = drawing.at(pile.box(), 488, 7.7)
    assert line.x == ring.x == held.x == x
    assert held.y < drawing.HEADROOM < ring.y == floor
    assert (scene.width, scene.height) == (pile.draw().width, pile.draw().height)
    assert scene.text == str(pile)
    assert GAME.action_in_words(pile, 488) == "x = 488"


def test_a_cursor_is_explained_in_its_own_terms():
    game = pk.make("suika", physics="fast", controls="cursor", height=100)
    tired = game.parse("next 5 1 cursor 250 waited 500 / 9 250 69.3")
    assert "must drop" in game.why_illegal(tired, "left")
    assert game.action_in_words(tired, "drop") == "drop"
    assert marked(game.frames(tired, "drop", 1)[-1])
    assert not game.mouse_help
    assert "click" in GAME.mouse_help


def test_a_diagram_can_leave_the_order_out():
    whole = TOO_HIGH.draw()
    cut = drawing.without_order(whole)
    assert cut.height == drawing.at(TOO_HIGH.box(), 0, 0)[1] + drawing.MARGIN
    assert ">15<" in whole.svg()
    assert ">15<" not in cut.svg()
    assert cut.sprites[1:] == whole.sprites[1:]
