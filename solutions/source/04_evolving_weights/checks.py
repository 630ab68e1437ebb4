"""The exercises of 04_evolving_weights."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from puzzlekit.agents.evolve import Array
from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.asking import plain
from puzzlekit.course.checking.cases import Cases, new_key, with_each
from puzzlekit.course.checking.exercise import (
    Answer,
    ByDistribution,
    Case,
    Exercise,
    Function,
    Part,
)

DRAWS = 3000


class Story(NamedTuple):
    """What has been done to make a genome, and the ranks of those that it comes from."""

    steps: tuple[str, ...]
    ranks: tuple[int, ...]


def populations(*sizes: int, ties: bool = False) -> Cases:
    def case(dice: Dice, size: int) -> Case:
        fitnesses = sorted(dice.shuffled(range(10, 300, 10))[:size])
        if ties:
            fitnesses[-2] = fitnesses[-1]
        return {
            "population": [[first, dice.below(19) - 9] for first in dice.shuffled(range(size))],
            "fitnesses": dice.shuffled(fitnesses),
            "_key": new_key(dice),
        }

    return lambda dice: [case(dice, size) for size in sizes]


def genomes_of(case: Case) -> list[Array]:
    return [np.array(genome, float) for genome in case["population"]]


def probe_fittest(fittest: Function, case: Case) -> Answer:
    population, fitnesses = genomes_of(case), list(case["fitnesses"])
    best = plain(list(fittest(population, fitnesses, case["count"])))
    if (plain(population), fitnesses) != (case["population"], case["fitnesses"]):
        raise RuntimeError("It changes the lists that it is given. Work on copies of them.")
    tied = fitnesses.count(max(fitnesses))  # these may come in any order
    return [*sorted(best[:tied]), *best[tied:]]


def shares(outcomes: Iterable[str], possible: Iterable[str]) -> dict[str, float]:
    counts = Counter(outcomes)
    return {name: counts[name] / counts.total() for name in dict.fromkeys([*possible, *counts])}


def random_genomes(*names: str) -> Cases:
    return lambda dice: [
        {
            name: [sign * (2 + dice.below(8)) for _ in range(3)]
            for name, sign in zip(names, (1, -1), strict=False)
        }
        | {"draws": DRAWS, "_key": new_key(dice)}
    ]


def probe_crossover(crossover: Function, case: Case) -> Answer:
    rng, parents = np.random.default_rng(case["_key"]), (case["mother"], case["father"])
    mother, father = (np.array(parent, float) for parent in parents)

    def origins() -> str:
        child = crossover(np.array(parents[0], float), np.array(parents[1], float), rng)
        genes = zip(child, *parents, strict=True)
        return "".join("M" if gene == m else "F" if gene == f else "?" for gene, m, f in genes)

    if case["_asks"] == "parents":
        for _ in range(20):
            len(crossover(mother, father, rng))
        return {"the parents afterwards": [mother, father]}
    mixes = (a + b + c for a in "MF" for b in "MF" for c in "MF")
    return shares((origins() for _ in range(case["draws"])), mixes)


def probe_mutate(mutate: Function, case: Case) -> Answer:
    rng, genome = np.random.default_rng(case["_key"]), np.array(case["genome"], float)
    if case["_asks"] == "parents":
        len(mutate(genome, case["rate"], case["step"], rng))
        return {"the genome that was passed in, afterwards": genome}
    children = [mutate(genome.copy(), case["rate"], case["step"], rng) for _ in range(DRAWS)]
    changes = (np.array(children, float) - genome) / case["step"]
    if case["_asks"] == "how many":
        names = [f"{count} genes changed" for count in range(4)]
        return shares((names[count] for count in (changes != 0).sum(axis=1)), names)
    names = ["further down", "down a lot", "down a little", "up a little", "up a lot", "further up"]
    sizes = [names[size] for size in np.digitize(changes[:, 0], [-1.001, -0.5, 0, 0.5, 1.001])]
    alike = float(np.mean(np.isclose(changes[:, 0], changes[:, 1], rtol=0, atol=1e-9)))
    return shares(sizes, names) | {"two genes changed alike": alike}


def probe_generation(next_generation: Function, case: Case) -> Answer:
    """The pieces that it is handed give each new genome a first gene of its own, and a story."""
    population, rng = genomes_of(case), np.random.default_rng(case["_key"])
    ranked = kits_fittest(population, case["fitnesses"], len(population))
    stories = {genome[0]: Story((), (rank,)) for rank, genome in enumerate(ranked, 1)}

    def made(step: str, *parents: Any) -> Array:
        told = [stories[parent[0]] for parent in parents]
        steps, ranks = (sum(parts, ()) for parts in zip(*told, strict=True))
        stories[number := len(stories)] = Story((*steps, step), ranks)
        return np.array([number, 0.0])

    def crossover(mother: Any, father: Any, rng: Any) -> Array:
        return made("crossed", mother, father)

    def mutate(genome: Any, rng: Any) -> Array:
        return made("mutated", genome)

    def brood() -> list[Any]:
        pieces = case["elites"], kits_fittest, crossover, mutate, rng
        return list(next_generation(genomes_of(case), list(case["fitnesses"]), *pieces))

    if case["_asks"] == "elites":
        genomes = brood()
        kept = [list(genome) for genome in genomes if not stories[genome[0]].steps]
        return {"genomes": len(genomes), "kept unchanged": sorted(kept)}
    broods = [[stories[genome[0]] for genome in brood()] for _ in range(40)]
    litters = [[story for story in told if story.steps] for told in broods]
    children = [child for litter in litters for child in litter]
    return {
        "children are": sorted({", then ".join(child.steps) for child in children}),
        "ranks of their parents": sorted({rank for child in children for rank in child.ranks}),
        "parents can differ": any(len(set(child.ranks)) > 1 for child in children),
        "each child draws its own": any(len(set(litter)) > 1 for litter in litters),
    }


def probe_step(step: Function, case: Case) -> Answer:
    arguments = list(case["fitnesses"]), case["count"], case["noise"], kits_fittest
    mean, spread = step(genomes_of(case), *arguments)
    return {case["_asks"]: {"mean": mean, "spread": spread}[case["_asks"]]}


def kits_fittest(population: Sequence[Array], fitnesses: Sequence[float], count: int) -> Any:
    places = np.lexsort([np.negative(fitnesses)])
    return list(np.take(population, places[:count], axis=0))


def asking(what: str, cases: Cases, **settings: list[Any]) -> Cases:
    return with_each(cases, _asks=[what], **settings)


PARENTS, GENOME = random_genomes("mother", "father"), random_genomes("genome")
STEPS: dict[str, list[Any]] = {"count": [2, 3], "noise": [4, 0.25]}

EXERCISES = [
    Exercise(
        id="04.1",
        title="selection",
        function="fittest",
        minutes=5,
        probe=probe_fittest,
        parts=[
            Part("all differ", 1, with_each(populations(3, 5, 8), count=[1, 2, 3])),
            Part("some tie", 1, with_each(populations(4, 6, ties=True), count=[2, 3])),
        ],
    ),
    Exercise(
        id="04.2",
        title="crossover",
        function="crossover",
        minutes=5,
        probe=probe_crossover,
        parts=[
            ByDistribution("every mix of mother and father", 2, asking("mixes", PARENTS)),
            Part("the parents do not change", 1, asking("parents", PARENTS)),
        ],
    ),
    Exercise(
        id="04.3",
        title="mutation",
        function="mutate",
        minutes=10,
        probe=probe_mutate,
        parts=[
            ByDistribution("how often", 1, asking("how many", GENOME, rate=[0.3], step=[0.2])),
            ByDistribution("how far", 1, asking("how far", GENOME, rate=[1], step=[0.4])),
            Part("the original does not change", 1, asking("parents", GENOME, rate=[1], step=[1])),
        ],
    ),
    Exercise(
        id="04.4",
        title="a generation",
        function="next_generation",
        minutes=15,
        probe=probe_generation,
        parts=[
            Part("the elites", 2, asking("elites", populations(4, 6, 10), elites=[1, 2, 3])),
            Part("the children", 2, asking("children", populations(6, 10), elites=[1, 2])),
        ],
    ),
    Exercise(
        id="04.5",
        title="a cross-entropy step",
        function="cross_entropy_step",
        minutes=10,
        probe=probe_step,
        parts=[
            Part("the mean", 1, asking("mean", populations(4, 6, 9), **STEPS)),
            Part("the spread", 2, asking("spread", populations(4, 6, 9), **STEPS)),
        ],
    ),
]
