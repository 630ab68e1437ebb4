import random
import re
from pathlib import Path

import pytest
from games.toys import Walk

import puzzlekit as pk

PAGE = Path(__file__).parents[2] / "docs" / "own_game.md"


def test_the_page_adds_a_game_in_under_80_lines_and_every_method_beats_random():
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert len("".join(blocks).splitlines()) < 80
    names = {"__name__": "__main__"}
    exec("\n".join(blocks), names)
    assert (names["match"].table.difference_low[:-1] > 0).all()
    assert "pk-player" in names["replay"]._repr_html_()


@pytest.mark.parametrize(
    ("members", "rule"),
    [
        ({"start": lambda self, rng: random.getrandbits(50)}, "same opening"),
        ({"start": lambda self, rng: [0]}, "hashable"),
        ({"parse": lambda self, text: text}, "give the state back"),
        ({"parse": lambda self, text: 1 / 0}, "raised ZeroDivisionError"),
        ({"actions": lambda self, state: [1, 1]}, "listed once"),
        ({"outcomes": lambda self, after: [(0.5, after, 0)]}, "add up to 1"),
        ({"chance": lambda self, after, rng: (random.getrandbits(50), 0)}, "same luck"),
        ({"afterstate": lambda self, state, action: (state, float("nan"))}, "no luck|finite"),
        ({"legal": lambda self, state, action: 1}, "IllegalAction"),
        ({"headline": "lines"}, "headline"),
    ],
)
def test_the_public_check_names_the_rule_that_is_broken(members, rule):
    with pytest.raises(pk.PuzzlekitError, match=rule):
        pk.check_game(type("Broken", (Walk,), members)())
