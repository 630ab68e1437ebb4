"""A whole game, saved as a page: its size, and how soon Chromium shows a frame that can be used.

python benchmarks/saved_page.py                   # 10,000 moves of 2048, from a fresh seed
python benchmarks/saved_page.py --game tetris --agent dellacherie --moves 50000
"""

import argparse
import itertools
import secrets
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import puzzlekit as pk

CHROMIUMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
OPENINGS = 3
MOST_SEEDS = 20

# The player is usable once a click on "Step forward" has been drawn.
TIME_OF_FIRST_STEP = """async () => {
    document.querySelector('[aria-label^="Step forward"]').click();
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return [performance.now(), document.querySelector(".pk-counter").textContent];
}"""


def long_game(game: str, agent: str, moves: int, first_seed: int) -> pk.Replay:
    """The first game, from this seed on, that lasts for so many moves. 0 stands for any length."""
    for seed in itertools.islice(itertools.count(first_seed), MOST_SEEDS):
        replay = pk.play(game, agent, seed, max_moves=moves)
        if len(replay.actions) >= moves:
            return replay
    raise SystemExit(f"None of {MOST_SEEDS} games lasted {moves:,} moves.")


def seconds_to_open(browser: Browser, path: Path, moves: int) -> float:
    """From the start of loading, in a new tab that has nothing cached."""
    page = browser.new_page(offline=True)
    page.goto(path.as_uri())
    milliseconds, counter = page.evaluate(TIME_OF_FIRST_STEP)
    page.close()
    if counter != f"Move 1 of {moves:,}":
        raise SystemExit(f"After one step, the page says: {counter}")
    return float(milliseconds) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="2048")
    parser.add_argument("--agent", default="best")
    parser.add_argument("--moves", type=int, default=10_000, help="0 plays one game to its end")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9))
    options = parser.parse_args()

    replay = long_game(options.game, options.agent, options.moves, options.seed)
    moves = len(replay.actions)
    print(f"{replay!r}; {sum(map(bool, replay.values)):,} moves have values", flush=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder) / "game.html"
        started = time.process_time()
        replay.save(path)
        saving = time.process_time() - started
        print(f"The page is {path.stat().st_size / 1e6:.2f} MB, saved in {saving:.1f} CPU seconds.")
        chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
        browser = playwright.chromium.launch(executable_path=chromium)
        times = [seconds_to_open(browser, path, moves) for _ in range(OPENINGS)]
        each = ", ".join(f"{seconds:.2f}" for seconds in times)
        print(f"Its first usable frame comes after {statistics.median(times):.2f} s ({each}).")


if __name__ == "__main__":
    main()
