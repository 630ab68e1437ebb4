"""Write the docs that come from the figures in data/.

python benchmarks/report.py
"""

import re
from pathlib import Path
from typing import Any

from puzzlekit.draw.markup import figure
from puzzlekit.studies import claims, figures

ROOT = Path(__file__).parent.parent
HEAD = """# Measured figures

`python benchmarks/report.py` writes this page from `data/measured/`, which
`python benchmarks/strength.py GAME` fills by `data/runs.toml`. Each stored row also holds the `puzzlekit` commands that
give its games. All use seed 2026, which no training or tuning uses. Intervals are 95%: Wilson's for a
share of wins, and Student's t for other means. "ms a move" is mean CPU time, for the agent and the game
together, on an AMD EPYC core (in Suika's low box and against `empirical`, an Intel Xeon core);
for the quickest agents it includes loading their code. In Sushi Go it is the mean over all four seats. A mean with games that were
cut off is too low. The interval of a row with several training seeds is over those seeds.
[Speed](speed.md) has the other benchmarks.

The shipped weights come from these commands, each with `--out FILE`:

| File in `data/weights/` | `puzzlekit train` |
|---|---|
| `2048_td.npz` | `2048 td:network=large,coherence=true,games=200000,rounding=32` |
| `tetris_best.json` | `tetris cross_entropy:generations=100,noise=0.2,population=150,elites=30,lowest=7 --option height=8` |
| `drop7_RULES.npz` | `drop7 td:games=N,alpha=0.2,trace=0.2,rounding=0.01 --option rules=RULES`, where N is 30000 for `study`, 40000 for `classic`, and 400000 for the others |
| `suika_best.json` | `suika cross_entropy` |
| `suika_outlook.npz` | `suika value_network` |
| `suika_dqn.npz` | `suika long_dqn` |
| `drop7_dqn.npz` | `drop7 dqn` |
| `suika_q.json` | `suika q --option controls=cursor` |
"""  # noqa: E501
REPRODUCTION = """# The studies, reproduced

`python benchmarks/report.py` writes this page from `data/`. [Measured figures](figures.md) has the
method, and [The games](games.md) our readings where a study is silent.

| To | Run |
|---|---|
| See these tables | `puzzlekit reproduce --stored` |
| Rerun them in minutes, with fewer games, and the slowest as stored | `puzzlekit reproduce` |
| Rerun one in full. It resumes, and takes `--scheduler` | `puzzlekit reproduce drop7 --full` |

Intervals are 95%. A figure *matches* if the gap is within our interval and the study's own
together; where a study gives no number of games, within ours alone. Sushi Go's quantiles match
within a point. Among so many figures, a few will differ by chance. Rows that begin "twin" were
played in Suika's fast engine: there the DQN sweep trained for 100 games, not 1,000, and Monte
Carlo has only 6 games a row.
"""


def line(name: str, row: dict[str, Any]) -> str:
    centre, ends = ("median", "median ") if "median low" in row else ("mean", "")
    interval = f"{figure(row[f'{ends}low'])} to {figure(row[f'{ends}high'])}"
    games = f"{row['games']:,}" + (f" ({row['cut off']} cut off)" if row["cut off"] else "")
    result = f"{centre} {row['measure']} {figure(row[centre])}"
    return f"| {name} | `{row['game']}` | {result} | {interval} | {games} | {row['ms a move']:g} |"


def figures_page() -> str:
    parts = [HEAD]
    for game in figures.games_with_figures("measured"):
        rows = figures.stored("measured", game)["rows"]
        parts += [
            f"## {game.capitalize()}\n",
            "| Agent | Game | Result | Interval | Games | ms a move |",
        ]
        parts += ["|---|---|---|---|---|---|", *(line(*row) for row in rows.items()), ""]
    return "\n".join(parts)


def reproduction_page() -> str:
    parts = [REPRODUCTION]
    for game, study in claims.studies().items():
        parts += [
            f"## {study['title']}\n",
            "| Figure | Published | Ours | Our row | Games | Verdict |",
            "|---|---|---|---|---|---|",
        ]
        for claim in claims.claims(game, figures.stored("measured", game)["rows"]):
            cells = (
                claim.name,
                claim.published,
                claim.ours,
                claim.row,
                f"{claim.games:,}",
                claim.verdict,
            )
            parts.append(f"| {' | '.join(cells)} |")
        parts.append("")
    return "\n".join(parts)


def headline(game: str, study: dict[str, Any]) -> str:
    rows, names = figures.stored("measured", game)["rows"], study["headline"]
    ours = rows[names["ours"]]
    if "stand_in" in names:
        theirs, key, note = rows[names["stand_in"]], "mean", ", by our run of its weights"
    else:
        theirs, note = figures.stored("published", game)["rows"][names["published"]], ""
        key = "mean" if "mean" in theirs else "median"
    is_share, estimate = ours["measure"] == "win", claims.estimate_of(ours, key)
    published, value, low, high = (
        f"{n:.0%}" if is_share else figure(n) for n in (theirs[key], *estimate)
    )
    measure = "wins against three MCTS" if is_share else f"{key} {ours['measure']}"
    measure += " on 10×10" * ("height=10" in ours["game"])
    cut_off = f", with {ours['cut off']} of {ours['games']} games cut off" * bool(ours["cut off"])
    return (
        f"| {study['title']} | {measure} | {published}{note} | {value} ({low} to {high}){cut_off} |"
    )


def readme() -> str:
    """Its table of headlines is replaced, and the rest left as it is."""
    head = "| Study | Measure | Its best | The kit's `best` (95% interval) |\n|---|---|---|---|\n"
    table = "".join(f"{headline(*study)}\n" for study in claims.studies().items())
    before, _, rest = (ROOT / "README.md").read_text(encoding="utf-8").partition(head)
    return before + head + table + re.sub(r"\A(\|.*\n)*", "", rest)


PAGES = {
    "docs/figures.md": figures_page,
    "docs/reproduction.md": reproduction_page,
    "README.md": readme,
}

if __name__ == "__main__":
    for name, make in PAGES.items():
        (ROOT / name).write_text(make(), encoding="utf-8", newline="\n")
