"""A user's own text inside a message of ours, in which `backticks` mark code."""

import re


def as_code(text: str) -> str:
    """The text between backticks: as in Markdown, more of them than it has in a row itself."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    if longest_run == 0:
        return f"`{text}`"
    fence = "`" * (longest_run + 1)
    return f"{fence} {text} {fence}"


def verbatim(text: str) -> str:
    """The text as it is; or as code if it has backticks, so that a page does not drop them."""
    return as_code(text) if "`" in text else text
