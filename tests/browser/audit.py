"""What every page and view of ours must pass: axe-core, and the width of a phone."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 390, "height": 844}
SERIOUS = ("serious", "critical")


def serious_findings(page, within=None):
    """axe-core's serious and critical findings in the page, or in one CSS selector of it."""
    violations = Axe().run(page, context=within).response["violations"]
    return [
        f"{violation['id']}: {node['html'][:200]}"
        for violation in violations
        if violation["impact"] in SERIOUS
        for node in violation["nodes"]
    ]


def sideways_scroll(page):
    """How many pixels of the page lie beyond the right edge of the window."""
    return page.evaluate(
        "document.scrollingElement.scrollWidth - document.scrollingElement.clientWidth"
    )
