import doctest
import io
import json
import re
import sys
from pathlib import Path

import pytest

import gibbon
from command_runs import run_afresh
from gibbon import chapters
from gibbon_tools import attack
from gibbon_tools.cli import main
from gibbon_tools.run import ELSEWHERE

RUNNABLE = [name for name in chapters.experiments() if name not in ELSEWHERE]
BRIEFLY = {"patch": "--steps 2 --placings 1", "surrogate": "--steps 1 --aim --aim-steps 1"}


def status(*arguments):
    try:
        return main(["run", *map(str, arguments)])
    except SystemExit as stop:
        return stop.code


# tests/oracles/test_language.py holds its own search to the same.
@pytest.mark.parametrize("name", [name for name in RUNNABLE if name != "language"])
def test_every_experiment_prints_json_draws_a_figure_and_runs_what_it_lists(
    name, tmp_path, monkeypatch
):
    monkeypatch.setattr("gibbon.chapters.patch.experiment.SAMPLES", [])  # a shorter exam
    run_afresh(name, BRIEFLY.get(name, "").split(), tmp_path).assert_whole()


@pytest.mark.parametrize("name", RUNNABLE)
def test_every_experiment_has_help(name, capsys):
    assert status(name, "--help") == 0
    assert "--seed" in capsys.readouterr().out


def test_flags_reach_the_experiment(capsys):
    assert status("bench", "--json", "--seed", 2, "--epsilon", " 2.0", "--whitening", "OFF") == 0
    expected = gibbon.run("bench", seed=2, epsilon=2, whitening=False)
    assert json.loads(capsys.readouterr().out)["flipped"] == expected["flipped"]


def test_plain_output_gives_the_numbers_and_the_sentence(capsys):
    assert status("train") == 0
    assert re.search(r"test_accuracy +[\d.]+\n.*has never seen", capsys.readouterr().out, re.S)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bench", "--epsilon", "99"], "epsilon must be a whole number from 0 to 64"),
        (["bench", "--epsilon", "-1"], "epsilon must be a whole number from 0 to 64"),
        (["bench", "--seed", "x"], "seed must be a whole number"),
        (["bench", "--figure", "no/such/folder.png"], "a folder that exists"),
        (["bench", "--figure", "notes.txt"], "a .png file"),
        (["bench", "--whitening", "maybe"], "on or off"),
        (["bunch"], "invalid choice"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message, capsys):
    assert status(*arguments) != 0
    out, complaint = capsys.readouterr()
    assert (out, complaint.count("\n")) == ("", 1)
    assert message in complaint


@pytest.mark.parametrize(
    ("words", "sturdy"),
    [
        ("--sturdy p.jpg --out o.png", "on"),
        ("--stur p.jpg --out o.png", "on"),
        ("--sturdy OFF p.jpg --out o.png", "OFF"),
        ("p.jpg --sturdy --out o.png", "on"),
        ("p.jpg --out o.png --sturdy", "on"),
    ],
)
def test_a_switch_takes_the_next_word_only_if_it_is_on_or_off(words, sturdy, monkeypatch):
    parsed = []
    monkeypatch.setattr(attack, "attack", parsed.append)
    assert main(["attack", *words.split()]) == 0
    assert (parsed[0].photo, parsed[0].sturdy) == (Path("p.jpg"), sturdy)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_a_console_without_greek_gets_it_spelt_out(encoding, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    assert [status(name, "--help") for name in RUNNABLE] == [0] * len(RUNNABLE)
    assert status("bench") == 0
    printed = console.buffer.getvalue().decode(encoding)
    assert re.search("Nudge size (epsilon|ε)", printed)


def test_a_read_only_figure_is_refused_before_the_work(tmp_path, capsys):
    (tmp_path / "kept.png").touch(0o444)
    assert status("bench", "--figure", tmp_path / "kept.png") == 1
    out, complaint = capsys.readouterr()
    assert (out, "read-only" in complaint) == ("", True)


def test_the_documented_examples_run():
    assert doctest.testmod(gibbon) == (0, 5)
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", readme, re.S)[1], names)
    assert names["network"].accuracy(*names["fooled"]) < 0.2
