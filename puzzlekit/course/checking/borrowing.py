"""Notice when an answer *borrows*: calls the kit's own version of the very thing it is to do.

A version is named as in `Exercise.kit_versions`. A stand-in reports every call to `note_call`.
A function of the library does so through a tripwire, and only while it is being watched.
"""

import contextlib
import functools
import inspect
import pkgutil
import threading
import traceback
from collections.abc import Iterable, Iterator
from typing import Self

from puzzlekit.course.checking.tripwires import RELAY_FILE, Tripwire
from puzzlekit.game import Choice

# A thread that is running code from here works for the kit, and not for an answer.
KITS_OWN_WORK = (
    "puzzlekit.arena.",
    "puzzlekit.widgets.",
    "puzzlekit.course.checking.marking",
    "puzzlekit.grading.",
)

_watches: list["Watch"] = []  # those that are open now, in any thread
_tripwires: dict[str, Tripwire] = {}


class Borrowed(Exception):
    """Ends the answer's call, so that no borrowed result is left in a cache for the next check."""


class Watch:
    """Inside `with watch:`, the first call of any of these versions is noted."""

    def __init__(self, versions: Iterable[str]) -> None:
        self.versions = set(versions)
        self.thread = threading.get_ident()
        self.called = ""  # the version, by a name that a learner would know
        self.stack = traceback.StackSummary()  # at that call

    def __enter__(self) -> Self:
        self._armed = [_tripwire(name) for name in self.versions if _is_in_library(name)]
        if self._armed:
            self._armed.append(_choices)
        for tripwire in self._armed:
            tripwire.arm()
        _watches.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        _watches.remove(self)
        for tripwire in self._armed:
            tripwire.disarm()


@contextlib.contextmanager
def unwatched() -> Iterator[None]:
    """For a probe that calls the kit's version itself, to compare the learner's with it."""
    thread = threading.get_ident()
    paused = {watch: watch.versions for watch in list(_watches) if watch.thread == thread}
    for watch in paused:
        watch.versions = set()
    try:
        yield
    finally:
        for watch, versions in paused.items():
            watch.versions = versions


def note_call(version: str) -> None:
    """Tell the watches that are concerned that this version has just been called."""
    if not _watches:
        return
    watches = list(_watches)  # another thread may change the list
    concerned = [watch for watch in watches if version in watch.versions and not watch.called]
    if not concerned:
        return
    thread = threading.get_ident()
    if any(watch.thread == thread for watch in watches):
        concerned = [watch for watch in concerned if watch.thread == thread]
    elif _is_kits_own_work():
        return

    for watch in concerned:
        watch.called = _familiar_name(version)
        watch.stack = traceback.extract_stack()
    if any(watch.thread == thread for watch in concerned):
        raise Borrowed(_familiar_name(version))


def _note_choice() -> None:
    """Count a call of an agent as a call of the function that made it.

    An agent such as `game.agent("greedy")` is an inner function, made before the check began,
    so no tripwire can be put on it. But it ends by calling `Choice.best`, which leads here.
    """
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    next(frame for frame in frames if frame.f_code.co_filename == RELAY_FILE)
    caller = next(frames, None)
    if caller:
        maker = caller.f_code.co_qualname.partition(".<locals>")[0]
        note_call(f"{caller.f_globals.get('__name__')}:{maker}")


_choices = Tripwire(Choice.best, _note_choice)


def _tripwire(version: str) -> Tripwire:
    """The one tripwire of a function in the library. Its module is imported now, if need be."""
    if version not in _tripwires:
        tripwire = Tripwire(pkgutil.resolve_name(version), functools.partial(note_call, version))
        _tripwires.setdefault(version, tripwire)  # another thread may have been quicker
    return _tripwires[version]


def _is_in_library(version: str) -> bool:
    return ":" in version


def _is_kits_own_work() -> bool:
    """Whether this thread is the kit's. Any other may be one that an answer has set to work."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        is_tripwire = frame.f_code.co_filename == RELAY_FILE  # it runs in the version's module
        if not is_tripwire and frame.f_globals.get("__name__", "").startswith(KITS_OWN_WORK):
            return True
    return False


def _familiar_name(version: str) -> str:
    """Such as "puzzlekit.agents.dqn.ReplayBuffer", for the method that makes one."""
    if not _is_in_library(version):
        return f"the stand-in for {version}"
    return version.replace(":", ".").partition(".__")[0]
