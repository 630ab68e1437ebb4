"""Every knob of DQN. The defaults are the repaired ones of lesson 12."""

from dataclasses import dataclass

from puzzlekit.core.errors import PuzzlekitError, flag, number, unknown, whole

LOSSES = ("huber", "l1")
DEVICES = ("auto", "cpu", "cuda", "mps")


@dataclass(frozen=True)
class Layout:
    """The shape of a network."""

    width: int = 32  # of each hidden layer
    depth: int = 2  # how many hidden layers
    shared: bool = True  # one small network judges each place, by that place's row of the inputs
    dueling: bool = True

    def __post_init__(self) -> None:
        for name, most in (("width", 256), ("depth", 4)):
            vars(self)[name] = whole(name, getattr(self, name), 1, most)
        for name in ("shared", "dueling"):
            vars(self)[name] = flag(name, getattr(self, name))


@dataclass(frozen=True)
class Settings:
    """How a network is trained."""

    games: int = 50
    max_moves: int = 3000  # after which a training game is cut off
    gamma: float = 0.9
    learning_rate: float = 0.01
    decay: bool = True  # whether that falls in a straight line, towards 0 after the last game
    first_epsilon: float = 0.5
    last_epsilon: float = 0.01  # reached half-way through
    memory: int = 50_000  # transitions in the replay buffer
    batch: int = 64
    every: int = 16  # moves between two training steps
    loss: str = "huber"
    tau: float = 0.02  # how far the target network follows after each step. With 1 there is none.
    double: bool = True
    mirror: bool = True
    device: str = "auto"  # a CUDA GPU if there is one. Apple's, "mps", must be asked for.

    def __post_init__(self) -> None:
        limits = {"games": 10**6, "max_moves": 10**5, "memory": 10**6, "batch": 1024, "every": 1024}
        for name, most in limits.items():
            vars(self)[name] = whole(name, getattr(self, name), 1, most)
        for name in ("gamma", "learning_rate", "first_epsilon", "last_epsilon", "tau"):
            vars(self)[name] = number(name, getattr(self, name), 0, 1)
        for name in ("decay", "double", "mirror"):
            vars(self)[name] = flag(name, getattr(self, name))
        for name, choices in (("loss", LOSSES), ("device", DEVICES)):
            if getattr(self, name) not in choices:
                raise unknown(name, getattr(self, name), choices)
        if self.batch > self.memory:
            raise PuzzlekitError(f"A batch of {self.batch} needs a memory at least as large.")

    def epsilon(self, game: int) -> float:
        done = min(1, 2 * game / self.games)
        return self.first_epsilon + done * (self.last_epsilon - self.first_epsilon)

    def rate(self, game: int) -> float:
        return self.learning_rate * (1 - game / self.games if self.decay else 1)
