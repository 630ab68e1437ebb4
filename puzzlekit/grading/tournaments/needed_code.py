"""The statements that a notebook's `agent` needs, going by the names that each binds and reads.

An entry is loaded again for every table and after every forfeit, so its notebook's experiments
cannot be run. Names do not tell everything: `pk.pack`, which stores values, is the surer way.
"""

from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.course.notebooks.statements import Statement

IMPORT_WITHIN = 80  # a statement counts as importing if "import" is this near its start


def needed_by(name: str, notebook: ParsedNotebook) -> list[Statement]:
    """The definition of a name and all that it reads, in the order in which to run them."""
    definition = notebook.definition(name)
    if definition is None:
        return []
    statements = notebook.statements
    start = next(index for index, s in enumerate(statements) if s is definition)
    end_of_cell = 1 + max(index for index, s in enumerate(statements) if s.cell == definition.cell)

    needed = {start}
    waiting = [start]
    while waiting:
        index = waiting.pop()
        # A function reads its globals only when it is called, after its cell has run.
        read_at = end_of_cell if statements[index].is_definition else index
        for variable in statements[index].reads - {name}:
            new = [found for found in _sources(variable, read_at, notebook) if found not in needed]
            needed.update(new)
            waiting += new

    in_order = [statements[index] for index in sorted(needed)]
    imports = [s for s in in_order if s.is_import]
    others = [s for s in in_order if not s.is_import and (s.is_definition or not s.has_magic)]
    return imports + others


def _sources(name: str, read_at: int, notebook: ParsedNotebook) -> list[int]:
    """The indices of the statements that give a name the value that it has at `read_at`."""
    statements = notebook.statements
    binders = [index for index, s in enumerate(statements) if name in s.binds]
    if not binders:
        return [index for index, s in enumerate(statements) if "*" in s.binds]

    earlier = [index for index in binders if index < read_at]
    latest = (earlier or binders)[-1]
    if statements[latest].is_definition:
        definition = notebook.definition(name)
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
