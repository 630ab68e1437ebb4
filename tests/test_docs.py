"""The docs say what the code and the data say."""

import re
import runpy
from pathlib import Path

import pytest

import puzzlekit as pk
from puzzlekit.course.building import guide
from puzzlekit.course.building.source import Source, folders
from puzzlekit.game import GAMES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_generated_pages_are_fresh():
    for name, make in runpy.run_path(str(ROOT / "benchmarks" / "report.py"))["PAGES"].items():
        assert text_of(name) == make(), "Run: python benchmarks/report.py"


def test_each_figure_that_differs_from_its_study_has_a_reason():
    assert "no reason" not in text_of("docs/reproduction.md")


def test_the_example_in_the_api_runs(capsys):
    for example in re.findall(r"```python\n(.*?)```", text_of("docs/api.md"), re.DOTALL):
        exec(example, {})
        assert "minus baseline" in capsys.readouterr().out


def test_every_public_name_is_in_the_api():
    api = text_of("docs/api.md")
    assert [name for name in pk.__all__ if not re.search(rf"[.`]{name}\b", api)] == []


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
