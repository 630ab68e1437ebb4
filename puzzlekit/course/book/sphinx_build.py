"""Run Sphinx on the book's sources, and keep only what a reader's browser needs."""

import io
import re
import shutil
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import write_text

STATIC = Path(__file__).with_name("static")
SETTINGS: dict[str, Any] = {
    "project": "puzzlekit",
    "extensions": [
        "myst_nb",
        "sphinx_copybutton",
        "puzzlekit.course.book.fitting",
        "puzzlekit.course.book.maths",
        "puzzlekit.course.book.searching",
    ],
    "nb_execution_mode": "off",
    "nb_merge_streams": True,
    # A lesson is written in Jupyter's Markdown, so the syntax that only MyST has is turned off.
    "myst_disable_syntax": ["myst_role", "myst_target", "myst_line_comment", "myst_block_break"],
    "myst_enable_extensions": ["amsmath", "dollarmath"],
    "myst_dmath_allow_labels": False,
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 4,
    "highlight_language": "none",
    "smartquotes_action": "q",  # only quotation marks: the two hyphens of a flag must stay
    "html_title": "puzzlekit",
    "html_theme": "sphinx_book_theme",
    "html_theme_options": {
        "navbar_persistent": [],  # or the page would have a second search box
        "use_download_button": False,
        "use_fullscreen_button": False,
        "show_toc_level": 3,  # a sitting, its sections, and their exercises
        "footer_content_items": [],
        "search_bar_text": "Search the book",
        "pygments_light_style": "a11y-high-contrast-light",
        "pygments_dark_style": "a11y-high-contrast-dark",
    },
    "html_context": {"default_mode": "auto"},
    "html_static_path": [str(STATIC)],
    "html_css_files": ["theme.css", "lessons.css", "front.css", "maths.css"],
    "html_js_files": [("page.js", {"defer": "defer"})],
    "html_favicon": str(STATIC / "icon.svg"),
    "html_math_renderer": "mathml",
    "html_copy_source": False,
    "html_use_index": False,
    "html_scaled_image_link": False,
    "html_show_search_summary": False,  # Sphinx would fetch each page, which file:// forbids
}
NOT_NEEDED = [".buildinfo", "objects.inv", "_sources", "_static/locales", "_static/*.html"]
NOT_NEEDED += ["_static/**/*.map"]
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def build(sources: Path, site: Path, terms: dict[str, list[str]]) -> list[str]:
    """Build the site, and return the warnings. `terms` has those that each page defines."""
    settings = SETTINGS | {"puzzlekit_terms": terms}
    lines = [f"{name} = {value!r}\n" for name, value in settings.items()]
    write_text(sources / "conf.py", "".join(lines))
    log = io.StringIO()
    try:
        with patch_docutils(sources), docutils_namespace():
            trees = site.with_name("trees")
            app = Sphinx(sources, sources, site, trees, "html", status=None, warning=log)
            app.connect("html-page-context", _escape_title, priority=900)
            app.build()
    except (SphinxError, OSError) as error:
        raise PuzzlekitError(f"Sphinx could not build the book: {error}") from error
    _remove_what_is_not_needed(site)
    return _warnings_in(log.getvalue(), sources)


def _escape_title(app: Sphinx, page: str, template: str, context: dict[str, Any], *_: Any) -> None:
    """The theme puts these two into a page as they are."""
    for name in ("pagetitle", "page_description"):
        if name in context:
            context[name] = escape(context[name])


def _remove_what_is_not_needed(site: Path) -> None:
    for path in [path for pattern in NOT_NEEDED for path in site.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _warnings_in(log: str, sources: Path) -> list[str]:
    """The warnings, without the temporary folder, and without the numbers of its files' lines."""
    folder = re.escape(str(sources.resolve()))
    place = rf"{folder}.(?P<page>\S+?)\.\w+:[\d:]* (WARNING|ERROR):"
    text = re.sub(place, r"\g<page>:", COLOUR_CODE.sub("", log))
    return [line for line in text.splitlines() if line.strip()]
