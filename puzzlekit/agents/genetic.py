"""A genetic algorithm (Russell and Norvig 2021, section 4.1.4).

    population = random genomes
    for each generation:
        rank the genomes by their fitness
        elitism:     the best few go into the next generation unchanged
        for each other place:
            selection:   pick two parents from the better half
            crossover:   take each gene from one parent or the other
            mutation:    each gene, with a small probability, changes by a random amount

A genome is a list of weights, and a gene is one of them. `evolution_trainer.py` has the outer loop.
"""

from collections.abc import Sequence

import numpy as np

from puzzlekit.agents.evolution_trainer import EvolutionTrainer
from puzzlekit.agents.evolve import Array, Trial
from puzzlekit.core.errors import number


class Genetic(EvolutionTrainer):
    """A gene mutates with probability `rate`, by at most `step` up or down."""

    def __init__(
        self,
        trials: Sequence[Trial],
        seed: int,
        generations: int,
        population: int,
        elites: int,
        rate: float,
        step: float,
    ) -> None:
        super().__init__(trials, seed, generations, population, elites)
        self.rate = number("rate", rate, 0, 1)
        self.largest_change = number("step", step, 0, 100)
        self.settings |= {"rate": self.rate, "step": self.largest_change}
        self.genomes = self.rng(0).uniform(-0.5, 0.5, self.shape)

    def breed(self, ranked: Array, generation: int) -> tuple[Array, Array]:
        rng = self.rng(generation)
        size = len(ranked)
        mothers, fathers = rng.integers(size // 2, size=(size, 2)).T

        from_father = rng.integers(2, size=self.shape)
        children = np.where(from_father, ranked[fathers], ranked[mothers])

        changes = rng.uniform(-self.largest_change, self.largest_change, self.shape)
        mutates = rng.binomial(1, self.rate, self.shape)
        children += changes * mutates

        children[: self.elites] = ranked[: self.elites]
        best_genome = ranked[0]
        return children, best_genome
