"""The statements of a cell, and the names that each one binds, changes and reads."""

import ast
import re
import symtable
import threading
import warnings
from dataclasses import dataclass

FUNCTION_OR_CLASS = (ast.FunctionDef, ast.ClassDef)
DEFINITIONS = (*FUNCTION_OR_CLASS, ast.Import, ast.ImportFrom)
HARMLESS_CELL_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")  # the rest of its cell is Python

_parsing = threading.Lock()  # in some versions of Python, `ast` fails on two threads at once


@dataclass(frozen=True)
class Statement:
    """One statement at the top level of a cell."""

    text: str
    cell: int  # the index of that cell
    binds: frozenset[str]  # with "*" for `from module import *`
    changes: frozenset[str]  # as in `table[3] = 1`, or `table.append(1)`
    reads: frozenset[str]
    is_definition: bool  # a function, a class or an import
    is_stub: bool

    @property
    def is_import(self) -> bool:
        return self.text.startswith(("import ", "from "))


def statements_of(cell: int, source: str) -> list[Statement]:
    """The Python statements in a cell's source. Magics and shell commands are left out."""
    source = HARMLESS_CELL_MAGIC.sub("", source)
    with _parsing, warnings.catch_warnings():
        warnings.simplefilter("ignore")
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
                if "get_ipython()" in text:
                    continue
            statements.append(_statement(node, text, cell))
        return statements


def _statement(node: ast.stmt, text: str, cell: int) -> Statement:
    top = symtable.symtable(text, "<cell>", "exec")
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
        frozenset(binds),
        frozenset(changes),
        frozenset(reads),
        is_definition,
        _is_stub(node),
    )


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
