"""The statements of a cell, and the names that each gives and needs."""

import ast
import re
import symtable
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_PARSING = threading.Lock()  # in some versions of Python, `ast` fails on two threads at once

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


def statements_of(cell: int, source: str) -> Iterator[Statement]:
    """Magics and shell commands are left out."""
    source = re.sub(r"\A\s*%%(time|capture)\b.*", "", source)
    with _PARSING, warnings.catch_warnings():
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
