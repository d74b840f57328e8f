import numpy as np

import gibbon
from gibbon.chapters import start
from gibbon.chapters.transfer.experiment import network
from gibbon.lab.shared import lab_for
from gibbon.nn.metrics import accuracy
from gibbon.steps import finish


def test_the_three_strangers_differ_from_a_as_the_lesson_says():
    lab = lab_for(1, True)
    held_out = finish(lab.held_out())
    a, b, c, d = (finish(network(lab, letter)) for letter in "abcd")
    assert a is finish(lab.network())
    assert [weights.shape for weights in c.parameters()[::2]] == [(576, 48), (48, 24), (24, 4)]
    for twin in b, d:
        weights = [model.parameters()[0].ravel() for model in (a, twin)]
        assert abs(np.corrcoef(weights)[0, 1]) < 0.4
        assert accuracy(twin, *held_out) > 0.95


def test_no_nudge_flips_nothing():
    result = gibbon.run("transfer", epsilon=0)
    assert [result[f"{kind}_{net}"] for kind in ("flipped", "noise") for net in "abcd"] == [0] * 8
    assert "no network changes" in result["sentence"]


def test_the_stranger_differs_from_b_in_whitening_alone():
    stranger = finish(network(lab_for(1, True), "e"))
    unwhitened_b = finish(network(lab_for(1, False), "b"))
    np.testing.assert_array_equal(stranger.parameters()[0], unwhitened_b.parameters()[0])


def test_the_bars_lie_on_the_curves():
    result = gibbon.run("transfer", epsilon=3)
    at = result["curve_epsilons"].index(3)
    assert [result[f"curve_{net}"][at] for net in "abcd"] == [
        result[f"flipped_{net}"] for net in "abcd"
    ]
    assert result["curve_noise"][at] == result["noise_flipped"]


def test_all_five_judge_the_same_pictures_and_the_switch_changes_only_those():
    attack, noise = (gibbon.run("transfer", sample=49, noise=on) for on in (False, True))
    for net in "bcde":
        for theirs, ours in zip(attack["seen"][net], attack["seen"]["a"], strict=True):
            np.testing.assert_array_equal(theirs["picture"], ours["picture"])
    assert not np.array_equal(noise["seen"]["a"][0]["picture"], attack["seen"]["a"][0]["picture"])
    assert noise["sentence"] == attack["sentence"]


def test_a_dial_is_answered_by_the_first_partial():
    gibbon.run("transfer")
    first = next(filter(None, start("transfer", {"epsilon": 5}))).partial
    assert list(first["seen"]) == list("abcde")
    assert "flipped_b" in first
