"""Evolution as a method for `pk.train`, in any game that has a `weighted` agent.

`genetic.py` and `cross_entropy.py` each add a way to breed. They work on the whole population at
once, as one array with a row for each genome.
"""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from puzzlekit.agents.evolve import MAX_GENERATIONS, Array, Trial
from puzzlekit.arena.trainer import Trainer
from puzzlekit.core.errors import whole
from puzzlekit.core.files import Arrays
from puzzlekit.core.keys import agent_generator
from puzzlekit.game import Agent

MAX_POPULATION = 10_000


class EvolutionTrainer(Trainer):
    """The generations are shared equally among `trials`, in order, so easy ones can come first."""

    unit = "generations"

    def __init__(
        self, trials: Sequence[Trial], seed: int, generations: int, population: int, elites: int
    ) -> None:
        first = trials[0]
        self.trials = trials
        self.seed = seed
        self.measure = first.measure
        self.steps = whole("generations", generations, 1, MAX_GENERATIONS)
        self.shape = whole("population", population, 2, MAX_POPULATION), len(first.features)
        self.elites = whole("elites", elites, 1, population)
        self.genomes = np.zeros(self.shape)
        self.learned = first.weights(self.genomes[0])
        self.settings = {
            "generations": self.steps,
            "population": len(self.genomes),
            "elites": self.elites,
            "features": "+".join(first.features),
            "games": first.games,
            "moves": first.max_moves,
            "stages": len(trials),
        }

    @abstractmethod
    def breed(self, ranked: Array, generation: int) -> tuple[Array, Array]:
        """From the genomes, fittest first, make (the next generation, the best guess so far)."""

    def step(self, number: int) -> float:
        generation = number + 1
        stage = (generation * len(self.trials) - 1) // self.steps
        trial = self.trials[stage]
        fitnesses = np.array(trial.fitnesses(self.genomes, self.seed, number))
        ranked = self.genomes[np.argsort(-fitnesses, kind="stable")]
        self.genomes, best_guess = self.breed(ranked, generation)
        self.learned = trial.weights(best_guess)
        return float(fitnesses.mean())

    def agent(self) -> Agent:
        return self.trials[-1].player(self.learned)

    def snapshot(self) -> Arrays:
        return {"genomes": self.genomes, "learned": np.array(list(self.learned.values()))}

    def restore(self, arrays: Arrays) -> None:
        self.genomes = arrays["genomes"].reshape(self.shape)
        self.learned = self.trials[0].weights(arrays["learned"])

    def rng(self, generation: int) -> np.random.Generator:
        """Each generation has a generator of its own, so a run that resumes breeds the same."""
        return agent_generator(self.seed, generation)
