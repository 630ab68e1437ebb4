# %% [markdown]
# In this project you write four algorithms from empty cells: value iteration, policy iteration,
# Q-learning and SARSA. You then find out which rewards make an optimal agent careful, greedy or
# impatient. At the end you design a learner of your own, for a maze in which plain Q-learning fails.
#
# Run the three cells below, click the maze, and steer with the arrow keys. On an exit or a pit, press
# Enter. The floor is very slippery. This is your class's **hard maze**. You can see all of it, but your last
# agent will have to learn it without seeing it.

# %%
import numpy as np
from IPython.display import display

import puzzlekit as pk

# %%
variant = pk.variant("P1", "default")

# %%
hard = variant["hard maze"]
hard_maze = pk.make("maze", layout=hard["layout"], noise=hard["noise"])
pk.play_yourself(hard_maze, seed=1)

# %% [markdown]
# ## What you will hand in
#
# | Sitting | Exercises | You write | Points | Hours |
# |---|---|---|---|---|
# | 1 | P1.1 to P1.4 | value iteration and policy iteration | 21 | 2 |
# | 2 | P1.5 | settings that make the optimal policy take five routes | 15 | 1.5 |
# | 3 | P1.6, P1.7 | Q-learning and SARSA | 14 | 2 |
# | 4 | P1.8 | your own learner, for the hard maze | 12 | 2 |
#
# There are also five written questions, which a person marks.
#
# - **Points come from what your code does.** Each exercise has several parts, and each part earns its
#   own points. `pk.check` shows a case that fails. The grader tries other cases of the same kinds.
# - **Your class has its own mazes.** Do not change the cell that sets `variant`.
# - **The code must be yours.** An answer earns nothing if it calls `puzzlekit.agents`, a built-in agent,
#   `pk.train` or `pk.use`. You may paste in your own code from the lessons, and you may use `pk.Table`.
# - **Write helper functions** in the answer's cell, below the function. An answer may call your earlier
#   answers and their helpers. It should get everything else from its arguments.
# - After each exercise, a cell shows your code at work. It waits until that exercise's check has run
#   without an error. If you are stuck, `pk.hint("P1.1")` gives a hint.
#
# ## The games
#
# The checks use mazes and several other small games, so your algorithms may rely only on these calls.
#
# | Call | Returns |
# |---|---|
# | `game.start(rng)` | a starting state |
# | `game.actions(state)` | a tuple of the legal actions, which is empty in a terminal state |
# | `game.afterstate(state, action)` | `(after, reward)`: the player's half of a move |
# | `game.outcomes(after)` | a list of `(probability, next_state, extra_reward)`: what luck can do |
# | `game.step(state, action, rng)` | `(next_state, reward)`: one real move, with both rewards added up |
#
# States and actions can be the keys of a dict. A `pk.Table` is a dict in which anything that has not
# been stored counts as 0.
#
# A maze has three more rules. Each move pays the **step reward**. With the probability `noise`, a move
# slips to one of its two sides, and a move into a wall stays where it is. On an exit or a pit, the only
# action is `"exit"`, which pays the exit's points, or −10 in a pit, and ends the episode.
#
# For your own experiments, a maze also has these. Rows and columns are counted from 0, at the top left.
#
# | Call | Returns |
# |---|---|
# | `maze.states()`, `maze.state_at(row, column)` | all the states in which you can act; one of them |
# | `maze.draw_values(V, policy)`, `maze.draw_q(Q)` | a picture of values, with arrows if you give a policy |
# | `maze.draw_policy(policy)`, `maze.draw_path(states)` | a picture of a policy; of a route |
#
# The examples use the two mazes in the next cell.

# %%
corridor = pk.make("maze", layout="S.E", noise=0)
rooms = pk.make("maze", layout="rooms", noise=0.2)
pk.show({"corridor": corridor.start(0), "rooms": rooms.start(0)})

# %% [markdown]
# # Sitting 1: planning
#
# *About 2 hours. Look back at sitting 1 of lesson 05.*
#
# One thing is new here. In some of the checks' games, luck pays an `extra_reward`, and you must count it.
# Suppose that an action pays 2. With probability 0.7 it leads to a state worth 10. Otherwise it leads
# to a terminal state, and luck pays 5. With $\gamma = 0.5$, its action value is
#
# $$Q = 2 + 0.7 \times (0 + 0.5 \times 10) + 0.3 \times (5 + 0.5 \times 0) = 7$$
#
# The extra reward belongs to this move, so it is not discounted. Three exercises need this calculation,
# so write it once, as a helper.
#
# ### Exercise P1.1
#
# Write value iteration. Start with every value at 0, make `sweeps` sweeps, and return the values as a
# `pk.Table`. `states` lists every state in which one can act. It may also list terminal states. A
# terminal state is worth 0, whether it is listed or not.
#
# You may fill a new table in each sweep, or change one table **in place**. The diagram shows how the two
# ways differ after a few sweeps. Both are accepted.
#
# ```python
# V = sweep_values(corridor, corridor.states(), 0.9, 3)
# V[corridor.start(0)]  # should give about 8.1
# ```

# %% [markdown] diagram="two_ways_to_sweep"
# With two tables, the exit's value travels one cell in each sweep. In place, a cell can use a value that
# was written earlier in the same sweep, so it may travel faster. Both ways end with the same values.


# %% exercise="P1.1"
def sweep_values(game: pk.Game, states: list, gamma: float, sweeps: int) -> pk.Table:
    """The value of each state, after so many sweeps of value iteration."""
    ### BEGIN SOLUTION
    V = pk.Table()
    for _ in range(sweeps):
        new_V = pk.Table()
        for state in states:
            q_values = [q_value(game, V, state, action, gamma) for action in game.actions(state)]
            new_V[state] = max(q_values, default=0)
        V = new_V
    return V


def q_value(game: pk.Game, V: pk.Table, state, action, gamma: float) -> float:
    """The action's rewards, plus gamma times the expected value of the next state."""
    after, reward = game.afterstate(state, action)
    total = reward
    for probability, next_state, extra_reward in game.outcomes(after):
        total += probability * (extra_reward + gamma * V[next_state])
    return total


### END SOLUTION

# %%
pk.check("P1.1", sweep_values)

# %% [markdown]
# Watch your values spread through `rooms`.

# %%
if pk.ready("P1.1"):
    pictures = {}
    for sweeps in (2, 5, 9, 100):
        V = sweep_values(rooms, rooms.states(), 0.9, sweeps)
        pictures[f"after {sweeps} sweeps"] = rooms.draw_values(V)
    display(pk.show(pictures, scale=0.68))

# %% [markdown]
# ### Exercise P1.2
#
# Return the greedy policy for the table `V`. In this project, a policy is a dict from each state to its
# action. Leave out the terminal states. If several actions share the highest $Q$, any of them will do.
# `V` may hold any numbers, and need not be the optimal values.
#
# ```python
# V = pk.Table({corridor.state_at(0, 1): 4})
# policy = greedy_policy(corridor, corridor.states(), V, 0.9)
# policy[corridor.start(0)]  # should give "right"
# ```


# %% exercise="P1.2"
def greedy_policy(game: pk.Game, states: list, V: pk.Table, gamma: float) -> dict:
    """For each state that is not terminal, an action with the highest Q."""
    ### BEGIN SOLUTION
    policy = {}
    for state in states:
        q_values = {a: q_value(game, V, state, a, gamma) for a in game.actions(state)}
        if q_values:
            policy[state] = max(q_values, key=q_values.get)
    return policy
    ### END SOLUTION


# %%
pk.check("P1.2", greedy_policy)

# %% [markdown]
# Your two functions together solve a maze. Here is the optimal policy for the hard maze, and one episode
# of it. Is this the route that you took by hand?


# %%
def solve_maze(maze: pk.Game, gamma: float) -> tuple[pk.Table, dict]:
    """A maze's optimal values and policy, by your own functions."""
    V = pk.Table(sweep_values(maze, maze.states(), gamma, 300))
    return V, greedy_policy(maze, maze.states(), V, gamma)


def agent_for(policy: dict):
    """An agent that follows the policy, for `pk.play`."""

    def agent(game: pk.Game, state: pk.State, rng: np.random.Generator):
        return policy[state]

    return agent


if pk.ready("P1.1", "P1.2"):
    V, policy = solve_maze(hard_maze, hard["gamma"])
    display(hard_maze.draw_values(V, policy))
    display(pk.play(hard_maze, agent_for(policy), seed=1, max_moves=100))

# %% [markdown]
# ### Exercise P1.3
#
# Return the value of each state *under the given policy*, as a `pk.Table`. The policy may be a poor one,
# and may never reach a terminal state. `gamma` is below 1, so its values are still finite. As before,
# `states` may list terminal states, which are not in `policy`.
#
# Each value must be within 0.01 of the exact one. You may sweep until no value changes by more than
# 0.000001. Or you may solve the linear equations, one for each state, with `np.linalg.solve`.
#
# ```python
# left, middle, end = corridor.states()
# policy = {left: "left", middle: "right", end: "exit"}
# V = evaluate_policy(corridor, corridor.states(), policy, 0.9)
# V[left], V[middle]  # should give about (0.0, 9.0)
# ```


# %% exercise="P1.3"
def evaluate_policy(game: pk.Game, states: list, policy: dict, gamma: float) -> pk.Table:
    """The value of each state, if one always follows the policy."""
    ### BEGIN SOLUTION
    V = pk.Table()
    while True:
        largest_change = 0.0
        for state in policy:
            value = q_value(game, V, state, policy[state], gamma)
            largest_change = max(largest_change, abs(value - V[state]))
            V[state] = value
        if largest_change < 0.000001:
            return V
    ### END SOLUTION


# %%
pk.check("P1.3", evaluate_policy)

# %% [markdown]
# What is the policy "always go right" worth in `rooms`?

# %%
always_right = {}
for state in rooms.states():
    always_right[state] = "right" if "right" in rooms.actions(state) else "exit"

if pk.ready("P1.3"):
    V = evaluate_policy(rooms, rooms.states(), always_right, 0.9)
    display(rooms.draw_values(V, always_right))

# %% [markdown]
# ### Exercise P1.4
#
# Write policy iteration, starting from `policy`. Return a list of every policy that it goes through. The
# first is the one that you were given, and the last is optimal.
#
# `evaluate` and `improve` are functions, which take the same arguments as your `evaluate_policy` and
# `greedy_policy`. The check passes in its own, so a mistake in those two costs you nothing here.
#
# Stop when `improve` gives a policy that is *anywhere* in your list already. It is not enough to compare
# it with the last one. Where two actions are tied, rounding can favour each of them in turn, and then two
# optimal policies follow each other for ever.
#
# ```python
# left, middle, end = corridor.states()
# first = {left: "left", middle: "left", end: "exit"}
# policies = policy_rounds(corridor, corridor.states(), first, 0.9, evaluate_policy, greedy_policy)
# policies[0][left], policies[-1][left]  # should give ("left", "right")
# ```

# %% [markdown] diagram="policy_loop"
# One round of policy iteration evaluates a policy, and then improves it. The list holds each policy once,
# and ends when a round gives no new one.


# %% exercise="P1.4"
def policy_rounds(
    game: pk.Game, states: list, policy: dict, gamma: float, evaluate, improve
) -> list[dict]:
    """Each policy that policy iteration goes through, from the given one to an optimal one."""
    ### BEGIN SOLUTION
    policies = []
    while policy not in policies:
        policies.append(policy)
        V = evaluate(game, states, policy, gamma)
        policy = improve(game, states, V, gamma)
    return policies
    ### END SOLUTION


# %%
pk.check("P1.4", policy_rounds)

# %%
if pk.ready("P1.2", "P1.3", "P1.4"):
    states = rooms.states()
    policies = policy_rounds(rooms, states, always_right, 0.9, evaluate_policy, greedy_policy)
    pictures = {}
    for number, policy in enumerate(policies):
        V = evaluate_policy(rooms, states, policy, 0.9)
        pictures[f"policy {number}"] = rooms.draw_values(V, policy)
    display(pk.show(pictures, scale=0.68))

# %% [markdown] question="P1.q1"
# **Question 1.** How many rounds does your policy iteration need in `rooms`? Count the last round too,
# which gives no new policy. Find by experiment how many sweeps value iteration needs before its greedy
# policy is that same last policy. Does the smaller number show which method does less work? Explain.
#
# ### BEGIN SOLUTION
# Policy iteration needs only a few rounds, as the pictures show. Value iteration needs more sweeps than
# that, since the large exit's value must travel ten cells to reach the start. But the two numbers count
# different things. Each round holds a whole policy evaluation, which is many sweeps or a system of
# equations. A fair comparison counts backups, such as the calls of `game.afterstate`. A sweep of policy
# evaluation makes one backup in each state, and a sweep of value iteration makes one for each action.
# ### END SOLUTION

# %% [markdown]
# # Sitting 2: five routes
#
# *About 1.5 hours. If you have restarted the kernel, click this text and choose Run > Run All Above
# Selected Cell.*
#
# So far you were given the rewards, and you found the behaviour. A designer of agents has the opposite
# problem: they know what behaviour they want, and must find rewards that produce it. This is called
# **reward design**. Here you choose three numbers, which we call a *setting*.
#
# | Number | Lowest | Highest | What it does |
# |---|---|---|---|
# | `gamma` | 0.5 | 0.95 | A low discount factor favours near exits. |
# | `noise` | 0 | 0.4 | A slippery floor makes it dangerous to pass a pit. |
# | `step_reward` | −0.5 | 0.5 | Below 0, each move costs points. Above 0, it pays to take longer. |
#
# A setting has an optimal policy. Its *route* is where that policy goes from the start, in an episode in
# which it happens never to slip. The policy still *expects* to slip, so the noise changes the route.

# %% [markdown] diagram="four_settings"
# One maze has four different routes under four settings. An impatient agent takes the near exit, a
# patient one takes the large exit, noise sends it to the safe exit, and a step reward makes it stay.

# %% [markdown]
# Many settings give the same route, so each route has a whole region of settings. To find a region, ask
# what is wrong with the route that you have. Is its exit too near, or too far? Is it too bold, or too
# careful? Then change the one number that works against that. If one value is too low and another too
# high, try the value halfway between them. If halfway fails too, move two numbers together, such as a
# lower gamma with a higher step reward.

# %% [markdown] diagram="map_of_settings"
# A map of the settings for the same maze, with a step reward of 0. The region of the safe exit lies where
# gamma is too high for the near exit, and the noise is too high for the large one.

# %% [markdown]
# Here are your class's five routes. Each has a maze of its own.


# %%
def draw_moves(maze: pk.Game, moves: list[str]):
    """A picture of where these moves lead from the start, if none of them slips."""
    dry_maze = pk.make("maze", layout=maze.layout, noise=0)
    states = [dry_maze.start(0)]
    for move in moves:
        next_state, _ = dry_maze.step(states[-1], move, 0)
        states.append(next_state)
    return maze.draw_path(states)


for name, route in variant["routes"].items():
    maze = pk.make("maze", layout=route["layout"])
    display(pk.show({f"{name}. {route['words']}": draw_moves(maze, route["moves"])}, scale=0.7))

# %% [markdown]
# `try_setting` solves a route's maze with your functions from sitting 1. It shows the values and the
# arrows, which tell you how near the policy is to another choice. Call it as often as you like.


# %%
def try_setting(name: str, gamma: float, noise: float, step_reward: float) -> None:
    """Show the optimal values and policy in the maze of one route."""
    route = variant["routes"][name]
    maze = pk.make("maze", layout=route["layout"], noise=noise, step_reward=step_reward)
    V, policy = solve_maze(maze, gamma)
    caption = f"Route {name} should go: {', '.join(route['moves'])}."
    display(pk.show({caption: maze.draw_values(V, policy)}, scale=0.72))


if pk.ready("P1.1", "P1.2"):
    try_setting("A", gamma=0.9, noise=0.2, step_reward=0)

# %% [markdown]
# ### Exercise P1.5
#
# Return a dict that gives each route's letter a setting, such as `{"A": (0.9, 0.2, 0.0), "B": None}`. The
# order is `(gamma, noise, step_reward)`. Write the numbers themselves into your answer, even if you found
# them with a loop.
#
# - Any setting within the ranges is right if it gives exactly the drawn route. Two decimal places are
#   enough.
# - Each move of the route must be the *only* best move in its cell. A tie does not count.
# - One or two of the five routes are impossible: no setting within the ranges gives them. For those,
#   answer `None`. Question 2 asks you why.
# - Leave a route out of the dict while you are unsure of it. `None` is marked only when you have at
#   least one right setting for each `None` that you give. The check then says whether it is right, but
#   not why. Finding the reason is your work in question 2.
#
# You may see an arrow that points at a wall, opposite a pit. That is no bug. A move never slips
# backwards, so that agent is quite safe, and it waits until a slip carries it along. This does not count
# as taking the route.
#
# ```python
# sorted(route_settings())  # should give ["A", "B", "C", "D", "E"]
# ```


# %% exercise="P1.5"
def route_settings() -> dict[str, tuple[float, float, float] | None]:
    """For each route, a setting (gamma, noise, step_reward) that gives it, or None."""
    ### BEGIN SOLUTION
    found = {}
    found["A"] = (0.83, 0.16, 0.45)
    found["B"] = None
    found["C"] = (0.86, 0.09, 0.4)
    found["D"] = None
    found["E"] = (0.9, 0.08, -0.15)
    return found
    ### END SOLUTION


# %%
pk.check("P1.5", route_settings)

# %%
if pk.ready("P1.1", "P1.2", "P1.5"):
    for name, setting in route_settings().items():
        if setting is not None:
            try_setting(name, *setting)

# %% [markdown]
# How can one argue about every setting at once? Take the maze `3..S..5`, a corridor with an exit at each
# end. No setting gives the route to the 3, for this reason.
#
# 1. Take any plan that goes left to the 3. Its *mirror image* is the same plan with left and right swapped.
# 2. The mirror image takes just as many moves, and slips just as often, whatever the setting.
# 3. But it ends at the 5. So it is worth more, and the plan that goes left is not optimal.
#
# The two sides of your mazes may also differ in their pits. You may use this fact: within the ranges, a
# slip into a wall is never worse than a slip into a pit. Even staying in the maze for ever costs at most
# 0.5 / (1 − 0.95) = 10 points, which is what a pit costs.

# %% [markdown] question="P1.q2"
# **Question 2.** Choose one route for which you answered `None`. Give a convincing argument that no setting
# within the ranges gives it. It is not enough to say that you tried many. Then choose a route that is
# possible, and explain what each of your three numbers does for it.
#
# ### BEGIN SOLUTION
# In the maze of an impossible route, the two sides have the same shape. Each exit of the other side pays
# at least as much as its mirror image, and the image of the goal pays more. That side also has no pit
# where the route's side has a wall. A wall is never worse than a pit, because even staying for ever costs
# at most 0.5 / (1 − 0.95) = 10. So an agent on the other side can copy any plan in mirror image and do at
# least as well, and it does better than a plan that may end at the goal. Left and right slip to the same
# cells, so the move towards the other side is better, whatever the setting.
#
# For a possible route, a good answer names the rival that each number defeats. For example, gamma is
# high enough to pass the near exit, and the noise is high enough to spoil a larger exit behind pits.
# ### END SOLUTION

# %% [markdown]
# # Sitting 3: learning
#
# *About 2 hours. Look back at lesson 05 for Q-learning, and at lesson 06 for SARSA. If you have restarted
# the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# From here on you have no model. Use only `game.start`, `game.actions` and `game.step`. The two learners
# differ from those of the lessons in two ways.
#
# First, the budget is a number of *moves*, because a poor policy can make one episode last very long.
#
# Second, the learning rate and the probability of exploring may change as the learner gains experience.
# A rule for such a change is called a **schedule**. So `alpha` and `epsilon` are functions of a count.
#
# - `epsilon(made)` is the probability of exploring in the next move. `made` is the number of moves made
#   so far, in all episodes together. It starts at 0.
# - `alpha(tries)` is the learning rate for one update. `tries` is the number of times that this action
#   has been taken in this state, this time included. It starts at 1.

# %% [markdown] diagram="two_counts"
# Five moves in two episodes. The count for epsilon goes up with every move. The count for alpha goes up
# only when the same action is taken in the same state again. Neither starts again with a new episode.

# %% [markdown]
# ### Exercise P1.6
#
# Write Q-learning. Return a `pk.Table` with the keys `(state, action)`, whose estimates start at 0.
#
# - Call `game.step` exactly `moves` times, and make one update for each. Start a new episode whenever one
#   ends, and at no other time. The last episode may be left unfinished.
# - When you explore, choose among all legal actions, the best one included. Otherwise take an action with
#   the highest estimate. You may break ties in any way.
# - Take your luck from `rng`, as in `rng.random()` and `rng.integers(n)`, and pass it to the game.
#
# The check notes the moves that you make, and works out what Q-learning should learn from them. Its last
# two parts run this same function on the two other games that you will meet below.
#
# In the example, `lambda tries: 0.5` is a short way to write a function that always returns 0.5.
#
# ```python
# rng = np.random.default_rng(0)
# Q = train_q(corridor, 2000, 0.9, lambda tries: 0.5, lambda made: 1.0, rng)
# Q[corridor.start(0), "right"]  # should give about 8.1
# ```


# %% exercise="P1.6"
def train_q(
    game: pk.Game, moves: int, gamma: float, alpha, epsilon, rng: np.random.Generator
) -> pk.Table:
    """The estimates Q[state, action], after so many moves of Q-learning."""
    ### BEGIN SOLUTION
    Q = pk.Table()
    tries = pk.Table()
    state = game.start(rng)
    for made in range(moves):
        action = choose_action(game, Q, state, epsilon(made), rng)
        next_state, reward = game.step(state, action, rng)

        best_next = max((Q[next_state, a] for a in game.actions(next_state)), default=0)
        target = reward + gamma * best_next
        tries[state, action] += 1
        Q[state, action] += alpha(tries[state, action]) * (target - Q[state, action])

        state = next_state if game.actions(next_state) else game.start(rng)
    return Q


def choose_action(game: pk.Game, Q: pk.Table, state, epsilon: float, rng: np.random.Generator):
    """The ε-greedy choice. Ties are broken at random."""
    options = game.actions(state)
    if rng.random() >= epsilon:
        highest = max(Q[state, action] for action in options)
        options = [action for action in options if Q[state, action] == highest]
    return options[rng.integers(len(options))]


### END SOLUTION

# %%
pk.check("P1.6", train_q)

# %% [markdown]
# Watch your estimates grow in the small maze of lesson 05. The best action of each cell is in bold.


# %%
def falling_rate(tries: int) -> float:
    """1 on the first try, 0.5 on the 11th, and 0.1 on the 91st."""
    return 10 / (9 + tries)


def often(made: int) -> float:
    """Explore in three moves out of ten."""
    return 0.3


if pk.ready("P1.6"):
    classic = pk.make("maze", layout="classic", noise=0.2)
    pictures = {}
    for moves in (200, 20_000):
        Q = train_q(classic, moves, 0.9, falling_rate, often, np.random.default_rng(0))
        pictures[f"after {moves:,} moves"] = classic.draw_q(Q)
    display(pk.show(pictures, scale=0.88))

# %% [markdown]
# ## The same learner in two other games
#
# Your function knows nothing about mazes, so it needs no change for another game. The first is 2048 on a
# board of 2×2 cells. The second is three in a row on a board of 4×3, against an opponent who starts, and
# moves at random. A win pays 1, and a loss pays −1. That game has two players, but the class below makes
# the opponent's move a part of the luck. To your learner, it is then just another MDP.


# %%
class AgainstRandom(pk.Game):
    """Three in a row, as a game for one player. Seat 0 is the opponent, and we are seat 1."""

    name = "three in a row"
    board = pk.make("four", width=4, height=3, connect=3)

    def start(self, rng):
        column = pk.Dice(rng).below(4)
        state, _ = self.board.afterstate(self.board.start(rng), column)
        return state

    def actions(self, state):
        return self.board.actions(state)

    def afterstate(self, state, action):
        after, _ = self.board.afterstate(state, action)
        return after, self.board.scores(after)[1]

    def outcomes(self, after):
        replies = self.board.afterstates(after)
        if not replies:
            return [(1.0, after, 0)]
        return [(1 / len(replies), state, self.board.scores(state)[1]) for _, state, _ in replies]

    def parse(self, text):
        return self.board.parse(text)


# %% [markdown]
# Your learner gets 30,000 moves in each game, with the same schedules. Then it stops exploring, and plays
# 500 new games. In the replays, you can see its estimate of each action.


# %%
def greedy_agent(Q: pk.Table):
    """An agent that always takes the action with the highest estimate."""

    def agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
        values = {action: Q.get((state, action), 0) for action in game.actions(state)}
        return pk.Choice.best(values)

    return agent


if pk.ready("P1.6"):
    for game in (pk.make("2048-mini"), AgainstRandom()):
        Q = train_q(game, 30_000, 0.99, falling_rate, often, np.random.default_rng(0))
        print(f"{game.name}: the table has {len(Q):,} estimates.")
        agents = {"your Q-learner": greedy_agent(Q), "random": "random"}
        display(pk.compare(game, agents, games=500, jobs=1))
        display(pk.play(game, greedy_agent(Q), seed=1))

# %% [markdown] question="P1.q3"
# **Question 3.** Your learner has played three in a row only against a random opponent. Are its estimates
# the values of perfect play? What may go wrong if it now plays a strong opponent, and why?
#
# ### BEGIN SOLUTION
# No. The opponent is a part of the transition probabilities, so the estimates approach the best returns
# *against a random player*. A move that allows one winning reply out of four looks only a little risky,
# and a position that is lost against best play can look good. A strong opponent finds that reply every time. A new
# opponent makes a new MDP, whose optimal policy may be different.
# ### END SOLUTION

# %% [markdown]
# ### Exercise P1.7
#
# Write SARSA, with the same arguments, rules and result as `train_q`. The next action in each target must
# be the very one that you then take. The last move of the budget needs its update too, so choose a next
# action for it, although you will never take that one.
#
# You choose the next action just after a move. The count that you give `epsilon` for that choice may
# include this move, or leave it out. Either is accepted.
#
# In the example the agent always moves at random. SARSA learns the value of that, which is less than the
# 8.1 that Q-learning found.
#
# ```python
# rng = np.random.default_rng(0)
# Q = train_sarsa(corridor, 50_000, 0.9, falling_rate, lambda made: 1.0, rng)
# Q[corridor.start(0), "right"]  # should give about 5.1
# ```


# %% exercise="P1.7"
def train_sarsa(
    game: pk.Game, moves: int, gamma: float, alpha, epsilon, rng: np.random.Generator
) -> pk.Table:
    """The estimates Q[state, action], after so many moves of SARSA."""
    ### BEGIN SOLUTION
    Q = pk.Table()
    tries = pk.Table()
    state = game.start(rng)
    action = choose_action(game, Q, state, epsilon(0), rng)
    for made in range(1, moves + 1):
        next_state, reward = game.step(state, action, rng)

        if game.actions(next_state):
            next_action = choose_action(game, Q, next_state, epsilon(made), rng)
            target = reward + gamma * Q[next_state, next_action]
        else:
            target = reward
        tries[state, action] += 1
        Q[state, action] += alpha(tries[state, action]) * (target - Q[state, action])

        if not game.actions(next_state):
            next_state = game.start(rng)
            next_action = choose_action(game, Q, next_state, epsilon(made), rng)
        state, action = next_state, next_action
    return Q
    ### END SOLUTION


# %%
pk.check("P1.7", train_sarsa)

# %% [markdown]
# Both of your learners now walk beside a cliff, where each move costs 1 point and a fall costs 50. The
# floor is not slippery, so the only danger is the learner's own exploring. The pictures show where each
# goes once it has stopped exploring.
#
# *Predict: which learner keeps further from the edge?*

# %%
if pk.ready("P1.6", "P1.7"):
    cliff = pk.make("maze", layout="cliff", noise=0, step_reward=-1, pit_reward=-50)
    pictures = {}
    for name, train in {"Q-learning": train_q, "SARSA": train_sarsa}.items():
        Q = train(cliff, 40_000, 0.95, falling_rate, often, np.random.default_rng(0))
        replay = pk.play(cliff, greedy_agent(Q), seed=0, max_moves=50)
        pictures[name] = cliff.draw_path(replay.states)
    display(pk.show(pictures, scale=0.72))

# %% [markdown] question="P1.q4"
# **Question 4.** Explain the two routes from the two targets. Which learner would you put in a real robot
# that must go on exploring while it works? What would SARSA learn in the end if `epsilon` fell slowly to 0?
#
# ### BEGIN SOLUTION
# Q-learning's target uses the best next action, so it values the edge as if it would never make a random
# move there, and takes the shortest route. SARSA's target uses the action that is really taken, which is
# sometimes a step into a pit. So cells at the edge get low values, and it keeps away. A robot that goes on
# exploring should use SARSA, which counts the cost of that. If epsilon falls to 0 slowly enough, the policy
# that SARSA follows becomes the greedy one, and it too ends with the shortest route.
# ### END SOLUTION

# %% [markdown]
# # Sitting 4: the hard maze
#
# *About 2 hours. If you have restarted the kernel, click this text and choose Run > Run All Above Selected
# Cell.*
#
# The hard maze has a small exit near the start, and a large one far away. Your learner gets a small
# budget of moves, and must then hand in a policy. Its score is the exact value of that policy at the
# start, as a percentage of the optimal value. So 100 is perfect. The rewards that it earns or loses while
# it is learning do not count.
#
# The next cell prints your class's budget and the three rungs of the ladder. The one after it tries your `train_q`.

# %%
print(f"The budget is {hard['moves']:,} moves, and gamma is {hard['gamma']}.")
for rung, needed in hard["rungs"]:
    print(f"The rung '{rung}' needs a mean score of {needed}.")


# %%
def show_score(policy: dict) -> None:
    """Draw a policy for the hard maze, with its exact values and its score."""
    states = hard_maze.states()
    whole_policy = {state: policy.get(state, hard_maze.actions(state)[0]) for state in states}
    V = evaluate_policy(hard_maze, states, whole_policy, hard["gamma"])
    optimal_V, _ = solve_maze(hard_maze, hard["gamma"])
    start = hard_maze.start(0)
    caption = f"This policy scores {100 * V[start] / optimal_V[start]:.0f}."
    display(pk.show({caption: hard_maze.draw_values(V, whole_policy)}, scale=0.8))


if pk.ready("P1.1", "P1.2", "P1.3", "P1.6"):
    rng = np.random.default_rng(0)
    Q = train_q(hard_maze, hard["moves"], hard["gamma"], falling_rate, often, rng)
    agent = greedy_agent(Q)
    show_score({state: agent(hard_maze, state, rng).action for state in hard_maze.states()})

# %% [markdown]
# An ε-greedy learner usually finds the small exit first, and from then on it keeps going back there. To
# reach the large exit, it would need many lucky random moves in a row. Here are four ideas for doing
# better. You need not use them all.
#
# - **Other schedules.** Explore a lot at first. Let the learning rate fall, so that one slip does not undo
#   what many moves have taught. This helps the other ideas, but alone it does not reach the second rung.
# - **Optimistic initial values.** Start every estimate high. Then an action that has not been tried looks
#   better than one that has, and even a greedy learner seeks out what it does not know. The start must not
#   be too high, though. Q-learning lowers an estimate only a little with each move, so the budget may end
#   before the estimates are near the truth. If your score is very low, try a lower start.
# - **Use each move more than once.** Moves are scarce, but thinking is free. Keep your moves in a list, and
#   repeat their updates later.
# - **Learn a model.** Count where each action has led, and what it paid. The counts estimate the transition
#   probabilities, so you can plan as in sitting 1. This is **model-based reinforcement learning**.
#
# ### Exercise P1.8
#
# Learn the game in any way that you like, and return a policy as a dict from state to action. A state that
# you leave out gets its first legal action.
#
# - You may call `game.step` at most `moves` times. Each move must start from the state that the latest
#   `game.step` or `game.start` returned. You may call `game.start` at any time.
# - The check gives you the hard maze in disguise, with only `start`, `actions` and `step`. Its states and
#   actions are whole numbers, which are shuffled anew in each run. Use them only as keys, so that your
#   function also runs in an ordinary maze. You may rely on this: no episode pays more than 10.
# - The check makes 20 runs, and takes the mean of their scores. Each rung that you reach earns 4 points.
#   Keep one run under about one second.
#
# ```python
# policy = learn_policy(corridor, 500, 0.9, np.random.default_rng(0))
# policy[corridor.start(0)]  # should give "right"
# ```

# %% [markdown] diagram="disguise"
# You can see the maze, but your learner sees only shuffled numbers. It must find out by trying which
# action leads where, so a policy that was worked out in advance is of no use to it.


# %% exercise="P1.8"
def learn_policy(game: pk.Game, moves: int, gamma: float, rng: np.random.Generator) -> dict:
    """A policy that has been learned from at most so many moves."""
    ### BEGIN SOLUTION
    model = LearnedModel(game, gamma)
    state = game.start(rng)
    for made in range(moves):
        action = model.best_action(state)
        next_state, reward = game.step(state, action, rng)
        model.note(state, action, reward, next_state)
        model.back_up(state, action, TRIES_TO_TRUST)
        if made % MOVES_BETWEEN_SWEEPS == 0:
            model.sweep(TRIES_TO_TRUST)
        state = next_state if game.actions(next_state) else game.start(rng)

    # Exploring is over, so even an action with a single try is now judged by what it did.
    for _ in range(LAST_SWEEPS):
        model.sweep(tries_needed=1)
    return {state: model.best_action(state) for state, _ in model.results}


LARGEST_RETURN = 10.0
TRIES_TO_TRUST = 4
MOVES_BETWEEN_SWEEPS = 100
LAST_SWEEPS = 40


class LearnedModel:
    """R-max (Brafman and Tennenholtz, 2002): a rarely tried action is assumed to be the best."""

    def __init__(self, game: pk.Game, gamma: float) -> None:
        self.game = game
        self.gamma = gamma
        self.results = {}  # for each (state, action), how often each (reward, next state) followed
        self.Q = {}

    def estimate(self, state, action) -> float:
        return self.Q.get((state, action), LARGEST_RETURN)

    def value(self, state) -> float:
        return max((self.estimate(state, a) for a in self.game.actions(state)), default=0)

    def best_action(self, state):
        return max(self.game.actions(state), key=lambda action: self.estimate(state, action))

    def note(self, state, action, reward: float, next_state) -> None:
        counts = self.results.setdefault((state, action), pk.Table())
        counts[reward, next_state] += 1

    def back_up(self, state, action, tries_needed: int) -> None:
        counts = self.results[state, action]
        tries = sum(counts.values())
        if tries >= tries_needed:
            total = 0.0
            for (reward, next_state), count in counts.items():
                total += count * (reward + self.gamma * self.value(next_state))
            self.Q[state, action] = total / tries

    def sweep(self, tries_needed: int) -> None:
        for state, action in self.results:
            self.back_up(state, action, tries_needed)


### END SOLUTION

# %%
pk.check("P1.8", learn_policy)

# %% [markdown]
# Here is one run of your learner, in the maze without its disguise. Compare it with the optimal policy of
# sitting 1. Arrows that point the wrong way show where it has too little experience. Try other seeds too.

# %%
if pk.ready("P1.1", "P1.2", "P1.3", "P1.8"):
    policy = learn_policy(hard_maze, hard["moves"], hard["gamma"], np.random.default_rng(0))
    show_score(policy)

# %% [markdown] question="P1.q5"
# **Question 5.** Describe your learner in a few sentences. Then remove one of its ideas, and report the
# mean scores that `pk.check` shows with and without it. Why does the idea matter in this maze, and is the
# difference larger than luck could explain? Put the idea back before you hand in.
#
# ### BEGIN SOLUTION
# The worked learner counts the results of each action, and runs value iteration on those counts. It assumes
# that an action is worth 10 until it has tried it four times. So its plans lead it to the parts of the maze
# that it does not know yet. Without that optimism, nothing draws it towards the large exit. A good
# answer gives both mean scores, and compares their difference with their intervals.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - Value iteration and policy iteration reach the same optimal policy from a model, by different steps.
# - "Optimal" depends on the discount, the noise and the rewards. But some behaviour is optimal under no
#   setting, because another plan is better in every way.
# - Q-learning and SARSA need no model, and the same code learns any game that is small enough for a table.
# - When moves are scarce, it matters how a learner explores, and how much it learns from each move.
#
# Before you hand in, save the notebook and run `pk.validate("P1")` in a new cell. It marks the notebook as
# the grader will.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## What to read next
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 2.6 for
#   optimistic initial values, chapter 4 for dynamic programming, sections 6.4 and 6.5 for SARSA and
#   Q-learning, and section 8.2 for learning a model.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 17.1 shows
#   how the step reward changes a policy, and section 22.3 is about exploring.
#
# **Sources.** The idea of asking for the settings that give a route comes from the Pacman projects of John
# DeNero and Dan Klein, "Teaching Introductory Artificial Intelligence with Pac-Man" (2010). The cliff follows
# example 6.6 of Sutton and Barto.
