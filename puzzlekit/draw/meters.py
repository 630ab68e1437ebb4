"""Bars and small print, for the outputs that show how far a learner has come.

Every style is inline, as Jupyter drops a style sheet from a notebook that is not trusted.
"""

from html import escape

BLUE = "59,143,212"
GREY = "128,128,128"
RULE = f"1px solid rgba({GREY},0.3)"  # the line between two rows


def meter(share: float, rgb: str) -> str:
    """A thin bar, filled to a share from 0 to 1. The figure that it shows must stand beside it."""
    shape = "height:6px;border-radius:3px"
    filled = f'<div style="{shape};width:{100 * share:.1f}%;background:rgb({rgb})"></div>'
    return f'<div style="{shape};margin:4px 0;background:rgba({GREY},0.18)">{filled}</div>'


def small_print(text: str) -> str:
    """A line of small, faint text."""
    return f'<div style="font-size:12px;font-weight:400;opacity:0.8">{escape(text)}</div>'
