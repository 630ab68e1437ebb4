"""The answers in a learner's file, and the code that each one needs."""

import re
from pathlib import Path
from typing import NamedTuple, Self

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import catalogue, cell_ids
from puzzlekit.course.lesson import Lesson
from puzzlekit.course.notebooks.cells import Cell, cells_of, cells_of_script
from puzzlekit.course.notebooks.statements import Statement, statements_of

MAX_CODE = 1_000_000  # characters
MAX_QUOTED = 200  # characters of the line that has a syntax error
IMPORT_WITHIN = 80  # a statement counts as importing if "import" is this near its start
UNANSWERED = "*Double-click here, and write your answer.*"
BLOCK_START = re.compile(r"^(?=(?:def|class|import|from) |@|\w+ ?=)", re.MULTILINE)
QUESTION = re.compile(r"\*\*Question (\d+)\.\*\*")


class BrokenCode(NamedTuple):
    code: str
    error: str  # why it does not parse


class ParsedNotebook:
    """A notebook or a script, with its code split into statements. None of it is run."""

    def __init__(self, cells: list[Cell], claimed_lesson: str | None = None) -> None:
        self.cells = cells
        self.claimed_lesson = claimed_lesson  # the name in its metadata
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
        cells, claimed_lesson = cells_of(content)
        return cls(cells, claimed_lesson)

    @classmethod
    def from_code(cls, code: str) -> Self:
        return cls(cells_of_script(code))

    def lesson(self) -> str | None:
        """The number of the lesson with the most exercises here. The metadata breaks a tie."""
        defined = {name for statement in self.statements for name in statement.binds}
        for broken in self.broken:
            defined.update(re.findall(r"(?:def|class) (\w+)", broken.code))

        def evidence(lesson: Lesson) -> tuple[int, bool]:
            exercises = sum(exercise.function in defined for exercise in lesson.exercises)
            return exercises, lesson.name == self.claimed_lesson

        best = max(catalogue.lessons().values(), key=evidence)
        return best.number if any(evidence(best)) else None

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

    def needed_by(self, name: str) -> list[Statement]:
        """The definition of a name and all that it reads, in the order in which to run them."""
        answer = self.definition(name)
        if answer is None:
            return []
        statements = self.statements
        start = next(index for index, s in enumerate(statements) if s is answer)
        end_of_cell = 1 + max(index for index, s in enumerate(statements) if s.cell == answer.cell)

        needed = {start}
        waiting = [start]
        while waiting:
            index = waiting.pop()
            # A function reads its globals only when it is called, after the answer's cell has run.
            read_at = end_of_cell if statements[index].is_definition else index
            for variable in statements[index].reads - {name}:
                new = [found for found in self._sources(variable, read_at) if found not in needed]
                needed.update(new)
                waiting += new

        in_order = [statements[index] for index in sorted(needed)]
        imports = [s for s in in_order if s.is_import]
        return imports + [s for s in in_order if not s.is_import]

    def written_answers(self, lesson: str) -> dict[str, str]:
        """The text of each written answer: what follows its question, also in cells added below."""
        answers = {}
        continued = None  # the question whose answer may go on in the next cell
        for cell in self.cells:
            by_id = _question_by_id(cell, lesson)
            by_text = _question_by_text(cell, lesson)
            question = by_id or by_text
            if question and cell.cell_type == "markdown":
                text = cell.source.strip()
                if by_text and "\n\n" in text:
                    _, _, text = text.partition("\n\n")  # the first paragraph is the question
                answers[question] = text.replace(UNANSWERED, "").strip()
                continued = by_id
            elif continued and cell.cell_type != "code" and not cell_ids.is_numbered(cell.id):
                answers[continued] = f"{answers[continued]}\n\n{cell.source}".strip()
            else:
                continued = None
        return answers

    def _sources(self, name: str, read_at: int) -> list[int]:
        """The indices of the statements that give a name the value that it has at `read_at`."""
        statements = self.statements
        binders = [index for index, s in enumerate(statements) if name in s.binds]
        if not binders:
            return [index for index, s in enumerate(statements) if "*" in s.binds]

        earlier = [index for index in binders if index < read_at]
        latest = (earlier or binders)[-1]
        if statements[latest].is_definition:
            definition = self.definition(name)
            return [
                index
                for index in binders
                if statements[index] is definition
                or "import " in statements[index].text[:IMPORT_WITHIN]
            ]

        if earlier:
            following = list(range(latest + 1, read_at))
        else:
            cell = statements[latest].cell
            following = [i for i, s in enumerate(statements) if i > latest and s.cell == cell]
        return [latest] + [index for index in following if name in statements[index].changes]

    def _parse(self, cell: int, source: str) -> None:
        """Add a cell's statements. If it does not parse as a whole, try its blocks one by one."""
        try:
            self.statements += statements_of(cell, source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            blocks = [block for block in BLOCK_START.split(source) if block.strip()]
            if len(blocks) > 1:
                for block in blocks:
                    self._parse(cell, block)
            else:
                message = getattr(error, "msg", error)
                line = (getattr(error, "text", None) or "").strip()
                self.broken.append(BrokenCode(source, f"{message}, at: {line[:MAX_QUOTED]}"))


def _binds_afresh(statement: Statement, name: str) -> bool:
    """Whether it gives the name a new meaning. `agent = pk.use("00.2", agent)` does not."""
    return name in statement.binds and (statement.is_definition or name not in statement.reads)


def _question_by_id(cell: Cell, lesson: str) -> str | None:
    item = cell_ids.answered_by(cell.id)
    return item if item and re.fullmatch(rf"{lesson}\.q\d+", item) else None


def _question_by_text(cell: Cell, lesson: str) -> str | None:
    heading = QUESTION.match(cell.source.lstrip())
    return f"{lesson}.q{heading[1]}" if heading else None
