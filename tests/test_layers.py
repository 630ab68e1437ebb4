"""The shape of the package: who may import whom, and what `import puzzlekit` costs."""

import ast
import graphlib
import json
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import puzzlekit
from puzzlekit.game import GAMES

PACKAGE = Path(puzzlekit.__file__).parent
ORDER = "core draw game arena agents games widgets gym course studies grading cli"
PARTS = ORDER.split()
FOLDERS = {target.partition(":")[0].split(".")[2] for target in GAMES.values()}
FRONT_DOORS = {"__init__", "__main__"}


def sources(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *(PACKAGE / part).rglob("*.py")]
    return {path: ast.parse(path.read_bytes()) for path in paths}


def texts(tree):
    """Every string but the docstrings."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (n for n in ast.walk(tree) if isinstance(n, ast.Constant) and n not in docstrings)
    return [node.value for node in constants if isinstance(node.value, str)]


def import_statements(path, tree):
    """The path within the package of all that a file imports."""
    package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    return [name.split(".")[1:] or [""] for name in names if name.split(".")[0] == "puzzlekit"]


def imports(path, tree):
    """All that a file imports, or registers as module:attribute."""
    registered = [text for text in texts(tree) if re.match(r"puzzlekit\.[\w.]+:", text)]
    modules = [text.partition(":")[0].split(".")[1:] for text in registered]
    return modules + import_statements(path, tree)


def test_every_part_has_a_place_in_the_order():
    found = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    assert {name.removesuffix(".py") for name in found} <= {*PARTS, *FRONT_DOORS, "shipped"}


@pytest.mark.parametrize("part", [part for part in PARTS if sources(part)])
def test_a_part_imports_only_from_those_before_it(part):
    allowed = PARTS[: PARTS.index(part) + 1]
    for path, tree in sources(part).items():
        assert [name for name in imports(path, tree) if name[0] not in allowed] == [], path


@pytest.mark.parametrize("folder", sorted(FOLDERS))
def test_no_game_imports_another(folder):
    for path, tree in sources(f"games/{folder}").items():
        assert {name[1] for name in imports(path, tree) if name[0] == "games"} <= {folder}, path


def test_nothing_generic_names_a_game():
    """The studies are left out: each is about a particular game."""
    for part in set(PARTS) - {"games", "studies"}:
        for path, tree in sources(part).items():
            assert not FOLDERS & {word for name in imports(path, tree) for word in name}, path
            assert not {*GAMES, *FOLDERS} & set(texts(tree)), path


def test_no_files_import_each_other_in_a_circle():
    def module_of(name):
        """The file that an import leads to. A package's own front door does not count."""
        path = PACKAGE.joinpath(*name)
        files = (each.with_suffix(".py") for each in (path, path.parent))
        return next((file for file in files if file.is_file()), None)

    graph = {}
    for part in PARTS:
        for path, tree in sources(part).items():
            graph[path] = {module_of(name) for name in import_statements(path, tree)} - {None}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > 100


@pytest.mark.parametrize("folder", sorted(FOLDERS))
def test_every_game_has_the_same_shape(folder):
    files = sources(f"games/{folder}")
    readable = {path.stem for path in files if path.parent.name == folder}
    assert {"game", "state", "rules", "agents", "drawing"} <= readable
    for path, tree in files.items():
        compiles = any(name[:2] == ["core", "compiled"] for name in imports(path, tree))
        assert not compiles or path.parent.name == "kernels", path


def test_games_and_agents_load_when_they_are_first_named():
    script = """
import pkgutil, puzzlekit as pk
assert pk.games.twenty48.Board and pk.agents.td.episodes and pk.games.sushigo.survey.survey
assert pk.agents.deep.settings.Settings and pk.games.suika.cursor.TableAgent
for package in (pk.games, pk.agents):
    assert not hasattr(package, "chess")
    assert all(getattr(package, each.name) for each in pkgutil.iter_modules(package.__path__))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_importing_the_package_compiles_nothing_and_loads_nothing_heavy():
    script = """
import gc, json, sys
import puzzlekit
from numba.core.dispatcher import Dispatcher
kernels = [k for k in gc.get_objects() if issubclass(type(k), Dispatcher)]
print(json.dumps([list(sys.modules), {k.py_func.__name__: len(k.signatures) for k in kernels}]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    modules, kernels = json.loads(done.stdout)
    assert not {"torch", "matplotlib", "pandas", "seaborn", "ipywidgets"} & set(modules)
    assert [name for name in modules if name.startswith("puzzlekit.games.")] == []
    assert set(kernels.values()) == {0}
