"""The docs say what the code and the data say."""

import ast
import functools
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.course.building import guide
from puzzlekit.course.building.source import Source, folders
from puzzlekit.game import GAMES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_THE_KITS = ("np.", "rng.", "math.", "torch.", "nn.", "optimizer.", "self.")


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_generated_pages_are_fresh():
    for name, make in runpy.run_path(str(ROOT / "benchmarks" / "report.py"))["PAGES"].items():
        assert text_of(name) == make(), "Run: python benchmarks/report.py"


def test_each_figure_that_differs_from_its_study_has_a_reason():
    assert "the cause is unknown" not in text_of("docs/reproduction.md")


def test_the_example_in_the_api_runs(capsys):
    for example in re.findall(r"```python\n(.*?)```", text_of("docs/api.md"), re.DOTALL):
        exec(example, {})
        assert "minus baseline" in capsys.readouterr().out


def test_every_public_name_is_in_the_api():
    api = text_of("docs/api.md")
    assert [name for name in pk.__all__ if not re.search(rf"[.`]{name}\b", api)] == []


def names_defined_in(code):
    """Those of its functions and classes, and of their members."""
    names = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            names.add(node.name)
        if isinstance(node, ast.ClassDef):
            names |= {field.target.id for field in node.body if isinstance(field, ast.AnnAssign)}
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            names.add(node.attr)
    return names


def members_of_own_classes(code):
    classes = [node for node in ast.parse(code).body if isinstance(node, ast.ClassDef)]
    return {name for node in classes for name in names_defined_in(ast.unparse(node))}


@functools.cache
def names_in_the_kit():
    paths = (ROOT / "puzzlekit").rglob("*.py")
    return {name for path in paths for name in names_defined_in(path.read_bytes())}


def kit_names_in(code):
    """What some code imports from the kit, and the attributes that may be the kit's."""
    imported, attributes = set(), set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("puzzlekit"):
            imported |= {*node.module.split(".")[1:], *(alias.name for alias in node.names)}
        if isinstance(node, ast.Attribute) and not ast.unparse(node).startswith(NOT_THE_KITS):
            attributes.add(node.attr)
    other_types = (dict, list, set, str, np.ndarray, np.random.Generator)
    of_other_types = {name for kind in other_types for name in dir(kind)}
    of_other_types |= {"__name__"}  # of functions
    of_other_types |= {"backward", "bias", "parameters", "weight"}  # of PyTorch
    of_other_types |= members_of_own_classes(code)
    return imported | (attributes & names_in_the_kit()) - of_other_types


@pytest.mark.parametrize("number", folders())
def test_every_name_that_a_lesson_uses_is_in_the_api(number):
    code = "\n".join(cell.source for cell in Source.read(number).cells if cell.cell_type == "code")
    quoted = " ".join(re.findall(r"`([^`\n]+)`", text_of("docs/api.md")))
    used = kit_names_in(code)
    assert "check" in used
    assert used - set(re.findall(r"\w+", quoted)) == set()


@pytest.mark.parametrize("name", GAMES)
def test_every_agent_and_training_method_is_described(name):
    game, page = pk.make(name), text_of("docs/games.md")
    assert [n for n in [name, *game.agents, *game.trainers] if f"`{n}`" not in page] == []


def test_the_lists_of_lessons_are_fresh():
    sources = [Source.from_folder(folder) for folder in folders().values()]
    for path, text in guide.pages(sources).items():
        assert path.read_text(encoding="utf-8") == text, "Run: puzzlekit build"
        assert all(source.lesson.number in text for source in sources)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
