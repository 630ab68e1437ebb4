"""What a sandbox may see. With bubblewrap, that is Python and the kit, and nothing else."""

import functools
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from puzzlekit.core.compile_cache import cache_folders, cache_root
from puzzlekit.core.files import PACKAGE, shipped
from puzzlekit.course.lesson import SOLUTIONS

SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/nix/store")
NEEDED_VARIABLES = ("PATH", "SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "LANG", "LC_ALL")
SCRATCH_VARIABLES = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "PUZZLEKIT_HOME")
FIXED_VARIABLES = {
    "PUZZLEKIT_JOBS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PUZZLEKIT_PROGRESS": "0",
    "MPLBACKEND": "agg",
}


@functools.cache
def available() -> bool:
    """Whether bubblewrap is installed, and can start Python."""
    if sys.platform != "linux" or not shutil.which("bwrap"):
        return False
    trial = [*_bubblewrap(), sys.executable, "-c", "pass"]
    return subprocess.run(trial, capture_output=True, check=False).returncode == 0


def notice() -> str:
    """What to tell the instructor about isolation on this computer."""
    if available():
        return "Each submission runs isolated: no network, and none of your files."
    return (
        "Submissions are NOT ISOLATED here: their code can use the network, and read or change "
        "your files, the seed and the solutions. Isolation needs Linux with a working bubblewrap "
        "(bwrap)."
    )


def command_prefix(scratch: Path, working_folder: Path, hidden: Sequence[Path]) -> list[str]:
    """What to put before a command, so that it can write only to `scratch`.

    The solutions and the `hidden` paths are covered up, even inside a folder that is visible.
    """
    if not available():
        return []
    command = _bubblewrap()
    caches = [str(folder) for folder in cache_folders()]
    for folder in caches:
        command += ["--ro-bind", folder, folder]

    visible = _visible_folders() + caches
    secrets = [path.resolve() for path in [SOLUTIONS, *hidden] if path.exists()]
    for path in secrets:
        if not any(path.is_relative_to(folder) for folder in visible):
            continue
        if path.is_dir():
            command += ["--tmpfs", str(path)]
        else:
            command += ["--ro-bind", os.devnull, str(path)]
    return [*command, "--bind", str(scratch), str(scratch), "--chdir", str(working_folder)]


def environment(scratch: Path) -> dict[str, str]:
    """A sandbox's environment variables. The instructor's own may hold keys, and are left out."""
    variables = dict(FIXED_VARIABLES)
    for name in NEEDED_VARIABLES:
        if name in os.environ:
            variables[name] = os.environ[name]
    for name in SCRATCH_VARIABLES:
        variables[name] = str(scratch)
    variables["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *_user_packages()])
    variables["PUZZLEKIT_CACHE"] = str(_own_cache(scratch) if available() else cache_root())
    return variables


def _own_cache(scratch: Path) -> Path:
    """A compile cache of links to ours, since numba must be able to write to its cache."""
    cache = scratch / "cache"
    for folder in cache_folders():
        shutil.copytree(folder, cache / folder.name, copy_function=os.symlink)
    return cache


def _bubblewrap() -> list[str]:
    command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for folder in _visible_folders():
        command += ["--ro-bind-try", folder, folder]
    return command


def _visible_folders() -> list[str]:
    """The system's programs, Python and the kit. The kit's `data` holds checks and stand-ins."""
    interpreter_folder = str(Path(sys.executable).resolve().parent)
    python = {sys.prefix, sys.base_prefix, interpreter_folder, *_user_packages()}
    return [*SYSTEM, *sorted(python), str(PACKAGE), str(shipped("data"))]


def _user_packages() -> list[str]:
    """The folder of `pip install --user`, if this Python uses it."""
    return [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
