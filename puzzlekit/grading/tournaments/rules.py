"""A tournament's defaults and limits, and what is in a packed entry."""

from puzzlekit.core.files import Format

GAMES = 100  # for each entry
MOVE_MS = 50  # the time for a move, on average
GRACE_SECONDS = 2.0  # the time that each game allows on top of that
MAX_MOVES = 10_000  # a game is cut off here
MAX_WEIGHTS_MB = 5
STOPS_TO_PUT_OUT = 5  # an entry is out if it hangs or crashes in all of this many first games
COMPILE_SECONDS = 300.0  # the most that an entry's process may spend on compiling the kit's code

# The files in the zip that `pk.pack` writes.
CODE_FILE = "agent.py"
WEIGHTS_FILE = "weights.npz"
MANIFEST_FILE = "entry.json"
MANIFEST = Format("entry", 1)
