"""The statements of a cell, and the names that each one binds, changes and reads."""

import ast
import re
import symtable
from dataclasses import dataclass

from puzzlekit.course.notebooks.parsing import parsing

FUNCTION_OR_CLASS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
DEFINITIONS = (*FUNCTION_OR_CLASS, ast.Import, ast.ImportFrom)
# The rest of such a cell is Python.
HARMLESS_CELL_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")


@dataclass(frozen=True)
class Statement:
    """One statement at the top level of a cell."""

    text: str
    cell: int  # the index of that cell
    plain_text: str = ""  # without its comments and layout
    binds: frozenset[str] = frozenset()  # with "*" for `from module import *`
    changes: frozenset[str] = frozenset()  # as in `table[3] = 1`, or `table.append(1)`
    reads: frozenset[str] = frozenset()
    is_definition: bool = False  # a function, a class or an import
    is_stub: bool = False
    is_light: bool = False  # a definition, or an assignment that calls nothing
    is_salvaged: bool = False  # from a cell with a syntax error, of which Jupyter runs nothing

    @property
    def has_magic(self) -> bool:
        """Whether it has a `%magic` or a `!command`, which IPython has turned into a call."""
        return "get_ipython()" in self.text

    @property
    def is_import(self) -> bool:
        return self.text.startswith(("import ", "from "))


def statements_of(cell: int, source: str) -> list[Statement]:
    """The statements in a cell's source, as the Python that IPython makes of them."""
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    source = HARMLESS_CELL_MAGIC.sub("", source)
    with parsing():
        try:
            tree = ast.parse(source)
        except SyntaxError:
            from IPython.core.inputtransformer2 import TransformerManager

            source = TransformerManager().transform_cell(source)  # magics become get_ipython()...
            tree = ast.parse(source)

        lines = source.split("\n")
        statements = []
        for node in tree.body:
            if isinstance(node, FUNCTION_OR_CLASS):
                first_line = min(part.lineno for part in [node, *node.decorator_list])
                text = "\n".join(lines[first_line - 1 : node.end_lineno])
            else:
                text = ast.unparse(node)
            statements.append(_statement(node, text, cell))
        return statements


def _statement(node: ast.stmt, text: str, cell: int) -> Statement:
    try:
        top = symtable.symtable(text, "<cell>", "exec")
    except SyntaxError:  # as for an `await` outside a function, which IPython allows
        return Statement(text, cell)
    binds = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        binds.add("*")

    reads = _globals_read(top)
    changes = set()
    is_definition = isinstance(node, DEFINITIONS)
    if not is_definition:
        for part in ast.walk(node):
            target = _target_of(part)
            if target:
                changes.add(_variable_in(target))
            if isinstance(part, ast.AugAssign):  # `total += 1` needs the earlier total
                reads |= changes
    return Statement(
        text,
        cell,
        ast.unparse(node),
        frozenset(binds),
        frozenset(changes),
        frozenset(reads),
        is_definition,
        _is_stub(node),
        is_light=is_definition or _is_plain_assignment(node),
    )


def _is_plain_assignment(node: ast.stmt) -> bool:
    if not isinstance(node, (ast.Assign, ast.AnnAssign)):
        return False
    return not any(isinstance(part, (ast.Call, ast.comprehension)) for part in ast.walk(node))


def _globals_read(top: symtable.SymbolTable) -> set[str]:
    """The global names that some code reads, in its inner scopes too."""
    reads = set()
    scopes = [top]
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if symbol.is_global() and (symbol.is_referenced() or scope is not top):
                reads.add(symbol.get_name())
    return reads


def _target_of(node: ast.AST) -> ast.AST | None:
    """What a node assigns to, or calls only for its effect. None if it does neither."""
    if isinstance(node, ast.AugAssign):
        return node.target
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return node.value.func
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return node
    return None


def _variable_in(target: ast.AST) -> str:
    """The name `table`, from `table[3].count`. It is "" if the target starts with no name."""
    while isinstance(target, (ast.Attribute, ast.Subscript)):
        target = target.value
    return target.id if isinstance(target, ast.Name) else ""


def _is_stub(node: ast.stmt) -> bool:
    """Whether it is a function that only raises NotImplementedError, or a class that has one."""
    if isinstance(node, ast.ClassDef):
        return any(map(_is_stub, node.body))
    if not isinstance(node, ast.FunctionDef):
        return False
    body = [ast.unparse(line) for line in node.body if not isinstance(line, ast.Expr)]
    return body == ["raise NotImplementedError"]
