import copy

import pytest

import puzzlekit as pk
from puzzlekit.arena.episode import Episode

GAME = pk.make("2048")


def play_first_actions(episode, moves=None):
    while not episode.over and episode.moves != moves:
        episode.step(episode.game.actions(episode.state)[0])
    return episode


@pytest.mark.parametrize("seed", range(4))
def test_an_episode_is_the_game_that_its_seed_names(seed):
    replay = pk.play(GAME, "first", seed)
    episode = play_first_actions(Episode(GAME, seed))
    assert (episode.state, episode.result()) == (replay.states[-1], replay.result)
    assert episode.terminal


def test_a_game_that_is_cut_off_is_over_but_not_terminal():
    episode = play_first_actions(Episode(GAME, 0, max_moves=5))
    assert (episode.moves, episode.over, episode.terminal) == (5, True, False)


@pytest.mark.parametrize("moves", [0, 7])
def test_an_illegal_action_uses_up_no_luck_and_a_copy_goes_on_alike(moves):
    episode = play_first_actions(Episode(GAME, 1), moves)
    other = copy.deepcopy(episode)
    with pytest.raises(pk.IllegalAction):
        episode.step("sideways")
    assert play_first_actions(episode).result() == play_first_actions(other).result()
