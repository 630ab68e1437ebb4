"""The frame around a board: its layout, New game, advice, and a game that outlives its kernel."""

from audit import serious_findings
from lab_driver import KERNEL_IS_IDLE, wait_until_ready
from playwright.sync_api import expect

import puzzlekit as pk

# A learner's own game, with no keys, a picture that shrinks, and much to say.
OWN_GAME = """
class Countdown(pk.Game):
    name = "countdown"

    def start(self, rng):
        return 10

    def actions(self, state):
        return range(1, min(state, 4) + 1)

    def afterstate(self, state, action):
        return state - action, 1

    def parse(self, text):
        return int(text)

    def why_over(self, state):
        return "Nothing is left to take away. " * 20

pk.play_yourself(Countdown())
"""
PLACES = """board => {
    const origin = board.getBoundingClientRect();
    const parts = ".pk-layout, .pk-stage, .pk-messages, :is(.pk-pad, .pk-actions) button, .pk-help";
    return [...board.querySelectorAll(parts)].map((node) => {
        const box = node.getBoundingClientRect();
        return [box.x - origin.x, box.y - origin.y, box.width, box.height].map(Math.round);
    });
}"""
OVERFLOW = """board => {
    const edge = board.getBoundingClientRect().right;
    const parts = [...board.querySelectorAll("div, button, .pk-stage")];
    return Math.max(...parts.map((node) => node.getBoundingClientRect().right - edge));
}"""

SCROLL_TO_THE_TOP = "node => node.scrollIntoView({ block: 'start' })"


def button(board, name):
    return board.get_by_role("button", name=name, exact=True)


def test_nothing_moves_and_a_game_is_not_wiped_without_asking(lab, page):
    lab.run('pk.play_yourself("maze:layout=E/././S,noise=0")', OWN_GAME)
    board = page.locator(".pk-board").first
    status = board.get_by_role("status")
    counter = board.locator(".pk-counter")
    new_game = button(board, "Start a new game")
    for width in (1200, 390):
        page.set_viewport_size({"width": width, "height": 2000})
        button(board, "up").hover()
        places = board.evaluate(PLACES)

        button(board, "exit").click(force=True)  # it is greyed
        expect(status).to_contain_text("exit")
        assert board.evaluate(PLACES) == places
        button(board, "up").dblclick()
        expect(counter).to_have_text("Move 2")
        assert board.evaluate(PLACES) == places

        new_game.dblclick()
        expect(button(board, "Keep playing")).to_be_focused()
        assert board.evaluate(PLACES) == places
        page.keyboard.press("ArrowRight")
        expect(button(board, "Start again")).to_be_focused()
        for key in ("w", "n", "ArrowUp"):
            page.keyboard.press(key)
        expect(button(board, "Keep playing")).to_be_focused()
        page.keyboard.press("Enter")
        expect(board.get_by_role("alertdialog")).to_be_hidden()
        page.keyboard.press("h")
        expect(status).to_contain_text("The agent “best” would play up.")
        expect(counter).to_have_text("Move 2")
        assert board.evaluate(PLACES) == places

        page.keyboard.press("ArrowUp")
        page.keyboard.press("Enter")
        expect(status).to_contain_text("with advice")
        assert board.evaluate(PLACES) == places
        new_game.click()  # a finished game needs no question
        expect(counter).to_have_text("Move 0")

    page.keyboard.press("ArrowUp")
    new_game.click()
    button(board, "Start again").click()
    expect(status).to_have_text("This is a new game.")
    expect(counter).to_have_text("Move 0")

    own = page.locator(".pk-board").nth(1)
    places = own.evaluate(PLACES)
    button(own, "4").focus()
    for _ in range(2):
        wait_until_ready(own)
        page.keyboard.press("Enter")
    expect(button(own, "2")).to_be_focused()  # the last of the buttons that are left
    wait_until_ready(own)
    page.keyboard.press("Enter")
    expect(own.get_by_role("status")).to_contain_text("Nothing is left")
    expect(own).to_be_focused()
    assert own.evaluate(PLACES) == places
    assert serious_findings(page, ".pk-board") == []


def test_a_double_click_on_new_game_only_asks_though_the_page_scrolls_under_it(lab, page):
    lab.run('pk.play_yourself("maze:layout=E/././S,noise=0")', "print('line\\n' * 100)")
    board = page.locator(".pk-board")
    counter = board.locator(".pk-counter")
    new_game = button(board, "Start a new game")
    button(board, "up").click()
    expect(counter).to_have_text("Move 1")

    new_game.evaluate(SCROLL_TO_THE_TOP)
    expect(board.locator(".pk-messages")).not_to_be_in_viewport()
    new_game.click()
    expect(button(board, "Start again")).to_be_in_viewport()

    # The scroll may have brought any button under the mouse.
    for name in ("right", "Ask an agent", "Start again"):
        button(board, name).hover()
        for clicks in (2, 3):
            page.mouse.down(click_count=clicks)
            page.mouse.up(click_count=clicks)
            wait_until_ready(board)
            assert counter.inner_text() == "Move 1"
            expect(button(board, "Keep playing")).to_be_focused()


def test_a_game_survives_a_restart_and_an_agent_advises_in_it(lab, page):
    game = pk.make("tetris", height=10)
    lab.run('pk.play_yourself("tetris:height=10")')
    board = page.locator(".pk-board")
    stage = board.locator(".pk-stage")
    status = board.get_by_role("status")
    expect(board.locator(".pk-score")).to_have_text(["Lines 0", "Score 0"])
    expect(board.locator(".pk-help")).to_contain_text(f"↑W{game.key_help['turn']}")
    assert not (lab.folder / ".puzzlekit" / "games").exists()
    board.focus()
    for key in "aaasddds":
        wait_until_ready(board)
        page.keyboard.press(key)
    expect(board.locator(".pk-counter")).to_have_text("Move 2")
    wait_until_ready(board)
    diagram = stage.get_attribute("aria-label")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.wait_for_function(KERNEL_IS_IDLE)
    lab.command("notebook:run-all-cells")
    expect(status).to_contain_text("Here is your unfinished game")
    expect(stage).to_have_attribute("aria-label", diagram)

    state = game.parse(diagram)
    advised = game.agent("best")(game, state, 0).action
    said = "node => { window.said = []; new MutationObserver(() => said.push(node.textContent))"
    status.evaluate(said + ".observe(node, { childList: true }); }")
    button(board, "Ask an agent").click()
    expect(status).to_contain_text(f"would play {game.action_in_words(state, advised)}.")
    assert page.evaluate("said")[0].startswith("The agent is thinking.")
    expect(board.locator(".pk-counter")).to_have_text("Move 2")
    _, column = advised
    far_side = 12 if column > 3 else stage.bounding_box()["width"] - 12
    stage.hover(position={"x": far_side, "y": 200})
    expect(status).to_contain_text("Press H to aim there again.")
    page.keyboard.press("h")
    expect(status).to_contain_text("It is aimed there now.")
    page.mouse.down()  # with the mouse still at the far side
    page.mouse.up()
    expect(board.locator(".pk-counter")).to_have_text("Move 3")
    after, _ = game.afterstate(state, advised)
    assert game.parse(stage.get_attribute("aria-label")).column_bits == after.column_bits


def test_every_board_fits_its_width_and_passes_axe_in_both_themes(lab, page):
    games = ["2048", "2048-mini", "tetris", "drop7", "suika", "four", "blocks", "maze"]
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size({"width": 1000, "height": 900})
    lab.run(
        f"for game in {games}:\n    display(pk.play_yourself(game, seed=1))\n"
        "pk.steer('maze', {}, lambda state, action, reward, next_state: None)"
    )
    boards = page.locator(".pk-board")
    expect(boards).to_have_count(len(games) + 1)
    for board in boards.all():
        board.focus()
        page.keyboard.press("ArrowDown")
        wait_until_ready(board)
        assert board.evaluate("node => node.getAnimations({ subtree: true }).length") == 0
        stage = board.locator(".pk-stage").bounding_box()
        assert board.locator(".pk-messages").bounding_box()["x"] > stage["x"] + stage["width"]
        assert max(stage["width"], stage["height"]) >= 280
    page.keyboard.press("n")
    assert serious_findings(page, ".pk-board") == []

    lab.set_theme("Dark")
    try:
        page.set_viewport_size({"width": 390, "height": 844})
        assert serious_findings(page, ".pk-board") == []
        for board in boards.all():
            assert board.evaluate(OVERFLOW) <= 0.5
    finally:
        lab.set_theme("Light")
