"""Installed outside the checkout, the package serves the very site that the browser tests drive."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from gibbon_tools.site import languages, models
from gibbon_tools.site.assembly import assemble

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as a commit, so that what is tested is what is here now."""
    clone = tmp_path_factory.mktemp("repository")
    listed = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listed, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Snapshot"]):
        subprocess.run([*git, *step], cwd=clone, check=True)
    return clone


def built_wheel(repository, folder):
    subprocess.run([sys.executable, "-m", "build", "-o", folder, repository], check=True)
    return next(folder.glob("*.whl"))


def git_url(repository, _):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize(("source", "code"), [(built_wheel, "zh"), (git_url, "en")])
def test_the_installed_command_serves_the_site(repository, source, code, tmp_path):
    language = languages.language(code)
    expected = assemble(language=language).files | models.files("deit_tiny")
    home = tmp_path / "installed"
    package = source(repository, tmp_path / "dist")
    subprocess.run([*PIP, "install", "--no-deps", "--target", home, package], check=True)
    assert (home / "gibbon_tools" / "sources" / "index.html").exists()
    assert "License-Expression: MIT" in next(home.glob("*.dist-info/METADATA")).read_text("utf-8")

    command = [home / "bin" / "gibbon", "serve", "--no-open", "--port", "0"]
    environment = os.environ | {"PYTHONPATH": str(home)}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline().decode())[0]
            urlopen(f"{address}{language.folder}")  # a translation is built when it is asked for
            for name, content in expected.items():
                assert urlopen(address + name).read() == content, name
        finally:
            server.terminate()
