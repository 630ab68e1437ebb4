"""A learner's file as statements: which lesson it is, and where it defines a name."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.quoting import as_code
from puzzlekit.course.notebooks.cells import Cell, cells_and_metadata, cells_of_script
from puzzlekit.course.notebooks.parsing import PARSING_ERRORS
from puzzlekit.course.notebooks.recognising import lesson_of
from puzzlekit.course.notebooks.statements import Statement, statements_of

MAX_CODE = 1_000_000  # characters
MAX_QUOTED = 200  # characters of the line that has a syntax error
BLOCK_START = re.compile(r"^(?=(?:def|class|import|from) |@|\w+ ?=)", re.MULTILINE)


class BrokenCode(NamedTuple):
    code: str
    error: str  # why it does not parse


class ParsedNotebook:
    """A notebook or a script, with its code split into statements. None of it is run."""

    def __init__(
        self, cells: list[Cell], claimed_lesson: str | None = None, claimed_edition: object = None
    ) -> None:
        self.cells = cells
        self.claimed_lesson = claimed_lesson  # the name in its metadata
        self.claimed_edition = claimed_edition  # the stamp in its metadata
        self.statements: list[Statement] = []
        self.broken: list[BrokenCode] = []

        code = {index: cell.source for index, cell in enumerate(cells) if cell.cell_type == "code"}
        if sum(map(len, code.values())) > MAX_CODE:
            raise PuzzlekitError(f"It has more than {MAX_CODE:,} characters of code.")
        for index, source in code.items():
            self._parse(index, source)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Parse a file. Raises OSError, or PuzzlekitError if it is no notebook and no script."""
        return cls.from_bytes(path.read_bytes())

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        cells, metadata = cells_and_metadata(content)
        return cls(cells, metadata.get("lesson"), metadata.get("edition"))

    @classmethod
    def from_code(cls, code: str) -> Self:
        return cls(cells_of_script(code))

    def lesson(self) -> str | None:
        """The number of the lesson or the project that this is."""
        defined = {name for statement in self.statements for name in statement.binds}
        for broken in self.broken:
            defined.update(re.findall(r"(?:def|class) (\w+)", broken.code))
        code = "\n".join(statement.plain_text for statement in self.statements)
        return lesson_of(code, defined, self.claimed_lesson)

    def definition(self, name: str) -> Statement | None:
        """The last statement that defines a name. An untouched stub never hides an answer."""
        binders = [s for s in self.statements if _binds_afresh(s, name)]
        attempts = [s for s in binders if not s.is_stub]
        alias = re.compile(rf"{name} = (lambda\b|\w+$)")
        functions = [s for s in attempts if s.is_definition or alias.match(s.text)]
        candidates = functions or attempts or binders
        return candidates[-1] if candidates else None

    def syntax_error(self, name: str) -> str | None:
        """The error in the last definition of this name that does not parse, if there is one."""
        definition = re.compile(rf"^(def|class) {name}\b", re.MULTILINE)
        for broken in reversed(self.broken):
            if definition.search(broken.code):
                return broken.error
        return None

    def _parse(self, cell: int, source: str, is_block: bool = False) -> None:
        """Add a cell's statements. If it does not parse as a whole, try its blocks one by one."""
        try:
            statements = statements_of(cell, source)
        except PARSING_ERRORS as error:
            blocks = [block for block in BLOCK_START.split(source) if block.strip()]
            if len(blocks) > 1:
                for block in blocks:
                    self._parse(cell, block, is_block=True)
                return
            message = getattr(error, "msg", error)
            line = (getattr(error, "text", None) or "").strip()
            quoted = as_code(line[:MAX_QUOTED]) if line else ""
            self.broken.append(BrokenCode(source, f"{message}, at: {quoted}"))
            # IPython takes a single line such as `run helpers.py` for a magic.
            statements = [] if "\n" in source.strip() else [Statement(source.strip(), cell)]
        self.statements += [replace(each, is_salvaged=is_block) for each in statements]


def _binds_afresh(statement: Statement, name: str) -> bool:
    """Whether it gives the name a new meaning. `agent = pk.use("00.2", agent)` does not."""
    return name in statement.binds and (statement.is_definition or name not in statement.reads)
