"""The exercises of 14_mcts."""

import math
from typing import Any

import numpy as np

from puzzlekit.agents.mcts import Node
from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, both, positions, with_each
from puzzlekit.course.checking.exercise import Answer, Case, Exercise, Function, Part, game_of
from puzzlekit.game import AnyGame

TWO, THREE = "sushigo:players=2,rounds=1,open=true", "sushigo:players=3,rounds=1,open=true"


def turns(spec: str, seat: int, cards: range = range(3, 7), count: int = 3) -> Cases:
    """This seat is to pick, and can score at once. There are no chopsticks."""

    def wanted(game: AnyGame, state: Any) -> bool:
        hand = state.hands[seat]
        plain = not any("chopsticks" in row for row in (*state.tables, *state.hands))
        scores = {"egg", "salmon", "squid"} & set(hand) and len(set(hand)) > 1
        return bool(plain and scores and len(hand) in cards and game.player(state) == seat)

    return positions(spec, wanted, count)


def probe_look(look_ahead: Function, case: Case) -> Answer:
    game = game_of(case)
    return look_ahead(game, game.parse(case["state"]), np.random.default_rng(case["_key"]))


def upper_bounds(means: Any, pulls: Any, k: float, power: float = 0.5) -> Any:
    with np.errstate(all="ignore"):
        bonus = k * (np.log(np.sum(pulls)) / np.array(pulls)) ** power
    return np.where(np.equal(pulls, 0), math.inf, means + bonus)


def arms(explores: bool) -> Cases:
    """One arm is clearly ahead. Between them, the cases need k and the square root."""

    def one(dice: Dice, k: float, other_rule: tuple[float, float]) -> Case:
        while True:
            means = [dice.below(20) / 20 for _ in range(3)]
            pulls = [1 + dice.below(40) for _ in range(3)]
            bounds = upper_bounds(means, pulls, k)
            best, clear = bounds.argmax(), np.diff(np.sort(bounds))[-1] > 0.01
            differs = best != upper_bounds(means, pulls, *other_rule).argmax()
            if clear and differs and (means[best] < max(means)) == explores:
                return {"means": means, "pulls": pulls, "k": k}

    rules = (
        [(2, (1, 0.5)), (1, (1, 1)), (3, (1, 0.5))]
        if explores
        else [(0.3, (1, 0.5)), (0, (1, 0.5))]
    )
    return lambda dice: [one(dice, *rule) for rule in rules * 3]


def well_tried(dice: Dice) -> list[Case]:
    return [{"means": [1.0, 0.3], "pulls": [90 + dice.below(5), 10], "k": 1.5}]


def fresh_arms(dice: Dice) -> list[Case]:
    rows = [dice.shuffled([(0.0, 0), (0.9, 1), (0.5, 4), (0.1, 2)]) for _ in range(5)]
    return [{"means": [m for m, _ in row], "pulls": [n for _, n in row], "k": 1} for row in rows]


def probe_ucb(ucb: Function, case: Case) -> Answer:
    return ucb(list(case["means"]), list(case["pulls"]), case["k"])


def probe_descend(descend: Function, case: Case) -> Answer:
    """The tree is full down to some depth, along its last children, which `choose` takes."""
    game = game_of(case)
    root = node = Node(game, game.parse(case["state"]))
    for depth in range(case["levels with no untried move"] + 1):
        for _ in range(
            len(node.untried)
            if depth < case["levels with no untried move"]
            else len(node.untried) // 2
        ):
            action = node.untried.pop()
            Node(game, game.step(node.state, action, 0)[0], node, action)
        node = (
            node.children[-1]
            if node.children and depth < case["levels with no untried move"]
            else node
        )
    untried, children = list(node.untried), len(node.children)
    leaf = descend(game, root, lambda parent: parent.children[-1], np.random.default_rng(0))
    if not isinstance(leaf, Node):
        return leaf
    if not untried:
        return {"it returns the node where the game is over": leaf is node and not node.children}
    fits = leaf.action in untried and leaf.state == game.step(node.state, leaf.action, 0)[0]
    return {
        "depth of the leaf": len(path_from(leaf)) - 1,
        "its parent is the first node with an untried move": leaf.parent is node,
        "its state follows from such a move": fits,
        "children added there": len(node.children) - children,
        "moves that stay untried there": len(node.untried),
    }


def path_from(leaf: Node) -> list[Node]:
    return [leaf, *(path_from(leaf.parent) if leaf.parent else [])]


def lines(players: int) -> Cases:
    def one(dice: Dice, me: int) -> Case:
        movers = [(me + step) % players for step in range(players + 1 + dice.below(2))]
        return {"movers, from the top": movers, "me": me, "values": [1 + dice.below(9), 10]}

    return lambda dice: [one(dice, 0), one(dice, 1)]


def probe_back_up(back_up: Function, case: Case) -> Answer:
    game = game_of({"_game": TWO})
    nodes = [Node(game, game.start(0))]
    for mover in case["movers, from the top"]:
        nodes.append(Node(game, nodes[0].state, nodes[-1]))
        nodes[-1].mover = mover
    for value in case["values"]:
        back_up(nodes[-1], value, case["me"])
    return {
        "visits, from the root": [n.visits for n in nodes],
        "totals, below it": [n.total for n in nodes[1:]],
    }


def trees(levels: list[int], cards: range = range(4, 8)) -> Cases:
    return with_each(turns(TWO, 0, cards, 4), **{"levels with no untried move": levels})


EXERCISES = [
    Exercise(
        id="14.1",
        title="one-step look-ahead",
        function="look_ahead",
        minutes=15,
        probe=probe_look,
        parts=[
            Part("two players", 2, both(turns(TWO, 0), turns(TWO, 1))),
            Part("three players", 1, both(turns(THREE, 0), turns(THREE, 1))),
        ],
    ),
    Exercise(
        id="14.2",
        title="UCB",
        function="ucb",
        minutes=10,
        probe=probe_ucb,
        parts=[
            Part("cashing in", 1, both(arms(explores=False), well_tried)),
            Part("exploring", 1, arms(explores=True)),
            Part("an arm that is new", 1, fresh_arms),
        ],
    ),
    Exercise(
        id="14.3",
        title="select and expand",
        function="descend",
        minutes=20,
        probe=probe_descend,
        parts=[
            Part("at the root", 1, trees([0])),
            Part("further down", 2, trees([1, 2, 3])),
            Part("the game is over", 1, trees([9], range(2, 3))),
        ],
    ),
    Exercise(
        id="14.4",
        title="back up",
        function="back_up",
        minutes=10,
        probe=probe_back_up,
        parts=[Part("two players", 1, lines(2)), Part("four players", 1, lines(4))],
    ),
]
