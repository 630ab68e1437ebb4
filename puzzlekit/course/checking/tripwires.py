"""Have a function report its calls for a while, by whatever name or reference it is called.

A learner may hold a function under any name, so replacing it in its module would miss calls.
What every name shares is the function's code, so that is what is swapped. No other function
gets slower, and the hooks that debuggers, profilers and coverage need are left alone.
"""

import inspect
import threading
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

from numba.extending import is_jitted

# Code that passes its arguments on. Python lets it replace a function's code only if the two use
# equally many variables of an enclosing function, and are both generators or both not.
RELAY = """
def enclosing({variables}):
    def relay(*arguments, **keywords):
        [{variables}]
        target = "TARGET"
        return ({yield_from} target(*arguments, **keywords))
    return relay
"""
RELAY_FILE = "<tripwire>"

_lock = threading.Lock()


class Tripwire:
    """While it is armed, each call of `function` calls `report` first, and then goes on as ever.

    `function` may be a method or a kernel too. A kernel reports only the calls from Python.
    """

    def __init__(self, function: Any, report: Callable[[], None]) -> None:
        self._armed: object
        if is_jitted(function):
            self._function = function
            self._attribute = "__class__"
            self._armed = _reporting_class(type(function), report)
        else:
            self._function = inspect.unwrap(getattr(function, "__func__", function))
            self._attribute = "__code__"
            self._armed = _reporting_code(self._function, report)
        self._plain = getattr(self._function, self._attribute)
        self._users = 0  # several threads may need it armed at once

    def arm(self) -> None:
        with _lock:
            self._users += 1
            setattr(self._function, self._attribute, self._armed)

    def disarm(self) -> None:
        with _lock:
            self._users -= 1
            if self._users == 0:
                setattr(self._function, self._attribute, self._plain)


def _reporting_class(kernel_class: type, report: Callable[[], None]) -> type:
    """A kernel runs no Python code, so its class is swapped instead."""

    def report_and_call(kernel: Any, *arguments: Any, **keywords: Any) -> Any:
        report()
        return kernel_class.__call__(kernel, *arguments, **keywords)

    return type(kernel_class.__name__, (kernel_class,), {"__call__": report_and_call})


def _reporting_code(function: FunctionType, report: Callable[[], None]) -> CodeType:
    original = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    original.__defaults__ = function.__defaults__
    original.__kwdefaults__ = function.__kwdefaults__

    def report_and_call(*arguments: Any, **keywords: Any) -> Any:
        report()
        return original(*arguments, **keywords)

    variables = [f"variable_{number}" for number in range(len(function.__code__.co_freevars))]
    yield_from = "yield from" if inspect.isgeneratorfunction(function) else ""
    source = RELAY.format(variables=", ".join(variables), yield_from=yield_from)
    names: dict[str, Any] = {}
    exec(compile(source, RELAY_FILE, "exec"), names)
    code: CodeType = names["enclosing"](*variables).__code__

    # The code will run with the globals of the function's module, so it must carry its target.
    constants = [report_and_call if each == "TARGET" else each for each in code.co_consts]
    return code.replace(co_consts=tuple(constants))
