"""An evolution strategy, for improving weights whose fitness is mostly luck.

    for each generation:
        population = the present weights, each time with new noise added
        move the present weights a little, from the population's mean towards that of its elites

The cross-entropy method fits the noise to its elites, so a few lucky games can end its search.
Here the noise stays the same, and many small steps average the luck away.
"""

from puzzlekit.agents.evolution_trainer import EvolutionTrainer
from puzzlekit.agents.evolve import Array, Trial

FIRST_STEP_SIZE = 1.5  # as a share of the way to the elites' mean


class EvolutionStrategy(EvolutionTrainer):
    """It starts from the genome `start`. `spread` is the standard deviation of each gene's noise.

    The elites are the fitter half. The steps shrink in a straight line, to 0 after the last one.
    """

    def __init__(
        self,
        trial: Trial,
        seed: int,
        generations: int,
        population: int,
        start: Array,
        spread: Array,
    ) -> None:
        super().__init__([trial], seed, generations, population, elites=1)
        self.elites = self.settings["elites"] = len(self.genomes) // 2
        self.spread = spread
        self.learned = trial.weights(start)
        self.genomes = self._around(start, generation=0)

    def breed(self, ranked: Array, generation: int) -> tuple[Array, Array]:
        centre = ranked.mean(axis=0)
        elite_centre = ranked[: self.elites].mean(axis=0)
        step_size = FIRST_STEP_SIZE * (1 - (generation - 1) / self.steps)
        new_centre = centre + step_size * (elite_centre - centre)
        return self._around(new_centre, generation), new_centre

    def _around(self, centre: Array, generation: int) -> Array:
        """A population whose mean is exactly `centre`."""
        noise = self.rng(generation).standard_normal(self.shape)
        balanced_noise: Array = noise - noise.mean(axis=0)
        return centre + self.spread * balanced_noise
