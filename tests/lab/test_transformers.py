"""A transformer's layers and a tiny language model, with numpy alone."""

import math
import pickle

import numpy as np
import pytest

from gibbon.models import smollm
from gibbon.models.weights import bundle, quantise, views
from gibbon.nn.attention import EVERY, Attention, CausalAttention, Memory
from gibbon.nn.frozen_dense import FrozenDense
from gibbon.nn.gates import GELU, SwiGLU
from gibbon.nn.layers import Dense
from gibbon.nn.normalisation import LayerNorm, RMSNorm
from gibbon.nn.quantised import Quantised
from gibbon.nn.transformer import Block, Pick, Positions
from lab.gradients import assert_backward, assert_gradient, assert_parameter_gradients

LENGTH, WIDTH, VOCABULARY = 5, 24, 40


def dense(inputs, outputs, normal):
    return Dense(normal(inputs, outputs) / inputs**0.5, normal(outputs))


def block(normal):
    before = [LayerNorm(normal(WIDTH), normal(WIDTH)), dense(WIDTH, 12, normal)]
    alone = [dense(WIDTH, 6, normal), GELU(), dense(6, WIDTH, normal)]
    return Block(before, Attention(2, 2, slice(1)), dense(4, WIDTH, normal), alone)


LAYERS = {
    "gelu": lambda normal: GELU(),
    "swiglu": lambda normal: SwiGLU(),
    "layer norm": lambda normal: LayerNorm(normal(WIDTH), normal(WIDTH)),
    "rms norm": lambda normal: RMSNorm(normal(WIDTH)),
    "frozen dense": lambda normal: FrozenDense(normal(WIDTH, 16), normal(16)),
    "quantised": lambda normal: Quantised(*quantise(normal(600, WIDTH) / 10)),
    "positions": lambda normal: Positions(normal(LENGTH + 1, WIDTH), normal(WIDTH)),
    "pick one": lambda normal: Pick(-1),
    "pick some": lambda normal: Pick(slice(1, 3)),
    "attention": lambda normal: Attention(2, 2, EVERY),
    "attention with shared keys": lambda normal: Attention(4, 2, slice(2)),
    "causal attention": lambda normal: CausalAttention(2, 2, EVERY, 10),
    "causal attention after a past": lambda normal: CausalAttention(
        4, 1, slice(-2, None), 10, Memory(normal(1, 1, 3, 4), normal(1, 1, 3, 4))
    ),
    "block": block,
}


@pytest.mark.parametrize("name", LAYERS)
def test_each_layer_gives_the_gradients_on_its_input_and_its_parameters(name):
    rng = np.random.default_rng(0)
    layer = LAYERS[name](lambda *shape: rng.standard_normal(shape))
    x = rng.standard_normal((2, LENGTH, WIDTH))
    assert_backward(layer, x, rng)
    assert_parameter_gradients(layer, x, rng)


@pytest.mark.parametrize("name", LAYERS)
def test_each_layer_is_the_same_in_single_precision_where_the_kernels_run(name):
    def both_passes(kind):
        rng = np.random.default_rng(0)
        layer = LAYERS[name](lambda *shape: rng.standard_normal(shape).astype(kind))
        out, cache = layer.forward(rng.standard_normal((2, LENGTH, WIDTH)).astype(kind))
        return out, layer.backward(cache, rng.standard_normal(out.shape).astype(kind))

    for single, double in zip(both_passes(np.float32), both_passes(np.float64), strict=True):
        assert single.dtype == np.float32
        np.testing.assert_allclose(single, double, atol=1e-4 * abs(double).max())


def test_the_gates_are_their_formulas_from_end_to_end():
    x = np.float32([-1e4, -100, *np.linspace(-12, 12, 501), 100, 1e4])
    exact = [value * (1 + math.erf(value / 2**0.5)) / 2 for value in x.tolist()]
    np.testing.assert_allclose(GELU()(x), exact, rtol=1e-6, atol=1e-6)
    exact = [value * (1 + math.tanh(value / 2)) / 2 for value in x.tolist()]
    found = SwiGLU()(np.concatenate([x, np.ones_like(x)]))
    np.testing.assert_allclose(found, exact, rtol=2e-6, atol=1e-20)


@pytest.fixture(scope="module")
def model():
    rng, head, hidden = np.random.default_rng(0), 8, 16

    def gain():
        return 1 + rng.random(WIDTH, np.float32)

    def weights(outputs, inputs):
        return quantise(rng.standard_normal((outputs, inputs), np.float32) / inputs**0.5)

    arrays = [*weights(VOCABULARY, WIDTH)]
    for _ in range(2):
        arrays += [gain(), *weights((smollm.HEADS + 2 * smollm.KEY_HEADS) * head, WIDTH)]
        arrays += [*weights(WIDTH, smollm.HEADS * head), gain()]
        arrays += [*weights(2 * hidden, WIDTH), *weights(WIDTH, hidden)]
    return smollm.LanguageModel(views(bundle([*arrays, gain()])), b"", blocks=2)


def test_a_text_reads_the_same_whole_in_steps_or_after_its_past(model):
    start, endings = [3, 1, 4, 1], [[5, 9, 2], [6, 5, 35]]
    whole = model.logits([start + ending for ending in endings], last=3)
    past = model.past_of(start[2:], model.past_of([], model.past_of(start[:2])))
    past = pickle.loads(pickle.dumps(past))
    np.testing.assert_allclose(model.logits(endings, past, last=3), whole, atol=1e-3)
    np.testing.assert_allclose(model.forward(model.embed(endings), past)[0], whole[:, 2], atol=1e-3)
    for token, expected in zip(endings[1], whole[1], strict=True):
        logits, past = model.step([token], past)
        np.testing.assert_allclose(logits, expected, atol=1e-3)


def test_a_candidates_score_does_not_depend_on_its_batch(model):
    past, texts = model.past_of([7, 8]), np.random.default_rng(0).integers(VOCABULARY, size=(7, 6))
    alone = np.concatenate([model.logits(text[None], past) for text in texts])
    np.testing.assert_allclose(model.logits(texts, past), alone, atol=1e-5)


def test_the_language_models_gradient_reaches_the_embeddings(model):
    rng, past = np.random.default_rng(0), model.past_of([2, 7])
    x, weights = model.embed([[1, 8, 2], [8, 1, 8]]).astype(float), rng.random((2, VOCABULARY))
    gradient = model.backward(model.forward(x, past)[1], weights)
    assert_gradient(lambda moved: np.sum(model.forward(moved, past)[0] * weights), x, gradient, rng)
    table = model.embed(range(VOCABULARY))
    np.testing.assert_allclose(model.scores(gradient), gradient @ table.T, atol=1e-5)


def test_rounding_to_eight_bits_errs_by_half_a_step_at_most():
    weights = np.random.default_rng(0).standard_normal((6, 50), np.float32)
    weights[2] = 0
    layer = Quantised(*quantise(weights))
    steps = abs(weights).max(axis=1, keepdims=True) / 127
    assert (abs(layer.rows(np.arange(6)) - weights) <= steps * 0.5001).all()
