"""What the feedback, the class report and the leaderboard say."""

import re
from html import escape, unescape

import pytest
from classroom import rows_of
from made_up_pages import (
    ARABIC_NAME,
    FENCED_LINE,
    LONG_LINE,
    TICKED_NAME,
    class_pages,
    tournament_page,
)

from puzzlekit.core.quoting import as_code, verbatim
from puzzlekit.draw.markup import inline
from puzzlekit.grading import reminders
from puzzlekit.grading.tournaments import leaderboard
from puzzlekit.grading.wording import counted


def words_of(page):
    page = re.sub(r"<(style|script)\b.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(unescape(re.sub("<[^>]*>", " ", page)).split())


def section(page, anchor):
    return page.split(f'id="{anchor}"')[1].split("<h2")[0]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return class_pages(tmp_path_factory.mktemp("class"), partners=["A `partner`"])


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tournament")
    return *tournament_page(folder), rows_of(folder / leaderboard.SHEET)


def test_not_tried_is_no_mistake_and_has_its_own_figure(pages):
    report = pages["report"]
    mistakes = words_of(section(report, "the-commonest-mistakes"))
    assert "Not tried" not in mistakes
    assert "01.3 It raised TypeError. 2" in mistakes
    # Two partners tried none of the five items, and one student tried only one.
    assert "Not tried 14 of 25" in words_of(report)
    by_exercise = words_of(section(report, "marks-by-exercise"))
    assert "full marks some none not tried unmarked" in by_exercise
    assert "tile rates 0.6 of 3 0 2 1 2 0" in by_exercise


def test_feedback_starts_with_the_mark(pages):
    body = words_of(pages[ARABIC_NAME].partition("<main>")[2])
    assert body.startswith("Your mark 10.5 of 14 points Exercises right 3 of 4")
    assert "Not marked yet 1 answer " in body


def test_our_backticks_become_code_and_a_students_stay(pages, contest):
    assert "<code>levels</code> in order" in pages[ARABIC_NAME]
    for name in (ARABIC_NAME, "report"):
        assert f"<code>{escape(LONG_LINE)}</code>" in pages[name]
    assert f"<code>{FENCED_LINE}</code>" in pages[TICKED_NAME]
    assert "shared with A `partner`." in pages["Idle"]
    page, *_ = contest
    assert "It does not define <code>agent</code>." in page
    assert "no `card` 4" in page

    students_own = [LONG_LINE, FENCED_LINE, TICKED_NAME, "A `partner`", "no `card`"]
    for text in (page, *pages.values()):
        assert "Dee `D` <b>" not in text
        words = words_of(re.sub("</?mark>", "", text))
        for own in students_own:
            words = words.replace(own, "")
        assert "`" not in words


@pytest.mark.parametrize("text", ["`", "a`b", "`a` and `b`", "```python", "<b>``x`"])
def test_any_text_comes_through_a_message_whole(text):
    shown = inline(f"`f` needs {as_code(text)}, from {verbatim(text)}. Run `g`.").markup
    code = f"<code>{escape(text)}</code>"
    assert shown == f"<code>f</code> needs {code}, from {code}. Run <code>g</code>."


def test_a_count_agrees_with_its_words(pages, contest):
    for page in (contest[0], *pages.values()):
        assert not re.search(r"(?<![\d.,])1 (answer|student|game|point|move)s", words_of(page))
    assert [counted(n, "day") for n in (1, 2.5, 2_000_000)] == [
        "1 day",
        "2.5 days",
        "2,000,000 days",
    ]
    assert "This student has an" in next(reminders.about_unused({"bo"}))
    assert "These have an" in next(reminders.about_unused({"bo", "cy"}))


def test_a_share_of_wins_stays_between_0_and_1(contest):
    *_, rows = contest
    for row in rows:
        assert 0 <= float(row["low"]) < float(row["high"]) <= 1


def test_every_forfeit_is_listed(contest):
    page, _, standings, _ = contest
    listed = page.split(">Forfeits</h2>")[1].split("<h2")[0]
    counts = [int(count) for count in re.findall(r"<b>(\d+) games?:", listed)]
    assert sorted(counts) == [1, 1, 1, 1, 3, 8]
    assert sum(counts) == sum(standing.forfeits.total() for standing in standings)
    assert "one of 3 different messages" in listed


def test_a_replay_says_which_game_it_is(contest):
    page, tournament, standings, _ = contest
    [late] = [standing for standing in standings if standing.entry.name == TICKED_NAME]
    number = late.shown.number
    assert number > 0
    assert late.replay.result["seed"] == tournament.seeds[number]
    seat = late.replay.agents.index(TICKED_NAME)
    about = (
        f"{TICKED_NAME} : game {number + 1} of 8 The seed is {tournament.seeds[number]}. "
        f"This entry is in seat {seat}, against {late.replay.agents[1 - seat]} in seat {1 - seat}."
    )
    words = words_of(page)
    assert about in words
    assert "the first game that its entry finished" in words
    assert "Empty finished no game" in words
