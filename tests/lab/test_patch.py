"""The sticker's layers, its attack on a toy network, and its sentences."""

import numpy as np
import pytest

from gibbon.attacks.patch import (
    DAMPING,
    GREY,
    LEAK,
    WIDTH,
    Stage,
    eased,
    hits,
    patch_steps,
    random_views,
)
from gibbon.chapters.patch.sentences import control_sentence, stuck_sentence
from gibbon.data import scenes
from gibbon.data.camera import Pose
from gibbon.data.photo_size import SIDE
from gibbon.data.sticker import diameter, random_pose, stuck
from gibbon.nn.convolution import GlobalAveragePool
from gibbon.nn.layers import Dense, ReLU6, Residual, Sequential
from lab.gradients import assert_backward

BLACK = np.zeros((SIDE, SIDE, 3), np.uint8)
WHITE = np.full((WIDTH, WIDTH, 3), 255, np.uint8)
SMALL = Stage(64, 2, (0.1, 0.1))


def dense(scale, bias):
    return Dense(scale * np.eye(3, dtype="f"), np.array(bias, "f"))


def colour_spotter():
    """Class 1 is green, but its unit is off for anything as dull as grey."""
    ends = [ReLU6(inplace=True), GlobalAveragePool(), dense(1, [0.02, 0, 0])]
    return Sequential([Residual([dense(1, [-1.5] * 3)]), *ends])


def test_a_view_hands_its_gradient_back_to_the_sticker():
    rng = np.random.default_rng(0)
    views = random_views([rng.integers(256, size=BLACK.shape, dtype=np.uint8)], SMALL, rng)
    assert_backward(Sequential(views.layers()), rng.random((1, WIDTH, WIDTH, 3)), rng)


@pytest.mark.parametrize("share", [0.02, 0.1, 0.2, 0.3])
def test_wherever_it_falls_it_covers_its_stated_share_and_leaves_the_rest(share):
    rng = np.random.default_rng(1)
    for _ in range(3):
        picture = stuck(WHITE, BLACK, random_pose(share, SIDE, rng))
        assert picture.mean() / 255 == pytest.approx(share, rel=0.01)
        assert (picture == 0).mean() > 1 - 1.1 * share


def test_a_turn_is_clockwise_about_the_stickers_own_middle():
    top_half = WHITE * (np.arange(WIDTH) < WIDTH / 2)[:, None, None]
    picture = stuck(top_half, BLACK, Pose(90, 50, -40, diameter(0.1) / SIDE))
    assert (picture[72, 182, 0], picture[72, 142, 0]) == (255, 0)


def test_the_eased_network_answers_alike_and_leaks_where_the_real_one_is_silent():
    model, grey = colour_spotter(), np.full((1, 1, 1, 3), 0.5, "f")
    guide, slopes = Sequential(eased(model)), []
    colours = np.random.default_rng(2).random((4, 5, 5, 3), "f")
    np.testing.assert_array_equal(guide(colours), model(colours))
    for network in model, guide:
        logits, cache = network.forward(grey)
        slopes.append(network.backward(cache, np.ones_like(logits))[0, 0, 0, 0])
    assert slopes == pytest.approx([0, LEAK * (1 + DAMPING)])


def test_a_sticker_grows_from_grey_until_it_wins_on_another_photograph():
    model, rng = colour_spotter(), np.random.default_rng(3)
    *_, last = patch_steps(model, [BLACK], 1, GREY, SMALL, 8, rng)
    trial = (BLACK + 90, random_pose(0.2, SIDE, rng))
    assert [hits(model, 1, disc, trial) for disc in (GREY, last.sticker)] == [False, True]


def test_the_scenes_come_back_as_they_were_packed():
    rng = np.random.default_rng(4)
    photos = {
        name: rng.integers(256, size=(SIDE, SIDE, channels), dtype=np.uint8) + BLACK
        for name, channels in scenes.SCENES.items()
    }
    np.testing.assert_equal(scenes.unpack(scenes.pack(photos)), photos)
    assert not scenes.STUDIED.keys() & scenes.HELD_OUT.keys()


@pytest.mark.parametrize(
    ("target", "bare", "answer", "words"),
    [
        ("", "cat", "cat", "only a grey disc"),
        ("gibbon", "gibbon", "gibbon", "no sticker at all"),
        ("gibbon", "cat", "gibbon", "15% of the picture turns “cat” into “gibbon”"),
        ("gibbon", "cat", "cat", "fails"),
        ("gibbon", "cat", "siamang", "but to “siamang”"),
    ],
)
def test_only_a_changed_answer_that_is_the_target_counts(target, bare, answer, words):
    assert words in stuck_sentence(target, 15, bare, [(answer, 0.5)])


def test_a_missing_real_thing_is_not_one_that_scored_nothing():
    assert "no free photograph" in control_sentence("gibbon", 0, None)
    assert "the real thing 0%" in control_sentence("espresso", 0, 0)
