"""2048 again, as plainly as possible and with nothing from the package: a board is 16 tiles."""

from hypothesis import strategies as st

MOVES = ("up", "left", "right", "down")
ROWS = [list(range(start, start + 4)) for start in range(0, 16, 4)]
COLUMNS = [list(range(start, 16, 4)) for start in range(4)]
TOWARDS = {
    "up": COLUMNS,
    "left": ROWS,
    "right": [row[::-1] for row in ROWS],
    "down": [column[::-1] for column in COLUMNS],
}


def boards_of(tiles):
    return st.lists(st.sampled_from(tiles), min_size=16, max_size=16).map(tuple)


boards = st.one_of(
    boards_of([0, 0, 2, 2, 4, 8]),
    boards_of([0, *(2**rank for rank in range(1, 16))]),
    boards_of([2**rank for rank in range(1, 16)]),
    boards_of([0, 256, 16384, 32768]),
)


def slide(tiles, move):
    after, reward = [0] * 16, 0
    for line in TOWARDS[move]:
        waiting = [tiles[cell] for cell in line if tiles[cell]]
        for cell in line:
            if waiting:
                after[cell] = waiting.pop(0)
                if waiting and waiting[0] == after[cell] < 32768:
                    after[cell] += waiting.pop(0)
                    reward += after[cell]
    return tuple(after), reward


def legal(tiles, rules="standard"):
    lenient = rules == "study" and 0 in tiles
    return tuple(move for move in MOVES if lenient or slide(tiles, move)[0] != tiles)


def views(tiles):
    """The eight turns and reflections, each with what the four moves become in it."""
    turned = {"up": "right", "right": "down", "down": "left", "left": "up"}
    mirrored = {"up": "up", "right": "left", "down": "down", "left": "right"}
    moves = {move: move for move in MOVES}
    for _ in range(4):
        yield tiles, moves
        mirror = tuple(tiles[cell] for row in TOWARDS["right"] for cell in row)
        yield mirror, {move: mirrored[seen] for move, seen in moves.items()}
        tiles = tuple(tiles[cell] for column in TOWARDS["down"] for cell in column)
        moves = {move: turned[seen] for move, seen in moves.items()}


def evaluation(tiles, empty=350, merges=800, monotonicity=20):
    total = 0
    for cells in ROWS + COLUMNS:
        line = [max(0, tiles[cell].bit_length() - 1) ** 2 for cell in cells]
        packed = [tile for tile in line if tile]
        steps = [line[i + 1] - line[i] for i in range(3)]
        rise, fall = sum(s for s in steps if s > 0), -sum(s for s in steps if s < 0)
        pairs = sum(packed[i] == packed[i + 1] for i in range(len(packed) - 1))
        total += empty * line.count(0) + merges * pairs - monotonicity * min(rise, fall)
    return total
