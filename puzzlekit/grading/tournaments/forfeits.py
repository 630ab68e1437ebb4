"""An entry's forfeits, grouped by their cause."""

import re
from collections import Counter, defaultdict

# An error's message may differ in every game, so errors are grouped by their kind.
RAISED = re.compile(r"(?P<loading>Loading it|It) raised (?P<kind>\w*)")


def by_cause(forfeits: Counter[str]) -> list[tuple[str, int]]:
    """Each cause in words, and its number of games, the commonest first. No game is left out."""
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for reason, games in forfeits.items():
        raised = RAISED.match(reason)
        groups[raised[0] if raised else reason][reason] = games
    causes = Counter({_described(reasons): reasons.total() for reasons in groups.values()})
    return causes.most_common()


def _described(reasons: Counter[str]) -> str:
    [(commonest, _)] = reasons.most_common(1)
    if len(reasons) == 1:
        return commonest
    return f"{commonest} (This is one of {len(reasons):,} different messages.)"
