"""The answers in a learner's file, and the code that each one needs."""

import re
from dataclasses import dataclass, field
from typing import Any

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks.cells import cells_of
from puzzlekit.course.notebooks.statements import Statement, statements_of

MAX_CODE = 1_000_000  # characters
UNANSWERED = "*Double-click here, and write your answer.*"
BLOCK_START = re.compile(r"^(?=(?:def|class|import|from) |@|\w+ ?=)", re.MULTILINE)
QUESTION = re.compile(r"\*\*Question (\d+)\.\*\*")


@dataclass
class Work:
    cells: list[dict[str, Any]]  # each has an id, a cell_type and a source
    claimed: str | None = None  # the lesson that its metadata names
    statements: list[Statement] = field(default_factory=list)
    broken: list[tuple[str, str]] = field(default_factory=list)  # code, and why it does not parse

    @classmethod
    def of(cls, content: bytes) -> "Work":
        """Raises PuzzlekitError if it is neither a notebook nor Python."""
        work = cls(*cells_of(content))
        code = [(n, c["source"]) for n, c in enumerate(work.cells) if c["cell_type"] == "code"]
        if sum(len(source) for _, source in code) > MAX_CODE:
            raise PuzzlekitError(f"It has more than {MAX_CODE:,} characters of code.")
        for number, source in code:
            work._add(number, source)
        return work

    def lesson(self) -> str | None:
        """By the exercises that it defines."""
        named = {name for s in self.statements for name in s.binds}
        named |= set(re.findall(r"(?:def|class) (\w+)", "\n".join(code for code, _ in self.broken)))

        def fit(lesson: str) -> tuple[int, bool]:
            found = sum(e.function in named for e in catalogue.lesson(lesson).exercises)
            return found, catalogue.lesson(lesson).name == self.claimed

        best = max(catalogue.lessons(), key=fit)
        return best if any(fit(best)) else None

    def definition(self, name: str) -> Statement | None:
        """The last that counts. An untouched stub never hides an answer."""
        found = [s for s in self.statements if name in s.binds and name not in _used(s)]
        tried, alias = [s for s in found if not s.stub], re.compile(rf"{name} = (lambda\b|\w+$)")
        real = [s for s in tried if s.defines or alias.match(s.text)] or tried
        return (real or found)[-1] if found else None

    def syntax_error(self, name: str) -> str | None:
        defines = re.compile(rf"^(def|class) {name}\b", re.MULTILINE)
        return next((why for code, why in reversed(self.broken) if defines.search(code)), None)

    def needed_by(self, name: str) -> list[Statement]:
        """The answer, and all that it reads, in the order to run them. Nothing else is run."""
        answer = self.definition(name)
        if answer is None:
            return []
        place = {id(statement): number for number, statement in enumerate(self.statements)}
        end = max(place[id(s)] for s in self.statements if s.cell == answer.cell) + 1
        needed, waiting = {place[id(answer)]}, [answer]
        while waiting:
            statement = waiting.pop()
            now = end if statement.defines else place[id(statement)]
            for read in statement.reads - {name}:
                new = [number for number in self._making(read, now) if number not in needed]
                needed.update(new)
                waiting += [self.statements[number] for number in new]
        ordered = [self.statements[number] for number in sorted(needed)]
        return sorted(ordered, key=lambda s: not s.text.startswith(("import ", "from ")))

    def written(self, lesson: str) -> dict[str, str]:
        """The text of each written answer: what follows its question, also in cells added below."""
        answers, last = dict[str, str](), ""
        for cell in self.cells:
            by_id = re.fullmatch(rf"answer-{lesson}-q(\d+)", cell["id"])
            by_text = QUESTION.match(cell["source"].lstrip())
            if cell["cell_type"] == "markdown" and (found := by_id or by_text):
                text = cell["source"].strip()
                text = text.partition("\n\n")[2] or text if by_text else text
                answers[last := f"{lesson}.q{found[1]}"] = text.replace(UNANSWERED, "").strip()
                last = last if by_id else ""
            elif last and cell["cell_type"] != "code" and not re.match(r"\d\d-\d{3}$", cell["id"]):
                answers[last] = f"{answers[last]}\n\n{cell['source']}".strip()
            else:
                last = ""
        return answers

    def _making(self, name: str, now: int) -> list[int]:
        """The statements that give a name the value that it has at that point."""
        binders = [n for n, s in enumerate(self.statements) if name in s.binds]
        earlier = [n for n in binders if n < now]
        if not binders:
            return [n for n, s in enumerate(self.statements) if "*" in s.binds]
        if self.statements[(earlier or binders)[-1]].defines:
            last = self.definition(name)
            return [
                n
                for n in binders
                if self.statements[n] is last or "import " in self.statements[n].text[:80]
            ]
        start = (earlier or binders)[-1]
        cell = self.statements[start].cell
        span = range(start + 1, now if earlier else len(self.statements))
        changers = (n for n in span if name in self.statements[n].changes)
        return [start, *(n for n in changers if earlier or self.statements[n].cell == cell)]

    def _add(self, cell: int, source: str) -> None:
        """Where a cell does not parse, its blocks are tried one by one."""
        try:
            self.statements += list(statements_of(cell, source))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            blocks = [block for block in BLOCK_START.split(source) if block.strip()]
            if len(blocks) > 1:
                for block in blocks:
                    self._add(cell, block)
                return
            line = (getattr(error, "text", None) or "").strip()[:200]
            self.broken.append((source, f"{getattr(error, 'msg', error)}, at: {line}"))


def _used(statement: Statement) -> frozenset[str]:
    """`agent = pk.use("00.2", agent)` is no new answer."""
    return statement.reads if not statement.defines else frozenset()
