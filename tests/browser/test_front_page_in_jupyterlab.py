import pytest
from audit import serious_findings

from puzzlekit.course import catalogue
from puzzlekit.course.notebooks import front_page, handout
from puzzlekit.course.progress import records

pytestmark = pytest.mark.browser


def test_the_front_page_has_links_before_it_is_run_and_refreshes_in_place(lab, page, monkeypatch):
    from playwright.sync_api import expect

    folder = lab.folder / "mine"
    monkeypatch.setenv("PUZZLEKIT_HOME", str(folder / records.FOLDER))
    handout.copy_lessons(folder)
    front_page.write(folder)
    lab.name = f"mine/{front_page.NAME}"
    lab.reload()
    lesson = catalogue.lesson("01")
    link = page.get_by_role("link", name=lesson.heading)
    link.click()
    page.wait_for_function(
        "name => jupyterapp.shell.currentWidget?.context?.path === `mine/${name}`",
        arg=lesson.file_name,
    )

    lab.reload()
    row = page.locator(".pk-lesson", has=link)
    expect(row).to_contain_text("○ 01.3")
    assert serious_findings(page, ".jp-OutputArea-output") == []
    records.save_attempt("01.3", status="right", points=1)
    lab.command("notebook:run-all-cells")
    expect(row).to_contain_text("✓ 01.3")
