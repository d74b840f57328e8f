"""`gibbon build` and `gibbon serve` when things go wrong: one line, and nothing lost."""

import ast
import os
import socket
import stat
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gibbon.kernels.assembly import import_definitions
from gibbon_tools import cache, supplies
from gibbon_tools.cli import main
from gibbon_tools.downloads import Wheel, run_tool, wheel
from gibbon_tools.errors import UserError
from gibbon_tools.site import PYTHON, assembly, languages, models, output, read_tree, write_tree
from gibbon_tools.site.assembly import small_downloads
from gibbon_tools.site.javascript import node_modules

OLD = {"index.html": b"old", "assets/old.bin": b"1", "assets/shared.bin": b"2"}
NEW = {"index.html": b"new", "assets/new.bin": b"3", "assets/shared.bin": b"2"}


def contents(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and file.name != output.RECORD]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def one_line(capsys):
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_a_rebuild_removes_its_own_stale_files_and_no_others(tmp_path):
    output.write_site(OLD, tmp_path)
    theirs = {"CNAME": b"mine", "assets/logo.png": b"also mine"}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    output.write_site(NEW, tmp_path)
    assert contents(tmp_path) == NEW | theirs


@pytest.mark.parametrize("name", ["index.html", output.RECORD])
def test_a_strangers_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match=f"{name} was not written by gibbon"):
        output.write_site(NEW, tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_build_holds_each_language_whole_and_the_usual_models(tmp_path, monkeypatch):
    sites, assemble = [], assembly.assemble

    def noting(*arguments, **options):
        sites.append(assemble(*arguments, **options))
        return sites[-1]

    monkeypatch.setattr(assembly, "assemble", noting)
    assert main(["build", "--out", str(tmp_path)]) == 0
    written = contents(tmp_path)
    assert len(sites) == len(languages.codes())
    for files in [site.files for site in sites] + [models.files(name) for name in models.USUAL]:
        assert [name for name in files if written[name] != files[name]] == []


def test_the_single_file_replaces_only_an_earlier_one(tmp_path):
    file = tmp_path / "lesson.html"
    assert main(["build", "--single-file", str(file)]) == 0
    output.write_single_file(file.read_bytes(), file)
    file.write_text("my own lesson")
    assert main(["build", "--single-file", str(file)]) == 1
    assert file.read_text() == "my own lesson"


def test_the_record_cannot_point_outside_the_site(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    output.write_site(OLD, tmp_path / "site")
    with (tmp_path / "site" / output.RECORD).open("a") as record:
        record.write(f"../thesis.txt\n{tmp_path / 'thesis.txt'}\n")
    output.write_site(NEW, tmp_path / "site")
    assert (tmp_path / "thesis.txt").exists()


@pytest.mark.parametrize("moves", range(5))
def test_an_interrupted_build_leaves_a_whole_site(tmp_path, monkeypatch, moves):
    output.write_site(OLD, tmp_path)
    allowed, replace = iter(range(moves)), Path.replace

    def failing(source, target):
        if next(allowed, None) is None:
            raise OSError("No space left on device")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", failing)
        with pytest.raises(OSError, match="No space"):
            output.write_site(NEW, tmp_path)
    left = contents(tmp_path).items()
    assert OLD.items() <= left or NEW.items() <= left
    output.write_site(NEW, tmp_path)
    assert contents(tmp_path) == NEW


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["build"], "--out DIR, --single-file FILE"),
        (["build", "--out", __file__], "is a file"),
        (["build", "--single-file", "."], "is a folder"),
        (["serve", "--port", "70000"], "from 0 to 65535"),
    ],
)
def test_a_mistake_gets_one_line_before_any_work(capsys, monkeypatch, arguments, words):
    monkeypatch.setattr(assembly, "assemble", None)
    assert main(arguments) == 1
    assert words in one_line(capsys)


def test_a_busy_port_gets_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        port = occupant.getsockname()[1]
        assert main(["serve", "--no-open", "--port", str(port)]) == 1
    assert one_line(capsys) == f"gibbon: port {port} is already in use; choose another with --port"


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """An empty cache, and a folder that stands in for the package index."""
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "cache")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    return tmp_path


def test_a_failed_or_altered_download_is_named_and_not_kept(registry):
    pin = Wheel("sample", "1.0", sha256="0" * 64)
    with pytest.raises(UserError, match=r"^could not download sample 1\.0; check the network.*\)$"):
        wheel(pin)
    with zipfile.ZipFile(registry / "sample-1.0-py3-none-any.whl", "w") as archive:
        archive.writestr("sample-1.0.dist-info/METADATA", "Name: sample\nVersion: 1.0\n")
        archive.writestr("sample-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    for _ in range(2):
        with pytest.raises(UserError, match="does not match its pinned hash"):
            wheel(pin)


def test_builds_that_race_make_a_thing_once(registry):
    made = []
    with ThreadPoolExecutor(8) as pool:
        values = pool.map(
            lambda _: cache.cached("x", ["key"], lambda: made.append(1) or b"1"), range(8)
        )
    assert (list(values), made) == ([b"1"] * 8, [1])


DAMAGE = {
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "emptied": lambda file: file.write_bytes(b""),
    "deleted": Path.unlink,
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("victim", ["*/value", "*/deep/file", "*.json"])
def test_a_damaged_cache_entry_is_made_again(registry, victim, damage):
    def read():
        folder = cache.cached_folder("x", ["a"], lambda to: write_tree(to, {"deep/file": b"1"}))
        return read_tree(folder, "*/*"), cache.cached("x", ["b"], lambda: b"2")

    read()
    for file in [*cache.FOLDER.glob(f"x/{victim}")] or pytest.fail("nothing to damage"):
        DAMAGE[damage](file)
    assert read() == ({"deep/file": b"1"}, b"2")


def test_every_elementwise_function_gets_a_kernel():
    marked = [
        node
        for source in read_tree(PYTHON, "gibbon/**/*.py").values()
        for node in ast.walk(ast.parse(source))
        if "elementwise" in map(ast.unparse, getattr(node, "decorator_list", []))
    ]
    assert len(import_definitions()) == len(marked) > 0


def test_cached_packages_share_no_bytes_with_a_copy_that_is_never_checked():
    assert (node_modules() / "pyodide" / "pyodide.asm.wasm").stat().st_nlink == 1


def test_deno_is_told_to_trust_the_systems_certificates(monkeypatch):
    monkeypatch.delenv("DENO_TLS_CA_STORE", raising=False)
    ask = [sys.executable, "-c", "import os; print(os.environ['DENO_TLS_CA_STORE'])"]
    assert b"system" in run_tool(ask, failure="not set")


def test_a_link_is_written_through_and_a_files_mode_is_kept(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o640)
    link.symlink_to(file)
    output.write_file(b"new", link)
    assert link.is_symlink()
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o640)


def test_a_read_only_or_special_file_is_left_alone(tmp_path):
    output.write_site(OLD, tmp_path)
    (tmp_path / "index.html").chmod(0o444)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UserError, match="read-only"):
        output.write_file(b"new", tmp_path / "index.html")
    with pytest.raises(UserError, match="read-only"):
        output.write_site(NEW, tmp_path)
    with pytest.raises(UserError, match="not an ordinary file"):
        output.write_file(b"new", tmp_path / "pipe")
    assert contents(tmp_path) == OLD


def test_drafts_are_made_in_an_ordinary_folder(tmp_path):
    """On Windows a private folder's access list would stay with the files moved out of it."""
    (tmp_path / "ordinary").mkdir()
    with output.draft_in(tmp_path) as draft:
        assert draft.stat().st_mode == (tmp_path / "ordinary").stat().st_mode


def test_without_the_hub_the_rest_is_still_built(monkeypatch, capsys):
    def unreachable(*_):
        raise UserError("could not download the weights")

    monkeypatch.setattr(supplies, "read", unreachable)
    assert small_downloads(None) == {}
    assert "without the photo chapter: could not download" in one_line(capsys)
