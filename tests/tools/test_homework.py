"""The notebooks and the hand-in run as they are, and the assignment build gives nothing away."""

import base64
import gzip
import html
import re
import runpy

import nbformat
import pytest
from nbclient import NotebookClient

from gibbon.chapters.code.table import EXERCISES
from gibbon.chapters.code.widget_hand_in import written
from gibbon_tools.homework.code import answer, starter
from gibbon_tools.homework.notebooks import notebooks
from gibbon_tools.site.assembly import assemble
from gibbon_tools.site.packs import unpack
from gibbon_tools.site.pages import Pages

# The lines that a student has to find, and their like in the lesson's listings.
ANSWERS = {
    line.strip()
    for name in EXERCISES
    for line in answer(name).splitlines()
    if len(line.strip()) > 30 and not any(line.strip() in starter(each) for each in EXERCISES)
}
LISTED = ["np.sign(gradient)", "def pgd_steps", "def random_search", "class IntervalDense"]
LISTED += ["def eot_steps", "class StraightThrough", "def adversary", "def relu_backward"]


def test_the_solutions_run_in_jupyter_and_pass():
    student, solutions = (
        nbformat.reads(each.decode(), 4) for each in notebooks(assignment=False).values()
    )
    nbformat.validate(student)
    nbformat.validate(solutions)
    assert "your own data, and your own torch model" in student.cells[-4].source
    NotebookClient(solutions, timeout=300).execute()
    outputs = [each for cell in solutions.cells for each in cell.get("outputs", [])]
    printed = "".join(each.get("text", "") for each in outputs)
    assert re.findall(r"^(\w+): Passed!", printed, re.M) == list(EXERCISES)
    accuracies = re.findall(r"clean: (\S+) attacked: (\S+)", printed)
    assert len(accuracies) == 2
    assert all(float(clean) > 0.8 > 0.5 > float(attacked) for clean, attacked in accuracies)
    assert "<img" in outputs[-1].data["text/html"]


def test_a_hand_in_runs_and_marks_itself(tmp_path, capsys):
    codes = [("fgsm", answer("fgsm") + "show(studied.pictures)"), ("steps", starter("steps"))]
    (file := tmp_path / "homework.py").write_text(written("coding: x", codes), "utf-8")
    runpy.run_path(str(file))
    assert re.findall(r"^(\w+): (Passed|Not yet)", capsys.readouterr().out, re.M) == [
        ("fgsm", "Passed"),
        ("steps", "Not yet"),
    ]


def readable(content):
    """As text: unzipped, with any notebook that a link holds, and with and without its markup."""
    text = (gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content).decode("latin-1")
    for inline in re.findall(r"ipynb\+json;base64,([\w+/=]+)", text):
        text += base64.b64decode(inline).decode("latin-1")
    return text + html.unescape(re.sub(r"</?span[^>]*>", "", text))


def giveaways(content):
    text = readable(content)
    return {each for each in [*ANSWERS, *LISTED, 'href="key.html', "page=key"] if each in text}


@pytest.fixture(scope="module")
def site():
    return assemble(assignment=True)


def test_the_search_would_find_them_in_an_ordinary_build():
    pages = Pages([])
    whole = pages.render("index.html", "", "", single_file=True).encode()
    assert giveaways(whole) >= {*ANSWERS, *LISTED}
    assert giveaways(pages.notebooks["solutions.ipynb"]) >= ANSWERS


def test_an_assignment_holds_no_answers_key_or_telling_listings(site):
    assert {"key.html", "solutions.ipynb"}.isdisjoint(site.files)
    assert "copy/key.html" not in site.assets
    assert "homework.ipynb" in site.files
    # The single file, which "Save a copy" also makes, is the shell with these assets in its slots.
    assert {each.path for each in site.assets.values()} <= site.files.keys()
    for name, content in site.files.items():
        if "files-" not in name and not name.endswith((".woff2", ".png", ".webp")):
            assert giveaways(content) == set(), name
    assert "source is public" in site.files["workshop.html"].decode()
    assert "def softmax" in readable(site.files["index.html"])


def test_only_the_workshop_downloads_the_exercises(site):
    for name, asset in site.assets.items():
        if name.startswith(("python/opening", "python/lesson")):
            assert not [file for file in unpack(gzip.decompress(asset.gzipped)) if "/code/" in file]
