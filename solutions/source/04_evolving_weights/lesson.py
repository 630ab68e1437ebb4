# %% [markdown]
# In lesson 03 you tuned an agent's weights by hand, and it was slow work. In this lesson a program does the
# tuning. It is told nothing about Tetris, except how well each set of weights has played.
#
# By the end you will be able to:
#
# - write a genetic algorithm, and use it to tune an agent for any game;
# - explain the cross-entropy method, and test what its noise is for;
# - design a fitness function that can tell good agents from better ones.
#
# Run the cell and press **Play**. This agent's six weights were drawn at random. It is where we start.

# %%
import numpy as np
from IPython.display import display

import puzzlekit as pk
from puzzlekit.agents import evolve
from puzzlekit.arena import statistics
from puzzlekit.games.tetris import FEATURES

full_board = pk.make("tetris")
first_population = np.random.default_rng(1).uniform(-0.5, 0.5, (50, 6))  # 50 lists of 6 weights
feature_names = FEATURES["study"]  # Sahu's six features, from lesson 03
random_weights = dict(zip(feature_names, first_population[0], strict=True))
pk.play(full_board, full_board.agent("weighted", weights=random_weights), seed=0)

# %% [markdown]
# # Sitting 1: the genetic algorithm
#
# *About 75 minutes.*
#
# ## Tuning is a search for the top of a hill
#
# Recall how such an agent plays. It measures some *features* of each placement, such as the holes that it
# leaves. It multiplies each feature by a *weight*, and takes the placement with the highest sum. So the
# weights decide the agent's *policy*, which is its rule for choosing actions. Looking for good weights by
# trying them out is called **policy search**.
#
# The methods of this lesson borrow their words from biology. One list of weights is a **genome**, and each
# weight in it is a **gene**. The **fitness** of a genome is a number that says how good it is, and the
# **fitness function** works that number out. Ours lets the agent play some games, and takes its mean result.

# %% [markdown]
# We begin with a problem so small that we can see all of it. The board is 6 rows high, and the agent has only
# three features. One is `landing_height`, the height at which the piece lands. Only the ratios between
# weights matter, so we fix its weight at −1. That leaves two genes: the weights of `holes` and of
# `roughness`.
#
# The kit's `evolve.Trial` is a fitness function: you tell it the game, the names of the genes, how many games
# to play, and what to measure. Its `fitnesses` takes a list of genomes, and returns the fitness of each. Its
# `seed` and `generation` decide which games are played.

# %%
tiny_board = pk.make("tetris", height=6)


def two_gene_agent(weights: dict[str, float]):
    all_weights = dict(weights)
    all_weights["landing_height"] = -1
    return tiny_board.agent("weighted", weights=all_weights)


two_genes = evolve.Trial(
    tiny_board, ["holes", "roughness"], games=20, measure="lines", agent=two_gene_agent
)
for genome in ([1, 1], [-1, 0], [-5, -1]):
    lines = two_genes.fitnesses([genome], seed=0, generation=0)[0]
    print(f"the genome {genome} clears {lines:.1f} lines on average")

# %% [markdown]
# With two genes, every genome is a point on a map. The next two cells measure a grid of them, and colour each
# by its fitness. Such a picture is called a **fitness landscape**. You do not need to study the drawing code.

# %%
hole_weights = np.arange(-10, 3.5, 0.5)
roughness_weights = np.arange(-3, 1.75, 0.25)
landscape = []
for roughness in roughness_weights:
    row_of_genomes = [[holes, roughness] for holes in hole_weights]
    landscape.append(two_genes.fitnesses(row_of_genomes, seed=0, generation=0))
print(f"{np.size(landscape)} genomes; the highest fitness is {np.max(landscape):.1f}")


# %%
def draw_on_landscape(heading: str, populations: dict) -> None:
    """A copy of the landscape for each title, with a white dot for each genome."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(1.8 + 2.2 * len(populations), 3), layout="constrained")
    row, column = np.unravel_index(np.argmax(landscape), np.shape(landscape))
    finding = f"The top is at ({hole_weights[column]}, {roughness_weights[row]})."  # the alt text
    for number, (title, genomes) in enumerate(populations.items(), start=1):
        axes = figure.add_subplot(1, len(populations), number)
        colours = axes.contourf(hole_weights, roughness_weights, landscape)
        holes, roughness = np.transpose(genomes)
        axes.scatter(holes, roughness, color="white", edgecolor="black", s=22)
        axes.set(title=title, xlabel="weight of holes", xlim=(-10, 3), ylim=(-3, 1.5))
        finding += f" {title}: the dots are around ({holes.mean():.1f}, {roughness.mean():.1f})."
    figure.suptitle(heading, weight="bold")
    figure.supylabel("weight of roughness", size=10)
    figure.colorbar(colours, label="fitness (lines)")
    display(pk.plot.Plot(figure, heading, finding))


starting_genomes = np.random.default_rng(0).uniform(-1, 1, (20, 2))
draw_on_landscape("The fitness landscape", {"20 random genomes": starting_genomes})

# %% [markdown]
# Yellow is the highest fitness, and dark purple is an agent that soon loses. The white dots are 20 genomes
# with random genes from −1 to 1. None of them is near the top. The hill looks bumpy, partly because each
# point was measured on only 20 games.
#
# We cannot always draw such a map. It took over 500 genomes for two genes. With 20 values for each of eight
# genes, it would take 20⁸, or about 26 billion. We need a method that climbs the hill without seeing it.
#
# ## Selection, crossover and mutation
#
# A **genetic algorithm** (GA) keeps a list of genomes, called its **population**. It measures their fitness,
# and then breeds a new population from the better ones. Each such round is a **generation**. Breeding has
# three steps, which the diagram shows from left to right.

# %% [markdown] diagram="breeding"
# One child is bred in three steps. Selection keeps the fitter half of the population as parents, crossover
# takes each gene from one of two parents, and mutation moves one gene a little.

# %% [markdown]
# 1. **Selection** lets only the fitter genomes be parents. It is the only step that looks at fitness, so it
#    is what pushes the population uphill. Keeping the top part of the ranking, as we do, is called
#    *truncation selection*.
# 2. **Crossover** makes a child from two parents. If one parent has a good weight for holes, and the other a
#    good weight for roughness, then the child may get both.
# 3. **Mutation** changes a few of the child's genes by small random amounts. It is the only step that can
#    make a number that no parent had.
#
# ### Exercise 04.1
#
# Return a list of the `count` fittest genomes, the fittest first. `fitnesses[i]` belongs to `population[i]`.
# Do not change either list. Fitnesses may be negative, and may tie. Genomes are NumPy arrays, which Python
# cannot put in order, so sort their indices instead.
#
# ```python
# genomes = [np.array([1, 1]), np.array([2, 2]), np.array([3, 3])]
# fittest(genomes, [20, 5, 30], 2)  # should give [array([3, 3]), array([1, 1])]
# ```


# %% exercise="04.1"
def fittest(population: list[np.ndarray], fitnesses: list[float], count: int) -> list[np.ndarray]:
    """The `count` genomes with the highest fitness, the fittest first."""
    ### BEGIN SOLUTION
    order = sorted(range(len(population)), key=lambda i: fitnesses[i], reverse=True)
    return [population[i] for i in order[:count]]
    ### END SOLUTION


# %%
pk.check("04.1", fittest)

# %% [markdown]
# ### Exercise 04.2
#
# Return a child: a new array in which each gene comes from the mother or the father, by its own toss of a
# coin. This is called *uniform crossover*. Take all luck from `rng`: `rng.random()` gives a number from 0 up
# to 1, so `rng.random() < 0.5` is a fair toss.
#
# Leave the parents as they are, because they will have more children. `mother.copy()` makes a separate
# array, but `mother[:]` does not.
#
# ```python
# mother = np.array([1.0, 2.0, 3.0])
# father = np.array([7.0, 8.0, 9.0])
# crossover(mother, father, np.random.default_rng(0))
# # should give a mixture, such as array([1., 8., 9.])
# ```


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
# Mutation has two settings. The *mutation rate* is the probability that a gene changes, and the *step* is the
# most that it can change by. If these two are too small, the population climbs slowly. If they are too large,
# children are so unlike their parents that selection gains little.
#
# ### Exercise 04.3
#
# Return a mutated copy of `genome`. Decide for each gene separately, with probability `rate`, whether it
# changes. If it does, add its own random amount to it: `rng.uniform(-step, step)`.
#
# ```python
# mutate(np.array([1.0, 2.0, 3.0]), 1, 0.1, np.random.default_rng(0))
# # should give three new numbers, within 0.1 of 1, 2 and 3
# ```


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
# ## The whole genetic algorithm
#
# Crossover and mutation are random, so all the children could be worse than the best parent. To guard against
# that, the few fittest genomes go into the next generation unchanged. They are called the *elites*, and
# keeping them is **elitism**. In the box, ← means "becomes", and ◀ names the exercise for that line.
# `size // 2` rounds down, so a population of 7 has 3 parents.
#
# > **Algorithm: genetic algorithm**
# >
# > ```text
# > population ← size genomes, with each gene random from −1 to 1
# > repeat for the given number of generations:
# >     measure the fitness of each genome in the population
# >     best ← the fittest genome                                       ◀ 04.1
# >     parents ← the fitter half: the size // 2 fittest genomes        ◀ 04.4
# >     next population ← the elites: the fittest few, as they are      ◀ 04.4
# >     while the next population has fewer than size genomes:          ◀ 04.4
# >         mother, father ← two of the parents, drawn at random        ◀ 04.4
# >         child ← each gene from mother or father, by a coin toss     ◀ 04.2
# >         for each gene of the child, with probability rate:          ◀ 04.3
# >             add a random amount from −step to step                  ◀ 04.3
# >         put the child into the next population                      ◀ 04.4
# >     population ← next population
# > return best
# > ```

# %% [markdown]
# ### Exercise 04.4
#
# Return the next population, as a list that is as long as this one. With 10 genomes and 2 elites, it holds
# the best 2 and then 8 children, whose parents are among the best 5. Draw two parents for each child. They
# may happen to be the same genome. `rng.integers(n)` gives a random index from 0 to `n - 1`.
#
# The three steps are handed to you as arguments. Call them as `fittest(population, fitnesses, count)`,
# `crossover(mother, father, rng)` and `mutate(genome, rng)`. This `mutate` has its rate and step set already.
#
# ```python
# arguments = pk.case("04.4")  # seven arguments that the check uses
# next_generation(*arguments)  # should give a new population of the same size
# ```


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
# The kit's `evolve.run` is the outer loop of the box. It measures a population, and then calls a function
# `breed(population, fitnesses, rng)` to get the next one. The cell below makes that function from your four
# pieces. (If they draw random numbers in another order than ours, your figures will differ from the text's.)

# %%
your_fittest = pk.use("04.1", fittest)
your_crossover = pk.use("04.2", crossover)
your_mutate = pk.use("04.3", mutate)
your_generation = pk.use("04.4", next_generation)


def select(population, fitnesses, count):
    """Your `fittest`, with its result always made into a list."""
    return list(your_fittest(population, fitnesses, count))


def genetic_breeding(elites: int, rate: float, step: float):
    """Make a `breed` function that has these settings."""

    def mutation(genome, rng):
        return your_mutate(genome, rate, step, rng)

    def breed(population, fitnesses, rng):
        return your_generation(population, fitnesses, elites, select, your_crossover, mutation, rng)

    return breed


# %% [markdown]
# Now we let the 20 white dots evolve. To judge a population, we take its *centre*, which is the mean of its
# genomes. Each picture's title gives the centre's mean result in 300 *held-out* games, which are games that
# evolution never saw.
#
# *Predict: where will the dots be after 20 generations? And where would they be with no mutation at all?*


# %%
def draw_generations(heading: str, run: evolve.Evolution) -> None:
    populations = {}
    for generation in (1, 4, 10, 20):
        genomes = run.populations[generation - 1]
        holes, roughness = np.mean(genomes, axis=0)
        centre = two_gene_agent({"holes": holes, "roughness": roughness})
        lines = pk.evaluate(tiny_board, centre, games=300).mean_of("lines").value
        populations[f"generation {generation}\ncentre: {lines:.0f} lines"] = genomes
    draw_on_landscape(heading, populations)


climbers = {}
for rate in (0.5, 0):
    breed = genetic_breeding(elites=2, rate=rate, step=1)
    climbers[rate] = evolve.run(two_genes, starting_genomes, breed, generations=20)
    draw_generations(f"The GA, with a mutation rate of {rate}", climbers[rate])

# %% test=true
assert climbers[0.5].average["holes"] < -3
assert len(np.unique(climbers[0].populations[-1], axis=0)) == 1

# %% [markdown]
# With mutation, the population walks out of its starting square and up the hill, although it never sees the
# map. Without mutation, it can only mix the numbers that it started with. All 20 dots soon lie on top of each
# other, far from the top, and nothing can change any more. When a population loses its variety before it has
# found a good genome, that is called **premature convergence**. ("Premature" means too early.)

# %% [markdown]
# ### By hand: breeding one child
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the
# cell again. Another seed gives other numbers.

# %%
pk.quiz("04.a", seed=1, answer=None)

# %% [markdown]
# ## Sahu's Tetris player
#
# Sahu (2018) bred the six weights of lesson 03 in this way, on the full board, with 50 genomes, five elites
# and 25 generations. We take as fitness the score of one game, stopped after 500 moves, with a mutation rate
# of 0.05 and a step of 0.2.
#
# <details><summary>Where these settings come from</summary>
#
# Sahu's paper gives no mutation rate or step. It says that games stop at a *score* of 500, but two cleared
# rows already earn more than that. TetNet, an open-source program with the same features, stops at 500
# *moves*. Our guess is that Sahu did the same, so we take that limit and TetNet's rate and step.
#
# </details>

# %%
sahus_trial = evolve.Trial(full_board, feature_names, games=1, measure="score", max_moves=500)
breed = genetic_breeding(elites=5, rate=0.05, step=0.2)
sahus_run = evolve.run(sahus_trial, first_population, breed, generations=25)
sahus_run.plot_fitness()

# %% [markdown]
# The mean fitness rises steeply for about ten generations, although nobody told the GA that holes are bad.
# After that, progress is slow. We now let the fittest genome play until it loses, on a board 10 rows high.
# Beside it are Sahu's published weights, and the player that Dellacherie tuned by hand.

# %%
low_board = pk.make("tetris", height=10)
bred_agent = sahus_trial.player(sahus_run.fittest)
agents = {"Dellacherie": "dellacherie", "your GA": bred_agent, "Sahu": "study"}
on_low_board = pk.compare(low_board, agents, games=100, seed=1)
on_low_board

# %% [markdown]
# In this run, the GA found weights that are somewhat better than Sahu's. But Dellacherie's clears over 20
# times as many lines as either.
#
# ## What held it back?
#
# Selection can favour only what the fitness function can see. So the next cell measures the fitness of these
# three agents, 200 times each. Its last column is the standard deviation, which says how much luck changes a
# single measurement.

# %%
print(f"{'':12}{'lasts 500 moves':>17}{'mean fitness':>15}{'standard deviation':>21}")
for name, agent in agents.items():
    games = pk.evaluate(full_board, agent, games=200, max_moves=500).table
    survival = games["cut_off"].mean()
    print(f"{name:12}{survival:17.0%}{games['score'].mean():15,.0f}{games['score'].std():21,.0f}")

# %% [markdown]
# The table shows two faults of this fitness function.
#
# 1. **It has a ceiling**, which is an upper limit on what it can measure. Dellacherie's player cleared over
#    20 times as many lines, but its fitness is not even twice that of the others. A genome that would last a
#    million moves gets no credit for those after move 500.
# 2. **One game depends too much on luck.** Your agent's standard deviation is larger than the gap between its
#    mean and Dellacherie's. So the "fittest" genome may just be the luckiest, and look better than it is.
#    This is lesson 02's *winner's curse*.
#
# There is also a third fault, which lesson 03 showed: Sahu's six features miss much of what matters. We have
# not tested which fault matters most. In the next sitting we fix all three.

# %% [markdown] question="04.q1"
# **Question 1.** The elites are never changed, and yet the curve of the fittest genome goes down as well as
# up. Why? Would it be better to play the very same game in every generation?
#
# ### BEGIN SOLUTION
# Each generation plays a new game, so an elite that won by luck is measured again without that luck. With one
# fixed game the curve could never fall. But evolution would then fit the weights to that one sequence of
# pieces, and the curve would say less and less about other games. All the genomes of *one* generation do share
# their games, which makes their comparison fairer.
# ### END SOLUTION

# %% [markdown]
# # Sitting 2: the cross-entropy method, and a whole GA of your own
#
# *About 85 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above
# Selected Cell.*
#
# ## A cloud instead of parents
#
# On the landscape, the population looked like a cloud that drifts uphill. The **cross-entropy method** (CEM)
# has no parents or children. It keeps only a description of that cloud. For each gene it stores two numbers.
# The *mean* says where the cloud's centre is, and the *spread* says how wide it is.
#
# To make a genome, draw each gene with `rng.normal(mean, spread)`. This is the **normal distribution**, the
# bell-shaped curve whose standard deviation is the spread. About two draws in three land within one spread of
# the mean.
#
# Each generation draws a population in this way, and picks the fittest few. They are again called elites, but
# here they are not kept. Their mean and spread just become those of the next cloud. This is called *fitting*
# the cloud to them (the word has nothing to do with fitness). In the diagram, the green rings are the hill,
# and a cloud's outline holds most of its genomes.

# %% [markdown] diagram="shrinking_cloud"
# Three generations of the cross-entropy method without noise. Each new cloud is fitted to the elites of the
# last, so it moves towards the top of the hill, but it also shrinks and its steps get shorter.

# %% [markdown]
# Let us fit one gene by hand. Say that the three elites have the weights −1, −2 and −6 for holes. The new
# mean is their mean, −3. Their distances from it are 2, 1 and 3. The mean of the squared distances is their
# *variance*: (4 + 1 + 9) / 3 = 4.67. The new spread is its square root, 2.16. (Lesson 01 would divide by
# $n - 1 = 2$. Here we divide by 3, because we only want to describe these three.)
#
# The elites are a small part of the cloud, so each cloud tends to be narrower than the last. As the diagram
# shows, it may shrink to a point before it reaches the top. That is premature convergence again. Szita and
# Lőrincz (2006) prevented it by adding a constant to the variance, which they call **noise**. With a noise
# of 4, our new spread is $\sqrt{4.67 + 4} = 2.94$, and no spread can ever fall below $\sqrt{4} = 2$.
#
# > **Algorithm: cross-entropy method**
# >
# > ```text
# > mean ← 0 for each gene;  spread ← a starting width for each gene
# > repeat for the given number of generations:
# >     population ← size genomes, each gene drawn from normal(mean, spread)
# >     measure the fitness of each genome in the population
# >     elites ← the few fittest genomes                                ◀ 04.5
# >     for each gene:
# >         mean ← the mean of that gene among the elites               ◀ 04.5
# >         spread ← √(its variance among the elites + noise)           ◀ 04.5
# > return mean
# > ```
#
# The method returns the cloud's centre and not its fittest member, because that member may just have been
# lucky. (You do not need to know what "cross-entropy" means.)

# %% [markdown]
# ### Exercise 04.5
#
# Return the new mean and the new spread, as two arrays with one number for each gene. You are handed
# `fittest`. For a list of genomes, `np.mean(genomes, axis=0)` and `np.var(genomes, axis=0)` give the mean and
# the variance of each gene.
#
# ```python
# genomes = [np.array([gene]) for gene in [-1.0, -2.0, 5.0, -6.0]]
# cross_entropy_step(genomes, [30, 20, 0, 10], 3, 4, select)
# # should give about ([-3.0], [2.94])
# ```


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
# Here is your step on the two-gene problem. It starts from the same 20 genomes as the GA did, and keeps four
# elites. We run it once without noise and once with a little.

# %%
your_step = pk.use("04.5", cross_entropy_step)


def cloud_breeding(count: int, noise: float):
    """Make a `breed` function that fits a cloud to the elites, and draws from it."""

    def breed(population, fitnesses, rng):
        mean, spread = your_step(population, fitnesses, count, noise, select)
        return rng.normal(mean, spread, np.shape(population))

    return breed


clouds = {}
for noise in (0, 0.25):
    breed = cloud_breeding(4, noise)
    clouds[noise] = evolve.run(two_genes, starting_genomes, breed, generations=20)
    draw_generations(f"CEM, with a noise of {noise}", clouds[noise])

# %% [markdown]
# Without noise, the cloud shrinks to a point long before it reaches the top. With noise it stays wide, and
# its centre gets there. A wide cloud always has some poor members, which lower its mean fitness. That is why
# we judge it by its centre.

# %% [markdown]
# ### By hand: a step of the cross-entropy method
#
# Fit one cloud on paper. The square root comes out exactly.

# %%
pk.quiz("04.b", seed=1, answer=None)

# %% [markdown]
# ## Does noise really help?
#
# One run on a tiny problem proves little. Here is a larger experiment, with the eight features of the player
# BCTS from lesson 03, still on the board of 6 rows.
#
# - Runs differ by luck, so we make several runs of each setting, and give an interval over the runs.
# - Runs come in pairs, with noise and without. Both get the same first population and the same games.
# - We test the centre of each last cloud on 100 held-out games.
#
# The cloud starts with a spread of 10, and a tenth of the population are elites. Fitness is the lines of one
# game.

# %%
eight_genes = evolve.Trial(tiny_board, FEATURES["bcts"], games=1, measure="lines")


def lines_after_training(size: int, noise: float, seed: int) -> float:
    """Train for 15 generations. Return the centre's mean lines in held-out games."""
    population = np.random.default_rng(seed).normal(0, 10, (size, 8))
    breed = cloud_breeding(size // 10, noise)
    run = evolve.run(eight_genes, population, breed, generations=15, seed=seed)
    centre = eight_genes.player(run.average)
    return pk.evaluate(tiny_board, centre, games=100, seed=999).mean_of("lines").value


# %% [markdown]
# We try a population of 20 and one of 100. The small one varies more, so it gets more runs. `statistics.mean`
# gives a mean with its 95% interval. The cell takes about half a minute.
#
# *Predict: will noise help the small population, the large one, both or neither?*

# %%
estimates = {}
gains = {}
for size, runs in [(20, 24), (100, 6)]:
    seeds = range(10, 10 + runs)
    without_noise = [lines_after_training(size, 0, seed) for seed in seeds]
    with_noise = [lines_after_training(size, 4, seed) for seed in seeds]
    estimates[f"{size} genomes, no noise"] = statistics.mean(without_noise)
    estimates[f"{size} genomes, noise 4"] = statistics.mean(with_noise)
    gains[size] = statistics.mean(np.subtract(with_noise, without_noise))

for size, gain in gains.items():
    print(f"{size} genomes: lines with noise minus lines without = {gain}")
pk.plot.intervals({"": estimates}, x="the centre's mean lines in held-out games")

# %% test=true
assert gains[20].low > 0
assert gains[100].low < 0 < gains[100].high

# %% [markdown]
# With 20 genomes, noise helped: the interval of the difference lies above 0. With 100 genomes the interval
# includes 0, so this experiment cannot tell whether noise helps or harms there.
#
# Do not take this as a general rule. We tested one board and one amount of noise. Also, this is the second
# design that we tried: we changed the runs, the generations and the test games after seeing a first result.
# Trying twice makes a lucky result more likely than the interval suggests.
#
# The large population did better, but it also played five times as many games. Our guess is that the small
# one needs noise because its cloud is fitted to only two elites, and so shrinks quickly. Szita and Lőrincz
# found that noise mattered greatly with 100 genomes too, but they had 22 weights and the full board, which is
# a much harder problem.
#
# ## Beating the hand-tuned player
#
# Now we fix the three faults from the first sitting. Fitness is the lines cleared until the game is *lost*,
# so it has no ceiling. It is the mean of six games, so there is less luck in it. And we use the eight
# features of BCTS.
#
# A good agent takes a long time to lose, so we train on low boards: first 7 rows, and then 8 rows. We keep
# some noise, so that the cloud can still move when the board changes, and lower it for the second stage. The
# cell prints the weights of the last generation.

# %%
seven_rows = evolve.Trial(pk.make("tetris", height=7), FEATURES["bcts"], games=6, measure="lines")
eight_rows = evolve.Trial(pk.make("tetris", height=8), FEATURES["bcts"], games=6, measure="lines")

wide_cloud = np.random.default_rng(0).normal(0, 10, (100, 8))
first_stage = evolve.run(seven_rows, wide_cloud, cloud_breeding(10, noise=4), generations=15)
last_population = first_stage.populations[-1]
breed = cloud_breeding(10, noise=1)
second_stage = evolve.run(eight_rows, last_population, breed, generations=8, seed=1)
second_stage

# %% [markdown]
# The column "the mean" is the cloud's centre. Starting from nothing, it has found that only `eroded_cells`,
# which counts cleared cells, deserves a positive weight. We test that centre on held-out games, on the board
# of 10 rows, which it has never played on.

# %%
evolved_agent = low_board.agent("weighted", weights=second_stage.average)
agents = {"your CEM": evolved_agent, "BCTS": "bcts", "Dellacherie": "dellacherie"}
comparison = pk.compare(low_board, agents, games=150, seed=2, max_moves=0)
pk.record("my evolved weights", comparison.results["your CEM"], exercise="04.5")
comparison

# %% test=true
assert comparison.difference("your CEM", "Dellacherie").low > 0

# %% [markdown]
# The weights from this one run beat Dellacherie's. So do those of BCTS, which Thiery and Scherrer (2009)
# found with this same method. We changed the fitness, the features and the algorithm all at once, so this
# result does not show that CEM is better than a GA. The stretch task asks you to find out.

# %% [markdown] question="04.q2"
# **Question 2.** We trained on low boards and tested on a higher one. Why does that save so much time? Name a
# feature whose best weight might be different on the higher board.
#
# ### BEGIN SOLUTION
# Each extra row makes a good agent's games two or three times as long. So a low board gives far more finished
# games for the same work, and a fitness needs finished games. It can go wrong for a weight that depends on the
# room that is left, such as that of the landing height. On a low board it may pay to make a hole rather than
# build upwards, where on a high board there would be time to wait for the right piece.
# ### END SOLUTION

# %% [markdown]
# ## Write the whole genetic algorithm
#
# Now write all of the GA, including its outer loop, from its box, which is just above Exercise 04.4. You may
# call your own functions from above, or write their lines again. A GA knows nothing about games: all that it
# needs is a function `fitness(genome)`, which takes one array and returns one number.
#
# ### Exercise 04.6
#
# Start with `size` genomes, each made by `rng.uniform(-1, 1, genes)`. Keep `elites` of them unchanged in each
# generation. Run `generations` generations, and return the fittest genome of the last one that you measured.
#
# Fitness may be negative. The check hides a target, and a genome's fitness is minus its distance from that
# target.
#
# ```python
# def closeness(genome):
#     return -abs(genome[0] - 3) - abs(genome[1] + 2)
#
# genetic_algorithm(
#     closeness, genes=2, size=20, generations=40, elites=2,
#     rate=0.5, step=0.5, rng=np.random.default_rng(0),
# )
# # should give about array([3., -2.])
# ```


# %% exercise="04.6"
def genetic_algorithm(
    fitness,
    genes: int,
    size: int,
    generations: int,
    elites: int,
    rate: float,
    step: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Evolve a population of `size` genomes, each of `genes` numbers, and return the fittest."""
    ### BEGIN SOLUTION
    population = [rng.uniform(-1, 1, genes) for _ in range(size)]
    for _ in range(generations):
        ranked = sorted(population, key=fitness, reverse=True)  # measures each genome once
        parents = ranked[: size // 2]
        next_population = ranked[:elites]
        while len(next_population) < size:
            mother = parents[rng.integers(len(parents))]
            father = parents[rng.integers(len(parents))]
            child = np.where(rng.random(genes) < 0.5, mother, father)
            for i in range(genes):
                if rng.random() < rate:
                    child[i] += rng.uniform(-step, step)
            next_population.append(child)
        population = next_population
    return ranked[0]
    ### END SOLUTION


# %%
pk.check("04.6", genetic_algorithm)

# %% [markdown]
# Your function can now tune an agent for another game. In Drop7 you drop numbered discs into columns, and try
# to last for as many moves as you can. The kit gives 24 features of a position, so a genome has 24 genes.
# Each measurement of fitness plays three new games.

# %%
drop7 = pk.make("drop7", rules="stanford")
training_seeds = np.random.default_rng(0)


def drop7_agent(weights: np.ndarray):
    """Make the agent that takes the move whose afterstate has the highest weighted sum."""

    def agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
        values = {}
        for action, after, _ in game.afterstates(state):
            values[action] = np.dot(weights, game.features(after))
        return pk.Choice.best(values)  # the action with the highest value

    return agent


def moves_survived(genome: np.ndarray) -> float:
    seed = training_seeds.integers(1000, 1_000_000)  # the test below uses seed 1
    results = pk.evaluate(drop7, drop7_agent(genome), games=3, seed=seed, jobs=1)  # on one core
    return results.mean_of("moves").value


# %% [markdown]
# We evolve 20 genomes for 25 generations, with two elites, a mutation rate of 0.2 and a step of 0.5. Then the
# winner plays 200 held-out games, beside a random player and the kit's `greedy`, which takes the most points
# that it can get at once.

# %%
your_algorithm = pk.use("04.6", genetic_algorithm)
winner = your_algorithm(moves_survived, 24, 20, 25, 2, 0.2, 0.5, np.random.default_rng(0))
agents = {"your GA": drop7_agent(winner), "greedy": "greedy", "random": "random"}
on_drop7 = pk.compare(drop7, agents, games=200, seed=1, jobs=1)
print("your GA minus greedy:", on_drop7.difference("your GA", "greedy"))
on_drop7

# %% test=true
assert on_drop7.difference("your GA", "greedy").low > 5

# %% [markdown]
# The evolved agent lasts clearly longer than both. Notice what that cost: 1,500 whole games, from each of
# which the GA learned just one number. It never asked *which* moves had been good. The methods that begin in
# lesson 05 do ask that, and so they can learn from every move.
#
# ## Summary
#
# - Policy search treats an agent's weights as a point on a fitness landscape, and climbs.
# - A genetic algorithm repeats selection, crossover and mutation. Elitism keeps its best genomes.
# - The cross-entropy method fits a normal distribution to the elites, and draws from it again.
# - Mutation and noise guard against premature convergence. Whether noise helps on a given problem has to be
#   tested, with several runs.
# - Both methods improve only what the fitness measures. Avoid a ceiling, take the mean of several games, and
#   test the result on held-out games.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Write the whole cross-entropy method from its box, with the same `fitness` argument as your GA. Give both
# methods the same number of games of Drop7, make several runs of each, and test them on held-out games. Can
# you tell them apart? Then take crossover out of your GA, so that each child has one parent. Does the GA get
# worse?
#
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 4.1 for
#   local search, with evolutionary algorithms in 4.1.4, and section 22.5 for policy search. They call a genome
#   an *individual*, and crossover *recombination*.
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): sections 1.4 and 1.5 set
#   evolutionary methods beside methods that learn values.
#
# **Sources.** Sachin Kumar Sahu, "The Bot - God of Tetris" (2018). The program TetNet is IdreesInc/TetNet on
# GitHub. István Szita and András Lőrincz, "Learning Tetris Using the Noisy Cross-Entropy Method" (2006).
# Christophe Thiery and Bruno Scherrer, "Building Controllers for Tetris" (2009).
