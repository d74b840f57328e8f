"""`gibbon attack`, and where the network's weights come from."""

import json

import huggingface_hub
import numpy as np
import pytest
from PIL import Image

import photo_files
from gibbon.lab.formats import confidence
from gibbon_tools import cache, checkpoints, supplies
from gibbon_tools.cli import main
from gibbon_tools.errors import UserError
from gibbon_tools.photo_reading import read_photo


@pytest.fixture
def photo(tmp_path):
    """The cat as a phone might leave it: with notes, and under a misleading, awkward name."""
    cat = Image.frombytes("RGBA", (224, 224), supplies.read("cat"))
    exif = Image.Exif()
    exif[0x010F] = "Secret Camera Co"
    path = tmp_path / "mon chât <b>.PNG"
    path.write_bytes(photo_files.saved(cat.convert("RGB").resize((300, 300)), "JPEG", exif=exif))
    return path


@pytest.fixture
def attack(capsys, tmp_path):
    def attack(photo, *flags, out="out.png"):
        assert main(["attack", str(photo), "--out", str(tmp_path / out), "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    return attack


def test_the_saved_picture_is_within_budget_and_still_a_gibbon(photo, attack, tmp_path):
    result = attack(photo)
    assert "cat" in result["before"]
    assert (result["after"], result["fooled"], result["largest_change"]) == ("gibbon", True, 2)

    saved = tmp_path / "out.png"
    change = np.asarray(Image.open(saved), int) - read_photo(photo.read_bytes())
    assert np.abs(change).max() == 2
    assert Image.open(saved).info == {}
    assert b"Secret" not in saved.read_bytes()

    again = attack(saved, "--epsilon", "0", out="again.png")
    assert again["before_top"][0] == ["gibbon", result["confidence"]]
    assert (tmp_path / "again.png").read_bytes() == saved.read_bytes()


def test_a_failed_attack_says_so(photo, attack):
    result = attack(photo, "--target", " Space Shuttle ", "--epsilon", "1", "--steps", "1")
    assert not result["fooled"]
    assert result["after"] != "space shuttle"
    assert result["sentence"].startswith("The attack failed")
    assert result["wear_sentence"].startswith("No attack has landed")


def test_a_heic_is_cut_where_asked_and_a_figure_is_drawn(attack, tmp_path):
    file, _ = photo_files.plain("HEIF", size=(300, 600))
    (tmp_path / "tall.heic").write_bytes(file)
    flags = ("--epsilon", "0", "--position", "0", "--figure", str(tmp_path / "figure.png"))
    attack(tmp_path / "tall.heic", *flags)
    np.testing.assert_array_equal(Image.open(tmp_path / "out.png"), read_photo(file, 0))
    assert Image.open(tmp_path / "figure.png").width == 1200


def test_any_wrong_answer_is_not_just_another_cat(photo, attack):
    result = attack(photo, "--target", "any", "--steps", "4")
    assert result["fooled"]
    assert result["after"] not in [name for name, share in result["before_top"] if share > 0.1]


def test_the_named_networks_are_the_ones_attacked(photo, attack):
    flags = "--network", "DeiT-tiny", "--network", "deit_tiny", "--target", "any", "--steps", "1"
    result = attack(photo, *flags, "--epsilon", "4")
    answers = result["networks"]
    assert [name for name in answers if answers[name]["surrogate"]] == ["deit_tiny"]
    for key in "before", "after", "confidence", "fooled":
        assert result[key] == answers["deit_tiny"][key]
    assert result["confidence"] != result["before_top"][0][1]
    assert "worn_attacked" in result


def test_a_transferred_picture_gets_the_same_three_verdicts_when_opened(
    photo, attack, tmp_path, capsys
):
    figure = "--figure", str(tmp_path / "figure.png")
    result = attack(
        photo, "--transfer", "--network", "resnet18", "mobilenetv2", "--steps", "2", *figure
    )
    assert (result["target"], result["epsilon"], result["largest_change"]) == ("gibbon", 16, 16)
    assert [each["surrogate"] for each in result["networks"].values()] == [True, True, False]
    assert Image.open(tmp_path / "figure.png").width == 1200

    saved, again = tmp_path / "out.png", tmp_path / "again.png"
    flags = "--transfer", "--epsilon", "0", "--steps", "1"
    assert main(["attack", str(saved), "--out", str(again), *flags]) == 0
    assert again.read_bytes() == saved.read_bytes()
    lines = capsys.readouterr().out.splitlines()[1:4]
    for line, answer in zip(lines, result["networks"].values(), strict=True):
        assert f"→ “{answer['after']}” ({confidence(answer['confidence'])} sure)" in line
    assert lines[2].startswith("DeiT-tiny (never seen)")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["{photo}", "--out", "{photo}"], "never overwritten"),
        (["{photo}", "--out", "{folder}/link.png"], "never overwritten"),
        (["{photo}", "--out", "{folder}/a.png", "--figure", "{photo}"], "never overwritten"),
        (["{photo}", "--out", "{folder}/a.jpg"], "must name a .png file"),
        (["{photo}", "--out", "{folder}/no/a.png"], "folder that exists"),
        (["{photo}", "--out", "{folder}/a.png", "--epsilon", "0.5"], "from 0 to 16"),
        (["{photo}", "--out", "{folder}/a.png", "--position", "101"], "from 0 to 100"),
        (["{photo}", "--out", "{folder}/a.png", "--target", "gibon"], "try gibbon"),
        (["{photo}", "--out", "{folder}/a.png", "--weights", "{folder}"], "model.safetensors"),
        (
            ["{photo}", "--out", "{folder}/a.png", "--network", "vgg"],
            "one of mobilenetv2, resnet18",
        ),
        (["{photo}", "--out", "{folder}/a.png", "--transfer", "--sturdy"], "--sturdy cannot be"),
        (["{photo}", "--out", "{folder}/a.png", "--transfer", "--jpeg", "50"], "--jpeg cannot be"),
        (["{photo}", "--out", "{folder}/a.png", "--transfer", "--epsilon", "17"], "from 0 to 16"),
        (["{photo}", "--out", "{folder}/a.png", "--transfer", "--target", "gibon"], "try gibbon"),
        (["{folder}/none.jpg", "--out", "{folder}/a.png"], "none.jpg: No such file"),
        (["{folder}/cut.jpg", "--out", "{folder}/a.png"], "cut.jpg: This JPEG file is cut"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(photo, tmp_path, capsys, arguments, cause):
    (tmp_path / "link.png").symlink_to(photo)
    (tmp_path / "cut.jpg").write_bytes(photo_files.cut("JPEG"))
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["attack", *(word.format(photo=photo, folder=tmp_path) for word in arguments)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_weights_come_from_a_named_folder_only_if_they_are_the_right_ones(tmp_path):
    published = checkpoints.published("mobilenetv2")["model.safetensors"]
    (tmp_path / "model.safetensors").write_bytes(published)
    assert supplies.read("mobilenetv2", tmp_path) == supplies.read("mobilenetv2", None)
    (tmp_path / "model.safetensors").write_bytes(published[:-1])
    with pytest.raises(UserError, match="damaged"):
        supplies.read("mobilenetv2", tmp_path)


def test_an_unreachable_hub_is_named_with_the_way_out(monkeypatch, tmp_path):
    def unreachable(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr(cache, "FOLDER", tmp_path)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    with pytest.raises(UserError, match=r"Hugging Face .*--weights"):
        supplies.read("mobilenetv2")
