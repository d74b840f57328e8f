"""The student's notebook and its solutions, made from the table of exercises, and read back."""

import base64
import json
import re
from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from gibbon.chapters.code.settings import EXERCISES as TITLES
from gibbon.chapters.code.table import EXERCISES
from gibbon.chapters.code.widget_hand_in import SETUP, check_line
from gibbon.lab.messages import tr
from gibbon_tools.errors import UserError
from gibbon_tools.homework.code import answer, starter
from gibbon_tools.site import Files

FORMAT = {"format": "gibbon-notebook", "version": 1}
NAME = re.compile(r"""^NAME\s*=\s*(["'])(.{0,200}?)\1\s*(?:#.*)?$""", re.M)
CHECK = re.compile(r"""^homework\.check\(\s*["'](\w+)["']""", re.M)
MOST_CELLS = 1000
OWN_DATA = """\
import gibbon

pictures, labels = gibbon.draw(2000)  # put yours here
pictures = pictures.reshape(-1, 1, 24, 24)

split = len(labels) * 4 // 5
seen = gibbon.Data(pictures[:split], labels[:split])
unseen = gibbon.Data(pictures[split:], labels[split:])
mine = gibbon.train(seen)
fooled = gibbon.attack(mine, unseen, epsilon=8, steps=10)
print("clean:", mine.accuracy(*unseen), "attacked:", mine.accuracy(*fooled))
gibbon.show(unseen, fooled, network=mine)"""
OWN_MODEL = """\
import torch
from torch import nn

torch.manual_seed(0)
inputs, wanted = torch.as_tensor(seen.pictures), torch.as_tensor(seen.labels)
module = nn.Sequential(  # put yours here
    nn.Flatten(), nn.LazyBatchNorm1d(), nn.LazyLinear(64), nn.ReLU(), nn.LazyLinear(4)
)
module(inputs)  # lazy layers take their sizes from the first batch
optimiser = torch.optim.Adam(module.parameters(), lr=0.002)
for epoch in range(10):
    for batch in torch.randperm(len(wanted)).split(50):
        optimiser.zero_grad()
        nn.functional.cross_entropy(module(inputs[batch]), wanted[batch]).backward()
        optimiser.step()

wrapped = gibbon.from_torch(module)
fooled = gibbon.attack(wrapped, unseen, epsilon=8, steps=10)
print("clean:", wrapped.accuracy(*unseen), "attacked:", wrapped.accuracy(*fooled))
gibbon.show(unseen, fooled, network=wrapped)"""

Cell = dict[str, Any]


def prose(*paragraphs: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": "\n\n".join(paragraphs)}


def code(source: str, **metadata: object) -> Cell:
    blank: Cell = {"execution_count": None, "outputs": []}
    return {"cell_type": "code", "metadata": metadata, "source": source.strip(), **blank}


def opening(title: str) -> list[Cell]:
    how = tr(
        "This notebook needs the `panda-to-gibbon` package, and its last cell needs `torch`. Write "
        "your name below, finish each function, and run the `check` after it. Then save the "
        "notebook, and hand it in."
    )
    rules = tr(
        "Your teacher’s marker runs each function, with the helpers and imports that it uses, on "
        "other pictures. It has only numpy, `gibbon` and the standard library, and it reports code "
        "that calls the library’s own attacks."
    )
    names = tr(
        "A picture is a row of 576 pixels from 0 to 1, and ε is in grey levels. "
        "`slope(network, pictures, labels)` says how fast brightening each pixel turns a network "
        "away from the label. You also have the networks `plain`, `rounded` and `hardened`, their "
        "training set `studied`, the rounding defence `to_shades`, `show(pictures)` and `np`."
    )
    return [prose(f"# {title}", how, rules, names), code('NAME = ""'), code("\n\n".join(SETUP))]


def exercise_cells(name: str, title: str, source: str) -> list[Cell]:
    """The table was made on import, before any language was chosen, so `tr` sees it again."""
    fold = Markup("<details><summary>{}</summary>{}</details>")
    hints = [
        fold.format(tr("Hint {n}", n=number), tr(hint))
        for number, hint in enumerate(EXERCISES[name].hints, 1)
    ]
    own = {"exercise": name}
    return [
        prose(f"## {tr(title)}", tr(EXERCISES[name].task), *hints),
        code(source, gibbon=own),
        code(check_line(name), gibbon=own),
    ]


def ending() -> list[Cell]:
    title = tr("Now your own data, and your own torch model")
    data = tr(
        "This part is not marked. Put in pictures of any shape, as floats from 0 to 1, and a class "
        "number for each. How small a nudge fools a network that has learned them?"
    )
    model = tr(
        "Any torch module will do, if it takes a batch of such pictures and returns a logit for "
        "each class. Leave any normalising inside it, so that ε stays in grey levels."
    )
    return [prose(f"## {title}", data), code(OWN_DATA), prose(model), code(OWN_MODEL)]


def notebook(title: str, source_of: Callable[[str], str]) -> bytes:
    cells = opening(title)
    for name, heading in TITLES:
        cells += exercise_cells(name, heading, source_of(name))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    whole = {
        "cells": [cell | {"id": f"cell-{place}"} for place, cell in enumerate(cells + ending())],
        "metadata": {"kernelspec": kernel, "gibbon": FORMAT},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(whole, indent=1, ensure_ascii=False).encode()


def notebooks(*, assignment: bool) -> Files:
    files = {"homework.ipynb": notebook(tr("Panda to Gibbon: homework"), starter)}
    if not assignment:
        files["solutions.ipynb"] = notebook(tr("Panda to Gibbon: solutions"), answer)
    return files


def link_to(name: str, files: Files, *, single_file: bool) -> Markup:
    """An anchor's attributes. The single file has no neighbours, so its link holds the notebook."""
    inline = f"data:application/x-ipynb+json;base64,{base64.b64encode(files[name]).decode()}"
    return Markup('href="{}" download="{}"').format(inline if single_file else name, name)


def read(document: dict[str, Any]) -> tuple[str, dict[str, list[str]]]:
    """The student's name, and for each exercise the code cells as far as its last one.

    A cell is an exercise's if it is labelled so or checks it, for some editors drop the labels.
    """
    if document.get("metadata", {}).get("gibbon", FORMAT) != FORMAT:
        raise UserError("This notebook was written by a newer release.")
    sources: list[str] = []
    cells: dict[str, list[str]] = {}
    for cell in document["cells"][:MOST_CELLS]:
        if cell["cell_type"] != "code":
            continue
        sources.append(source := "".join(cell["source"]))
        label = cell.get("metadata", {}).get("gibbon", {}).get("exercise")
        for name in {label, *CHECK.findall(source)} & EXERCISES.keys():
            # A check that is only repeated further down would meet another exercise's `attack`.
            latest = max(map(len, cells.values()), default=0)
            rewritten = f"def {EXERCISES[name].function}(" in "".join(sources[latest:])
            if rewritten or name not in cells or len(cells[name]) == latest:
                cells[name] = sources.copy()
    names = NAME.findall("\n".join(sources))
    return names[-1][1] if names else "", cells
