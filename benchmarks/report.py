"""Write the docs that come from the figures in data/.

python benchmarks/report.py
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from puzzlekit.arena.statistics import Estimate
from puzzlekit.draw.markup import figure
from puzzlekit.studies import claims, figures, measuring

ROOT = Path(__file__).parent.parent
FIGURES_OPENING = """# Measured figures

`python benchmarks/report.py` writes this page from `data/measured/`, which
`python benchmarks/strength.py GAME` fills by `data/runs.toml`. Each stored row also holds the
`puzzlekit` commands that give its games. All use seed 2026, which no training or tuning uses.

- Intervals are 95%: Wilson's for a share of wins, and Student's t for other means. With several
  training seeds, the interval is over those seeds. A mean with games that were cut off is too low.
- "ms a move" is mean CPU time, for the agent and the game together, on an AMD EPYC core. For the
  quickest agents it includes loading their code. In Sushi Go it is the mean over all four seats.
  [Speed](speed.md) has the other benchmarks.
- Rows that begin "twin" were played in Suika's fast engine.

The shipped weights come from these commands, each with `--out FILE`:

| File in `data/weights/` | `puzzlekit train` |
|---|---|
| `2048_td.npz` | `2048 online_td:games=1000000,trace=0.5,coherent_share=1,min_visits=1,rounding=8` |
| `tetris_best.json` | `tetris cross_entropy:generations=100,noise=0.2,population=150,elites=30,lowest=7 --option height=8` |
| `drop7_blitz.npz`, which also serves `stanford` | `drop7 neural_td:batches=30000,rounding=0.002 --option rules=blitz` |
| `drop7_classic.npz` | `drop7 neural_td:batches=3000,rounding=0.002 --option rules=classic` |
| `drop7_study.npz` | `drop7 td:games=30000,alpha=0.2,trace=0.2,rounding=0.01` |
| `drop7_dqn.npz` | `drop7 dqn` |
| `suika_best.json` | `suika cross_entropy` |
| `suika_outlook.npz` | `suika value_network` |
| `suika_dqn.npz` | `suika long_dqn` |
| `suika_distilled.npz` | `suika distillation` |
| `suika_q.json` | `suika q --option controls=cursor` |
"""  # noqa: E501
REPRODUCTION_METHOD = """## Method

`python benchmarks/report.py` writes this page from `data/`. [Measured figures](figures.md) says how
we measure, and [The games](games.md) gives our readings where a study is silent.

| To | Run |
|---|---|
| See these tables | `puzzlekit reproduce --stored` |
| Rerun them in minutes, with fewer games, and the slowest as stored | `puzzlekit reproduce` |
| Rerun one in full. It resumes, and takes `--scheduler` | `puzzlekit reproduce drop7 --full` |

- Intervals are 95%. A figure *matches* if the gap is within our interval and the study's own
  together. Where a study gives no number of games, ours alone counts. Sushi Go's quantiles match
  within a point. Among so many figures, a few will differ by chance.
- A very wide interval would match almost anything. So the verdict is *too few games* if ours
  reaches more than 20% of the published figure to either side, or for a share, 5 percentage points.
- A reason for a difference names its test, or says that it is a guess.
- Suika is played in pymunk, but for the rows that begin "twin". Those are played in the fast
  engine, and their DQNs trained for 100 games, not the study's 1,000.
"""
VERDICTS = ("matches", "too few games", "differs", "beaten")


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table in Markdown."""
    header, *body = ["| " + " | ".join(map(str, cells)) + " |" for cells in [heading, *rows]]
    rule = "|---" * len(heading) + "|"
    return "\n".join([header, rule, *body, ""])


def our_rows(game: str) -> dict[str, Any]:
    return dict(figures.stored("measured", game)["rows"])


def shown(value: float, row: claims.Row) -> str:
    """A figure of this row's kind: a percentage for wins, and otherwise a number."""
    return f"{value:.0%}" if row["measure"] == "win" else figure(value)


def shown_with_interval(estimate: Estimate, row: claims.Row) -> str:
    value, low, high = (shown(number, row) for number in estimate)
    return f"{value} ({low} to {high})"


# docs/figures.md


def figures_page() -> str:
    parts = [FIGURES_OPENING]
    heading = ("Agent", "Game", "Result", "Interval", "Games", "ms a move")
    for game in figures.games_with_figures("measured"):
        runs = measuring.runs()[game]
        rows = our_rows(game)
        names = [name for name in rows if not runs[name].get("superseded")]
        parts.append(f"## {game.capitalize()}\n")
        parts.append(table(heading, (figure_cells(name, rows[name]) for name in names)))
    return "\n".join(parts)


def figure_cells(name: str, row: claims.Row) -> list[str]:
    average = "median" if "median low" in row else "mean"
    estimate = claims.estimate_of(row, average)
    games = f"{row['games']:,}"
    if row["cut off"]:
        games += f" ({row['cut off']} cut off)"
    return [
        name,
        f"`{row['game']}`",
        f"{average} {row['measure']} {figure(estimate.value)}",
        f"{figure(estimate.low)} to {figure(estimate.high)}",
        games,
        f"{row['ms a move']:g}",
    ]


# docs/reproduction.md


def reproduction_page() -> str:
    studies = claims.studies()
    parts = ["# The studies, reproduced\n", "## In short\n"]
    parts += [summary(game, study) for game, study in studies.items()]
    parts += ["## Beside the best public results\n", records(), REPRODUCTION_METHOD]
    heading = ("Figure", "Published", "Ours", "Our row", "Games", "Verdict")
    for game, study in studies.items():
        rows = [
            (claim.name, claim.published, claim.ours, claim.row, f"{claim.games:,}", claim.verdict)
            for claim in claims.claims(game, our_rows(game))
        ]
        parts += [f"## {study['title']}\n", table(heading, rows)]
    return "\n".join(parts)


def summary(game: str, study: dict[str, Any]) -> str:
    """What matched, what did not and what we beat, with a count of the verdicts."""
    verdicts = [claim.verdict for claim in claims.claims(game, our_rows(game))]
    counts = Counter(kind for kind in VERDICTS for text in verdicts if text.startswith(kind))
    tally = ", ".join(f'{count} "{kind}"' for kind, count in counts.items())
    return (
        f"**{study['title']}.** Verdicts: {tally}.\n\n"
        f"- *Matched:* {study['matched']}\n"
        f"- *Did not match:* {study['differed']}\n"
        f"- *Beaten:* {study['beaten']}\n"
    )


def records() -> str:
    """A table of the best public results and ours, and then a line for each game that has none."""
    rows = []
    remarks = []
    for game, study in claims.studies().items():
        if "no_record" in study:
            remarks.append(f"{study['no_record']}\n")
        for record in study.get("records", []):
            row = our_rows(game)[record["ours"]]
            ours = claims.estimate_of(row, "mean")
            theirs = record["figure"]
            ours_shown = f"{shown_with_interval(ours, row)}, by the row `{record['ours']}`"
            cells = (shown(theirs, row), ours_shown, leader(theirs, ours), record["by"])
            rows.append((record["what"], *cells))
    heading = ("Measure", "Public best", "Ours", "Ahead", "Whose")
    return "\n".join([table(heading, rows), *remarks])


def leader(theirs: float, ours: Estimate) -> str:
    if theirs > ours.high:
        return "theirs"
    if theirs < ours.low:
        return "ours"
    return "level"


# README.md


def readme() -> str:
    """The README with a new table of headlines, and the rest left as it is."""
    heading = ("Study", "Measure", "Its best", "The kit's `best` (95% interval)")
    headlines = [headline_cells(game, study) for game, study in claims.studies().items()]
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    before, _, rest = text.partition(table(heading, []))
    after_the_old_table = re.sub(r"\A(\|.*\n)*", "", rest)
    return before + table(heading, headlines) + after_the_old_table


def headline_cells(game: str, study: dict[str, Any]) -> list[str]:
    names = study["headline"]
    ours = our_rows(game)[names["ours"]]
    if "stand_in" in names:
        average = "mean"
        stand_in = our_rows(game)[names["stand_in"]]
        theirs = f"{shown(stand_in[average], ours)}, by our run of its weights"
    else:
        published = figures.stored("published", game)["rows"][names["published"]]
        average = "mean" if "mean" in published else "median"
        theirs = shown(published[average], ours)

    measure = f"{average} {ours['measure']}"
    if ours["measure"] == "win":
        measure = "wins against three MCTS"
    if "height=10" in ours["game"]:
        measure += " on 10×10"
    result = shown_with_interval(claims.estimate_of(ours, average), ours)
    if ours["cut off"]:
        result += f", with {ours['cut off']} of {ours['games']} games cut off"
    return [study["title"], measure, theirs, result]


PAGES = {
    "docs/figures.md": figures_page,
    "docs/reproduction.md": reproduction_page,
    "README.md": readme,
}

if __name__ == "__main__":
    for name, make in PAGES.items():
        (ROOT / name).write_text(make(), encoding="utf-8", newline="\n")
