"""MobileNetV2 against torch, built here straight from the published, unfolded weights."""

import io
import itertools

import numpy as np
import pytest
import safetensors.numpy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageFilter
from torch.nn import functional

import photo_files
from gibbon import chapters
from gibbon.chapters.photo.views import BothViews
from gibbon.data import png, wear
from gibbon.data.levels import from_bytes, to_bytes
from gibbon.data.photo import from_rows
from gibbon.errors import SettingError
from gibbon.lab.photo_file import PhotoError
from gibbon.models.imagenet import Classes, TargetError
from gibbon.models.mobilenet import mobilenet_v2
from gibbon.models.weights import unpack
from gibbon.steps import finish
from gibbon_tools import checkpoints, supplies
from gibbon_tools.checkpoints.mobilenet import learned
from gibbon_tools.photo_reading import read_photo
from photo_accuracy import held_out_photos, measure, resized

GIBBON = 368


@pytest.fixture(scope="module")
def state():
    return safetensors.numpy.load(checkpoints.published("mobilenetv2")["model.safetensors"])


@pytest.fixture(scope="module")
def assets():
    return {name: supplies.read(name) for name in ("mobilenetv2", "classes", "cat")}


@pytest.fixture(scope="module")
def cat(assets):
    return from_rows(assets["cat"])


def torch_logits(state, pictures):
    tensors = {name: torch.tensor(value) for name, value in state.items()}

    def layer(x, convolution, norm, stride=1):
        kernel = tensors[f"{convolution}.weight"]
        groups = x.shape[1] // kernel.shape[1]
        x = functional.conv2d(x, kernel, None, stride, kernel.shape[2] // 2, groups=groups)
        parts = ("running_mean", "running_var", "weight", "bias")
        return functional.batch_norm(x, *(tensors[f"{norm}.{part}"] for part in parts))

    x = (pictures - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
    x = functional.relu6(layer(x.permute(0, 3, 1, 2), "conv_stem", "bn1", 2))
    x = functional.relu6(layer(x, "blocks.0.0.conv_dw", "blocks.0.0.bn1"))
    x = layer(x, "blocks.0.0.conv_pw", "blocks.0.0.bn2")
    for block in sorted({name[:10] for name in state if "conv_pwl" in name}):
        stride = 2 if block[-3:] in ("1.0", "2.0", "3.0", "5.0") else 1
        y = functional.relu6(layer(x, f"{block}.conv_pw", f"{block}.bn1"))
        y = functional.relu6(layer(y, f"{block}.conv_dw", f"{block}.bn2", stride))
        y = layer(y, f"{block}.conv_pwl", f"{block}.bn3")
        x = x + y if x.shape == y.shape else y
    x = functional.relu6(layer(x, "conv_head", "bn2")).mean((2, 3))
    return functional.linear(x, tensors["classifier.weight"], tensors["classifier.bias"])


@pytest.mark.parametrize(
    ("shrunk", "score_error", "least_cosine"), [(False, 0.001, 0.9999), (True, 0.05, 0.99)]
)
def test_logits_and_pixel_gradients_are_torchs(
    state, assets, cat, shrunk, score_error, least_cosine
):
    network = mobilenet_v2(unpack(assets["mobilenetv2"]) if shrunk else learned(state))
    pictures = from_bytes(np.stack([cat, *itertools.islice(held_out_photos(), 3)]))
    tracked = torch.tensor(pictures, requires_grad=True)
    wanted = torch_logits(state, tracked)
    wanted.retain_grad()
    functional.cross_entropy(wanted, torch.full((4,), GIBBON)).backward()

    logits, caches = network.forward(pictures)
    gradient = network.backward(caches, wanted.grad.numpy())

    assert logits.dtype == gradient.dtype == np.float32
    assert logits.argmax(axis=1).tolist() == wanted.argmax(dim=1).tolist()
    assert np.abs(logits - wanted.detach().numpy()).max() < score_error
    cosines = functional.cosine_similarity(
        torch.tensor(gradient).flatten(1), tracked.grad.flatten(1)
    )
    assert cosines.min() > least_cosine


def test_the_weights_ship_in_seven_and_a_half_megabytes(assets):
    assert len(assets["mobilenetv2"]) <= 7_500_000


def test_saved_attacks_on_unseen_photos_fool_the_published_network_too(state):
    outcomes = [measure(photo) for photo in itertools.islice(held_out_photos(), 4)]
    saved = [Image.open(io.BytesIO(png.encode(outcome.attacked))) for outcome in outcomes]
    saved += [resized(outcome.attacked) for outcome in outcomes]
    answers = torch_logits(state, torch.tensor(np.stack(saved) / np.float32(255))).argmax(dim=1)
    assert answers.tolist() == [GIBBON] * 8
    assert all(outcome.landed for outcome in outcomes)
    assert sum(outcome.fgsm_changed for outcome in outcomes) >= 3


@pytest.mark.parametrize("quality", [20, 75, 95])
def test_jpeg_loses_what_libjpeg_loses(cat, quality):
    real = np.asarray(
        Image.open(io.BytesIO(photo_files.saved(Image.fromarray(cat), "JPEG", quality=quality)))
    )
    ours, _ = wear.Jpeg(quality).forward(from_bytes(cat[None]))
    assert photo_files.difference(to_bytes(ours[0]), real) < 1
    assert photo_files.difference(cat, real) > 1.5 * photo_files.difference(to_bytes(ours[0]), real)


@pytest.mark.parametrize(
    ("layer", "by_pillow"),
    [
        (wear.blurred(1.5), lambda image: image.filter(ImageFilter.GaussianBlur(1.5))),
        (wear.cropped(25), lambda image: image.resize((224, 224), box=(28, 28, 196, 196))),
        (wear.turned(8), lambda image: image.rotate(-8, Image.Resampling.BILINEAR)),
    ],
)
def test_blur_crop_and_turn_are_pillows(cat, layer, by_pillow):
    ours, _ = layer.forward(from_bytes(cat[None]))
    inside = np.s_[20:-20, 20:-20]  # Pillow fills a turned picture's corners with black.
    wanted = np.asarray(by_pillow(Image.fromarray(cat)))
    assert photo_files.difference(to_bytes(ours[0])[inside], wanted[inside]) < 0.6


def test_the_second_view_is_pillows_resize_and_crop(cat):
    (same, usual), _ = BothViews().forward(from_bytes(cat[None]))
    np.testing.assert_array_equal(to_bytes(same), cat)
    assert np.abs(to_bytes(usual).astype(int) - resized(cat)).max() <= 1


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize(("position", "top"), [(0, 0), (100, 576)])
def test_the_square_moves_to_either_end_of_a_photo(turn, position, top):
    tall = photo_files.scene(512, 1024)
    wanted = tall.resize((224, 224), Image.Resampling.BICUBIC, (32, top, 480, top + 448))
    file = photo_files.saved(tall.rotate(turn, expand=True), "PNG")
    assert photo_files.difference(read_photo(file, position), np.asarray(wanted.rotate(turn))) < 1


@pytest.mark.parametrize("name", photo_files.PHOTOS | photo_files.TIFFS)
def test_a_photo_opens_upright_and_in_its_true_colours(name):
    file, wanted = (photo_files.PHOTOS | photo_files.TIFFS)[name]()
    assert photo_files.difference(read_photo(file), wanted) < 1


@pytest.mark.parametrize("name", photo_files.LOSSLESS)
def test_a_lossless_picture_of_the_right_size_is_taken_as_it_is(name):
    file, wanted = photo_files.LOSSLESS[name]()
    np.testing.assert_array_equal(read_photo(file), wanted)


@pytest.mark.parametrize("name", photo_files.REFUSED)
def test_a_bad_file_is_refused_by_name(name):
    make, cause = photo_files.REFUSED[name]
    with pytest.raises(PhotoError, match=cause):
        read_photo(make())


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    kind=st.sampled_from(["JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "TIFF", "HEIF"]),
    damage=st.dictionaries(st.integers(0, 150), st.integers(0, 255), min_size=1, max_size=3),
)
def test_a_damaged_file_opens_or_is_refused_but_never_crashes(kind, damage):
    file = bytearray(photo_files.saved(photo_files.scene(24, 16), kind))
    for place, byte in damage.items():
        file[place % len(file)] = byte
    try:
        picture = read_photo(bytes(file))
    except PhotoError:
        return
    assert picture.shape == (224, 224, 3)


def test_pillow_reads_our_png_exactly_and_finds_no_metadata():
    picture = np.asarray(photo_files.static())
    image = Image.open(io.BytesIO(png.encode(picture)))
    np.testing.assert_array_equal(image, picture)
    assert image.info == {}


def test_a_dials_first_pictures_are_the_ones_that_the_network_goes_on_to_judge(assets):
    inputs = {"downloads": supplies.downloads(), "pixels": assets["cat"]}

    def first_and_last(**settings):
        work = chapters.start("photo", settings, **inputs)
        return next(filter(None, work)).partial, finish(work)

    first, last = first_and_last(steps=1, epsilon=5)
    np.testing.assert_array_equal(first["attacked"], last["original"])
    assert first["curve_before"] == pytest.approx(last["curve_before"][:1], rel=1e-3)
    first, last = first_and_last(steps=1, epsilon=5, turn=9)
    judged = [trial["picture"] for trial in last["worn_attacked"]]
    np.testing.assert_array_equal(first["worn_pictures"], judged)
    turned = wear.turned(9).forward(from_bytes(last["attacked"][None]))[0][0]
    np.testing.assert_array_equal(judged[1], to_bytes(turned))


def test_classes_are_found_as_people_type_them(assets):
    classes = Classes(assets["classes"].decode())
    for typed in ("gibbon", " Gibbon ", "hylobates LAR", "368"):
        assert classes.find(typed) == GIBBON
    assert classes.find("giant_panda") == 388
    assert [classes.find(name) for name in classes.names] == list(range(1000))
    with pytest.raises(SettingError, match="try lesser panda, giant panda"):
        classes.find("panda")
    with pytest.raises(SettingError, match="try gibbon"):
        classes.find("gibon")


@pytest.mark.parametrize(
    ("word", "count", "first", "last"),
    [
        ("panda", 2, "lesser panda", "giant panda"),
        ("Dog", 118, "Chihuahua", "Mexican hairless"),
        ("cat", 5, "tabby", "Egyptian cat"),
        ("bird", 59, "cock", "albatross"),
        ("fish", 16, "tench", "puffer"),
        ("monkey", 13, "guenon", "squirrel monkey"),
        ("snake", 17, "thunder snake", "sidewinder"),
    ],
)
def test_a_word_for_several_classes_offers_them(assets, word, count, first, last):
    with pytest.raises(TargetError) as refusal:
        Classes(assets["classes"].decode()).find(word)
    names = refusal.value.candidates
    assert (len(names), names[0], names[-1]) == (count, first, last)
