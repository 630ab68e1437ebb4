"""`dqn.DQN` and `dqn.Components` with the names, and the arguments, of earlier releases."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from puzzlekit.agents import dqn
from puzzlekit.agents.deep.settings import Settings
from puzzlekit.agents.deep.task import Task


@dataclass(frozen=True)
class Pieces:
    """The earlier form of `dqn.Components`, in which `soft_update` was called `follow`."""

    buffer: Callable[[int], Any] = dqn.ReplayBuffer
    targets: Callable[..., Any] = dqn.targets
    double_targets: Callable[..., Any] = dqn.double_targets
    training_step: Callable[..., float] = dqn.training_step
    follow: Callable[..., None] = dqn.soft_update

    @property
    def soft_update(self) -> Callable[..., None]:
        return self.follow


class Learner(dqn.DQN):
    """The earlier form of `dqn.DQN`, in which `components` was called `pieces`."""

    def __init__(
        self, task: Task, network: Any, settings: Settings, pieces: Any = None, seed: int = 0
    ) -> None:
        components: Any = pieces or Pieces()
        super().__init__(task, network, settings, components, seed)

    @property
    def pieces(self) -> Any:
        return self.components

    @pieces.setter
    def pieces(self, pieces: Any) -> None:
        self.components = pieces
