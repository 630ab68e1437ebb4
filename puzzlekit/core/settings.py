"""Names with settings, such as `expectimax:depth=3`, and the registries that hold the names."""

import inspect
import numbers
import pkgutil
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from puzzlekit.core import moved
from puzzlekit.core.errors import PuzzlekitError, unknown


def parse_spec(spec: str) -> tuple[str, dict[str, Any]]:
    """`td:depth=2,weights=a,b.npz` is ("td", {"depth": 2, "weights": "a,b.npz"})."""
    if not isinstance(spec, str):
        raise PuzzlekitError(f"A name is text, such as 'random', not {spec!r}.")
    name, _, rest = spec.partition(":")
    pairs: list[str] = []
    for piece in rest.split(",") if rest else []:
        if pairs and "=" not in piece:
            pairs[-1] += f",{piece}"
        else:
            pairs.append(piece)
    return name.strip(), parse_pairs(pairs)


def parse_pairs(pairs: Iterable[str]) -> dict[str, Any]:
    """The settings in texts such as `depth=2`. Numbers, true and false lose their quotes."""
    settings = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals or not key.strip():
            raise PuzzlekitError(f"A setting is written name=value, not {pair!r}.")
        settings[key.strip()] = _typed(text.strip())
    return settings


def spec_of(name: str, settings: Mapping[str, Any]) -> str:
    """A name and its settings as one text, such as `td:depth=2`. `parse_spec` reads it back.

    A setting that has no short text, such as a network, shows as its type.
    """

    def text(value: object) -> str:
        if isinstance(value, PurePath):
            return value.name
        return str(value) if isinstance(value, (str, numbers.Real)) else type(value).__name__

    pairs = ",".join(f"{key}={text(value)}" for key, value in settings.items())
    return f"{name}:{pairs}" if pairs else name


def build(
    what: str, registry: Mapping[str, str], name: str, settings: Mapping[str, Any], *first: Any
) -> Any:
    """Call what `name` is registered as ("module:attribute") with `first`, then the settings."""
    name = _present_name(name, registry)
    if name not in registry:
        raise unknown(what, name, registry)
    factory: Callable[..., Any] = pkgutil.resolve_name(registry[name])
    parameters = list(inspect.signature(factory).parameters.values())[len(first) :]
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        allowed = [parameter.name for parameter in parameters]
        settings = _under_present_names(settings, allowed)
        check_names(name, settings, allowed)
    return factory(*first, **settings)


def check_names(owner: str, settings: Iterable[str], allowed: Sequence[str]) -> None:
    """Refuse a setting that is not allowed. A factory that takes **settings calls this itself."""
    for key in settings:
        if key not in allowed:
            raise unknown(f"setting of {owner} called", key, allowed)


def _present_name(name: str, known: Container[str]) -> str:
    """`name`; or, if it is from an earlier release, the known name that has replaced it."""
    renamed = moved.SETTINGS.get(name, name)
    return renamed if name not in known and renamed in known else name


def _under_present_names(settings: Mapping[str, Any], allowed: Container[str]) -> dict[str, Any]:
    renamed = {}
    for given, value in settings.items():
        name = _present_name(given, allowed)
        if name != given and name in settings:
            raise PuzzlekitError(f"{given} is the earlier name of {name}. Give only one of them.")
        renamed[name] = value
    return renamed


def _typed(text: str) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if len(text) > 1 and text[0] == "0" and text[1].isdigit():
        return text  # such as the cells 0123
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
