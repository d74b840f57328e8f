"""One `gibbon run` of a chapter, which shows that it prints, draws, and runs what it lists."""

import io
import json
import pkgutil
import re
import sys
from contextlib import redirect_stdout
from typing import NamedTuple

import numpy as np
from PIL import Image

from gibbon.lab.shared import lab_for
from gibbon_tools.cli import main
from gibbon_tools.site import CHAPTERS

CALL = re.compile(r'listing\("([^"]*)",(.*?)\) }}', re.S)
LISTINGS = [
    (file.parent.name, title, re.findall(r'"([\w.]+)"', names))
    for file in sorted(CHAPTERS.glob("*/*.html"))
    for title, names in CALL.findall(file.read_text(encoding="utf-8"))
]


class Run(NamedTuple):
    result: dict
    shades: int  # in its figure
    idle: list  # listed under "Show the code", but never run

    def assert_whole(self):
        assert self.result["sentence"].endswith((".", "”", "!", "?"))
        assert self.shades > 50
        assert self.idle == []


def run_afresh(chapter, flags, folder):
    figure, ran = folder / "a fígure.PNG", set()
    lab_for.cache_clear()
    with redirect_stdout(io.StringIO()) as printed:
        sys.setprofile(lambda frame, event, _: ran.add(frame.f_code))
        try:
            assert main(["run", chapter, *flags, "--json", "--figure", str(figure)]) == 0
        finally:
            sys.setprofile(None)
    places = {(code.co_filename, code.co_qualname.split(".")[0]) for code in ran}
    listed = [name for each, _, names in LISTINGS if each == chapter for name in names]
    with Image.open(figure) as image:
        shades = len(np.unique(image.convert("L")))
    idle = [name for name in listed if place_of(name) not in places]
    return Run(json.loads(printed.getvalue()), shades, idle)


def place_of(name):
    listed = pkgutil.resolve_name(f"gibbon.{name}")
    return sys.modules[listed.__module__].__file__, listed.__name__
