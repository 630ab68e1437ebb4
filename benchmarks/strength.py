"""Measure the rows of data/runs.toml, and keep the figures in data/measured/.

python benchmarks/strength.py 2048                 every row of one game
python benchmarks/strength.py 2048 best td         only these rows
"""

import argparse

from puzzlekit.core.files import shipped
from puzzlekit.studies import measuring

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure the built-in agents.")
    parser.add_argument("game", choices=list(measuring.runs()))
    parser.add_argument("rows", nargs="*", help="Only the rows whose names start so.")
    arguments = parser.parse_args()
    for name, run in measuring.runs()[arguments.game].items():
        if name.startswith(tuple(arguments.rows or [""])):
            row = measuring.measure(run.get("game", arguments.game), run)
            print(name, row, flush=True)
            measuring.save_row(shipped("data") / "measured", arguments.game, name, row)
