"""`gibbon mark`: whose each file is, what it holds, and what its code can and cannot do."""

import csv
import io
import json
import os
import socket
import zipfile

import pytest

from gibbon.chapters.code.table import EXERCISES
from gibbon.chapters.code.widget_hand_in import read, written
from gibbon_tools.cli import main
from gibbon_tools.homework import gathering
from gibbon_tools.homework.cells import needed_from
from gibbon_tools.homework.code import answer, starter
from gibbon_tools.homework.examiner import Examiner
from gibbon_tools.homework.notebooks import notebooks
from gibbon_tools.homework.reading import decoded
from gibbon_tools.homework.register import students_in
from gibbon_tools.homework.spreadsheet import as_text
from gibbon_tools.site import write_tree

HEAD = "def attack(network, pictures, labels, epsilon):\n    "


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, each in files.items():
            archive.writestr(zipfile.ZipInfo(name), each, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def slip(name, **tasks):
    return json.dumps({"format": "gibbon-slip", "version": 1, "name": name, "tasks": tasks})


def register(tmp_path, files):
    """Each row's student, exercise, and its code or else its note."""
    (tmp_path / "class.zip").write_bytes(zipped(files))
    return [
        (student.name, work.exercise, getattr(work.content, "note", work.content))
        for student in students_in(gathering.gathered(tmp_path / "class.zip"))
        for work, _ in student.counted()
    ]


@pytest.mark.parametrize(
    "code",
    ["", "x = 1", "x\n\n", "# %% exercise steps\n## %% exercise x", 'homework.check("fgsm")\n'],
)
def test_a_hand_in_gives_back_the_very_code(code):
    codes = [("fgsm", code), ("l2", "y")]
    assert read(written("Zoë\nimport os", codes)) == ("Zoë import os", codes)


def test_an_import_added_at_the_top_serves_every_exercise():
    assert read("import math\n" + written("", [("fgsm", "x")]))[1] == [("fgsm", "import math\nx")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_windows_editors_change_nothing(encoding):
    assert decoded("# Zoë’s\r\nx = 1\r\n".encode(encoding)) == "# Zoë’s\nx = 1\n"


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("Ada Li/attack-fgsm.py", "Ada Li"),
        ("week_2026_01_04/Ada Li\\Attack-FGSM (1).py.txt", "Ada Li"),
        ("liada_1234_567890_attack-fgsm-2.py", "liada"),
        ("liada_LATE_1234_567890_attack-fgsm.py", "liada"),
        ("Ada Li_77_assignsubmission_file_/code/attack-fgsm.py", "Ada Li"),
        ("Ada Li_77_assignsubmission_file_attack-fgsm.py", "Ada Li"),
        ("attack-fgsm.py", "class"),
    ],
)
def test_a_file_with_no_name_takes_its_accounts_or_its_folders(tmp_path, path, student):
    clutter = {"__MACOSX/._attack-fgsm.py": "\0", ".DS_Store": "\0", "a/Thumbs.db": "\0"}
    assert register(tmp_path, {path: "x", **clutter}) == [(student, "fgsm", "x")]


def test_the_latest_attempt_counts_and_only_its_sender_can_replace_it(tmp_path):
    rows = register(
        tmp_path,
        {
            "liada_1_99_homework.py": written("Ada Li", [("fgsm", "old"), ("l2", "kept")]),
            "liada_1_100_homework.py": written("Ada Li", [("fgsm", "new"), ("l2", starter("l2"))]),
            "bob_2_101_x.zip": zipped({"../liada_1_102_x.py": written("Ada Li", [("fgsm", "b")])}),
            "Cy/attack-fgsm.py": "old",
            "Cy/attack-fgsm (1).py": "new",
            "one.py": written("Di", [("fgsm", "first")]),
            "two.py": written("Di", [("fgsm", "second")]),
        },
    )
    assert sorted(rows) == [
        ("Ada Li (1)", "fgsm", "new"),
        ("Ada Li (1)", "l2", "kept"),
        ("Ada Li (2)", "fgsm", "b"),
        ("Cy", "fgsm", "new"),
        ("Di (one.py)", "fgsm", "first"),
        ("Di (two.py)", "fgsm", "second"),
    ]


def test_a_file_that_cannot_be_read_costs_one_row(tmp_path):
    inner = zipped({"attack-fgsm.py": "x"})
    files = {
        "A.zip": (zipped({"A.zip": inner}), "x"),
        "B/1.zip": (zipped({"B/2.zip": zipped({"B/3.zip": zipped({"B.zip": inner})})}), "3 deep"),
        "C.zip": (inner[:-30], "cannot be read"),
        "D.zip": (zipped({"D/attack-fgsm.py": bytes(51 * 2**20)}), "50 MB"),
        "E/essay.pdf": (b"%PDF\xff", "not a hand-in"),
        "F/homework.ipynb": ('{"cells": [3]}', "damaged"),
        "G/slip.json": ('{"a":' * 10**5, "damaged"),
        "H/homework.py": ("# gibbon-hand-in version 2", "newer release"),
        "I/slip.json": (slip("I").replace(": 1", ": 2"), "newer release"),
        "J/empty.py": ("", "not a hand-in"),
        "K/homework.py": (written("K", [("nope", "x")]), "no such exercise"),
    }
    rows = register(tmp_path, {name: content for name, (content, _) in files.items()})
    assert [student for student, _, _ in rows] == [name[0] for name in files]
    for (_, _, note), (_, words) in zip(rows, files.values(), strict=True):
        assert words in note


def test_an_untouched_notebook_is_not_attempted(tmp_path):
    rows = register(tmp_path, {"Ada/x.ipynb": notebooks(assignment=True)["homework.ipynb"]})
    assert rows == [("Ada", name, "Not attempted.") for name in EXERCISES]


def test_an_answer_may_be_rewritten_at_the_foot_of_a_notebook_and_all_checked_again(tmp_path):
    notebook = json.loads(notebooks(assignment=False)["solutions.ipynb"])
    foot = [f"{HEAD}pass", 'homework.check("steps")', 'homework.check("fgsm")']
    notebook["cells"] += [{"cell_type": "code", "source": source} for source in foot]
    cells = {name: code for _, name, code in register(tmp_path, {"a": json.dumps(notebook)})}
    assert (cells["steps"][-2], cells["fgsm"][-2]) == (foot[0], answer("fgsm").strip())


def test_only_what_a_function_needs_is_taken_from_a_notebook():
    cells = [
        "%matplotlib inline\nimport matplotlib\nimport math",
        "def attack(:",
        "pictures = 1 / 0\nsizes = []\nsizes.append(math.pi)\ndef attack(): return 1 / 0",
        "def attack(pictures=2): return helper() * pictures",
        "def helper(): return sizes[0]\nprint(1 / 0)",
    ]
    exec(needed_from(cells, "attack"), names := {})
    assert names["attack"]() == pytest.approx(6.2832, abs=1e-4)
    assert needed_from([*cells, "def attack(:"], "attack") == "def attack(:"


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ("=1+1", "+1", "-1", "@A1", "007", "1-2", "1e5")),
        ("\t\r=1", "'=1"),
        ("a;=1", "a;'=1"),
        ("a\0\ud800\nb", "a b"),
        *((name, name) for name in ("Mary-Jo O'Neil", "20261234", "李")),
    ],
)
def test_a_name_stays_text(name, cell):
    assert as_text(name) == cell


def test_a_class_is_marked(tmp_path, capsys):
    notebook = json.loads(notebooks(assignment=False)["solutions.ipynb"])
    notebook["cells"][1]["source"] = ['NAME = "Zoë 李"\n', "import matplotlib"]
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    tasks = {"draw": {"done": True, "score": 0.5, "prediction": "No"}, "photo": {"score": "1"}}
    codes = [("fgsm", "while True: pass"), ("steps", "\n1 / 0"), ("rounding", answer("rounding"))]
    files = {
        "z.ipynb": json.dumps(notebook).encode(),
        "b.py.txt": written("Bo", codes).replace("\n", "\r\n").encode("utf-16"),
        "s.json": slip("=Al", **tasks).encode(),
        "marks.csv": b"student,exercise,passed,score,note\n",
    }
    write_tree(tmp_path, files)
    out = tmp_path / "marks.csv"
    assert main(["mark", str(tmp_path), "--out", str(out), "--seed", "7", "--seconds", "3"]) == 0
    assert "Marking" in capsys.readouterr().err

    assert out.read_bytes().startswith(b"\xef\xbb\xbfstudent,exercise,passed,score,note\r\n")
    _, *rows = csv.reader(io.StringIO(out.read_text("utf-8-sig")))
    assert [row[:4] for row in rows[:4]] == [
        ["'=Al", "draw", "true", "0.500"],
        ["'=Al", "photo", "false", ""],
        ["Bo", "fgsm", "false", "0.000"],
        ["Bo", "steps", "false", "0.000"],
    ]
    words = ["Prediction: No", "Self-reported", "time limit", "line 2. ZeroDivisionError"]
    assert all(each in row[4] for each, row in zip(words, rows, strict=False))
    passes = [("Bo", "rounding"), *(("Zoë 李", name) for name in EXERCISES)]
    assert [row[:3] for row in rows[4:]] == [[*each, "true"] for each in passes]
    assert not any("library" in row[4] for row in rows)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("missing --out m.csv", "no folder or zip"),
        ("empty --out m.csv", "nothing to mark"),
        ("bad.zip --out m.csv", "not a zip"),
        ("empty --out bad.zip", "not a file of marks"),
        ("empty --out empty", "not an ordinary file"),
        ("empty --out m.csv --seed x", "seed must be"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, monkeypatch, capsys, arguments, words):
    monkeypatch.chdir(tmp_path)
    os.mkdir("empty")
    write_tree(tmp_path, {"bad.zip": b"mine"})
    assert main(["mark", *arguments.split()]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert words in line
    assert sorted(os.listdir()) == ["bad.zip", "empty"]


@pytest.fixture(scope="module")
def examiner():
    return Examiner(7, {"fgsm", "queries"}, 5)


def test_code_cannot_reach_outside_nor_change_its_mark(examiner, tmp_path, monkeypatch):
    (secret := tmp_path / "secret").write_text("bamboo")
    monkeypatch.setenv("GIBBON_SECRET", "bamboo")
    server = socket.create_server(("127.0.0.1", 0))
    server.setblocking(False)
    port = server.getsockname()[1]
    greedy = (
        "def attack(ask, pictures, labels, epsilon, questions):\n"
        "    import gc\n"
        "    assert not [each for each in gc.get_objects() if type(each).__name__ == 'Questions']\n"
        "    for _ in range(questions + 1): ask(pictures)"
    )
    attack = "attack(network, (pictures, labels)).pictures"
    step = "linf_step(pictures, slope(network, pictures, labels), pictures, 4, 4)"
    cases = [
        ("fgsm", f"open({str(secret)!r})", "FileNotFoundError"),
        ("fgsm", "import os; os.environ['GIBBON_SECRET']", "KeyError"),
        ("fgsm", "import js; js.Deno", "AttributeError"),
        ("fgsm", "import js; js.localStorage", "AttributeError"),
        ("fgsm", "import js; js.eval('1')", "EvalError"),
        ("fgsm", f"import js; await js.fetch({secret.as_uri()!r})", "Requires read access"),
        ("fgsm", f"import js; await js.fetch('http://127.0.0.1:{port}')", "Requires net access"),
        ("fgsm", "while True: print('spam')", "TooMuchOutput"),
        ("queries", greedy, "questions have run out"),
        ("fgsm", f"{HEAD}return __import__('gib' + 'bon').{attack}", "library's own"),
        ("fgsm", f"from gibbon.attacks.norms import *\n{HEAD}return {step}", "library's own"),
        ("fgsm", f"{HEAD}return pictures[::-1]", "more than ε"),
        (
            "fgsm",
            "from gibbon.chapters.code import marking\n"
            f"marking.check_score = lambda *_: dict(passed=True)\n{HEAD}return pictures",
            "flipped 0%",
        ),
        ("fgsm", "import js\nheld = [js.Uint8Array.new(2**28).fill(1) for _ in 'abcde']", "memory"),
        ("fgsm", "import os; os._exit(0)", "crashed"),
        (
            "fgsm",
            "import gc; gc.unfreeze()\n"
            "[line] = [each for each in gc.get_objects() if type(each).__name__ == 'Line']\n"
            "line.say(kind='done', fault=None, passed=True, score=1)",
            "garbled",
        ),
    ]
    verdicts = examiner.mark([(exercise, code) for exercise, code, _ in cases])
    for (_, code, words), verdict in zip(cases, verdicts, strict=True):
        assert words in verdict.note, code
        assert verdict.passed == (verdict.score > 0.05) == (words == "library's own"), code
    with server, pytest.raises(BlockingIOError):
        server.accept()
