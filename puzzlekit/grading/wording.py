"""Words for the instructor's messages."""

from collections.abc import Sequence

MAX_NAMED = 10


def counted(count: float, noun: str) -> str:
    """Such as "1 day" or "2.5 days"."""
    return f"{count:,.10g} {form_for(count, noun, f'{noun}s')}"


def form_for(count: float, singular: str, plural: str) -> str:
    """The one of two forms, such as "has" and "have", that agrees with a count."""
    return singular if count == 1 else plural


def some_of(names: Sequence[str]) -> str:
    """The first few names, and how many more there are. A name may have a comma in it."""
    listed = "; ".join(names[:MAX_NAMED])
    if len(names) > MAX_NAMED:
        return f"{listed}; and {len(names) - MAX_NAMED:,} more"
    return listed
