"""The global names that a whole code cell defines and needs."""

import ast

from puzzlekit.course.notebooks.parsing import PARSING_ERRORS, parsing
from puzzlekit.course.notebooks.statements import FUNCTION_OR_CLASS, Statement, statements_of


def statements_in(source: str) -> list[Statement]:
    """The top-level statements of a cell. There are none if it has a syntax error."""
    try:
        return statements_of(0, source)
    except PARSING_ERRORS:
        return []


def names_defined(source: str) -> set[str]:
    return {name for statement in statements_in(source) for name in statement.binds}


def names_needed(source: str) -> set[str]:
    """The names that a cell uses before it defines them."""
    defined: set[str] = set()
    needed: set[str] = set()
    for statement in statements_in(source):
        # `x = x + 1` needs an earlier x. A loop's counter or a recursive function does not.
        is_assignment = isinstance(_tree(statement), (ast.Assign, ast.AugAssign))
        uses = statement.reads if is_assignment else statement.reads - statement.binds
        needed |= uses - defined
        defined |= statement.binds
    return needed


def definitions_in(source: str) -> dict[str, ast.stmt]:
    """The last definition of each function and class."""
    trees = map(_tree, statements_in(source))
    return {tree.name: tree for tree in trees if isinstance(tree, FUNCTION_OR_CLASS)}


def _tree(statement: Statement) -> ast.stmt:
    with parsing():
        return ast.parse(statement.plain_text or statement.text).body[0]
