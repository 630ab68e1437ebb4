"""Sushi Go on one core.

python benchmarks/speed_sushigo.py
"""

import time

import numpy as np
from timing import rate

import puzzlekit as pk

if __name__ == "__main__":
    game = pk.make("sushigo")
    games = rate(lambda: len(pk.evaluate(game, "random", 200_000, jobs=1)))
    print(f"random games: {games:,.0f} a second")

    # `evaluate` averages over all four seats, so each agent is timed here on its own moves.
    played = [pk.play(game, "dps", seed, against="dps").states[:-1] for seed in range(10)]
    views = [game.view(state, game.player(state)) for states in played for state in states]
    for name in ("dps", "basic_mcts", "best"):
        agent = game.agent(name)
        rng = np.random.default_rng(0)
        agent(game, views[0], rng)  # so that compiling is left out
        started = time.process_time()
        for view in views:
            agent(game, view, rng)
        seconds = time.process_time() - started
        print(f"{name}: {1000 * seconds / len(views):.2g} ms a move")
