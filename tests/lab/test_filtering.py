"""Frozen convolutions and pooling against their definitions. The SIMD loops run inside Pyodide."""

import numpy as np
import pytest

from gibbon.kernels import filtering, pooling
from gibbon.kernels.linking import simd
from gibbon.models.resnet import STRIDES, resnet18
from gibbon.models.small import he_normal
from gibbon.nn import frozen
from gibbon.nn.clamped import BetweenReLU6s
from gibbon.nn.convolution import Convolution, Depthwise
from gibbon.nn.frozen import FrozenConvolution
from gibbon.nn.pooling import MaxPool
from lab.gradients import assert_backward
from lab.test_kernels import fenced, normal  # noqa: F401 (a fixture)

PICTURES = [(1, 1, 1), (1, 2, 7), (2, 3, 3), (1, 7, 7), (3, 5, 4), (1, 46, 44)]


@pytest.fixture(autouse=True)
def fence(fenced, monkeypatch):  # noqa: F811
    monkeypatch.setattr(filtering, "np", fenced)
    monkeypatch.setattr(pooling, "np", fenced)
    return fenced


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize(("inputs", "outputs"), [(1, 8), (3, 16), (8, 8), (16, 24), (8, 5)])
@pytest.mark.parametrize(
    ("size", "stride", "padding"), [(3, 1, 1), (3, 2, 1), (1, 2, 0), (7, 2, 3), (2, 3, 2)]
)
def test_a_frozen_convolution_is_a_convolution(
    size, stride, padding, inputs, outputs, large, monkeypatch
):
    monkeypatch.setattr(frozen, "LARGE", 0 if large else frozen.LARGE)
    rng = np.random.default_rng([size, stride, inputs])
    parts = normal(rng, size, size, inputs, outputs), normal(rng, outputs), stride, padding
    layer, definition = FrozenConvolution(*parts), Convolution(*parts)
    for shape in PICTURES:
        x = normal(rng, *shape, inputs)[:, ::-1]
        (out, cache), (wanted, patches) = layer.forward(x), definition.forward(x)
        np.testing.assert_allclose(out, wanted, atol=3e-4, strict=True)
        gradient = normal(rng, *out.shape)[:, :, ::-1]
        back = definition.backward(patches, gradient)
        np.testing.assert_allclose(layer.backward(cache, gradient), back, atol=3e-4, strict=True)


@pytest.mark.parametrize("stride", [1, 2])
def test_the_loops_do_the_work_and_take_nothing_that_does_not_fit(stride, fence):
    layer = FrozenConvolution(*he_normal((3, 3, 8, 8), np.random.default_rng(0)), stride, 1)
    _, cache = layer.forward(np.ones((1, 6, 6, 8), np.float32))
    assert ("forward_panels" in vars(layer.loops)) == simd.active
    with pytest.raises(ValueError, match=r"reshape|mismatch"):
        layer.forward(np.ones((1, 5, 5, 4), np.float32))
    with pytest.raises(ValueError, match="reshape"):
        layer.backward(cache, np.ones((1, 9, 9, 8), np.float32))


@pytest.mark.parametrize("stride", [1, 2, 3])
@pytest.mark.parametrize("channels", [3, 4, 12])
def test_a_pool_keeps_the_largest_and_pays_the_first_to_hold_it(stride, channels):
    rng, layer = np.random.default_rng([stride, channels]), MaxPool(stride)
    for shape in PICTURES[:-1]:
        x = rng.integers(-3, 1, (*shape, channels)).astype(np.float32)  # with many ties
        padded = np.pad(x, ((0, 0), (1, 1), (1, 1), (0, 0)), constant_values=-np.inf)
        patches = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(1, 2))
        patches = patches[:, ::stride, ::stride]
        out, cache = layer.forward(x)
        np.testing.assert_array_equal(out, patches.max(axis=(4, 5)), strict=True)

        gradient, wanted = normal(rng, *out.shape), np.zeros(padded.shape)
        i, j = np.divmod(patches.reshape(*out.shape, 9).argmax(axis=4), 3)
        n, row, column, channel = np.indices(out.shape)
        np.add.at(wanted, (n, row * stride + i, column * stride + j, channel), gradient)
        np.testing.assert_allclose(
            layer.backward(cache, gradient), wanted[:, 1:-1, 1:-1], atol=1e-5
        )


@pytest.mark.parametrize("stride", [1, 2])
def test_a_filter_between_relu6s_is_the_three_layers(stride):
    rng = np.random.default_rng(stride)
    layer = BetweenReLU6s(Depthwise(normal(rng, 3, 3, 8), normal(rng, 8), stride))
    for shape in PICTURES:
        x = 5 * normal(rng, *shape, 8)
        (out, cache), (wanted, caches) = layer.forward(x), layer.definition().forward(x)
        np.testing.assert_array_equal(out, wanted, strict=True)
        gradient = normal(rng, *out.shape)
        back = layer.definition().backward(caches, gradient)
        np.testing.assert_array_equal(layer.backward(cache, gradient), back, strict=True)


def test_a_narrow_resnets_backward_pass_is_its_finite_differences():
    rng, shapes = np.random.default_rng(0), [(7, 7, 3, 8)]
    for stride in STRIDES:
        shapes += [(3, 3, 8, 8)] * 2 + [(8, 8)] * (stride > 1)
    model = resnet18(he_normal(shape, rng, gain=0.7) for shape in [*shapes, (8, 5)])
    assert_backward(model, rng.random((2, 37, 40, 3)), rng)
