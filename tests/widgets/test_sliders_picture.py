import puzzlekit as pk


def test_the_panel_draws_tetris_in_colour_and_says_why_a_game_ended():
    game = pk.make("tetris", height=6)
    weights = {"landing_height": 1}
    panel = pk.sliders(game, weights, seed=1)
    plain_states = pk.play(game, game.agent("weighted", weights=weights), seed=1).states
    panel._handle_custom_msg({"moves": 1}, [])
    assert panel.state == plain_states[1]
    assert panel.state.draw().svg() != plain_states[1].draw().svg()
    panel._handle_custom_msg({"moves": 25}, [])
    assert panel.view["status"] == f"Game over. {game.why_over(panel.state)}"
