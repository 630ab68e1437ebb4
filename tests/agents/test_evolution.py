import signal

import numpy as np
import pytest
from games.toys import Walk

import puzzlekit as pk
from puzzlekit.agents import evolve
from puzzlekit.agents.cross_entropy import CrossEntropy
from puzzlekit.agents.genetic import Genetic
from puzzlekit.agents.weights import Weights
from puzzlekit.arena.evaluation import mean_results
from puzzlekit.core.keys import TRAINING_GAME, game_seeds
from puzzlekit.games.tetris import FEATURES

LOW = pk.make("tetris", height=6)
TRIAL = evolve.Trial(LOW, FEATURES["dellacherie"], games=3, measure="lines")
START = np.random.default_rng(0).normal(0, 1, (30, 6))


def cloud(population, fitnesses, rng):
    best = np.array(population)[np.argsort(fitnesses)[-5:]]
    return rng.normal(best.mean(axis=0), best.std(axis=0) + 0.1, (30, 6))


def stride(weights):
    """An agent for Walk that takes the longest step only if its one weight is above 1."""
    return lambda game, state, rng: int(np.clip(weights["stride"] + 1, 0, 2))


def test_fitness_is_the_mean_over_training_games_that_each_generation_shares():
    genome = [-1, 1, -1, -1, -4, -1]
    seeds = game_seeds(5, 3, TRAINING_GAME, first=6).tolist()
    lines = [pk.play(LOW, "dellacherie", seed).result["lines"] for seed in seeds]
    assert TRIAL.fitnesses([genome, genome], seed=5, generation=2) == [np.mean(lines)] * 2
    assert not set(seeds) & set(pk.evaluate(LOW, "dellacherie", 9, seed=5).table["seed"])


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_compiled_and_plain_agents_can_be_measured_together(jobs, monkeypatch):
    monkeypatch.setenv("PUZZLEKIT_JOBS", jobs)
    names = ["bcts", "random", "study"]
    means = mean_results(LOW, list(map(LOW.agent, names)), game_seeds(0, 4), "moves", 50)
    assert means == [pk.evaluate(LOW, n, 4, max_moves=50, jobs=1).table.moves.mean() for n in names]


def test_evolution_improves_and_is_the_same_on_any_number_of_workers(monkeypatch):
    runs = []
    for jobs in ("1", "3"):
        monkeypatch.setenv("PUZZLEKIT_JOBS", jobs)
        runs.append(evolve.run(TRIAL, START, cloud, 8))
    assert runs[0].fitnesses == runs[1].fitnesses
    assert np.array_equal(runs[0].populations, runs[1].populations)
    assert np.mean(runs[0].fitnesses[-1]) > 5 * np.mean(runs[0].fitnesses[0])
    assert evolve.run(TRIAL, START, cloud, 2, seed=1).fitnesses[1] != runs[0].fitnesses[1]


def test_any_game_evolves_with_an_agent_of_its_own(monkeypatch):
    monkeypatch.setenv("PUZZLEKIT_JOBS", "1")
    trial = evolve.Trial(Walk(), ["stride"], max_moves=5, agent=stride)
    story = evolve.run(trial, [[-1], [0], [3]], lambda genomes, *_: genomes, 2)
    slow, middling, fast = story.fitnesses[-1]
    assert (middling - slow, fast - slow) == (5, 10)
    assert (story.fittest, story.average) == ({"stride": 3}, {"stride": pytest.approx(2 / 3)})
    assert repr(story).startswith("Generation 2: mean fitness")


def test_a_game_may_be_given_by_its_name():
    trial = evolve.Trial("tetris", ["holes"], measure="moves", max_moves=4)
    assert trial.fitnesses([[-1]], 0, 0) == [4]


def test_breeding_cannot_spoil_the_history_and_may_change_the_size():
    def careless(population, fitnesses, rng):
        population[0] *= 0
        fitnesses.clear()
        return population[:-1]

    story = evolve.run(TRIAL, START[:4], careless, 3)
    assert np.array_equal(story.populations[0], START[:4])
    assert list(map(len, story.fitnesses)) == [4, 3, 2]
    assert story.plot_genes()._repr_png_()
    assert story.plot_fitness()._repr_png_()


def test_ctrl_c_keeps_the_finished_generations(capsys):
    bred = []

    def impatient(*arguments):
        bred.append(cloud(*arguments))
        if len(bred) == 3:
            signal.raise_signal(signal.SIGINT)
        return bred[-1]

    story = evolve.run(TRIAL, START, impatient, 9)
    assert story.fitnesses == evolve.run(TRIAL, START, cloud, 3).fitnesses
    assert "Interrupted after 3 generations" in capsys.readouterr().out


def test_the_genetic_method_keeps_its_elites_and_mixes_the_better_half():
    ranked = np.arange(400.0)[:, None] * np.ones(6)  # each gene tells whose it is
    children, guess = Genetic([TRIAL], 0, 1, 400, 5, rate=0.1, step=0.2).breed(ranked, 1)
    parents, changes = children[5:].round(), children[5:] - children[5:].round()
    assert np.array_equal(children[:5], ranked[:5]) and np.array_equal(guess, ranked[0])
    assert 190 < parents.max() < 200
    assert {len(set(genes)) for genes in parents} == {1, 2}
    assert np.mean(changes != 0) == pytest.approx(0.1, abs=0.025)
    assert (changes.min(), changes.max()) == pytest.approx((-0.2, 0.2), abs=0.01)


def test_cross_entropy_draws_around_the_elites_with_their_covariance():
    elites = np.array([1, 0, 0, 0, 0, 0]) + np.outer([-0.01, 0.01], [0, 1, -1, 0, 0, 0])
    ranked = np.vstack([elites, np.ones((3998, 6))])
    method = CrossEntropy([TRIAL], 0, 10, 4000, 2, noise=0.05)
    (noisy, _), (last, centre) = method.breed(ranked, 1), method.breed(ranked, 10)
    assert centre.tolist() == [1, 0, 0, 0, 0, 0]
    assert np.linalg.norm(noisy, axis=1) == pytest.approx(1)
    assert noisy[:, 5].std() == pytest.approx(0.9 * 0.05 / 6**0.5, rel=0.1)
    assert np.cov(last.T) == pytest.approx(np.cov(elites.T, ddof=0), abs=1e-5)


@pytest.mark.parametrize(
    ("method", "lines"), [("genetic:generations=10", 10), ("cross_entropy:generations=10", 50)]
)
def test_training_finds_weights_that_play_and_saves_them(method, lines, tmp_path):
    run = pk.train(LOW, method, out=tmp_path / "weights.json")
    assert run.scores[-1] > 3 * run.scores[0]
    assert Weights.load(tmp_path / "weights.json") == run.learned == run.agent.weights
    assert pk.evaluate(LOW, run.agent, 100).mean_of("lines").low > lines


@pytest.mark.parametrize("method", ["genetic", "cross_entropy"])
def test_training_is_the_same_on_any_number_of_workers(method, monkeypatch):
    runs = []
    for jobs in ("1", "3"):
        monkeypatch.setenv("PUZZLEKIT_JOBS", jobs)
        runs.append(pk.train(LOW, method, generations=3, population=20, elites=4))
    assert (runs[0].scores.tolist(), runs[0].learned) == (runs[1].scores.tolist(), runs[1].learned)


@pytest.mark.parametrize(("generations", "heights"), [(6, [4, 4, 5, 5, 6, 6]), (2, [5, 6])])
def test_the_board_grows_and_ends_at_the_games_own_height(generations, heights, monkeypatch):
    seen = []
    monkeypatch.setattr(
        evolve.Trial, "fitnesses", lambda trial, *_: seen.append(trial.game.height) or [0] * 100
    )
    pk.train(LOW, "cross_entropy", generations=generations, lowest=4)
    assert seen == heights


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evolve.Trial(LOW, ["holes"], games=0), "games must be at least 1"),
        (lambda: evolve.Trial(LOW, "bcts"), "features must be a list of names"),
        (lambda: evolve.Trial(LOW, []), "features must be a list of names"),
        (lambda: evolve.Trial(LOW, ["holes", "holes"]), "each once"),
        (lambda: evolve.Trial(LOW, ["holes"], agent="bcts"), "agent must be a function"),
        (lambda: evolve.Trial(LOW, ["holes"], 1, "line").fitnesses([[1]], 0, 0), "mean 'lines'"),
        (lambda: evolve.Trial(LOW, ["hole"]).fitnesses([[1]], 0, 0), "mean 'holes'"),
        (lambda: evolve.Trial(Walk(), ["a"]).fitnesses([[1]], 0, 0), "no walk agent 'weighted'"),
        (lambda: TRIAL.weights([1, 2]), "A genome is 6 numbers"),
        (lambda: TRIAL.fitnesses(START[0], 0, 0), "each of 6 numbers"),
        (lambda: evolve.run(TRIAL, START[:, :5], cloud, 2), "each of 6 numbers"),
        (lambda: evolve.run(TRIAL, [], cloud, 2), "each of 6 numbers"),
        (lambda: evolve.run(TRIAL, START, lambda *_: None, 2), "each of 6 numbers, not None"),
        (lambda: evolve.run(TRIAL, START * np.nan, cloud, 2), "must be a finite number"),
        (lambda: evolve.run(TRIAL, START, cloud, 0), "generations must be at least 1"),
        (lambda: pk.train(LOW, "genetic:features=mine"), "study, dellacherie, bcts, extended"),
        (lambda: pk.train(LOW, "genetic:population=1"), "population must be at least 2"),
        (lambda: pk.train(LOW, "genetic:elites=51"), "elites must be at most 50"),
        (lambda: pk.train(LOW, "genetic:rate=5"), "rate must be from 0 to 1"),
        (lambda: pk.train(LOW, "genetic:moves=-1"), "^moves must be at least 0"),
        (lambda: pk.train(LOW, "cross_entropy:lowest=7"), "lowest must be at most 6"),
        (lambda: pk.train(LOW, "cross_entropy:noise=-1"), "noise must be from 0"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        call()
