"""The reader's language: its messages, and how it counts and writes numbers.

It is English unless the build has put a language.json beside this file. This module also runs in
the page, on MicroPython.
"""

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LANGUAGE: "dict[str, Any]" = {
    "messages": {},  # by their English
    "counted": {},  # the plural forms of a message, by its English singular
    "plurals": "",  # which form each count from 0 to 199 takes; later hundreds repeat the second
    "decimal": ".",
    "group": ",",
    "grouped_from": 1000,
    "percent": "{}%",
}

try:
    with open(__file__.rpartition("language")[0] + "language.json", encoding="utf-8") as file:
        LANGUAGE.update(json.loads(file.read()))
except OSError:
    pass
