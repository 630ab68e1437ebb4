"""What a submission's process may see: with bubblewrap, Python and the kit, and nothing else."""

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

SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/nix/store")
NEEDED_VARIABLES = ("PATH", "SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "LANG", "LC_ALL")
ISOLATED = "Each submission runs isolated: no network, and none of your files."
NOT_ISOLATED = (
    "Submissions are NOT ISOLATED here: their code can use the network, and read or change your "
    "files, the seed and the solutions. Isolation needs Linux with a working bubblewrap (bwrap)."
)


@functools.cache
def available() -> bool:
    if sys.platform != "linux" or not shutil.which("bwrap"):
        return False
    trial = [*_bubblewrap(), sys.executable, "-c", "pass"]
    return subprocess.run(trial, capture_output=True, check=False).returncode == 0


def prefix(scratch: Path, hidden: Sequence[Path]) -> list[str]:
    """What goes before the kernel's command. `hidden` stay so even inside a folder that shows."""
    if not available():
        return []
    command = _bubblewrap()
    for folder in cache_folders():
        command += ["--ro-bind", str(folder), str(folder)]
    shown = [
        Path(command[at + 1]) for at, word in enumerate(command) if word.startswith("--ro-bind")
    ]
    for path in (path.resolve() for path in (shipped("solutions"), *hidden) if path.exists()):
        if any(path.is_relative_to(folder) for folder in shown):
            command += (
                ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
            )
    return [*command, "--bind", str(scratch), str(scratch), "--chdir", str(scratch / "work")]


def environment(scratch: Path) -> dict[str, str]:
    """None of the instructor's own variables, which may hold keys."""
    variables = {name: os.environ[name] for name in NEEDED_VARIABLES if name in os.environ}
    variables |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(scratch))
    variables |= dict.fromkeys(["PUZZLEKIT_JOBS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    paths = [str(PACKAGE.parent), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    variables |= {"PYTHONPATH": os.pathsep.join(paths), "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    variables |= {"PUZZLEKIT_PROGRESS": "0", "PUZZLEKIT_HOME": str(scratch), "MPLBACKEND": "agg"}
    return variables | {
        "PUZZLEKIT_CACHE": str(_own_cache(scratch) if available() else cache_root())
    }


def _own_cache(scratch: Path) -> Path:
    """numba must be able to write to its cache. Links let it read ours, and change only its own."""
    for folder in cache_folders():
        shutil.copytree(folder, scratch / "cache" / folder.name, copy_function=os.symlink)
    return scratch / "cache"


def _bubblewrap() -> list[str]:
    command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    python = {sys.prefix, sys.base_prefix, str(Path(sys.executable).resolve().parent)}
    python |= {site.getusersitepackages()} if site.ENABLE_USER_SITE else set()
    for folder in (*SYSTEM, *sorted(python), str(PACKAGE), str(shipped("data"))):
        command += ["--ro-bind-try", folder, folder]
    return command
