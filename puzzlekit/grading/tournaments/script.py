"""Turn an agent in a notebook into a script that defines it again.

The notebook's own functions and classes go in as their source code. What they import is imported
again, and each variable that they read goes in with the value that it has at the time.
"""

import ast
import inspect
import linecache
import sys
import types
from typing import Any

import numpy as np

from puzzlekit.agents.table import Table
from puzzlekit.agents.weights import Weights
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course.checking.stand_ins import is_stand_in
from puzzlekit.course.notebooks.answers import MAX_CODE, ParsedNotebook
from puzzlekit.course.notebooks.statements import Statement
from puzzlekit.game import Game
from puzzlekit.grading.tournaments.rules import WEIGHTS_FILE

IMPORTS = "from math import inf\nimport numpy as np\nimport puzzlekit as pk"


class AgentScript:
    """The code that defines a function again as `agent`, and the arrays that this code loads."""

    def __init__(self, agent: Any) -> None:
        if not _can_be_packed(agent):
            raise PuzzlekitError(
                "Only a plain `def` at the top of a cell can be packed. "
                "Write `def agent(game, state, rng):`, and call yours from there."
            )
        self.arrays: dict[str, Any] = {}
        self._globals = agent.__globals__
        self._definitions: list[str] = []  # each comes after those that it needs
        self._names_seen: set[str] = set()
        self._define("agent", agent)

    def code(self) -> str:
        code = "\n\n".join([IMPORTS, *self._definitions]) + "\n"
        if len(code) > MAX_CODE:
            raise PuzzlekitError(
                f"Its code has over {MAX_CODE:,} characters. Keep large tables in arrays."
            )
        return code

    def _define(self, name: str, value: Any) -> None:
        """Add the code that gives `name` this value, after the code of all that it needs."""
        if name in self._names_seen:
            return
        self._names_seen.add(name)
        if isinstance(value, types.ModuleType):
            definition = f"import {value.__name__} as {name}"
        elif self._is_the_learners_code(value):
            statement = _source_of(name, value)
            for needed in sorted(statement.reads & self._globals.keys()):
                self._define(needed, self._globals[needed])
            definition = statement.text
            if name != value.__name__:
                definition += f"\n\n{name} = {value.__name__}"
        elif _is_importable(value):
            definition = f"from {value.__module__} import {value.__name__} as {name}"
        else:
            definition = f"{name} = {self._expression(name, value)}"
        self._definitions.append(definition)

    def _is_the_learners_code(self, value: Any) -> bool:
        """Whether it is a function or a class from the same notebook as the agent."""
        if is_stand_in(value):  # even if the agent itself is one
            return False
        has_name = getattr(value, "__name__", "").isidentifier()
        return has_name and getattr(value, "__module__", None) == self._globals.get("__name__")

    def _expression(self, name: str, value: Any) -> str:
        """Code whose value is equal to a variable's."""
        if isinstance(value, np.ndarray) and value.dtype != object:
            self.arrays[name] = value
            return f"np.load({WEIGHTS_FILE!r})[{name!r}]"
        if isinstance(value, Game):
            return f"pk.make({value.name!r}, **{value.options!r})"
        if type(value) is Table:
            return f"pk.Table({_literal(name, dict(value))})"
        if type(value) is Weights:
            return _literal(name, dict(value))
        return _literal(name, value)


def _can_be_packed(agent: Any) -> bool:
    """Whether it is a stand-in, which is imported again, or else a plain `def`."""
    if not inspect.isfunction(agent):
        return False
    return is_stand_in(agent) or not (agent.__closure__ or agent.__name__ == "<lambda>")


def _is_importable(value: Any) -> bool:
    """Whether its module offers it under its own name."""
    module = sys.modules.get(getattr(value, "__module__", ""))
    name = getattr(value, "__name__", "")
    return hasattr(module, name) and getattr(module, name) is value


def _source_of(name: str, value: Any) -> Statement:
    """The statement that defined a function or a class.

    IPython keeps each cell's text in `linecache`, and a function knows the cell that it came from.
    """
    value = getattr(value, "py_func", value)  # the function behind a numba kernel
    members = vars(value).values() if inspect.isclass(value) else [inspect.unwrap(value)]
    file_names = {member.__code__.co_filename for member in members if inspect.isfunction(member)}
    for file_name in file_names:
        if file_name.startswith("<string"):  # a method that `dataclass` has generated
            continue
        cell = ParsedNotebook.from_code("".join(linecache.getlines(file_name)))
        statement = cell.definition(value.__name__)
        if statement and statement.is_definition:
            return statement
    raise PuzzlekitError(f"The code of `{name}` cannot be found. Define it at the top of a cell.")


def _literal(name: str, value: Any) -> str:
    with np.printoptions(legacy="1.25"):  # which writes a NumPy number as a plain one
        text = repr(value)
    try:
        ast.literal_eval(text.replace("inf", "1e999"))  # the script imports `inf`
    except (ValueError, SyntaxError):
        raise PuzzlekitError(
            f"The agent reads `{name}`, a {type(value).__name__}, which cannot be packed. "
            "Numbers, text, lists and dicts of those, and NumPy arrays can."
        ) from None
    return text
