"""More answers that a learner might write, each as an edit of the solution."""

import functools

import pytest

import puzzlekit as pk
from puzzlekit.course import catalogue
from puzzlekit.course.building.source import Source

source_of = functools.cache(Source.read)

RESAMPLING = "    for _ in range(resamples):"
ENDS = "np.percentile(results, 2.5), np.percentile(results, 97.5)"
RANKING = "    order = sorted("
BREEDING = "    while len(genomes) < len(population):\n"
PARENTS = (
    "        mother = parents[rng.integers(len(parents))]\n"
    "        father = parents[rng.integers(len(parents))]\n"
)
A_CHILD = "mutate(crossover(mother, father, rng), rng)"
A_STEP = "next_state, reward = game.step(state, action, rng)"
LISTED = "sum(p * state_value(state) for p, state, _ in outcomes)"


def instead(line, *code):
    """An edit that puts this code before a line of the solution. It ends with its own return."""
    return line, "".join(f"    {each}\n" for each in code) + line


RIGHT = {
    "02.1 all resamples at once": instead(
        RESAMPLING,
        "drawn = rng.choice(scores, (resamples, len(scores)))",
        "return np.quantile(statistic(drawn, axis=1), [0.025, 0.975])",
    ),
    "02.3 one more than the whole part": ("math.ceil(", "1 + int("),
    "03.4 a large penalty for losing": ("-np.inf", "-1e6"),
    "03.4 a Choice": ("max(worths, key=worths.get)", "pk.Choice.best(worths)"),
    "04.1 a key on pairs": instead(
        RANKING,
        "pairs = sorted(zip(fitnesses, population), key=lambda pair: pair[0])",
        "return [genome.copy() for _, genome in pairs[::-1][:count]]",
    ),
    "04.2 a mask": ("child = mother.copy()", "return np.where(rng.random(3) < .5, mother, father)"),
    "04.4 an array": ("return genomes", "return np.array(genomes)"),
    "04.4 rng.choice": ("parents[rng.integers(len(parents))]", "rng.choice(parents)"),
    "06.1 nearly equal values": ("values[action] == top", "np.isclose(values[action], top)"),
    "06.1 rng.choice": ("best[rng.integers(len(best))]", "rng.choice(best)"),
    "06.2 rng.choice": ("actions[rng.integers(len(actions))]", "rng.choice(actions)"),
    "06.3 until it is lost": ("while game.actions(state)", "while not state.lost"),
    "07.2 greys left out": ("if code < heights[x]", "if code <= 7 and code < heights[x]"),
    "07.3 in place": (
        "return weights + alpha * error * x",
        "weights += alpha * error * x; return weights",
    ),
    "09.6 the truth of the list": ("outcomes is not None", "outcomes"),
    "03.6 int for round": ("round(", "int("),
    "03.6 a Choice": ("int(rng.integers(500))", "pk.Choice(rng.integers(500), {})"),
    "06.6 noughts and ones": ("return view[x] == held,", "return int(view[x] == held),"),
    "13.1 rng.choice": ("legal[rng.integers(len(legal))]", "rng.choice(legal)"),
    "13.2 one afterstate": (
        A_STEP,
        "after, reward = game.afterstate(state, action); next_state = game.chance(after, rng)[0]",
    ),
    "13.3 strictly less": ("gap <= 1", "gap < 1"),
    "13.4 no place twice": ("rng.integers(500, size=count)", "rng.choice(500, count, False)"),
    "13.4 twins in any order": ("twins[:count]", "rng.permutation(twins).tolist()[:count]"),
    "13.5 more than one turn": ("turns == 2", "turns > 1"),
}

WRONG = {
    "02.1 a 90% interval": (ENDS, "np.percentile(results, [5, 95])"),
    "02.1 shares for percentiles": (ENDS, "np.percentile(results, [0.025, 0.975])"),
    "02.1 the extremes": (ENDS, "min(results), max(results)"),
    "02.2 sizes of differences": (
        "np.array(first) - np.array(second)",
        "abs(np.subtract(first, second))",
    ),
    "02.2 divided by n": ("math.sqrt(len(differences))", "len(differences)"),
    "02.3 rounded to the nearest": ("math.ceil", "round"),
    "02.4 chosen by one game": ("np.mean(results[name][:half])", "max(results[name][:half])"),
    "02.4 the best of the second half": (
        "np.mean(results[chosen][half:])",
        "max(np.mean(s[half:]) for s in results.values())",
    ),
    "03.1 rows for columns": ("range(len(rows[0]))", "range(len(rows))"),
    "03.3 the last step left out": ("len(heights) - 1", "len(heights) - 2"),
    "03.3 empty columns left out": ("min(heights)", "min(h for h in heights if h)"),
    "03.4 the reward counted": ("worths[action] = sum(", "worths[action] = _ + sum("),
    "03.4 a losing move worth 0": ("-np.inf", "0"),
    "03.4 weights by their order": (
        "weights[name] * x[name] for name in weights",
        "w * n for w, n in zip(weights.values(), x.values())",
    ),
    "03.5 empty rows skipped": (
        "for row in rows)\n    down",
        "for row in rows if '#' in row)\n    down",
    ),
    "04.1 found again by fitness": instead(
        RANKING, "return [population[fitnesses.index(f)] for f in sorted(fitnesses)[::-1][:count]]"
    ),
    "04.1 a dict by fitness": instead(
        RANKING,
        "genomes = dict(zip(fitnesses, population))",
        "return [genomes[f] for f in sorted(genomes, reverse=True)[:count]]",
    ),
    "04.1 taken out of the population": instead(
        RANKING,
        "best = []",
        "for _ in range(count):",
        "    place = np.argmax(fitnesses)",
        "    best.append(population.pop(place)); fitnesses.pop(place)",
        "return best",
    ),
    "04.1 the fittest last": ("order[:count]", "order[:count][::-1]"),
    "04.2 one cut": (
        "child = mother.copy()",
        "cut = rng.integers(4); return np.append(mother[:cut], father[cut:])",
    ),
    "04.3 a normal step": ("rng.uniform(-step, step)", "rng.normal(0, step)"),
    "04.3 a relative step": ("+= rng.uniform", "*= 1 + rng.uniform"),
    "04.3 the rate turned round": ("< rate", "> rate"),
    "04.4 one couple for all": (BREEDING + PARENTS, PARENTS.replace("        ", "    ") + BREEDING),
    "04.4 the parents mutated": (
        A_CHILD,
        "crossover(mutate(mother, rng), mutate(father, rng), rng)",
    ),
    "04.4 the elites mutated": (
        "return genomes",
        "return [mutate(g, rng) for g in genomes[:elites]] + genomes[elites:]",
    ),
    "04.4 one parent": ("crossover(mother, father", "crossover(mother, mother"),
    "04.5 one variance for all genes": ("np.var(best, axis=0)", "np.var(best) + np.zeros(2)"),
    "06.1 luck from elsewhere": ("rng.integers(len(best))", "np.random.randint(len(best))"),
    "03.6 luck from elsewhere": ("rng.integers(500)", "np.random.randint(500)"),
    "06.1 the best starts at 0": ("max(values.values())", "max(0, *values.values())"),
    "06.2 full columns tried": ("actions[rng.integers(len(actions))]", "rng.integers(7)"),
    "06.2 each column in turn": ("rng.integers(len(actions))", "_ % len(actions)"),
    "06.2 the pair turned round": ("next_state, reward =", "reward, next_state ="),
    "06.2 the same luck each time": (
        "game.step(state, action, rng)",
        "game.step(state, action, 0)",
    ),
    "06.3 the last move not learned": (
        "        update(Q",
        "        if not next_state.lost: update(Q",
    ),
    "06.3 the score for the reward": (
        "action, reward, next_state)",
        "action, score + reward, next_state)",
    ),
    "06.4 known on the same move only": (
        "key in seen",
        "any(key in k[move : move + 1] for k in games[: reached[0] - 1])",
    ),
    "06.5 only the next columns": ("while 0 <= x < 7", "if 0 <= x < 7"),
    "07.1 just opened counted as cracked": ("code - 1", "min(code, 9) - 1"),
    "07.2 the row one too high": ("] > y", "] > y + 1"),
    "07.3 the error found anew for each weight": instead(
        "    error = target",
        "for i in range(len(x)): weights[i] += alpha * (target - weights @ x) * x[i]",
        "return weights",
    ),
    "07.4 greed on everything": (
        "alive + greed * math.log(1 + points, 7)",
        "greed * (alive + math.log(1 + points, 7))",
    ),
    "09.6 outcomes not weighted": (LISTED, "np.mean([state_value(s) for _, s, _ in outcomes])"),
    "09.6 one sample, repeated": (
        "[game.chance(after, rng)[0] for _ in range(samples)]",
        "[game.chance(after, rng)[0]] * samples",
    ),
    "09.6 the extra rewards counted": instead(
        "    tried =",
        "tried = [game.chance(after, rng) for _ in range(samples)]",
        "return np.mean([state_value(state) + extra for state, extra in tried])",
    ),
    "03.6 the next circle's twins": ("state.held", "state.next"),
    "03.6 not rounded": ("round(", "float("),
    "03.6 never the last twin": ("len(twins))", "max(1, len(twins) - 1))"),
    "03.6 only the middle of the box": ("integers(500)", "integers(100, 400)"),
    "06.6 through the left wall": ("view[x::-1]", "(view[x], *view[x - 1 :: -1])"),
    "06.6 the left read from the wall": ("view[x::-1]", "(view[x], *view[:x])"),
    "06.6 the floor skipped": ("kind != view[x]", "kind not in (0, view[x])"),
    "06.6 a wall counts as what is under": ("), 0) == held", "), view[x]) == held"),
    "13.1 moves for points": ("total += reward", "total += 1"),
    "13.1 one move": ("while legal", "if legal"),
    "13.1 never the last action": ("integers(len(legal))", "integers(max(1, len(legal) - 1))"),
    "13.2 the median": instead(
        "    values = {}",
        "steps = lambda a: [game.step(state, a, rng) for _ in range(rollouts)]",
        "worth = lambda a: np.median([r + rollout(game, s, rng) for s, r in steps(a)])",
        "return {a: worth(a) for a in game.actions(state)}",
    ),
    "13.2 one total for all": ("        total = 0", "        total = sum(values.values())"),
    "13.2 from the old state": ("game, next_state, rng", "game, state, rng"),
    "13.3 centres for tops": ("circle.y + circle.radius", "circle.y"),
    "13.3 an empty box forgotten": (", default=0", ""),
    "13.3 no pixel for the height": ("height(before) + 1", "height(before)"),
    "13.3 no pixel for a touch": ("gap <= 1", "gap <= 0"),
    "13.3 three pixels for a touch": ("gap <= 1", "gap <= 3"),
    "13.3 any larger type": ("== last.type + 1", "> last.type"),
    "13.3 the type below too": ("other.type == last.type + 1", "abs(other.type - last.type) == 1"),
    "13.3 one touch at most": (
        "reward += other.type == last.type + 1 and gap <= 1",
        "if other.type == last.type + 1 and gap <= 1: return reward + 1",
    ),
    "13.3 one merge at most": ("3 * (len(before", "3 * min(1, len(before"),
    "13.4 more twins than count": ("twins[:count]", "twins"),
    "13.4 twins never cut": ("(twins + anywhere)[:count]", "twins + anywhere[len(twins) :]"),
    "13.4 twins last": ("twins + anywhere", "anywhere + twins"),
    "13.4 a narrow box": ("integers(500,", "integers(count,"),
    "13.4 one place repeated": (
        "rng.integers(500, size=count).tolist()",
        "[int(rng.integers(500))] * count",
    ),
    "13.5 judged from the start": ("turn_reward(after, later)", "turn_reward(state, later)"),
    "13.1 fixed luck": ("len(legal))], rng)", "len(legal))], 0)"),
    "13.5 fixed luck": ("model.step(state, x, rng)", "model.step(state, x, 0)"),
    "09.4 never shallower": ("depth - 1", "depth"),
    "09.5 never shallower": ("depth - 1", "depth"),
    "00.1 the agent ignored": ("agent(game, state, rng)", "game.actions(state)[0]"),
    "00.2 never up": (', "up")', ")"),
    "01.1 only as text": ("actions[rng.integers(len(actions))]", "str(rng.choice(actions))"),
    "13.5 the same place again": ("second_drop(after, rng)", "x"),
    "13.5 the game's points added": ("turn_reward(state, after)", "turn_reward(state, after) + _"),
}


def edited(name, old, new):
    exercise = catalogue.find(name.split()[0])
    source = source_of(exercise.lesson)
    cell = source.answer_cell(exercise.id)
    assert old in cell
    return exercise, source.run(cell.replace(old, new))[exercise.function]


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_answer_is_accepted(name):
    exercise, answer = edited(name, *RIGHT[name])
    verdict = pk.check(exercise.id, answer)
    assert verdict.status == "right", verdict


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_answer_is_refused(name):
    exercise, answer = edited(name, *WRONG[name])
    verdict = pk.check(exercise.id, answer)
    assert verdict.status == "wrong"
    assert "NameError" not in repr(verdict)


def test_a_long_report_is_cut_down_to_what_is_wrong():
    exercise, answer = edited("13.4", "(twins + anywhere)[:count]", "anywhere")
    told = repr(pk.check(exercise.id, answer))
    assert "got:      twins always tried: 0" in told
    assert "how many" not in told
