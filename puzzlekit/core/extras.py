"""The optional libraries, and what to say when one is missing."""

from importlib.util import find_spec

from puzzlekit.core.errors import MissingExtra, unknown

EXTRAS = {  # for each extra: its modules, and their names
    "deep": {"torch": "PyTorch"},
    "cluster": {"distributed": "Dask"},
    "gym": {"gymnasium": "Gymnasium", "pettingzoo": "PettingZoo"},
}


def require(extra: str) -> None:
    """Stop, and say what to install, unless this extra is there."""
    if extra not in EXTRAS:
        raise unknown("extra", extra, EXTRAS)
    for module, library in EXTRAS[extra].items():
        if find_spec(module) is None:
            command = f'`pip install ".[{extra}]"`'
            if extra == "deep":
                usual = "`python start.py` without `--light`"
                command = f"{usual}; or, in an environment of your own, {command}"
            raise MissingExtra(
                f"This needs {library}, which is not installed. In the folder that holds start.py, "
                f"run {command}. Then restart the kernel."
            )
