"""The transfer attack and its chapter, on small stand-ins for the three real networks."""

import pickle

import numpy as np
import pytest

from gibbon import chapters
from gibbon.attacks import transfer
from gibbon.attacks.ensemble import Ensemble
from gibbon.attacks.pgd import pgd
from gibbon.attacks.transfer import Momentum, RawLogits, Recipe, transfer_steps, varied_views
from gibbon.chapters.surrogate.jury import TITLES
from gibbon.data.levels import LEVEL, from_bytes, in_levels
from gibbon.lab.downloads import Downloads
from gibbon.lab.shared import lab_for
from gibbon.models.imagenet import TargetError
from gibbon.models.small import he_normal, mlp
from gibbon.nn.layers import Dense, Normalise, Reshape, Sequential
from gibbon.steps import each, finish
from lab.gradients import assert_backward
from lab.wording import reworded

LOWER_FIRST = RawLogits(np.array([-1, 0, 0, 0], np.float32))
PHOTO = np.random.default_rng(0).integers(256, size=(224, 224, 3), dtype=np.uint8)
SHORT = {"steps": 2, "aim_steps": 2}


def small(seed):
    return Sequential([Reshape((-1,)), mlp((8, 8, 3), (16,), 4, np.random.default_rng(seed))])


def attacked(recipes, **settings):
    return finish(transfer_steps(recipes, from_bytes(PHOTO[None, :8, :8]), **settings))


def test_an_ensemble_averages_logits_and_gradients():
    rng, models = np.random.default_rng(0), [small(1), small(2)]
    x = rng.random((2, 8, 8, 3))
    np.testing.assert_allclose(Ensemble(models)(x), (models[0](x) + models[1](x)) / 2)
    assert_backward(Ensemble(models), x, rng)


def test_without_momentum_or_views_it_is_pgd():
    [ours] = attacked([Recipe(small(1), LOWER_FIRST)], epsilon=8, steps=9)
    photo = from_bytes(PHOTO[None, :8, :8])
    wanted = pgd(small(1), photo, LOWER_FIRST, epsilon=8, steps=9, step_size=2)
    np.testing.assert_array_equal(ours, wanted)


def test_momentum_gives_each_gradient_one_vote_however_large():
    grey = np.full((1, 1, 1, 2), 0.5, np.float32)
    update, slope = Momentum(1, 0 * grey), np.float32([[[[1, -1]]]])
    for gradient in slope, slope * 1e-9, slope * -1e9:
        moved = update(grey, gradient, grey, 2, 8)
    np.testing.assert_allclose(moved, grey + 2 * LEVEL * slope)


@pytest.mark.parametrize(("epsilon", "steps"), [(0, 2), (1, 1), (3, 7), (16, 3)])
def test_every_step_is_a_picture_within_budget(epsilon, steps):
    views = varied_views(steps, 8, np.random.default_rng(0))
    recipe, photo = Recipe(small(1), LOWER_FIRST, 1, views), PHOTO[None, :8, :8]
    made = list(
        filter(None, transfer_steps([recipe], from_bytes(photo), epsilon=epsilon, steps=steps))
    )
    assert len(made) == steps
    for [picture] in made:
        np.testing.assert_allclose(picture * 255, in_levels(picture), atol=1e-3)
    assert max(np.abs(in_levels(picture) - photo).max() for [picture] in made) == epsilon


def test_each_recipe_is_its_own_work_which_another_core_could_do(monkeypatch):
    def elsewhere(function, items):
        function, items = pickle.loads(pickle.dumps((function, items)))
        return (yield from each(function, items[::-1]))[::-1]

    plain, views = Recipe(small(1), LOWER_FIRST), varied_views(9, 8, np.random.default_rng(0))
    recipes = [plain, plain._replace(decay=1), plain._replace(decay=1, views=views)]
    alone = [attacked([recipe], epsilon=16, steps=9)[0] for recipe in recipes]
    assert len({picture.tobytes() for picture in alone}) == 3
    monkeypatch.setattr(transfer, "each", elsewhere)
    np.testing.assert_array_equal(attacked(recipes, epsilon=16, steps=9), alone)


def run(seeds=(1, 2, 3), **settings):
    """Linear networks that are sure of "panda" until the photograph is touched."""
    lab_for.cache_clear()
    downloads = Downloads(lambda _: b"panda\ngibbon\nteapot\nostrich")
    for name, seed in zip(TITLES, seeds, strict=True):
        weights, bias = he_normal((PHOTO.size, 4), np.random.default_rng(seed))
        bias[0] = 4
        centre = Normalise(from_bytes(PHOTO), np.float32(1))
        downloads.models[name] = Sequential([centre, Reshape((-1,)), Dense(weights, bias)])
    inputs = {"downloads": downloads, "pixels": PHOTO.tobytes()}
    return finish(chapters.start("surrogate", SHORT | settings, **inputs))


@pytest.fixture(scope="module")
def result():
    return run(aim=True)


def test_unrelated_networks_fall_only_when_they_are_attacked(result):
    def fooled(key):
        return [answer["fooled"] for answer in result[key]["answers"].values()]

    assert fooled("plain") == fooled("momentum") == [True, False, False]
    assert fooled("clean") == fooled("noise") == fooled("aim_noise") == [False] * 3
    assert [result[f"{key}_fooled"] for key in ("noise", "plain", "momentum", "varied")] == [0] * 4
    assert {result[key]["largest_change"] for key in ("noise", "plain", "momentum", "varied")} == {
        8
    }
    assert result["carried"] is False
    assert "no attack carried over" in result["sentence"]
    assert "did not carry “gibbon” over" in result["aim_sentence"]


def test_nothing_of_a_stranger_reaches_the_attack(result):
    other = run(seeds=(1, 2, 1), aim=True)  # now the stranger is the surrogate's double
    for key in "plain", "momentum", "varied", "first", "second", "both":
        np.testing.assert_array_equal(other[key]["picture"], result[key]["picture"])
    assert other["plain_fooled"] == 1
    assert "fooled only DeiT-tiny" in other["plain_sentence"]


def test_the_long_attack_waits_to_be_asked_and_needs_a_real_target():
    result = run(epsilon=0, steps=1)
    assert (result["both"], result["carried"]) == (None, None)
    assert "not been run" in result["aim_sentence"]
    assert "did not even fool" in result["plain_sentence"]
    with pytest.raises(TargetError, match="try gibbon"):
        run(target="gibon")


@pytest.mark.parametrize(
    ("counts", "moral"),
    [
        ((0, 0, 1, 2), "travelled further"),
        ((1, 0, 1, 1), "no attack did better than noise"),
        ((0, 2, 1, 2), "neither trick improved"),
        ((0, 1, 0, 0), "neither trick improved"),
    ],
)
def test_the_moral_follows_the_counts(counts, moral):
    keys = "noise_fooled", "plain_fooled", "momentum_fooled", "varied_fooled"
    assert moral in reworded(
        "surrogate", "sentence", dict(zip(keys, counts, strict=True), epsilon=8)
    )


@pytest.mark.parametrize(
    ("fooled", "before", "words"),
    [
        ((0, 0, 0, 1), "cat", "sure). Built on either one alone, it did not carry"),
        ((0, 1, 0, 0), "cat", "number 7 of 1,000. Built on one alone it carried"),
        ((0, 1, 1, 1), "cat", "Either one alone was enough"),
        ((1, 1, 1, 1), "cat", "shows little"),
        ((0, 0, 0, 0), "gibbon", "already"),
    ],
)
def test_a_chosen_answer_is_reported_as_it_fell(fooled, before, words):
    answer = {"before": before, "after": "cat", "confidence": 0.5, "target_rank": 7}
    values = {"stranger": "resnet18", "wanted": "gibbon", "carried": bool(fooled[-1])}
    for key, fell in zip(("aim_noise", "first", "second", "both"), fooled, strict=True):
        values[key] = {"answers": {"resnet18": answer | {"fooled": bool(fell)}}}
    assert words in reworded("surrogate", "aim_sentence", values)
