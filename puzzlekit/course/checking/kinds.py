"""What kind of thing a learner's function has returned."""

import inspect
import numbers
from collections.abc import Iterator, Mapping
from typing import Literal, TypeAlias

import numpy as np

Kind: TypeAlias = Literal[
    "None", "NaN", "number", "text", "list", "dict", "generator", "function", "other"
]

# How the text starts into which `asking.to_plain_data` turns such an object.
GENERATOR_TEXTS = ("<generator object", "<map object", "<filter object", "<zip object")
FUNCTION_TEXTS = ("<function ", "<bound method ", "<built-in function ", "<built-in method ")


def kind_of(value: object) -> Kind:
    """The kind of a value, given either the value itself or its form as plain data."""
    if value is None:
        return "None"
    if isinstance(value, str):
        return _kind_of_text(value)
    if isinstance(value, numbers.Real):
        return "number" if value == value else "NaN"  # only NaN differs from itself
    if isinstance(value, (list, tuple, np.ndarray)):
        return "list"
    if isinstance(value, Mapping):
        return "dict"
    if isinstance(value, Iterator):
        return "generator"
    return "function" if inspect.isroutine(value) else "other"


def _kind_of_text(text: str) -> Kind:
    if text == "nan":
        return "NaN"
    if text.startswith(GENERATOR_TEXTS):
        return "generator"
    return "function" if text.startswith(FUNCTION_TEXTS) else "text"
