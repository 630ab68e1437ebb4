"""What a game's training method has to provide, so that `train` can run it."""

from abc import ABC, abstractmethod
from typing import Any

from puzzlekit.core.files import Arrays, PathLike
from puzzlekit.game import Agent


class Trainer(ABC):
    """A training method, made as Trainer(game, seed, **settings), that works in short steps."""

    unit = "games"
    measure = "score"  # what `step` returns
    steps: int
    settings: dict[str, Any]  # all of them: a checkpoint resumes only under the same ones
    learned: Any  # what training changes; it has save(path)

    @abstractmethod
    def step(self, number: int) -> float:
        """Do this step, and return its score for the learning curve."""

    @abstractmethod
    def agent(self) -> Agent:
        """An agent that plays by what has been learned."""

    @abstractmethod
    def snapshot(self) -> Arrays:
        """All that `restore` needs to go on exactly as if there had been no break."""

    @abstractmethod
    def restore(self, arrays: Arrays) -> None:
        """Take up the state that `snapshot` gave."""

    def save(self, path: PathLike) -> None:
        self.learned.save(path)
