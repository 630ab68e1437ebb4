import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import puzzlekit as pk
import puzzlekit.gym

SOLO = ["2048", "tetris", "drop7", "suika"]
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize("name", SOLO)
def test_gymnasiums_checker_passes(name):
    check_env(gymnasium.make(f"puzzlekit/{name}-v0").unwrapped)


@pytest.mark.parametrize("name", SOLO)
def test_a_whole_game_stays_in_its_spaces_and_its_mask_is_the_legal_moves(name):
    options = {"physics": "fast", "height": 150} if name == "suika" else {}
    env = gymnasium.make(f"puzzlekit/{name}-v0", render_mode="rgb_array", **options)
    (_, info), over, first = env.reset(seed=1), False, env.render()
    env.action_space.seed(1)
    while not over:
        assert info["action_mask"].sum() == len(env.unwrapped.game.actions(env.unwrapped.state))
        seen, _, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert seen in env.observation_space
        assert not info["illegal"]
    assert env.render().shape == first.shape
    assert (env.render() != first).any()


def test_an_illegal_action_changes_nothing():
    env = gymnasium.make("puzzlekit/tetris-v0")
    before, info = env.reset(seed=0)
    after, reward, *_, info = env.step(info["action_mask"].argmin())
    assert (reward, info["illegal"], (before == after).all()) == (0, True, True)


@pytest.mark.parametrize("players", [2, 4, 5])
def test_pettingzoos_checkers_pass(players):
    parallel_api_test(puzzlekit.gym.parallel_env("sushigo", players=players), num_cycles=100)
    parallel_seed_test(lambda: puzzlekit.gym.parallel_env("sushigo", players=players))


def test_the_rewards_at_the_table_add_up_to_the_scores_and_other_hands_are_hidden():
    env = puzzlekit.gym.parallel_env("sushigo", render_mode="rgb_array")
    (seen, _), totals = env.reset(seed=3), np.zeros(4)
    state = env._state
    env._state = env.game.sample(env.game.view(state, 0), 1)
    assert (env._observations()["player_0"]["observation"] == seen["player_0"]["observation"]).all()
    env._state = state
    while env.agents:
        assert all(seen[name] in env.observation_space(name) for name in env.agents)
        picks = {name: seen[name]["action_mask"].nonzero()[0][-1] for name in env.agents}
        seen, rewards, _, _, infos = env.step(picks)
        assert not any(info["illegal"] for info in infos.values())
        totals += list(rewards.values())
    assert totals.tolist() == env.game.scores(env._state)
    assert env.render().ndim == 3


class Model:
    def predict(self, observation, deterministic, action_masks):
        return action_masks.argmax(), None


@pytest.mark.parametrize(
    "policy",
    [lambda seen: [4, 3, 2, 1], lambda seen, mask: mask.argmax(), Model()],
    ids=["values", "mask", "predict"],
)
def test_a_policy_comes_back_to_compare(policy):
    match = pk.compare("2048", {"policy": puzzlekit.gym.agent(policy), "first": "first"}, 3, jobs=1)
    assert match.difference("policy", "first").value == 0
