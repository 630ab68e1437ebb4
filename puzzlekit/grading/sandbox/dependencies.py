"""The global names that a student's function can read, found by following the function itself.

This never decides what is run. It tells the grader whether a wrong answer is worth another try,
and which code to keep with the marks.
"""

import builtins
import contextlib
import dis
import inspect
import types
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

GLOBAL_READS = ("LOAD_GLOBAL", "LOAD_NAME")  # instructions of Python's bytecode


@dataclass
class Dependencies:
    names: set[str] = field(default_factory=set)  # also those that are not defined
    is_plain: bool = True  # only plain functions, which can change only by being defined again


def dependencies_of(answer: Any, namespace: dict[str, Any]) -> Dependencies:
    """What an answer reads from a notebook's namespace, through its helpers too."""
    found = Dependencies()
    found.names = {name for name, value in namespace.items() if value is answer and callable(value)}
    waiting = [answer]
    seen = {}  # by identity. Holding each thing keeps its identity from being used again.
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen:
            continue
        seen[id(thing)] = thing
        waiting += _functions_within(thing)
        if not inspect.isfunction(thing) or thing.__closure__ or vars(thing):
            found.is_plain = False
        if not inspect.isfunction(thing) or thing.__globals__ is not namespace:
            continue

        for name in _globals_read(thing.__code__):
            found.names.add(name)
            if name not in namespace:
                found.is_plain &= hasattr(builtins, name)
            elif _may_be_the_students(namespace[name]):
                waiting.append(namespace[name])
    return found


def _may_be_the_students(value: Any) -> bool:
    """Whether it is anything but a module, or a function or a class from one."""
    if inspect.isroutine(value) or inspect.isclass(value):
        return getattr(value, "__module__", None) == "__main__" or hasattr(value, "__wrapped__")
    return not inspect.ismodule(value)


def _functions_within(thing: Any) -> list[Any]:
    """The methods of a student's class or object, and whatever a wrapper wraps."""
    if inspect.isclass(thing):
        if thing.__module__ != "__main__":
            return []
        return [*thing.__bases__, *filter(callable, vars(thing).values())]
    within: list[Any] = [] if inspect.isfunction(thing) else [type(thing)]
    if callable(thing):
        # Decorators, `functools.partial` and methods keep their function under these names.
        within += [getattr(thing, name, None) for name in ("__wrapped__", "func", "__func__")]
    if inspect.isfunction(thing):
        for cell in thing.__closure__ or ():
            with contextlib.suppress(ValueError):  # its variable has no value yet
                within.append(cell.cell_contents)
    return [each for each in within if inspect.isroutine(each) or inspect.isclass(each)]


def _globals_read(code: types.CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in GLOBAL_READS:
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):  # an inner function, or a comprehension
            yield from _globals_read(constant)
