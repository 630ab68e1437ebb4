"""Answers that are near copies, and those that only call the kit. These are leads, not proof."""

import ast
import builtins
import re
from collections.abc import Mapping

LEAST_TOKENS = 45  # shorter right answers are alike by nature
WINDOW, ALIKE = 6, 0.9
KITS_OWN = re.compile(
    r"\.agent\(|\bpk\.(use|solution)\b|stand_in|puzzlekit\.(course|grading)"
    r"|(from|import) puzzlekit\.(agents|games|arena)[\w.]*.*"
)

Prints = frozenset[int]


def prints_of(code: str) -> Prints:
    """Runs of its syntax. Names, comments, docstrings, types and layout do not count."""
    try:
        body = [n for n in ast.parse(code).body if not isinstance(n, (ast.Import, ast.ImportFrom))]
        tokens = [token for node in body for token in _tokens(node)]
    except (SyntaxError, RecursionError, ValueError):
        return frozenset()
    starts = range(len(tokens) - WINDOW + 1) if len(tokens) >= LEAST_TOKENS else ()
    return frozenset(hash(tuple(tokens[at : at + WINDOW])) for at in starts)


def are_alike(a: Prints, b: Prints) -> bool:
    return bool(a) and ALIKE * len(a) <= len(b) and len(a & b) >= ALIKE * len(a | b)


def groups(answers: Mapping[str, Prints]) -> list[list[str]]:
    """Each answer joins the first group whose founder it is like."""
    found: dict[Prints, list[str]] = {}
    for student, prints in answers.items():
        founder = (
            prints if prints in found else next((f for f in found if are_alike(f, prints)), prints)
        )
        found.setdefault(founder, []).append(student)
    return [students for founder, students in found.items() if founder and len(students) > 1]


def use_of_the_kit(code: str, solution: str, imports: list[str]) -> str | None:
    """What it takes from the kit that neither the lesson nor the solution does."""
    allowed = "\n".join([solution, *imports])
    return next((m[0] for m in KITS_OWN.finditer(code) if m[0] not in allowed), None)


def _tokens(node: ast.AST) -> list[str]:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, (ast.expr_context, ast.arguments)):
        return []
    name = getattr(node, "id", "")
    own = getattr(node, "attr", None) or (name if hasattr(builtins, name) else type(node).__name__)
    children = (c for c in ast.iter_child_nodes(node) if c is not getattr(node, "returns", None))
    return [own, *(token for child in children for token in _tokens(child))]
