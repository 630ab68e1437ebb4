"""A learner's file, in whatever shape it comes back; and the code that one answer in it needs."""

import ast
import json
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.course import catalogue

MAX_CODE = 1_000_000  # characters
UNANSWERED = "*Double-click here, and write your answer.*"
EXPORTED_CELL = re.compile(r"^# (?:In ?\[.*\]:|%%.*)$", re.MULTILINE)
BLOCK_START = re.compile(r"^(?=(?:def|class|import|from) |@|\w+ ?=)", re.MULTILINE)
QUESTION = re.compile(r"\*\*Question (\d+)\.\*\*")
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)

Names = frozenset[str]


@dataclass(frozen=True)
class Statement:
    """One statement at the top level of a cell."""

    text: str
    cell: int
    binds: frozenset[str]
    changes: frozenset[str]  # as in `table[3] = 1`, or `table.append(1)`
    reads: frozenset[str]
    defines: bool  # a function, a class or an import
    stub: bool


@dataclass
class Work:
    cells: list[dict[str, Any]]  # each has an id, a cell_type and a source
    claimed: str | None = None  # the lesson that its metadata names
    statements: list[Statement] = field(default_factory=list)
    broken: list[tuple[str, str]] = field(default_factory=list)  # code, and why it does not parse

    @classmethod
    def of(cls, content: bytes) -> "Work":
        """Raises PuzzlekitError if it is neither a notebook nor Python."""
        work = cls(*_cells(content))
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
            found = sum(e.function in named for e in catalogue.exercises_of(lesson))
            return found, catalogue.LESSONS[lesson] == self.claimed

        best = max(catalogue.LESSONS, key=fit)
        return best if any(fit(best)) else None

    def definition(self, name: str) -> Statement | None:
        """The last that counts. An untouched stub never hides an answer."""
        found = [s for s in self.statements if name in s.binds and name not in _used(s)]
        real = [s for s in found if s.defines and not s.stub] or [s for s in found if not s.stub]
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
        """The text of each written answer: what follows its question."""
        answers = {}
        for cell in self.cells:
            by_id = re.fullmatch(rf"answer-{lesson}-q(\d+)", cell["id"])
            by_text = QUESTION.match(cell["source"].lstrip())
            if cell["cell_type"] == "markdown" and (found := by_id or by_text):
                text = cell["source"].strip()
                text = text.partition("\n\n")[2] or text if by_text else text
                answers[f"{lesson}.q{found[1]}"] = text.replace(UNANSWERED, "").strip()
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
            self.statements += list(_statements(cell, source))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            blocks = [block for block in BLOCK_START.split(source) if block.strip()]
            if len(blocks) > 1:
                for block in blocks:
                    self._add(cell, block)
                return
            line = (getattr(error, "text", None) or "").strip()[:200]
            self.broken.append((source, f"{getattr(error, 'msg', error)}, at: {line}"))


def _cells(content: bytes) -> tuple[list[dict[str, Any]], str | None]:
    if not content.strip():
        raise PuzzlekitError("The file is empty.")
    if content.startswith(b"%PDF"):
        raise PuzzlekitError("It is a PDF, not a notebook.")
    try:
        text = content.decode(json.detect_encoding(content)).replace("\r\n", "\n")
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace").replace("\r\n", "\n")
    if "\0" in text or text.lstrip().startswith("<"):
        raise PuzzlekitError("It is neither a notebook nor Python.")
    if not text.lstrip().startswith("{"):
        return [
            {"id": "", "cell_type": "code", "source": s} for s in EXPORTED_CELL.split(text)
        ], None
    try:
        notebook = json.loads(text)
        cells = [
            {
                "id": str(c.get("id", "")),
                "cell_type": c["cell_type"],
                "source": "".join(c["source"]),
            }
            for c in notebook["cells"]
        ]
        return cells, notebook.get("metadata", {}).get("puzzlekit", {}).get("lesson")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise PuzzlekitError("The notebook is cut off or damaged.") from None


def _statements(cell: int, source: str) -> Iterator[Statement]:
    """Magics and shell commands are left out."""
    source = re.sub(r"\A\s*%%(time|capture)\b.*", "", source)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(source)
        except SyntaxError:
            from IPython.core.inputtransformer2 import TransformerManager

            tree = ast.parse(source := TransformerManager().transform_cell(source))
        lines = source.split("\n")
        for node in tree.body:
            first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", []))])
            whole_lines = isinstance(node, DEFINITIONS[:2])
            text = (
                "\n".join(lines[first - 1 : node.end_lineno]) if whole_lines else ast.unparse(node)
            )
            if whole_lines or "get_ipython()" not in text:
                yield Statement(
                    text, cell, *_names(node, text), isinstance(node, DEFINITIONS), _is_stub(node)
                )


def _names(node: ast.stmt, text: str) -> tuple[Names, Names, Names]:
    top = symtable.symtable(text, "<cell>", "exec")
    binds = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    binds |= {a.name for a in getattr(node, "names", []) if getattr(a, "name", "") == "*"}
    reads, scopes = set[str](), [top]
    while scopes:
        scopes += (scope := scopes.pop()).get_children()
        reads |= {
            s.get_name()
            for s in scope.get_symbols()
            if s.is_global() and (s.is_referenced() or scope is not top)
        }
    changes = set()
    for part in () if isinstance(node, DEFINITIONS) else ast.walk(node):
        call = (
            part.value.func
            if isinstance(part, ast.Expr) and isinstance(part.value, ast.Call)
            else None
        )
        target: Any = part.target if isinstance(part, ast.AugAssign) else call or part
        if target is not part or isinstance(getattr(part, "ctx", None), ast.Store):
            while isinstance(target, (ast.Attribute, ast.Subscript)):
                target = target.value
            changes.add(getattr(target, "id", ""))
        reads |= changes if isinstance(part, ast.AugAssign) else set()
    return frozenset(binds), frozenset(changes), frozenset(reads)


def _is_stub(node: ast.stmt) -> bool:
    """Nothing but docstrings and `raise NotImplementedError`; in a class, as any method."""
    if isinstance(node, ast.ClassDef):
        return any(map(_is_stub, node.body))
    body = [ast.unparse(s) for s in getattr(node, "body", []) if not isinstance(s, ast.Expr)]
    return isinstance(node, ast.FunctionDef) and body == ["raise NotImplementedError"]


def _used(statement: Statement) -> frozenset[str]:
    """`agent = pk.use("00.2", agent)` is no new answer."""
    return statement.reads if not statement.defines else frozenset()
