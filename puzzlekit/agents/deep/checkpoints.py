"""Networks, Adam's moments and a replay buffer as plain arrays, so no checkpoint needs pickle."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from puzzlekit.core.files import Arrays

Groups: TypeAlias = dict[str, Arrays]  # such as one group for each network


def arrays_of(tensors: Mapping[str, Any]) -> Arrays:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


def groups_of(networks: Mapping[str, Any], optimizer: Any) -> Groups:
    """A group for each network's weights, and one for Adam's moments of each weight tensor."""
    moments = optimizer.state_dict()["state"]
    groups = {name: arrays_of(network.state_dict()) for name, network in networks.items()}
    return groups | {f"adam{number}": arrays_of(moments[number]) for number in moments}


def restore(groups: Groups, networks: Mapping[str, Any], optimizer: Any) -> None:
    """Put what `groups_of` gave back into the networks and the optimizer."""
    import torch

    def tensors(group: str) -> dict[str, Any]:
        return {name: torch.from_numpy(array) for name, array in groups[group].items()}

    for name, network in networks.items():
        network.load_state_dict(tensors(name))
    moments = {int(g.removeprefix("adam")): tensors(g) for g in groups if g.startswith("adam")}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})


def buffer_arrays(buffer: Any) -> Arrays:
    """The transitions in a `dqn.ReplayBuffer`, and how many it has ever been given."""
    fields = zip(buffer.types._fields, buffer.columns, strict=False)  # an empty one has no columns
    arrays = {name: column[: len(buffer)] for name, column in fields}
    return arrays | {"added": np.array(buffer.added)}


def restore_buffer(arrays: Arrays, buffer: Any) -> None:
    """Put what `buffer_arrays` gave into an empty buffer."""
    stored = [arrays[name] for name in buffer.types._fields]
    buffer.allocate([rows[0] for rows in stored])
    buffer.added = int(arrays["added"])
    for column, rows in zip(buffer.columns, stored, strict=True):
        column[: len(buffer)] = rows


def flattened(groups: Groups) -> Arrays:
    """All the arrays in one dict, each under "group name"."""
    return {f"{g} {name}": array for g in groups for name, array in groups[g].items()}


def grouped(arrays: Arrays) -> Groups:
    """The groups that `flattened` was given."""
    groups: Groups = {}
    for label, array in arrays.items():
        group, name = label.split()
        groups.setdefault(group, {})[name] = array
    return groups
