# %% [markdown]
# You will write the genetic algorithm that bred the Tetris player of lesson 03, and see why it stopped improving. Then
# you will write a simpler method that starts from nothing and, in seconds, passes weights that were tuned by hand.

# %%
import numpy as np

import puzzlekit as pk
from puzzlekit.agents import evolve
from puzzlekit.games.tetris import FEATURES

full, low = pk.make("tetris"), pk.make("tetris", height=10)
rng = np.random.default_rng(1)
population = [rng.uniform(-0.5, 0.5, 6) for _ in range(50)]

trial = evolve.Trial(full, FEATURES["study"], games=1, measure="score", max_moves=500)
pk.play(full, trial.player(trial.weights(population[0])), seed=0)

# %% [markdown]
# That agent has six random weights. In the language of evolution, its list of weights is a **genome**, each weight is a **gene**, and
# our 50 genomes are a **population**. A genome's **fitness** is how well it plays. As in Sahu's study (2018), `trial` measures that by the
# score in one game of at most 500 moves.
#
# *Predict: how many of the 50 random genomes can play at all?*

# %%
fitnesses = trial.fitnesses(population, seed=0, generation=0)
print(*sorted(map(round, fitnesses), reverse=True))

# %% [markdown]
# A few happen to dislike height and holes. Evolution needs no more than that. It keeps what works, mixes it, and changes it a little:
#
# | step | what it does | example |
# |---|---|---|
# | **selection** | picks the fittest as parents | `[1, 2, 3]` and `[7, 8, 9]` |
# | **crossover** | takes each gene from one parent or the other | `[1, 8, 3]` |
# | **mutation** | now and then, moves a gene a little | `[1, 8, 3.1]` |
#
# ## The genetic algorithm
#
# ### Exercise 04.1
#
# Return a list of the `count` fittest genomes, the fittest first. `fitnesses[i]` belongs to `population[i]`. Genomes are NumPy arrays, which
# cannot be compared with each other, and fitnesses can tie.


# %% exercise="04.1"
def fittest(population: list[np.ndarray], fitnesses: list[float], count: int) -> list[np.ndarray]:
    """The best genomes, in order."""
    ### BEGIN SOLUTION
    order = sorted(range(len(population)), key=lambda i: fitnesses[i], reverse=True)
    return [population[i] for i in order[:count]]
    ### END SOLUTION


# %%
pk.check("04.1", fittest)

# %% [markdown]
# ### Exercise 04.2
#
# Return a child: a new array in which each gene comes from the mother or the father, by its own toss of a coin. Leave the parents as they are.


# %% exercise="04.2"
def crossover(mother: np.ndarray, father: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A new genome, with each gene from either parent."""
    ### BEGIN SOLUTION
    child = mother.copy()
    for i in range(len(child)):
        if rng.random() < 0.5:
            child[i] = father[i]
    return child
    ### END SOLUTION


# %%
pk.check("04.2", crossover)

# %% [markdown]
# Crossover only shuffles the genes that are there. New ones come from mutation.
#
# ### Exercise 04.3
#
# Return a changed copy. Each gene, with probability `rate`, has its own random amount added to it, between `-step` and `step`:
# `rng.uniform(-step, step)`.


# %% exercise="04.3"
def mutate(genome: np.ndarray, rate: float, step: float, rng: np.random.Generator) -> np.ndarray:
    """A copy in which some genes have moved a little."""
    ### BEGIN SOLUTION
    mutant = genome.copy()
    for i in range(len(mutant)):
        if rng.random() < rate:
            mutant[i] += rng.uniform(-step, step)
    return mutant
    ### END SOLUTION


# %%
pk.check("04.3", mutate)

# %% [markdown]
# ### Exercise 04.4
#
# Return the next population, as large as this one.
#
# 1. The `elites` fittest genomes go on unchanged, so that the best so far are not lost.
# 2. Each of the others is a child. Draw its two parents at random from the fitter *half* of the population. Cross them, and mutate the result.
#
# You are handed the three steps. Here `mutate(genome, rng)` has its rate and step set already.


# %% exercise="04.4"
def next_generation(
    population: list[np.ndarray],
    fitnesses: list[float],
    elites: int,
    fittest,
    crossover,
    mutate,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    """The elites, and children of the fitter half."""
    ### BEGIN SOLUTION
    parents = fittest(population, fitnesses, len(population) // 2)
    genomes = fittest(population, fitnesses, elites)
    while len(genomes) < len(population):
        mother = parents[rng.integers(len(parents))]
        father = parents[rng.integers(len(parents))]
        genomes.append(mutate(crossover(mother, father, rng), rng))
    return genomes
    ### END SOLUTION


# %%
pk.check("04.4", next_generation)

# %% [markdown]
# ## Reproducing the study
#
# The study has 50 genomes, five elites and 25 generations. It does not give its mutations, so we take those of TetNet, an open-source program with the same
# features: a rate of 0.05 and a step of 0.2. `evolve.run` measures each generation, and asks your code for the next.

# %%
best_of, cross = pk.use("04.1", fittest), pk.use("04.2", crossover)
change, generation = pk.use("04.3", mutate), pk.use("04.4", next_generation)


def select(population, fitnesses, count):
    return list(best_of(population, fitnesses, count))


def breed(population, fitnesses, rng):
    def mutation(genome, rng):
        return change(genome, 0.05, 0.2, rng)

    return generation(population, fitnesses, 5, select, cross, mutation, rng)


genetic = evolve.run(trial, population, breed, generations=25)
genetic.plot_fitness()

# %%
genetic.plot_genes()

# %% [markdown]
# In a few generations the whole population has learned to play, and nobody told it that holes are bad. Some weights look wrong. It *likes* `relative_height`, and it may even dislike clearing rows. The score pays far more for several rows at once, so it pays to build high beside a gap, and wait. Your curves will differ a little from a classmate's. Then progress nearly stops. Here is its fittest genome beside the
# study's, now playing until it loses, on lesson 03's low board.

# %%
bred = trial.player(genetic.fittest)
agents = {"Dellacherie": "dellacherie", "your genetic algorithm": bred, "the study": "study"}
pk.compare(low, agents, games=200, seed=1)

# %% [markdown]
# We have an agent of the same kind as the study's, and both are far behind weights that were set by hand.
#
# ## Why it stalled
#
# Evolution can only favour what its fitness can see. Let us give the same test, many times over, to agents that we know to be very different.

# %%
print(f"{'':24}{'survives 500 moves':>20}{'fitness':>10}{'its luck (sd)':>15}")
for name, agent in agents.items():
    table = pk.evaluate(full, agent, games=200, max_moves=500).table
    print(
        f"{name:24}{table.cut_off.mean():20.0%}{table.score.mean():10,.0f}{table.score.std():15,.0f}"
    )

# %% [markdown]
# There are three troubles.
#
# 1. **The test has a ceiling.** Dellacherie lasted some 30 times as long as the other two, but its fitness is nowhere near 30 times theirs. Nothing after move 500 counts.
# 2. **One game is mostly luck.** The "fittest" genome is largely lesson 02's lucky winner.
# 3. **The features are weak**, as lesson 03 showed. No weights can mend that.
#
# So we change all three. Fitness will be the lines cleared until the game is *lost*, averaged over a few games. A board only 7 rows high makes that quick. And we use
# the eight features of BCTS.
#
# ## The cross-entropy method
#
# We can simplify the breeding too. Instead of parents and children, keep one *cloud* of genomes, described by a **mean** and a **spread** for each gene. Draw a population
# from the cloud, and move the cloud to where the fittest are. (The name comes from a measure of how well a cloud fits a set of points. We will not need it.)
#
# Say that the three fittest have −1, −2 and −6 as their weight for holes. The new mean is −3. Their **variance**, the mean squared distance from it, is (4 + 1 + 9) / 3 = 4.67. We divide by $n$ here, not by $n - 1$ as in lesson 02, because we describe these three and estimate nothing.
#
# Left to itself the cloud soon shrinks to a point, wherever it happens to be. So Szita and Lőrincz (2006) add some **noise** to the variance. With a noise of 4, the new spread is
# $\sqrt{4.67 + 4} = 2.94$.
#
# $$\text{mean} = \text{the mean of the fittest} \qquad \text{spread} = \sqrt{\text{their variance} + \text{noise}}$$
#
# ### Exercise 04.5
#
# Return the mean and the spread of the `count` fittest, as two arrays with a number for each gene. For a list of genomes, `np.mean(genomes, axis=0)` and `np.var(genomes, axis=0)` work gene by gene.


# %% exercise="04.5"
def cross_entropy_step(
    population: list[np.ndarray], fitnesses: list[float], count: int, noise: float, fittest
) -> tuple[np.ndarray, np.ndarray]:
    """(mean, spread) of the cloud that the next population is drawn from."""
    ### BEGIN SOLUTION
    best = fittest(population, fitnesses, count)
    spread = np.sqrt(np.var(best, axis=0) + noise)
    return np.mean(best, axis=0), spread
    ### END SOLUTION


# %%
pk.check("04.5", cross_entropy_step)

# %% [markdown]
# We start from a cloud around 0, which knows nothing, and run it twice.
#
# *Predict: after 30 generations, how wide is the cloud with noise, and without?*

# %%
step = pk.use("04.5", cross_entropy_step)
hard = evolve.Trial(pk.make("tetris", height=7), FEATURES["bcts"], games=6, measure="lines")
start = np.random.default_rng(0).normal(0, 10, (100, 8))


def cloud(noise: float):
    def breed(population, fitnesses, rng):
        mean, spread = step(population, fitnesses, 10, noise, select)
        return rng.normal(mean, spread, (100, 8))

    return breed


runs = {f"noise {noise}": evolve.run(hard, start, cloud(noise), 30) for noise in (4, 0)}
means = {name: np.mean(run.fitnesses, axis=1) for name, run in runs.items()}
pk.plot.lines(means, x="generation", y="the population's mean lines")

# %%
for name, run in runs.items():
    spreads = [np.std(run.populations[g], axis=0).mean() for g in (0, 4, 9, 19, 29)]
    print(f"{name}: the spread goes", " → ".join(f"{spread:.2f}" for spread in spreads))
runs["noise 4"].plot_genes()

# %% [markdown]
# Both learn to play within five generations. Without noise the cloud then shrinks to a point, and whatever it has found by then is final. Its curve still swings, but that is luck: 100 copies of one agent play the same six games.
#
# The noisy cloud is no higher on that plot, because its members are scattered around its centre. What the noise buys is that the weights can still move: look at `rows_with_holes`. So this is the cloud that can go on to a harder test. To finish, we turn the noise down, and give
# it ten generations on a board of 8 rows. The answer is the centre of the last cloud, which is steadier than its luckiest member. We test that on
# the board of 10 rows, which it has never seen.

# %%
taller = evolve.Trial(pk.make("tetris", height=8), FEATURES["bcts"], games=6, measure="lines")
final = evolve.run(taller, runs["noise 4"].populations[-1], cloud(1), 10, seed=1)
final

# %%
evolved = low.agent("weighted", weights=final.average)
agents = {"evolved from nothing": evolved, "BCTS": "bcts", "Dellacherie": "dellacherie"}
comparison = pk.compare(low, agents, games=400, seed=2, max_moves=0)
pk.record("my evolved weights", comparison.results["evolved from nothing"], exercise="04.5")
comparison

# %%
pk.play(low, evolved, seed=3, max_moves=300)

# %% [markdown]
# Your weights pass the hand-tuned ones, and come close to BCTS, which was found by this very method. To go further takes better features again. The kit's `best` has seven more, such as how many of the
# pieces would have no good place to go. These figures were measured beforehand:

# %%
rows = ["study", "dellacherie", "bcts", "best"]
pk.measured("tetris").loc[rows, ["mean", "low", "high", "games"]]

# %% [markdown] question="04.q1"
# **Question 1.** The elites are never changed, and yet the fitness of the fittest genome goes down as well as up. Why? Would it be better to play the same game in every generation?
#
# ### BEGIN SOLUTION
# Each generation plays a new game, so an elite that won by luck is measured again without it. With one fixed game the curve could only rise, but evolution would then fit the weights to that one
# sequence of pieces, and the curve would say less and less about other games. All the genomes of *one* generation do share their games, which makes their comparison fairer.
# ### END SOLUTION

# %% [markdown] question="04.q2"
# **Question 2.** We trained on low boards and tested on a higher one. Why does that save so much time? Name a kind of weight for which it could go wrong.
#
# ### BEGIN SOLUTION
# Each extra row makes a good agent's games two or three times as long, so a low board gives far more lost games for the same work, and losing is what fitness measures. It goes wrong for whatever depends on the
# room that is left. On a low board it may pay to make a hole rather than build upwards, where a high board would have had time to wait for the right piece.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A **genetic algorithm** needs only a fitness: select, cross, mutate, repeat.
# - It improves exactly what the fitness measures. A ceiling or too much luck stops it.
# - The **cross-entropy method** moves a cloud to the fittest. **Noise** keeps the cloud from settling too soon.
# - An easier version of a problem can teach the hard one, far more cheaply.
#
# **Stretch.** We changed four things at once. Which mattered? Give your genetic algorithm the `hard` trial, and the cross-entropy method the study's features. Or evolve `FEATURES["extended"]`, and try to beat `best`.
#
# **Sources.** Sachin Kumar Sahu, "The Bot - God of Tetris" (2018). The program TetNet is IdreesInc/TetNet on GitHub. István Szita and András Lőrincz, "Learning Tetris Using the Noisy Cross-Entropy Method" (2006). Christophe Thiery
# and Bruno Scherrer, "Building Controllers for Tetris" (2009).
