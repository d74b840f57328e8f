"""The slip file: a pupil's work, to hand in or to open again. docs/teaching.md has its format.

This module turns the items of `gibbon_page.work` into a slip and back, and needs no browser.
"""

from gibbon.errors import InputError
from gibbon.lab.messages import tr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Values

FORMAT, VERSION = "gibbon-slip", 1
NUMBER = (int, float)
FIELDS = {"prediction": str, "explanation": str, "score": NUMBER, "found": dict}
# The slip's tables of plain values: the prefix of their items, and what they hold.
TABLES = {"answers": ("quiz.", str), "guesses": ("guess.", NUMBER), "settings": ("setting.", str)}


def slip_of(items: "Values", tasks: "dict[str, Values]") -> "Values":
    slip = {"format": FORMAT, "version": VERSION, "name": items.get("name") or "", "tasks": tasks}
    for table, (prefix, kind) in TABLES.items():
        slip[table] = {
            item[len(prefix) :]: value
            for item, value in items.items()
            if item.startswith(prefix) and is_of(value, kind)
        }
    return slip


def items_of(slip: object) -> "Values":
    """All of a slip's work or, on an `InputError`, none."""
    if not isinstance(slip, dict) or slip.get("format") != FORMAT:
        raise InputError(tr("It is not a slip that this page saved."))
    if part(slip, "version", int) != VERSION:
        raise InputError(tr("It was saved by another version of this lesson."))
    items = {"name": part(slip, "name", str)}
    tasks = part(slip, "tasks", dict)
    for name in tasks:
        task = part(tasks, name, dict)
        if not 0 <= part(task, "score", NUMBER) <= 1:
            raise damaged()
        for field, kind in FIELDS.items():
            if field in task:
                items[f"task.{name}.{field}"] = part(task, field, kind)
    for table, (prefix, held) in TABLES.items():
        for key in part(slip, table, dict) if table in slip else []:
            items[prefix + key] = part(slip[table], key, held)
    return items


def is_of(value: object, kind: "Any") -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def part(whole: "Values", key: str, kind: "Any") -> "Any":
    if not is_of(whole.get(key), kind):
        raise damaged()
    return whole[key]


def damaged() -> InputError:
    return InputError(tr("It is a slip, but part of it is missing or damaged."))
