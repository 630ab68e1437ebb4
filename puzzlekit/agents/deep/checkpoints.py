"""PyTorch's networks and Adam's moments as plain arrays, so that a checkpoint needs no pickle."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from puzzlekit.core.files import Arrays

Groups: TypeAlias = dict[str, Arrays]


def arrays_of(tensors: Mapping[str, Any]) -> Arrays:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


def groups_of(networks: Mapping[str, Any], optimizer: Any) -> Groups:
    moments = optimizer.state_dict()["state"]
    groups = {name: arrays_of(network.state_dict()) for name, network in networks.items()}
    return groups | {f"adam{number}": arrays_of(moments[number]) for number in moments}


def restore(groups: Groups, networks: Mapping[str, Any], optimizer: Any) -> None:
    import torch

    def tensors(group: str) -> dict[str, Any]:
        return {name: torch.from_numpy(array) for name, array in groups[group].items()}

    for name, network in networks.items():
        network.load_state_dict(tensors(name))
    moments = {int(g.removeprefix("adam")): tensors(g) for g in groups if g.startswith("adam")}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})


def flattened(groups: Groups) -> Arrays:
    return {f"{g} {name}": array for g in groups for name, array in groups[g].items()}


def grouped(arrays: Arrays) -> Groups:
    groups: Groups = {}
    for label, array in arrays.items():
        group, name = label.split()
        groups.setdefault(group, {})[name] = array
    return groups
