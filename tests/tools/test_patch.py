"""`gibbon patch`, and the chapter's experiment on the real network."""

import gzip

import numpy as np
import pytest
from PIL import Image

from gibbon import chapters
from gibbon.chapters.patch import experiment
from gibbon.chapters.patch.growth import Nursery
from gibbon.data.sticker import cut_out
from gibbon.lab.shared import Lab
from gibbon.steps import finish
from gibbon_tools import supplies
from gibbon_tools.cli import main
from lab.declared import declared_keys


@pytest.fixture(scope="module")
def downloads():
    return supplies.downloads()


def test_the_command_writes_the_pages_sticker_as_a_disc(downloads, tmp_path, monkeypatch):
    monkeypatch.setattr(experiment.Exam, "success", lambda *_: half_marks())
    settings = {"target": "espresso", "steps": 2, "seed": 5}
    pixels = supplies.read("cat")
    result = finish(chapters.start("patch", settings, downloads=downloads, pixels=pixels))
    assert set(result) == declared_keys("patch")
    assert (result["photos"], result["real"]) == (4, 0.5)  # the coffee is the control, not a scene

    flags = [f"--{name}={value}" for name, value in settings.items()]
    assert main(["patch", *flags, "--out", str(tmp_path / "sticker.png")]) == 0
    with Image.open(tmp_path / "sticker.png") as file:
        saved = np.asarray(file)
    np.testing.assert_array_equal(saved, cut_out(result["sticker"]))
    assert saved[..., 3].mean() / 255 == pytest.approx(np.pi / 4, rel=0.01)
    assert saved[0, 0, 3] == 0


def half_marks():
    """In place of the exam, which is slow without SIMD. The browser's test sits the real one."""
    yield None
    return 0.5


def test_frames_of_a_room_join_the_backdrops(downloads):
    frame = np.full((224, 224, 4), (1, 2, 3, 255), np.uint8)
    backdrops = list(Nursery(Lab(), downloads, 0, 2, 2 * frame.tobytes()).backdrops())
    assert [(each == (1, 2, 3)).all() for each in backdrops] == [False] * 5 + [True] * 2


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--target", "any"], "one ImageNet class, not"),
        (["--target", "cat"], "try tabby"),
        (["--steps", "0"], "steps must be"),
        (["--out", "sticker.jpg"], "--out must name a .png"),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(flags, words, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["patch", "--out", "sticker.png", *flags]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
    assert list(tmp_path.iterdir()) == []


def test_the_scenes_are_small_enough_for_every_copy():
    assert len(gzip.compress(supplies.read("scenes"))) < 500_000
