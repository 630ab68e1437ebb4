"""`pk.validate` in JupyterLab, for a learner who has not saved and has renamed the file."""

import nbformat
import pytest

from puzzlekit.course import catalogue

pytestmark = pytest.mark.browser


def test_validate_saves_first_and_shows_the_answer_that_was_just_typed(lab):
    from playwright.sync_api import expect

    notebook = nbformat.read(catalogue.lesson("01").notebook_path, 4)
    notebook.cells = [cell for cell in notebook.cells if "-01-q" in cell.id]
    notebook.cells.append(nbformat.v4.new_code_cell('import puzzlekit as pk\npk.validate("01")'))
    lab.open(notebook)
    answer = lab.page.locator(".jp-MarkdownCell").nth(1)
    answer.locator("em").dblclick()
    answer.locator(".cm-content").click()
    lab.page.keyboard.insert_text(" The board <fills> up.")
    lab.command("notebook:run-all-cells")

    output = lab.page.locator(".jp-OutputArea").last
    expect(output).to_contain_text("automatic points")
    said = output.inner_text()
    assert f"{lab.name}, as saved just now" in said
    assert "The board <fills> up." in said
    assert "Question 2 · no written answer" in said
