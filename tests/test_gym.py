import copy
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from typer.testing import CliRunner

import puzzlekit as pk
import puzzlekit.gym
from puzzlekit.cli import app

SOLO = ["2048", "tetris", "drop7", "suika", "maze", "blocks"]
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
    state = env._episode.state
    env._episode.state = env.game.sample(env.game.view(state, 0), 1)
    assert (env._observations()["player_0"]["observation"] == seen["player_0"]["observation"]).all()
    env._episode.state = state
    while env.agents:
        assert all(seen[name] in env.observation_space(name) for name in env.agents)
        picks = {name: seen[name]["action_mask"].nonzero()[0][-1] for name in env.agents}
        seen, rewards, _, _, infos = env.step(picks)
        assert not any(info["illegal"] for info in infos.values())
        totals += list(rewards.values())
    assert totals.tolist() == env.game.scores(env._episode.state)
    assert env.render().ndim == 3


@pytest.mark.parametrize("name", ["four", "four:width=4,blocked=r5c0", "sushigo:players=3"])
def test_pettingzoos_checkers_pass_for_players_who_take_turns(name):
    warnings.filterwarnings("ignore", "Observation numpy array is all zeros")  # an empty board
    api_test(puzzlekit.gym.aec_env(name), num_cycles=100)
    seed_test(lambda: puzzlekit.gym.aec_env(name))


def test_each_player_of_four_sees_its_own_discs_first_and_gets_its_result():
    env = puzzlekit.gym.aec_env("four", width=3, height=2, connect=2, blocked="r0c2")
    env.reset(seed=0)
    env.step(0)
    seen = env.observe("player_1")
    own, others, blocked = (np.argwhere(plane).tolist() for plane in seen["observation"])
    assert (own, others, blocked) == ([], [[1, 0]], [[0, 2]])
    assert seen["action_mask"].all()
    assert not env.observe("player_0")["action_mask"].any()
    env.step(2)
    env.step(2)  # a full column, so the disc goes to column 0, and wins
    assert env.infos["player_0"] == {"illegal": True, "won": True}
    rewards = {}
    for name in env.agent_iter():
        _, rewards[name], *_ = env.last()
        env.step(None)
    assert rewards == {"player_0": 1, "player_1": -1}


def test_a_game_of_turns_is_not_offered_as_a_parallel_one():
    with pytest.raises(pk.PuzzlekitError, match=r"take turns.*aec_env"):
        puzzlekit.gym.parallel_env("four")


def test_a_maze_is_observed_as_the_players_cell_and_is_cut_off():
    env = gymnasium.make("puzzlekit/maze-v0", layout="S.E", noise=0)
    env.reset(seed=0)
    seen, *_ = env.step(3)
    assert seen.tolist() == [[0, 1, 0]]
    assert env.spec.max_episode_steps == 1000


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


def test_a_bad_number_at_the_table_moves_nobody():
    env = puzzlekit.gym.parallel_env("sushigo", players=2, render_mode="ansi")
    env.reset(seed=0)
    before = env.render()
    with pytest.raises(pk.PuzzlekitError, match="An action is a number from 0"):
        env.step({"player_0": 0, "player_1": -1})
    assert env.render() == before


def test_a_solo_game_goes_on_from_a_position_that_is_set():
    env = gymnasium.make("puzzlekit/2048-v0").unwrapped
    env.reset(seed=0)
    env.state = pk.play("2048", "first").states[-1]
    _, _, terminated, _, info = env.step(0)
    assert terminated
    assert info["illegal"]


# Copies


def through_pickle(env):
    return pickle.loads(pickle.dumps(env))


def solo_steps(env, count):
    """All that some random steps return, through the ends of games."""
    steps = []
    for _ in range(count):
        observation, reward, terminated, truncated, info = env.step(env.action_space.sample())
        steps.append((observation, reward, terminated, truncated, info, env.render()))
        if terminated:
            steps.append(env.reset())
    return [*steps, env.reset()]


def table_steps(env, count):
    steps = []
    for _ in range(count):
        steps.append(env.step({name: env.action_space(name).sample() for name in env.agents}))
        if not env.agents:
            steps.append(env.reset())
    return steps


@pytest.mark.parametrize("copy_of", [copy.deepcopy, through_pickle])
@pytest.mark.parametrize(
    ("name", "options", "count"),
    [
        ("2048", {}, 300),
        ("tetris", {"preview": True}, 50),
        ("drop7", {}, 50),
        ("suika", {"height": 150}, 8),
        ("suika", {"physics": "fast", "controls": "cursor"}, 20),
    ],
)
def test_a_copy_of_a_solo_game_goes_on_as_the_original_does(name, options, count, copy_of):
    env = gymnasium.make(f"puzzlekit/{name}-v0", render_mode="ansi", **options)
    copy_of(env).reset()
    env.reset(seed=1)
    env.action_space.seed(1)
    env.step(env.action_space.sample())
    copied = copy_of(env)
    assert data_equivalence(solo_steps(copied, count), solo_steps(env, count), exact=True)


@pytest.mark.parametrize("copy_of", [copy.deepcopy, through_pickle])
def test_a_copy_of_a_table_goes_on_as_the_original_does(copy_of):
    env = puzzlekit.gym.parallel_env("sushigo", players=3)
    env.reset(seed=1)
    for seat, name in enumerate(env.agents):
        env.action_space(name).seed(seat)
    table_steps(env, 3)
    copied = copy_of(env)
    assert data_equivalence(table_steps(copied, 40), table_steps(env, 40), exact=True)


def test_the_documented_id_works_in_a_process_that_has_not_imported_puzzlekit():
    env_id = "puzzlekit.gym:puzzlekit/2048-v0"
    assert env_id in (Path(__file__).parents[1] / "docs/api.md").read_text(encoding="utf-8")
    script = f"""
import gymnasium
envs = gymnasium.vector.AsyncVectorEnv([lambda: gymnasium.make({env_id!r})], context="spawn")
print(envs.reset(seed=0)[0].shape)
envs.close()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"(1, 4, 4, 16)" in done.stdout


# Illegal moves

FIRST_MOVE = "up"  # the action whose number is 0


def always_the_same():
    return puzzlekit.gym.agent(lambda observation: 0)


def sentence(replaced, moves):
    return f"{replaced:,} of {moves:,} moves were illegal and were replaced by random ones."


def test_a_replay_counts_the_moves_that_were_replaced(tmp_path):
    replay = pk.play("2048", always_the_same(), seed=1)
    replaced = sum(action != FIRST_MOVE for action in replay.actions)
    expected = sentence(replaced, len(replay.actions))
    replay.save(tmp_path / "replay.json")
    assert repr(replay).endswith(expected)
    assert expected in replay.widget().data["caveats"]
    assert repr(pk.Replay.load(tmp_path / "replay.json")) == repr(replay)


def test_results_count_the_moves_that_were_replaced_and_keep_the_count(tmp_path):
    results = pk.evaluate("2048", always_the_same(), 5, jobs=1)
    replays = [pk.play("2048", always_the_same(), seed) for seed in results.table["seed"]]
    actions = [action for replay in replays for action in replay.actions]
    expected = sentence(len(actions) - actions.count(FIRST_MOVE), len(actions))
    results.save(tmp_path / "results.json")
    assert expected in repr(results)
    assert expected in results._repr_html_()
    assert repr(pk.Results.load(tmp_path / "results.json")) == repr(results)

    comparison = pk.compare("2048", {"mine": always_the_same(), "baseline": "random"}, 5, jobs=1)
    notes = [line for line in repr(comparison).splitlines() if "illegal" in line]
    assert notes == [f"mine: {expected}"]


def test_the_count_is_the_same_on_two_cores_and_both_are_used(capsys):
    # In so few moves, some games have a replacement and some have none.
    one, two = (pk.evaluate("2048", always_the_same(), 12, max_moves=3, jobs=n) for n in (1, 2))
    assert one.table.equals(two.table)
    assert 0 == one.table["replaced_moves"].min() < one.table["replaced_moves"].max()
    assert "one core" not in capsys.readouterr().out


def test_nothing_is_said_of_agents_that_move_legally():
    results = pk.evaluate("2048", "random", 2, jobs=1)
    assert list(results.table) == ["seed", "score", "moves", "cut_off", "max_tile"]
    legal = puzzlekit.gym.agent(lambda observation, mask: mask.argmax())
    for shown in (results, pk.evaluate("2048", legal, 2, jobs=1), pk.play("2048", legal)):
        assert "replaced" not in repr(shown)


def test_at_a_table_the_agents_moves_and_its_rivals_are_counted_apart():
    illegal = puzzlekit.gym.agent(lambda observation, mask: mask.argmin())
    ours = pk.evaluate("sushigo", illegal, 4, against="first", jobs=1)
    theirs = pk.evaluate("sushigo", "first", 4, against=illegal, jobs=1)
    assert ours.caveats() == [sentence(96, 96)]
    assert theirs.caveats() == [
        "288 of the other seats' 288 moves were illegal and were replaced by random ones."
    ]


def test_the_command_line_shows_the_count(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("import puzzlekit.gym\nagent = puzzlekit.gym.agent(lambda _: 0)", "utf-8")
    done = CliRunner().invoke(app, ["evaluate", "2048", str(path), "--games", "2", "--jobs", "1"])
    assert "moves were illegal and were replaced by random ones." in done.output


def test_called_directly_the_agent_returns_a_plain_action_and_warns_of_a_replacement():
    game = pk.make("tetris")
    state = game.start(0)
    illegal = puzzlekit.gym.agent(lambda observation, mask: mask.argmin())
    with pytest.warns(RuntimeWarning, match="replaced by a random one"):
        action = illegal(game, state, np.random.default_rng(0))
    assert action in game.actions(state)


# What a policy may return


def actions_of(policy):
    return pk.play("2048", puzzlekit.gym.agent(policy), max_moves=30).actions


def test_a_policy_may_return_any_kind_of_tensor():
    torch = pytest.importorskip("torch")
    values = [1.0, 4.0, 2.0, 3.0]
    tensor = torch.tensor(values, requires_grad=True)

    class Network(torch.nn.Module):
        def forward(self, observation):
            return tensor * 2

    expected = actions_of(lambda _: values)
    assert actions_of(lambda _: tensor) == expected
    assert actions_of(lambda _: tensor.bfloat16()) == expected
    assert actions_of(lambda _: tensor.unsqueeze(0)) == expected
    assert actions_of(lambda _: list(tensor)) == expected
    assert actions_of(Network()) == expected
    assert actions_of(lambda _: tensor.unsqueeze(0).argmax(dim=1)) == actions_of(lambda _: 1)


def test_nan_is_never_the_highest_value_and_only_nan_is_refused():
    def with_nan(observation, mask):
        values = np.arange(4.0)
        if mask.sum() > 1:
            values[mask.argmax()] = np.nan
        return values

    assert actions_of(with_nan) == actions_of(lambda _: np.arange(4.0))
    with pytest.raises(pk.AgentError, match=r"policy_agent raised .* every action is NaN"):
        actions_of(lambda observation, mask: np.where(mask, np.nan, 0))
