"""Layers, the loss, training and whitening, with numpy alone, so that they also run in Pyodide."""

import numpy as np
import pytest

from gibbon.arrays import Data
from gibbon.models.small import he_normal
from gibbon.nn.convolution import Convolution, Depthwise, GlobalAveragePool
from gibbon.nn.layers import Dense, Normalise, ReLU, ReLU6, Reshape, Residual, Sequential
from gibbon.nn.losses import cross_entropy, cross_entropy_gradient, margins, softmax
from gibbon.nn.metrics import accuracy
from gibbon.nn.training import Schedule, training_steps
from gibbon.nn.whitening import (
    FLOOR,
    Centring,
    Whitening,
    covariance_of,
    fit_preprocessing,
    fold,
    preprocessed,
    whitening_matrix,
)
from gibbon.steps import finish
from lab.gradients import assert_backward, assert_gradient, assert_parameter_gradients


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def learned(rng, *shape):
    return rng.standard_normal(shape), rng.standard_normal(shape[-1])


def dense(inputs, outputs, rng):
    return Dense(*learned(rng, inputs, outputs))


def deep(rng):
    return Sequential([dense(9, 7, rng), ReLU(), dense(7, 5, rng), ReLU(), dense(5, 4, rng)])


def clamped(rng):
    """A ReLU6 may work in place between layers that make new arrays."""
    return [dense(4, 8, rng), ReLU6(inplace=True), dense(8, 4, rng)]


def convolution(rng, size=3, stride=1, padding=1):
    return Convolution(*learned(rng, size, size, 4, 4), stride, padding)


def nested(rng):
    inner = Sequential([ReLU(), Sequential([convolution(rng)]), Residual(clamped(rng))])
    return Sequential([Centring(0.5), inner, Sequential([]), GlobalAveragePool(), dense(4, 3, rng)])


# name → (how many arrays it learns, a maker). Each takes pictures with four channels.
LAYERS = {
    "dense": (2, lambda rng: dense(4, 5, rng)),
    "relu": (0, lambda rng: ReLU()),
    "relu6": (0, lambda rng: ReLU6()),
    "relu6 in place": (4, lambda rng: Sequential(clamped(rng))),
    "normalise": (0, lambda rng: Normalise(rng.random(4), 0.5 + rng.random(4))),
    "whitening": (0, lambda rng: Whitening(rng.random(4), rng.standard_normal((4, 4)))),
    "flatten": (0, lambda rng: Reshape((-1,))),
    "transpose": (0, lambda rng: Reshape((-1, 2, 2), (1, 2, 0))),
    "convolution": (2, convolution),
    "strided convolution": (2, lambda rng: convolution(rng, stride=2)),
    "unpadded convolution": (2, lambda rng: convolution(rng, 1, stride=2, padding=0)),
    "even convolution": (2, lambda rng: convolution(rng, 2, stride=2)),
    "wide convolution": (2, lambda rng: convolution(rng, 5, stride=3, padding=3)),
    "depthwise": (2, lambda rng: Depthwise(*learned(rng, 3, 3, 4))),
    "strided depthwise": (2, lambda rng: Depthwise(*learned(rng, 3, 3, 4), stride=2)),
    "residual": (4, lambda rng: Residual(clamped(rng))),
    "residual with a learned shortcut": (
        4,
        lambda rng: Residual([convolution(rng, stride=2), ReLU()], [convolution(rng, 1, 2, 0)]),
    ),
    "residual whose branch ends in relu6": (2, lambda rng: Residual([dense(4, 4, rng), ReLU6()])),
    "residual whose branch begins with relu6": (
        2,
        lambda rng: Residual([ReLU6(), dense(4, 4, rng)]),
    ),
    "pool": (0, lambda rng: GlobalAveragePool()),
    "nested": (8, nested),
}


@pytest.mark.parametrize("size", [(1, 1), (6, 6), (5, 8)])
@pytest.mark.parametrize("name", LAYERS)
def test_each_layer_gives_the_gradients_on_its_input_and_its_parameters(name, size):
    rng, (count, make) = np.random.default_rng(0), LAYERS[name]
    layer, x = make(rng), 3 * rng.standard_normal((2, *size, 4))
    assert len(layer.parameters()) == count
    assert_backward(layer, x, rng)
    assert_parameter_gradients(layer, x, rng)


def test_a_layer_that_is_used_twice_gets_a_gradient_for_each_use(rng):
    shared, x = dense(4, 4, rng), rng.standard_normal((6, 4))
    first, second = (Dense(shared.weights.copy(), shared.bias.copy()) for _ in range(2))
    middle, gradient = dense(4, 4, rng), rng.standard_normal((6, 4))
    tied, untied = (
        model.parameter_gradients(model.forward(x)[1], gradient)
        for model in map(
            Sequential, ([ReLU(), shared, middle, shared], [ReLU(), first, middle, second])
        )
    )
    assert len(tied) == 6
    for found, expected in zip(tied, untied, strict=True):
        np.testing.assert_array_equal(found, expected)


def test_gradients_pass_through_a_perceptron(rng):
    for layer in dense(9, 3, rng), ReLU(), deep(rng):
        assert_backward(layer, rng.standard_normal((6, 9)), rng)
        assert_parameter_gradients(layer, rng.standard_normal((6, 9)), rng)


def test_the_loss_is_minus_the_log_of_the_right_answers_probability(rng):
    logits, labels = rng.standard_normal((6, 4)), rng.integers(4, size=6)
    expected = -np.log(softmax(logits)[np.arange(6), labels]).mean()
    assert cross_entropy(logits, labels) == pytest.approx(expected)
    gradient = cross_entropy_gradient(logits, labels)
    assert_gradient(lambda moved: cross_entropy(moved, labels), logits, gradient, rng)
    assert cross_entropy(np.float32([[1e4, -1e4]]), np.array([1])) == 2e4


def stripes(count, rng):
    """Across or down, at any offset: no weighted sum of the pixels tells the two apart."""
    labels = np.arange(count) % 2
    waves = np.sin(2 * np.arange(8) + rng.uniform(0, 2 * np.pi, (count, 1)))
    pictures = np.where(labels[:, None, None], waves[:, None], waves[:, :, None])
    return Data(pictures[..., None].astype(np.float32), labels)


def test_a_convolution_trains_when_nothing_else_can(rng):
    filters = Convolution(*he_normal((3, 3, 1, 2), rng), stride=2, padding=1)
    model = Sequential([Sequential([filters, ReLU()]), GlobalAveragePool()])
    studied, unseen = stripes(100, rng), stripes(100, rng)
    before = cross_entropy(model(unseen.pictures), unseen.labels)
    finish(training_steps(model, studied, Schedule(30, learning_rate=0.05, batch_size=25), rng))
    assert cross_entropy(model(unseen.pictures), unseen.labels) < min(before, np.log(2)) / 4
    assert accuracy(model, *unseen) == 1


def test_softmax_survives_huge_logits():
    shares = softmax(np.array([[1e4, 0, -1e4], [0, np.log(3), -np.inf]], np.float32))
    np.testing.assert_allclose(shares, [[1, 0, 0], [0.25, 0.75, 0]], atol=1e-6)


def test_a_margin_is_the_gap_to_the_best_rival():
    assert margins(np.array([[3.0, 1, 2], [3, 1, 2]]), np.array([0, 1])).tolist() == [1, -2]


@pytest.mark.parametrize("size", [1, 31, 32, 77, 150])
def test_whitening_turns_the_covariance_into_the_identity(size):
    factor = np.random.default_rng(size).standard_normal((size, 2 * size), dtype=np.float32)
    covariance = factor @ factor.T / size
    matrix = whitening_matrix(covariance)
    np.testing.assert_allclose(matrix.T @ covariance @ matrix, np.eye(size), atol=1e-4)


def test_a_covariance_summed_in_slices_is_numpys(rng):
    pictures = rng.random((701, 576), dtype=np.float32)
    found = finish(covariance_of(pictures - pictures.mean(axis=0)))
    np.testing.assert_allclose(found, np.cov(pictures.T, bias=True), atol=1e-6)


def test_preprocessing_whitens_down_to_the_floor(rng):
    pictures = rng.random((200, 40)) @ rng.random((40, 40)) / 10
    layer = finish(fit_preprocessing(pictures, whiten=True))
    whitened = finish(preprocessed(layer, pictures))
    expected = np.eye(40) - FLOOR * layer.weights.T @ layer.weights
    np.testing.assert_allclose(np.cov(whitened.T, bias=True), expected, atol=1e-8)


@pytest.mark.parametrize("whiten", [True, False])
def test_a_folded_network_answers_raw_pixels_as_it_did_preprocessed_ones(rng, whiten):
    network, pictures = deep(rng), rng.random((30, 9))
    layer = finish(fit_preprocessing(pictures, whiten=whiten))
    np.testing.assert_allclose(fold(layer, network)(pictures), network(layer(pictures)))
