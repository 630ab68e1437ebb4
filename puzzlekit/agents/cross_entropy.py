"""The method of Szita and Lőrincz, "Learning Tetris using the noisy cross-entropy method" (2006).

    population = random genomes
    for each generation:
        elites = the fittest few genomes
        fit a normal distribution to the elites: their mean, and their covariance
        population = samples from that distribution, plus some noise

The noise keeps the search from settling early, and falls to 0 by the last generation. Only the
ratios of weights matter to an agent, so each genome is scaled to length 1.
"""

from collections.abc import Sequence

import numpy as np

from puzzlekit.agents.evolution_trainer import EvolutionTrainer
from puzzlekit.agents.evolve import Array, Trial
from puzzlekit.core.errors import number


class CrossEntropy(EvolutionTrainer):
    """`noise` is about the length of what is added to a genome in the first generation."""

    def __init__(
        self,
        trials: Sequence[Trial],
        seed: int,
        generations: int,
        population: int,
        elites: int,
        noise: float,
    ) -> None:
        super().__init__(trials, seed, generations, population, elites)
        self.noise = number("noise", noise, 0, 100)
        self.settings["noise"] = self.noise
        self.genomes = _normalised(self.rng(0).standard_normal(self.shape))

    def start_near(self, guess: Array) -> None:
        """Begin with genomes around a guess, as far from it as the noise, and not at random."""
        self.genomes = _normalised(_normalised(guess) + self.noise * self.genomes)

    def breed(self, ranked: Array, generation: int) -> tuple[Array, Array]:
        rng = self.rng(generation)
        size, genes = self.shape
        elites = ranked[: self.elites]
        mean = elites.mean(axis=0)

        # This draws as `rng.multivariate_normal(mean, covariance, size)` would: random mixtures of
        # the elites' deviations have the elites' covariance. The einsum is a matrix product.
        mixtures = rng.standard_normal((size, len(elites))) / np.sqrt(len(elites))
        samples = mean + np.einsum("pe,eg->pg", mixtures, elites - mean)

        noise = self.noise * (1 - generation / self.steps) / np.sqrt(genes)
        return _normalised(samples + noise * rng.standard_normal(self.shape)), mean


def _normalised(genomes: Array) -> Array:
    """Each genome, scaled to length 1."""
    lengths = np.sqrt(np.square(genomes).sum(axis=-1, keepdims=True))
    return np.asarray(genomes / lengths)
