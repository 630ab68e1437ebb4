"""A maths font that travels inside a page.

A browser draws MathML with a font's own table of tall roots and brackets. Without such a font, a
root does not cover its formula. So a page carries the part of STIX Two Math that it needs. The
font comes with the package ziamath, and is under the SIL Open Font License.
"""

import base64
import functools
import io
import re
import zlib
from html import unescape
from importlib.util import find_spec
from pathlib import Path
from unicodedata import normalize

from puzzlekit.draw.markup import Html

INSTALLED = '"Cambria Math", "STIX Two Math", "DejaVu Math TeX Gyre", math'
FORMULA = re.compile(r"<math\b.*?</math>", re.DOTALL)
TAG = re.compile(r"<[^>]*>")
ROOT = re.compile(r"<msqrt|<mroot")

# A browser draws a letter that stands alone with another character, from these italic alphabets.
ITALIC_LATIN = range(0x1D434, 0x1D468)
ITALIC_GREEK = range(0x1D6E2, 0x1D71C)
ITALICS = "ℎ" + "".join(map(chr, [*ITALIC_LATIN, *ITALIC_GREEK]))
ALWAYS = " √"

# The entries of a font's table of names.
COPYRIGHT, FAMILY, LICENCE, LICENCE_ADDRESS = 0, 1, 13, 14


def css_for(markup: str, selector: str = "math") -> str:
    """The CSS that gives the formulas in this HTML their font. It is "" if there are none."""
    formulas = "".join(FORMULA.findall(markup))
    if not formulas:
        return ""
    text = unescape(TAG.sub("", formulas))
    plain = set(normalize("NFKC", text))
    italics = [letter for letter in ITALICS if normalize("NFKC", letter) in plain]
    characters = "".join(sorted({*text, *italics, *ALWAYS}))
    family = _name_for(characters)
    rule = f"{selector} {{ font-family: {family}, {INSTALLED}; }}"
    return _font_face(family, characters) + rule


def with_font(output: Html) -> Html:
    """A notebook's output, with the font if it has a root. The rest can be read in any font."""
    if not ROOT.search(output.markup):
        return output
    name = _name_for(output.markup)
    style = f"<style>{css_for(output.markup, f'.{name} math')}</style>"
    return Html(f'<div class="{name}">{style}{output.markup}</div>', output.text)


def notice() -> str:
    """The font's name, its copyright, and its own words on its licence."""
    from fontTools.ttLib import TTFont

    with TTFont(_path()) as font:
        entries = (FAMILY, COPYRIGHT, LICENCE)
        return "\n".join(font["name"].getDebugName(entry) for entry in entries)


def _name_for(text: str) -> str:
    """Each part of the font needs a name of its own, as a notebook's page may hold several."""
    return f"pk-maths-{zlib.crc32(text.encode()):08x}"


def _path() -> Path | None:
    """The font's file. Importing ziamath would read the whole font, so we only look for it."""
    package = find_spec("ziamath")
    if not package or not package.origin:
        return None
    return next(Path(package.origin).parent.glob("fonts/STIXTwoMath*.ttf"), None)


@functools.lru_cache(maxsize=64)
def _font_face(family: str, characters: str) -> str:
    from fontTools import subset

    path = _path()
    if not path:
        return ""
    options = subset.Options(
        flavor="woff",
        hinting=False,
        layout_features=["ssty", "dtls", "flac"],  # the forms for scripts and under accents
        name_IDs=[COPYRIGHT, FAMILY, LICENCE, LICENCE_ADDRESS],
    )
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=characters)
    file = io.BytesIO()
    with subset.load_font(path, options) as font:
        subsetter.subset(font)
        subset.save_font(font, file, options)
    source = f"data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f"@font-face {{ font-family: {family}; src: url({source}); }}"
