"""A submission's own kernel, in a scratch folder, which is killed when it passes a limit."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from multiprocessing.connection import Client
from pathlib import Path
from typing import Any, Self

import psutil
from jupyter_client.manager import KernelManager

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.grading.course_file import Limits
from puzzlekit.grading.sandbox import isolation

MAX_REPLY_BYTES = 20 * 2**20
STARTING_SECONDS, GLANCE_SECONDS = 180, 0.05
TIMED_OUT, OUT_OF_MEMORY, CRASHED = "time", "memory", "crash"


class Stopped(Exception):
    """The kernel is gone. Its one argument says why."""


class _Manager(KernelManager):
    command: list[str]

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        return [*self.command, "-f", self.connection_file]


class Kernel:
    """It starts at the first call, and again after it has been stopped."""

    def __init__(
        self,
        limits: Limits,
        hidden: Sequence[Path] = (),
        files: Mapping[str, bytes] | None = None,
        cancelled: threading.Event | None = None,
    ) -> None:
        self.limits, self.hidden, self.files = limits, hidden, files or {}
        self.cancelled = cancelled or threading.Event()
        self._open: contextlib.ExitStack | None = None
        self._deadline, self._why = float("inf"), CRASHED

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def running(self) -> bool:
        return self._open is not None

    def close(self) -> None:
        if self._open:
            self._open.close()
        self._open = None

    @contextlib.contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """All the calls inside share this much time. Starting the kernel is not counted."""
        if not self._open:
            self._start()
        self._deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = float("inf")

    def call(self, *request: Any) -> Any:
        try:
            self._pipe.send(request)
            return json.loads(self._pipe.recv_bytes(MAX_REPLY_BYTES))
        except (OSError, EOFError, ValueError, RecursionError):
            self.close()
            if self.cancelled.is_set():
                raise KeyboardInterrupt from None
            raise Stopped(self._why) from None

    def _start(self) -> None:
        with contextlib.ExitStack() as stack:
            scratch = Path(tempfile.mkdtemp(prefix="pk")).resolve()
            stack.callback(shutil.rmtree, scratch, ignore_errors=True)
            (scratch / "work").mkdir()
            for name, content in self.files.items():
                (scratch / "work" / name).write_bytes(content)
            manager = self._launched(scratch)
            process, finished = psutil.Process(manager.provisioner.pid), threading.Event()
            stack.callback(manager.shutdown_kernel, now=True)
            stack.callback(_kill, process)
            self._why, self._deadline = CRASHED, time.monotonic() + STARTING_SECONDS
            watcher = threading.Thread(target=self._watch, args=(process, finished), daemon=True)
            watcher.start()
            stack.callback(watcher.join)
            stack.callback(finished.set)
            self._pipe = stack.enter_context(self._connected(manager, scratch))
            self._open = stack.pop_all()

    def _launched(self, scratch: Path) -> Any:
        # Sockets that are files need no network.
        channel = {} if os.name == "nt" else {"transport": "ipc", "ip": str(scratch / "k")}
        manager = _Manager(
            connection_file=str(scratch / "kernel.json"), cache_ports=False, **channel
        )
        manager.kernel_spec_manager.kernel_dirs = []
        manager.command = [*isolation.prefix(scratch, self.hidden), sys.executable, "-P", "-m"]
        manager.command += ["ipykernel_launcher", "--HistoryManager.enabled=False"]
        manager.command += ["--IPKernelApp.capture_fd_output=False"]
        silent = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        environment = isolation.environment(scratch)
        manager.start_kernel(
            cwd=str(scratch / "work"), env=environment, independent=isolation.available(), **silent
        )
        return manager

    def _connected(self, manager: Any, scratch: Path) -> Any:
        """A pipe of our own: Jupyter's messages are too slow for a game's thousands of moves."""
        secret = secrets.token_bytes(16)
        address = rf"\\.\pipe\{scratch.name}" if os.name == "nt" else str(scratch / "pipe")
        limits = int(self.limits.memory_mb * 2**20), self.limits.output_mb * 2**20
        client = manager.blocking_client()
        try:
            call = f"serve{(address, secret, *limits)!r}"
            code = f"from puzzlekit.grading.sandbox.worker import serve; {call}"
            client.execute(code, allow_stdin=False, store_history=False)
            while manager.is_alive():
                with contextlib.suppress(OSError):
                    return Client(address, authkey=secret)
                time.sleep(0.02)
        finally:
            client.shell_channel.stop()
            client.context.destroy(linger=0)
        if self.cancelled.is_set():
            raise KeyboardInterrupt
        raise PuzzlekitError(
            "A kernel could not start, before any submission was run in it. Is memory_mb too "
            "small? `puzzlekit doctor` may say more."
        )

    def _watch(self, process: psutil.Process, finished: threading.Event) -> None:
        while not finished.wait(GLANCE_SECONDS):
            late = time.monotonic() > self._deadline or self.cancelled.is_set()
            if late or _memory(process) > self.limits.memory_mb * 2**20:
                self._why = TIMED_OUT if late else OUT_OF_MEMORY
                return _kill(process)


def _family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _memory(process: psutil.Process) -> int:
    total = 0
    for member in _family(process):
        with contextlib.suppress(psutil.Error):
            total += member.memory_info().rss
    return total


def _kill(process: psutil.Process) -> None:
    for member in _family(process):
        with contextlib.suppress(psutil.Error):
            member.kill()
