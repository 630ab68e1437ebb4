"""Answers that are near copies, and those that draw on the kit. These are leads, not proof.

An answer's syntax tree is flattened into tokens, and its fingerprint is the set of its n-grams:
every run of n tokens. Two answers are similar if they share most of their n-grams.
"""

import ast
import builtins
import re
from collections.abc import Mapping

MIN_TOKENS = 45  # shorter right answers are alike by nature
NGRAM_LENGTH = 6
MIN_JACCARD_SIMILARITY = 0.9  # the n-grams that are in both, as a share of those in either
USE_OF_THE_KIT = re.compile(
    r"\.agent\(|\bpk\.(use|solution)\b|stand_in|puzzlekit\.(course|grading)"
    r"|(from|import) puzzlekit\.(agents|games|arena)[\w.]*.*"
)

Fingerprint = frozenset[int]  # a hash of each n-gram; empty if the code is too short to compare


def fingerprint(code: str) -> Fingerprint:
    """The n-grams of some code. Its own names, comments, types, imports and layout do not count."""
    tokens = []
    try:
        for statement in ast.parse(code).body:
            if not isinstance(statement, (ast.Import, ast.ImportFrom)):
                tokens += _tokens(statement)
    except (SyntaxError, RecursionError, ValueError):
        return frozenset()
    if len(tokens) < MIN_TOKENS:
        return frozenset()
    starts = range(len(tokens) - NGRAM_LENGTH + 1)
    ngrams = [tuple(tokens[start : start + NGRAM_LENGTH]) for start in starts]
    return frozenset(hash(ngram) for ngram in ngrams)


def are_similar(a: Fingerprint, b: Fingerprint) -> bool:
    """Whether two fingerprints are those of near copies."""
    if not a or len(b) < MIN_JACCARD_SIMILARITY * len(a):  # a quick way to rule most pairs out
        return False
    return len(a & b) >= MIN_JACCARD_SIMILARITY * len(a | b)


def groups(fingerprints: Mapping[str, Fingerprint]) -> list[list[str]]:
    """The groups of students with near copies. Each is compared with a group's first member."""
    members: dict[Fingerprint, list[str]] = {}  # by the fingerprint of the first
    for student, own in fingerprints.items():
        if not own:
            continue
        if own in members:
            group = own
        else:
            group = next((first for first in members if are_similar(first, own)), own)
        members.setdefault(group, []).append(student)
    return [students for students in members.values() if len(students) > 1]


def use_of_the_kit(code: str, solution: str, imports: list[str]) -> str | None:
    """The first thing that code takes from the kit, and the solution and its imports do not."""
    allowed = "\n".join([solution, *imports])
    for match in USE_OF_THE_KIT.finditer(code):
        if match[0] not in allowed:
            return match[0]
    return None


def _tokens(node: ast.AST) -> list[str]:
    """A token for a node, and then those of its children."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, (ast.expr_context, ast.arguments)):
        return []
    if isinstance(node, ast.Attribute):
        tokens = [node.attr]
    elif isinstance(node, ast.Name) and hasattr(builtins, node.id):
        tokens = [node.id]
    else:
        tokens = [type(node).__name__]
    return_type = getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        if child is not return_type:
            tokens += _tokens(child)
    return tokens
