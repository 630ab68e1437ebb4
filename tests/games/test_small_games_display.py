"""How 2048, four in a row, Blocks and the maze mark a move, and what they say to a person."""

import pytest

import puzzlekit as pk

GAMES = ["2048", "2048-mini", "four", "blocks", "maze"]


def after_moves(game, actions):
    state = game.start(0)
    for action in actions:
        state, _ = game.step(state, action, 0)
    return state


@pytest.mark.parametrize("name", GAMES)
def test_each_move_has_its_own_mark_and_only_the_end_has_a_reason(name):
    game = pk.make(name)
    *playing, last = pk.play(game, "random", seed=3).states
    for state in playing[-10:]:
        plain = state.draw()
        marked = [game.marked_picture(state, action) for action in game.actions(state)]
        assert len({scene.svg() for scene in [plain, *marked]}) == 1 + len(marked)
        assert {(scene.width, scene.height, scene.text) for scene in marked} == {
            (plain.width, plain.height, plain.text)
        }
        assert game.why_over(state) == ""
    assert game.why_over(game.parse(str(last))).endswith(".")
    assert set(game.key_help) == set(game.keys)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("action", [None, "sideways", 99, [99, 99]])
def test_any_nonsense_gets_a_sentence(name, action):
    game = pk.make(name)
    assert game.why_illegal(game.start(0), action).startswith("The ")


@pytest.mark.parametrize(
    ("name", "diagram"), [("2048", "2 4 . ./. . . ./. . . ./. . . ."), ("2048-mini", "2 4/. .")]
)
def test_2048_adds_one_sprite_for_a_mark_and_says_what_cannot_slide(name, diagram):
    game = pk.make(name)
    board = game.parse(diagram)
    assert game.marked_picture(board, "down").sprites[:-1] == board.draw().sprites
    assert game.why_illegal(board, "left") == "Nothing can slide left."


def test_a_full_column_is_shown_and_named():
    game = pk.make("four")
    position = after_moves(game, [3] * 6)
    assert game.why_illegal(position, 3) == "That column is full."
    assert game.why_illegal(position, 7) == "The columns are 0 to 6."
    assert ">full<" in game.aim(position, 3, None).scene.svg()
    assert ">full<" not in game.aim(position, 2, None).scene.svg()
    assert game.action_in_words(position, 2) == "column 2"


@pytest.mark.parametrize(
    ("options", "columns", "reason"),
    [
        ("", [0, 0, 1, 1, 2, 2, 3], "X has 4 in a row."),
        ("", [0, 1, 0, 1, 0, 1, 2, 1], "O has 4 in a column."),
        (":connect=3", [0, 1, 1, 2, 4, 2, 2], "X has 3 in a diagonal."),
        (":width=4,height=1", [0, 1, 2, 3], "The board is full, and nobody has 4 in a line."),
    ],
)
def test_four_says_who_won_and_how(options, columns, reason):
    game = pk.make(f"four{options}")
    assert game.why_over(after_moves(game, columns)) == reason


def test_blocks_says_why_a_piece_does_not_fit_and_why_it_ended():
    game = pk.make("blocks:size=3,piece_set=##/##,turns=2")
    stuck = after_moves(game, [(0, 0)])
    assert game.why_over(stuck) == "The piece does not fit anywhere on the board."

    game = pk.make("blocks:size=4,piece_set=##,turns=2")
    position = after_moves(game, [(2, 0)])
    assert "in its way" in game.why_illegal(position, (2, 1))
    assert "on the board" in game.why_illegal(position, (2, 3))
    assert game.action_in_words(position, (1, 2)) == "row 1, column 2"
    assert game.why_over(after_moves(game, [(2, 0), (0, 0)])) == "The last piece has been placed."


def test_the_maze_tells_an_exit_from_a_pit():
    game = pk.make("maze:layout=XS3,noise=0")
    assert game.why_illegal(game.start(0), "exit") == "There is no exit in this cell."
    assert game.why_illegal(after_moves(game, ["left"]), "up").startswith("In a pit,")
    assert game.why_illegal(after_moves(game, ["right"]), "up").startswith("On an exit,")
    fell = after_moves(game, ["left", "exit"])
    left = after_moves(game, ["right", "exit"])
    assert game.why_over(fell) == "The player fell into a pit, for a reward of -10."
    assert game.why_over(left) == "The player left by an exit, for a reward of 3."
