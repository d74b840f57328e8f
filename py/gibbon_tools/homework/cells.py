"""Finds, in a notebook's cells, the statements that one function needs.

Plots, experiments and other exercises are left out, so a fault in one of those costs nothing.
"""

import ast
import re
import symtable
from collections.abc import Iterator
from typing import NamedTuple

MAGIC = re.compile(r"^(\s*)[%!][A-Za-z%].*", re.M)
FILLERS = ("add", "append", "extend", "update")


class Statement(NamedTuple):
    text: str
    binds: set[str]
    uses: set[str]
    replaces: bool  # whatever its names meant before


def statements_in(cell: str) -> Iterator[Statement]:
    for text in cell, MAGIC.sub(r"\1pass", cell):
        try:
            yield from [described(node) for node in ast.parse(text).body]
            return
        except (SyntaxError, ValueError, RecursionError):
            continue
    # If it is needed, running it will say what is wrong with it.
    yield Statement(cell, set(re.findall(r"^def (\w+)", cell, re.M)), set(), True)


def described(node: ast.stmt) -> Statement:
    text = ast.unparse(node)
    table = symtable.symtable(text, "", "exec")
    binds = {
        each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()
    }
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom):
        return Statement(text, binds or {"*"}, set(globals_in(table)), True)
    for part in ast.walk(node):  # `table[0] = 1` and `table.append(1)` help to make `table`
        if isinstance(part, ast.Subscript | ast.Attribute) and (
            isinstance(part.ctx, ast.Store) or getattr(part, "attr", "") in FILLERS
        ):
            binds.add(getattr(part.value, "id", ""))
    uses = set(globals_in(table))
    return Statement(text, binds, uses, isinstance(node, ast.Assign) and not binds & uses)


def globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for child in table.get_children():
        yield from globals_in(child)


def needed_from(cells: list[str], function: str) -> str:
    statements = [statement for cell in cells for statement in statements_in(cell)]
    kept: set[int] = set()
    wanted = [(function, len(statements))]  # a name, as it stands before that place
    while wanted:
        name, before = wanted.pop()
        for place in reversed(range(before)):
            statement = statements[place]
            if name not in statement.binds:
                continue
            if place not in kept:
                kept.add(place)
                # A function looks its names up when it is called, which is after the last cell.
                late = statement.text.startswith(("def ", "class ", "@"))
                ends = [place, len(statements)] if late else [place]
                wanted += [(used, end) for used in statement.uses for end in ends]
            if statement.replaces:
                break
    starred = {place for place, each in enumerate(statements) if "*" in each.binds}
    return "\n".join(statements[place].text for place in sorted(kept | starred))
