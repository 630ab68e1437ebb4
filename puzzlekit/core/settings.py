"""Names with settings, such as `expectimax:depth=3`, and the registries that hold the names."""

import inspect
import numbers
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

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
    settings = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals or not key.strip():
            raise PuzzlekitError(f"A setting is written name=value, not {pair!r}.")
        settings[key.strip()] = _typed(text.strip())
    return settings


def spec_of(name: str, settings: Mapping[str, Any]) -> str:
    """The other way. A setting that has no short text shows as its type."""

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
    if name not in registry:
        raise unknown(what, name, registry)
    factory: Callable[..., Any] = pkgutil.resolve_name(registry[name])
    parameters = list(inspect.signature(factory).parameters.values())[len(first) :]
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        check_names(name, settings, [parameter.name for parameter in parameters])
    return factory(*first, **settings)


def check_names(owner: str, settings: Iterable[str], allowed: Sequence[str]) -> None:
    """`build` does this itself, unless the factory takes **settings."""
    for key in settings:
        if key not in allowed:
            raise unknown(f"setting of {owner} called", key, allowed)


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
