"""Sushi Go at the card table, as a person plays it in JupyterLab."""

import pytest
from audit import PHONE, serious_findings
from lab_driver import wait_until_ready
from playwright.sync_api import expect

TABLET = {"width": 768, "height": 1024}

# A game that starts from a diagram.
FROM_A_DIAGRAM = """
from puzzlekit.games.sushigo import SushiGo

def table_at(diagram, **options):
    class Arranged(SushiGo):
        def start(self, rng):
            return self.parse(diagram)

    return pk.play_yourself(Arranged(**options), seed=SEED, against="first")
"""
WITH_CHOPSTICKS = """round 1
    table chopsticks hand tempura egg squid wasabi pudding
    table egg hand tempura sashimi dumpling maki1 salmon"""
# The person ends round 1 with the most maki. Both seats have one turn left.
BEFORE_THE_END = """round 1
    table maki3 tempura hand tempura
    table maki1 wasabi hand squid"""
# Both will have 20 points, once seat 1 gets 6 for the only pudding.
BEFORE_A_TIE = "round 1 / score 19 hand egg / score 14 hand pudding"

SMALLEST_TEXT = """node => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    const sizes = [];
    while (walker.nextNode()) {
        const parent = walker.currentNode.parentElement;
        if (!walker.currentNode.data.trim() || !parent.checkVisibility()) continue;
        const scale = parent.getScreenCTM?.().a ?? 1;
        sizes.push(scale * parseFloat(getComputedStyle(parent).fontSize));
    }
    return Math.min(...sizes);
}"""
OVERFLOWING = """table => [...table.querySelectorAll("td, th, .pk-face-title, .pk-face-hint")]
    .concat(table)
    .filter(node => {
        const box = (node.closest(".pk-face") ?? node).getBoundingClientRect();
        const spills = Math.max(node.scrollWidth, node.offsetWidth) > box.width + 1;
        return spills || box.right > innerWidth;
    })
    .map(node => node.textContent)"""
DEAL_AGAIN_AND_PAUSE = """table => {
    const cards = table.querySelector(".pk-hand-cards");
    cards.append(...cards.children);
    for (const animation of cards.getAnimations({ subtree: true })) animation.pause();
}"""
BOTTOM_OF_SEATS = """root => {
    const lastSeat = [...root.querySelectorAll(".pk-seat")].at(-1);
    return Math.round(lastSeat.getBoundingClientRect().bottom - root.getBoundingClientRect().top);
}"""


class Table:
    def __init__(self, page, index=0):
        self.root = page.locator(".pk-board").nth(index)
        self.surface = self.root.locator(".pk-card-table")
        self.title = self.root.locator(".pk-table-title")
        self.cards = self.root.locator(".pk-hand-card")
        self.chosen = self.root.get_by_role("button", pressed=True)
        self.confirm = self.root.locator(".pk-confirm")
        self.sheet = self.root.locator(".pk-sheet")

    def card(self, name):
        return self.root.get_by_role("button", name=f"{name}:").first

    def seat(self, name):
        return self.root.get_by_role("group", name=name, exact=True)

    def points(self, line):
        row = self.sheet.get_by_role("row").filter(has_text=line)
        return row.locator(".pk-points")

    def expect_turn(self, number):
        """The ready mark means that Python has answered all that was sent."""
        expect(self.title).to_contain_text(f"turn {number} of")
        wait_until_ready(self.root)
        assert f"turn {number} of" in self.title.inner_text()


def run(lab, seed, *cells):
    """Each test has its own seed, so that it does not take up another's unfinished game."""
    lab.run(f"SEED = {seed}\n{FROM_A_DIAGRAM}", *cells)


def hold(page, key):
    for _ in range(8):
        page.keyboard.down(key)
    page.keyboard.up(key)


def test_two_cards_are_chosen_plainly_and_careless_input_makes_one_move(lab, page):
    run(lab, 1, f"table_at({WITH_CHOPSTICKS!r}, players=2)")
    table = Table(page)
    expect(table.card("squid")).to_contain_text("nigiri")
    table.card("squid").click()
    table.card("wasabi").click()
    for name in ("pudding", "egg", "tempura"):
        table.card(name).hover()
    expect(table.confirm).to_have_text("Play squid, then wasabi")
    table.root.get_by_role("button", name="Swap the order").click()
    expect(table.root.locator(".pk-effect")).to_contain_text("scores 9 points")
    assert serious_findings(page, ".pk-board") == []
    table.confirm.dblclick(delay=150)
    table.expect_turn(7)
    expect(table.seat("You")).to_contain_text("squid on wasabi9 points")
    expect(table.seat("Seat 1")).to_contain_text("played tempura")
    expect(table.seat("Seat 1")).to_contain_text("Remembered: you passed these on")
    expect(table.surface).to_contain_text("You have held those cards and passed them on")

    # The chopsticks are spent, so a second card replaces the first.
    assert "chopsticks" not in table.root.locator(".pk-hand").inner_text()
    table.cards.nth(0).click()
    table.cards.nth(1).dblclick()
    table.seat("Seat 1").locator(".pk-their-cards .pk-face").first.dblclick()
    table.seat("Seat 1").locator(".pk-pile").first.click()
    table.expect_turn(7)
    expect(table.chosen).to_have_count(1)
    expect(table.confirm).to_have_text("Play dumpling")

    hold(page, "Enter")
    table.expect_turn(8)
    page.keyboard.press("ArrowRight")
    hold(page, "Enter")
    expect(table.chosen).to_have_count(1)
    table.expect_turn(8)
    hold(page, "2")
    expect(table.cards.nth(1)).to_have_attribute("aria-pressed", "true")
    hold(page, "Enter")
    table.expect_turn(9)
    expect(table.cards.first).to_be_focused()

    page.keyboard.press("h")
    expect(table.chosen).to_contain_text("advice")
    expect(table.root.get_by_role("status")).to_contain_text("would play")
    table.expect_turn(9)


def test_a_score_waits_with_its_maki_and_a_tie_is_explained(lab, page):
    run(
        lab,
        2,
        f"table_at({BEFORE_THE_END!r}, players=2)",
        f"table_at({BEFORE_A_TIE!r}, players=2, rounds=1)",
    )
    table = Table(page)
    table.card("tempura").click()
    table.confirm.dblclick(delay=150)
    expect(table.points("Maki")).to_have_text(["6", "3"])
    expect(table.points("Total so far")).to_have_text(["11", "12"])
    expect(table.sheet).to_contain_text("3 rolls, 1st")
    wait_until_ready(table.root)
    # The second half of a double-click, and a key that is still down.
    table.confirm.dispatch_event("click", {"detail": 2})
    table.sheet.dispatch_event("keydown", {"key": "Enter", "repeat": True})
    table.sheet.locator("table").dblclick()
    wait_until_ready(table.root)
    assert table.title.inner_text() == "Round 1 of 3 has ended"
    assert serious_findings(page, ".pk-board") == []
    table.confirm.dblclick(delay=150)
    table.expect_turn(1)
    expect(table.chosen).to_have_count(0)

    tie = Table(page, 1)
    tie.card("egg").click()
    tie.confirm.click()
    expect(tie.sheet).to_be_focused()
    expect(tie.points("Puddings")).to_have_text(["0", "6"])
    expect(tie.points("Final score")).to_have_text(["20", "20"])
    expect(tie.sheet).to_contain_text(
        "You and seat 1 tie for the highest score, 20 points. "
        "The most puddings break a tie: you have 0 and seat 1 has 1. So seat 1 wins."
    )
    table.cards.first.click()
    lab.set_theme("Dark")
    assert serious_findings(page, ".pk-board") == []
    lab.set_theme("Light")


def test_four_seats_fit_a_laptop_and_keep_their_places(lab, page):
    page.set_viewport_size({"width": 1040, "height": 720})  # what the file browser leaves of 1366
    run(lab, 4, 'pk.play_yourself("sushigo:rounds=1", seed=SEED, against="first")')
    table = Table(page)
    expect(table.cards).to_have_count(8)
    # However slowly the cards are dealt, they have their whole width from the start.
    table.surface.evaluate(DEAL_AGAIN_AND_PAUSE)
    assert table.surface.evaluate(OVERFLOWING) == []
    table.root.focus()
    places = set()
    for turn in range(1, 8):
        table.expect_turn(turn)
        page.keyboard.press("1")
        places.add(table.root.evaluate(BOTTOM_OF_SEATS))
        page.keyboard.press("Enter")
    assert len(places) == 1
    assert places.pop() <= page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]


@pytest.fixture
def touch_page(browser):
    page = browser.new_page(viewport=TABLET, has_touch=True)
    page.set_default_timeout(120_000)
    yield page
    page.close()


class TestByTouch:
    @pytest.fixture
    def page(self, touch_page):
        return touch_page

    def test_it_is_legible_on_a_tablet_and_playable_on_a_phone(self, lab, page):
        run(
            lab,
            3,
            'pk.play_yourself("sushigo:players=5,rounds=1", seed=SEED, against="first")',
            'pk.play("sushigo:players=2", "first", max_moves=8)',
        )
        table = Table(page)
        table.cards.first.tap()
        table.confirm.tap()
        table.expect_turn(2)
        assert table.surface.evaluate(SMALLEST_TEXT) >= 12
        assert table.surface.evaluate(OVERFLOWING) == []
        widest_picture = page.locator(".pk-player .pk-stage")
        widest_picture.scroll_into_view_if_needed()
        assert widest_picture.evaluate(SMALLEST_TEXT) >= 10

        page.set_viewport_size(PHONE)
        # JupyterLab lays itself out again a moment after its window has changed.
        fits = "table => table.getBoundingClientRect().right <= innerWidth"
        page.wait_for_function(fits, arg=table.surface.element_handle())
        for turn in range(2, 8):
            table.expect_turn(turn)
            table.cards.last.tap()
            assert table.surface.evaluate(OVERFLOWING) == []
            assert table.cards.last.bounding_box()["width"] >= 44
            table.confirm.tap()
        expect(table.sheet).to_contain_text("The final score")
        assert table.surface.evaluate(OVERFLOWING) == []
        assert table.surface.evaluate(SMALLEST_TEXT) >= 12
