"""Play one entry for Gradescope's leaderboard.

A student sees the score at once, and may submit again. So an entry can be fitted to these games,
and `puzzlekit tournament` plays other ones.
"""

import hashlib
import statistics
from collections import Counter

from puzzlekit.game import make
from puzzlekit.grading.gradescope import container
from puzzlekit.grading.gradescope.deadline import Deadline
from puzzlekit.grading.gradescope.plan import Plan
from puzzlekit.grading.gradescope.results import AT_ONCE, Results
from puzzlekit.grading.marking.outcome import describe_error
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.reports.rows import LOOK
from puzzlekit.grading.tournaments import leaderboard, rules
from puzzlekit.grading.tournaments.entries import entry_of
from puzzlekit.grading.tournaments.forfeits import RAISED
from puzzlekit.grading.tournaments.standing import Standing
from puzzlekit.grading.tournaments.tournament import Tournament
from puzzlekit.grading.wording import counted

TEST_NAME = "Your entry's games, for no points"
ADVICE = "`pk.pack` plays trial games on your computer, and says more."


def play(
    plan: Plan,
    submission: Submission,
    results: Results,
    deadline: Deadline,
    games: int = rules.GAMES,
) -> None:
    """Play as many of the games as the time allows."""
    digest = hashlib.sha256(f"leaderboard {plan.course.seed}".encode()).digest()
    limits = container.within_memory(plan.course.limits)
    tournament = Tournament(make(plan.game), games, int.from_bytes(digest[:7]), limits)
    tournament.on_game = lambda standing: _show(standing, tournament, results)
    results.message = (
        f"Your entry plays {games} games of {plan.game}, the same ones as every other entry. "
        "The final tournament uses new games."
    )
    results.save()
    with deadline.share(1, tournament.cancelled):
        [standing] = tournament.run([entry_of(submission)], jobs=1)
        for note in leaderboard.notes([standing]):
            results.tell_staff(f"{LOOK} {note}")
        _show(standing, tournament, results)
    if tournament.cancelled.is_set():
        results.message += "\nThe autograder ran out of time, so only the finished games count."
        results.save()


def _show(standing: Standing, tournament: Tournament, results: Results) -> None:
    played = len(standing.results)
    mean = round(statistics.fmean(standing.results), 2)
    forfeits = standing.forfeits.total()
    milliseconds = round(1000 * standing.seconds / max(1, standing.moves), 2)
    title = f"Mean {tournament.game.headline}"
    results.leaderboard = [
        {"name": title, "value": mean},
        {"name": "Games", "value": played},
        {"name": "Forfeits", "value": forfeits, "order": "asc"},
        {"name": "ms a move", "value": milliseconds, "order": "asc"},
    ]

    lines = [f"{title}: {mean:,} in {counted(played, 'game')}. A forfeit counts as 0."]
    causes: Counter[str] = Counter()
    for reason, count in standing.forfeits.items():
        causes[_without_message(reason)] += count
    for cause, count in causes.most_common():
        lines.append(f"Forfeits: {count}. {cause}")
    if forfeits:
        lines.append(ADVICE)
    status = "failed" if forfeits else "passed"
    results.set_test(TEST_NAME, AT_ONCE, "\n".join(lines), status=status)
    results.save()


def _without_message(reason: str) -> str:
    """An error's message could tell the student the pieces of a game that they will play again."""
    raised = RAISED.match(reason)
    if not raised:
        return reason
    description = describe_error({"error": raised["kind"]}, code="")
    return description if raised["loading"] == "It" else f"It could not be loaded. {description}"
