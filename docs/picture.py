"""Draw the README's picture: one position of each game, as the kit's agents played it.

python docs/picture.py
"""

from pathlib import Path

import puzzlekit as pk

HEIGHT, GAP = 220, 14
SHOTS = [
    (pk.make("2048"), "td", 2100),
    (pk.make("tetris", height=10), "study", 34),
    (pk.make("drop7"), "q", 38),
    (pk.make("suika", height=300), "weighted", 130),
    (pk.make("sushigo"), "dps", 48),
]


def main() -> None:
    parts, left = [], 0.0
    for game, agent, moves in SHOTS:
        replay = pk.play(game, agent, seed=1, max_moves=moves)
        scene, _ = replay.film().reel().position(moves)  # a replay has the pieces' colours
        width = HEIGHT * scene.width / scene.height
        place = f'<svg x="{left:.0f}" width="{width:.0f}" height="{HEIGHT}" '
        parts.append(scene.svg().replace("<svg ", place))
        left += width + GAP
    size = f'width="{left - GAP:.0f}" height="{HEIGHT}"'
    picture = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(parts)}</svg>\n'
    Path(__file__).with_name("games.svg").write_text(picture, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
