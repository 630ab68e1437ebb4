"""Turn the bytes of a user's file into text, however an editor or a spreadsheet has saved it."""

import codecs
import json
from dataclasses import dataclass
from pathlib import Path

BOM = "\ufeff"  # the byte order mark, with which a file may start
BIG_ENDIAN_BOMS = (codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


@dataclass(frozen=True)
class Decoded:
    """A file's text, and how it was saved."""

    text: str  # without any BOM
    encoding: str
    has_bom: bool

    def encode(self, text: str) -> bytes:
        """Another text, saved in the same way. A character that the encoding lacks becomes "?"."""
        if self.has_bom:
            text = BOM + text
        return text.encode(self.encoding, "replace")


def decode(content: bytes) -> Decoded:
    """Read UTF-8, UTF-16 or UTF-32; or else Windows-1252; or else Latin-1.

    Latin-1 accepts any bytes, so this never fails. The text of a binary file has NULs in it.
    """
    import charset_normalizer  # here, to keep `import puzzlekit` quick

    # The first four bytes leave only one form of Unicode likely. With all forms on its list,
    # the library takes some short Windows-1252 files for Chinese in UTF-16.
    likely = [json.detect_encoding(content).removesuffix("-sig"), "cp1252", "latin_1"]
    match = charset_normalizer.from_bytes(
        content,
        cp_isolation=likely,
        steps=1,
        chunk_size=0,  # sample nothing, so that no valid text is refused for looking odd
        preemptive_behaviour=False,  # a "charset=" in a notebook's output is not about the file
    )[0]

    encoding = match.encoding
    if encoding in ("utf_16", "utf_32"):  # these names would lose the byte order on saving
        encoding += "_be" if content.startswith(BIG_ENDIAN_BOMS) else "_le"
    return Decoded(str(match), encoding, match.bom)


def read_text(path: Path) -> str:
    """The text of a file, with its line endings as Python's own `open` gives them."""
    return decode(path.read_bytes()).text.replace("\r\n", "\n").replace("\r", "\n")
