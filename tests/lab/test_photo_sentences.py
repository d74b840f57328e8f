"""The photo chapter's sentences against its numbers, over its settings, on a tiny network."""

from itertools import product

import numpy as np
import pytest

from gibbon import chapters
from gibbon.chapters.photo import sentences, views, wear
from gibbon.lab.downloads import Downloads
from gibbon.lab.shared import Lab
from gibbon.nn.convolution import GlobalAveragePool
from gibbon.nn.layers import Dense, Sequential
from gibbon.steps import finish
from lab.declared import declared_keys

# Each level of brightness moves the logits by their slope. The answer is "cat", then its close
# rival "tabby" from one level up, "dog" from three and "gibbon" from six.
NAMES, SLOPES, SCORES = "cat\ntabby\ndog\ngibbon", [0, 1, 4, 6], [0, -0.5, -8, -19]
PIXELS = np.random.default_rng(0).integers(64, 192, (224, 224, 3), np.uint8)
DIALS = {
    (100, 0, 0, 0): 0,
    (100, 0, 0, 0.1): 0,  # too little to move any pixel
    (100, 3, 0, 0): 1,
    (75, 3, 10, 0.8): 4,
}


@pytest.fixture
def run(monkeypatch):
    weights = np.tile(np.float32(SLOPES) * 255 / 3, (3, 1))
    layer = Dense(weights, np.float32(SCORES - PIXELS.mean() * np.array(SLOPES)))
    downloads = Downloads(lambda _: NAMES.encode())
    downloads.models["mobilenetv2"] = Sequential([GlobalAveragePool(), layer])
    lab = Lab()
    monkeypatch.setattr(chapters, "lab_for", lambda *_: lab)
    monkeypatch.setattr(views, "EOT_STEPS", 12)

    def run(target, epsilon, dials, sturdy=False):
        settings = dict(zip(("jpeg", "turn", "crop", "blur"), dials, strict=True))
        settings |= {"target": target, "epsilon": epsilon, "steps": 1, "sturdy": sturdy}
        return finish(
            chapters.start("photo", settings, downloads=downloads, pixels=PIXELS.tobytes())
        )

    return run


@pytest.mark.parametrize(
    ("target", "epsilon", "after", "fooled", "red", "words"),
    [
        ("cat", 2, "cat", False, False, "already"),
        ("gibbon", 0, "cat", False, False, "no pixel moves"),
        ("gibbon", 1, "tabby", False, False, "failed: it only tipped a close call"),
        ("gibbon", 4, "dog", False, True, "missed “gibbon”, but it did turn “cat” into “dog”"),
        ("gibbon", 16, "gibbon", True, True, "“cat” became “gibbon”"),
        ("tabby", 1, "tabby", True, True, "“cat” became “tabby”"),
        ("any", 1, "tabby", False, False, "failed"),
        ("any", 3, "dog", True, True, "“cat” became “dog”"),
    ],
)
def test_sentences_and_colours_follow_the_outcome(run, target, epsilon, after, fooled, red, words):
    for (dials, rough), sturdy in product(DIALS.items(), [False, True]):
        result = run(target, epsilon, dials, sturdy)
        assert (result["after"], result["fooled"]) == (after, fooled)
        assert (result["after_truth"] != after) == red
        assert words in result["sentence"]

        plain, _, rebuilt = result["wear_sentence"].partition("Rebuilt")
        assert ("No attack has landed" in plain) == (not fooled)
        assert ("survive" in plain) == (fooled and rough > 0)
        assert ("all 4" in plain) == (fooled and rough == 4)
        assert ("survived" in rebuilt) == (sturdy and result["sturdy"]["fooled"] and rough > 0)
        assert "survived" not in rebuilt or f"out of {rough}," in rebuilt


@pytest.mark.parametrize("sturdy", [False, True])
def test_the_result_has_the_keys_that_it_declares(run, sturdy):
    assert set(run("gibbon", 16, (75, 3, 10, 0.8), sturdy)) == declared_keys("photo")


def test_wear_that_fools_the_network_unaided_is_no_credit_to_the_nudge(run, monkeypatch):
    def brightened(picture, kind, strength):
        yield None
        return picture + 3

    monkeypatch.setattr(wear, "worn", brightened)
    result = run("any", 3, (75, 3, 10, 0.8))
    assert (result["worn_original"][0]["answer"], result["worn_attacked"][0]["answer"]) == (
        "dog",
        "gibbon",
    )
    assert not any(trial["fooled"] for trial in result["worn_attacked"])
    assert result["wear_sentence"].startswith("Nothing here tests the nudge")


@pytest.mark.parametrize(
    ("held", "words"),
    [([0], "did not survive the one"), ([0, 0, 0], "none of the 3"), ([1, 0], "1 of the 2")],
)
def test_only_trials_that_count_are_counted(held, words):
    trials = [{"fooled": each, "counts": True} for each in held] + [{"fooled": 1, "counts": False}]
    assert words in sentences.survival(True, trials)
