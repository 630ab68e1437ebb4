"""A process for one student's code, in a scratch folder. It is killed when it passes a limit.

The process is a Jupyter kernel that runs `worker.serve`. Requests reach it over a pipe of our
own, because Jupyter's messages are too slow for a game's thousands of moves.
"""

import contextlib
import json
import math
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
from puzzlekit.grading.sandbox import isolation
from puzzlekit.grading.sandbox.limits import (
    CRASHED,
    MEGABYTE,
    OUT_OF_MEMORY,
    TIMED_OUT,
    Limits,
    Stopped,
)

MAX_REPLY_BYTES = 20 * MEGABYTE
STARTING_SECONDS = 180
WATCH_INTERVAL = 0.05  # seconds between two looks at the clock and the memory
CONNECT_INTERVAL = 0.02  # seconds between two tries to connect


class _JupyterKernelManager(KernelManager):
    """Starts a Jupyter kernel by our command, and not by an installed kernelspec's."""

    command: list[str]

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        return [*self.command, "-f", self.connection_file]


class Sandbox:
    """Runs a student's code. Its process starts when needed, and again after it has been stopped.

        with Sandbox(limits) as sandbox, sandbox.time_limit(5):
            sandbox.call("define", "x = 1")

    The code cannot see the `hidden` paths, and finds `files` in its working folder.
    Setting `cancelled`, from any thread, stops it.
    """

    def __init__(
        self,
        limits: Limits,
        hidden: Sequence[Path] = (),
        files: Mapping[str, bytes] | None = None,
        cancelled: threading.Event | None = None,
    ) -> None:
        self.limits = limits
        self.hidden = hidden
        self.files = files or {}
        self.cancelled = cancelled or threading.Event()
        self._cleanup: contextlib.ExitStack | None = None  # of the running process
        self._deadline = math.inf
        self._stop_reason = CRASHED  # unless the watching thread has another

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def running(self) -> bool:
        return self._cleanup is not None

    def close(self) -> None:
        """Kill the process, and delete its folder."""
        if self._cleanup:
            self._cleanup.close()
        self._cleanup = None

    @contextlib.contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        """A block whose calls share this much time. Starting the process is not counted."""
        if not self.running:
            self._start()
        self._deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = math.inf

    def call(self, method: str, *arguments: Any) -> Any:
        """The reply of a method of `worker.Worker`. Raises Stopped if the process has gone."""
        try:
            self._pipe.send((method, *arguments))
            return json.loads(self._pipe.recv_bytes(MAX_REPLY_BYTES))
        except (OSError, EOFError, ValueError, RecursionError):
            self.close()
            if self.cancelled.is_set():
                raise KeyboardInterrupt from None
            raise Stopped(self._stop_reason) from None

    def _start(self) -> None:
        with contextlib.ExitStack() as cleanup:  # which undoes the steps in reverse order
            scratch = Path(tempfile.mkdtemp(prefix="pk")).resolve()
            cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)

            manager = self._launch(scratch)
            process = psutil.Process(manager.provisioner.pid)
            cleanup.callback(manager.shutdown_kernel, now=True)
            cleanup.callback(_kill, process)

            self._stop_reason = CRASHED
            self._deadline = time.monotonic() + STARTING_SECONDS
            finished = threading.Event()
            watcher = threading.Thread(target=self._watch, args=(process, finished), daemon=True)
            watcher.start()
            cleanup.callback(watcher.join)
            cleanup.callback(finished.set)

            self._pipe = cleanup.enter_context(self._connect(manager, scratch))
            self._cleanup = cleanup.pop_all()

    def _launch(self, scratch: Path) -> Any:
        """Start a Jupyter kernel, and return its manager."""
        working_folder = scratch / "work"
        working_folder.mkdir()
        for name, content in self.files.items():
            (working_folder / name).write_bytes(content)

        # Sockets that are files need no network.
        sockets = {} if os.name == "nt" else {"transport": "ipc", "ip": str(scratch / "k")}
        manager = _JupyterKernelManager(
            connection_file=str(scratch / "kernel.json"), cache_ports=False, **sockets
        )
        manager.kernel_spec_manager.kernel_dirs = []
        manager.command = [
            *isolation.command_prefix(scratch, working_folder, self.hidden),
            sys.executable,
            "-P",
            "-m",
            "ipykernel_launcher",
            "--HistoryManager.enabled=False",
            "--IPKernelApp.capture_fd_output=False",
        ]
        manager.start_kernel(
            cwd=str(working_folder),
            env=isolation.environment(scratch),
            independent=isolation.available(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        return manager

    def _connect(self, manager: Any, scratch: Path) -> Any:
        """Have the Jupyter kernel run `worker.serve`, and return the pipe to that."""
        address = rf"\\.\pipe\{scratch.name}" if os.name == "nt" else str(scratch / "pipe")
        secret = secrets.token_bytes(16)
        memory_bytes = int(self.limits.memory_mb * MEGABYTE)
        max_output = self.limits.output_mb * MEGABYTE
        code = (
            "from puzzlekit.grading.sandbox.worker import serve; "
            f"serve({address!r}, {secret!r}, {memory_bytes!r}, {max_output!r})"
        )
        client = manager.blocking_client()
        try:
            client.execute(code, allow_stdin=False, store_history=False)
            while manager.is_alive():
                with contextlib.suppress(OSError):
                    return Client(address, authkey=secret)
                time.sleep(CONNECT_INTERVAL)
        finally:
            client.shell_channel.stop()
            client.context.destroy(linger=0)
        if self.cancelled.is_set():
            raise KeyboardInterrupt
        raise PuzzlekitError(
            "A Jupyter kernel could not start, before any submission was run in it. Is memory_mb "
            "too small? `puzzlekit doctor` may say more."
        )

    def _watch(self, process: psutil.Process, finished: threading.Event) -> None:
        """Kill the process as soon as it passes a limit. This runs in a thread of its own."""
        while not finished.wait(WATCH_INTERVAL):
            if time.monotonic() > self._deadline or self.cancelled.is_set():
                self._stop_reason = TIMED_OUT
            elif _memory_in_use(process) > self.limits.memory_mb * MEGABYTE:
                self._stop_reason = OUT_OF_MEMORY
            else:
                continue
            _kill(process)
            return


def _process_tree(root: psutil.Process) -> list[psutil.Process]:
    try:
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def _memory_in_use(root: psutil.Process) -> int:
    total = 0
    for process in _process_tree(root):
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def _kill(root: psutil.Process) -> None:
    for process in _process_tree(root):
        with contextlib.suppress(psutil.Error):
            process.kill()
