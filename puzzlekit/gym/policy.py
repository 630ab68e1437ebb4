"""A policy that was written for an environment, as an agent that `pk.evaluate` can measure."""

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.arena.replacements import Decision, ReplacingAgent
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.game import ALL_NAN, Agent, AnyGame
from puzzlekit.gym.adapter import Adapter

Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]
MaskedPolicy: TypeAlias = Callable[[Observation, Mask], Any]


def agent(policy: Any) -> Agent:
    """The agent that plays as a policy says.

    The policy is `policy(observation)`, `policy(observation, mask)` or a Stable-Baselines3 model.
    It returns an action's number, or a value for each action. An illegal action is replaced by a
    random legal one, and the summary of the results says how often that happened.
    """
    if hasattr(policy, "predict"):
        return PolicyAgent(_model_policy(policy))
    if callable(policy):
        return PolicyAgent(_function_policy(policy))
    raise PuzzlekitError(f"A policy is a function of the observation, not {policy!r}.")


class PolicyAgent(ReplacingAgent):
    """Shows a policy each state as an observation, and turns its output into an action."""

    def __init__(self, policy: MaskedPolicy) -> None:
        self.__name__ = "policy_agent"
        self._policy = policy

    def decide(self, game: AnyGame, state: Any, rng: np.random.Generator) -> Decision:
        """The policy's action if it is legal, or else a random legal one."""
        adapter = _adapter(game)
        mask = adapter.mask(state)
        output = self._policy(adapter.observation(state), mask.astype(bool))
        output = np.asarray(_without_tensors(output))
        has_a_value_for_each = output.size == len(mask)
        number = _best_number(output, mask) if has_a_value_for_each else output

        action = adapter.action(number)
        if action in game.actions(state):
            return Decision(action, replaced=False)
        random_number = rng.choice(np.flatnonzero(mask))
        return Decision(adapter.actions[random_number], replaced=True)


# The cache is not in the agent, because an agent that changes is played on only one core.
_adapter = functools.lru_cache(16)(Adapter)


def _model_policy(model: Any) -> MaskedPolicy:
    """A Stable-Baselines3 model as a function of the observation and the mask."""
    takes_mask = "action_masks" in inspect.signature(model.predict).parameters

    def policy(observation: Observation, mask: Mask) -> Any:
        options = {"action_masks": mask} if takes_mask else {}
        number, *_ = model.predict(observation, deterministic=True, **options)
        return number

    return policy


def _function_policy(function: Callable[..., Any]) -> MaskedPolicy:
    """A function of the observation and the mask, from one that may not want the mask."""
    # A PyTorch module passes its arguments on to `forward`.
    parameters = inspect.signature(getattr(function, "forward", function)).parameters.values()
    required = [parameter for parameter in parameters if parameter.default is parameter.empty]
    if len(required) > 1:
        return function
    return lambda observation, mask: function(observation)


def _without_tensors(output: Any) -> Any:
    """A policy's output, with plain numbers for any PyTorch tensors.

    NumPy cannot read a tensor that has gradients, is on a GPU or holds bfloat16. `tolist` can.
    """
    if hasattr(output, "detach"):
        return output.detach().tolist()
    if isinstance(output, (list, tuple)) and any(hasattr(item, "detach") for item in output):
        return [_without_tensors(item) for item in output]
    return output


def _best_number(values: NDArray[Any], mask: NDArray[np.int8]) -> int:
    """The number of the legal action with the highest value. NaN is never the highest."""
    values = np.where(mask, values.ravel(), -np.inf)  # ravel drops any batch dimension
    best = values.argmax()
    if math.isnan(values[best]):  # argmax takes a NaN if there is one
        if np.isnan(values[mask == 1]).all():
            raise PuzzlekitError(ALL_NAN)
        best = np.nanargmax(values)
    return int(best)
