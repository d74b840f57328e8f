"""The kernels against numpy. These bite inside Pyodide, where the SIMD module is loaded."""

import pickle
from itertools import product

import numpy as np
import pytest

from gibbon.kernels import (
    blend,
    blend_backward,
    depthwise,
    depthwise_backward,
    fusion,
    int8,
    matmul,
    matmul_each,
    prepared,
    primitives,
)
from gibbon.kernels import rows as row_kernels
from gibbon.kernels.assembly import import_definitions
from gibbon.kernels.int8 import matmul_int8, matmul_int8_backward
from gibbon.kernels.linking import simd
from gibbon.nn.attention import attention_weights
from gibbon.nn.layers import clamp, relu_backward

SIZES = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 16, 17, 33)
GUARD, CANARY = 64, 12345.0
LAYOUTS = {
    "plain": lambda x: x,
    "transposed": lambda x: x.T.copy().T,
    "reversed rows": lambda x: x[::-1].copy()[::-1],
    "reversed columns": lambda x: x[:, ::-1].copy()[:, ::-1],
    "gappy": lambda x: x.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    "window": lambda x: np.pad(x, 2, constant_values=np.nan)[2:-2, 2:-2],
    "one row repeated": lambda x: np.broadcast_to(x[:1], x.shape),
    "one column repeated": lambda x: np.broadcast_to(x[:, :1], x.shape),
}


class Fenced:
    """Stands in for numpy in the kernels, and puts canaries round every buffer they allocate."""

    def __init__(self):
        self.blocks = []

    def __getattr__(self, name):
        return getattr(np, name)

    def empty(self, shape, dtype, fill=np.nan):
        block = np.full(int(np.prod(shape)) + 2 * GUARD, CANARY, dtype)
        block[GUARD:-GUARD] = fill if block.dtype.kind == "f" else CANARY
        self.blocks.append(block)
        return block[GUARD:-GUARD].reshape(shape)

    def zeros(self, shape, dtype):
        return self.empty(shape, dtype, fill=0)

    def copy_of(self, array):
        return self.empty(array.shape, array.dtype, fill=array.ravel())


@pytest.fixture(autouse=True)
def fenced(monkeypatch):
    fence = Fenced()
    for module in primitives, fusion, row_kernels, int8, prepared:
        monkeypatch.setattr(module, "np", fence)
    yield fence
    for block in fence.blocks:
        assert (block[:GUARD] == CANARY).all()
        assert (block[-GUARD:] == CANARY).all()


def normal(rng, *shape):
    return rng.standard_normal(shape, dtype=np.float32)


@pytest.mark.parametrize(("left", "right"), list(product(LAYOUTS, repeat=2)))
def test_matmul_is_numpys_for_any_shape_and_stride(left, right):
    rng = np.random.default_rng(list(f"{left}{right}".encode()))
    for rows, depth, columns in rng.choice(SIZES, (25, 3)).tolist():
        a = LAYOUTS[left](normal(rng, rows, depth))
        b = LAYOUTS[right](normal(rng, depth, columns))
        bias = normal(rng, columns) if rng.random() < 0.5 else None
        expected = np.matmul(a.astype(float), b) + (0 if bias is None else bias)
        found = matmul(a, b, bias)
        assert (found.shape, found.dtype) == (expected.shape, np.float32)
        assert np.allclose(found, expected, atol=1e-4), (rows, depth, columns)


@pytest.mark.parametrize("right", LAYOUTS)
@pytest.mark.parametrize("left", ["plain", "reversed rows", "window", "one row repeated"])
def test_skipping_zeros_changes_no_sum(left, right):
    rng = np.random.default_rng(list(f"{left}{right}".encode()))
    for columns in 32, 48, 96, 160:
        rows, depth = rng.choice((1, 5, 31, 32, 33, 130)), rng.choice((1, 7, 127, 128, 129, 300))
        kept = rng.random((rows, depth)) < rng.choice((0, 0.05, 0.3))
        kept[: rows // 9] = True  # whole lists, in a matrix that is sparse on the whole
        a, bias = LAYOUTS[left](normal(rng, rows, depth) * kept), normal(rng, columns)
        b = LAYOUTS[right](normal(rng, depth, columns))
        found = matmul(a, b, bias)
        np.testing.assert_allclose(found, np.matmul(a.astype(float), b) + bias, atol=1e-4)
        if simd.active:  # one column fewer suits no sparse panel
            np.testing.assert_array_equal(found[:, 1:], matmul(a, b[:, 1:], bias[1:]))


@pytest.mark.parametrize("right", LAYOUTS)
@pytest.mark.parametrize("left", ["plain", "reversed rows", "window", "one row repeated"])
def test_skipping_a_gradients_zeros_changes_no_sum(left, right):
    rng = np.random.default_rng(list(f"{left}{right}".encode()))
    for inputs, batch in (32, 16), (48, 128), (96, 50), (160, 129), (48, 15):
        outputs = rng.choice((4, 30, 32, 36, 100))
        x = LAYOUTS[left](normal(rng, batch, inputs))
        kept = rng.random((batch, outputs)) < rng.choice((0, 0.1))
        kept[:, : outputs // 9] = True
        gradient = LAYOUTS[right](normal(rng, batch, outputs) * kept)
        found = matmul(x.T, gradient)
        np.testing.assert_allclose(found, x.T.astype(float) @ gradient, rtol=1e-5, atol=1e-4)
        if simd.active:  # one row fewer suits no sparse panel
            np.testing.assert_array_equal(found[1:], matmul(x.T[1:], gradient))


@pytest.mark.parametrize("right", LAYOUTS)
def test_a_few_rows_get_the_sums_that_they_would_in_a_batch(right):
    rng = np.random.default_rng(list(right.encode()))
    for rows, depth, columns in product((1, 4), (4, 36), (4, 44, 64)):
        a, b = normal(rng, 9, depth), LAYOUTS[right](normal(rng, depth, columns))
        bias = normal(rng, columns) if rng.random() < 0.5 else None
        found, in_batch = matmul(a[:rows], b, bias), matmul(a, b, bias)[:rows]
        np.testing.assert_allclose(found, in_batch, rtol=0, atol=0 if simd.active else 1e-4)


def test_the_longest_lists_stay_in_their_buffer():
    a, b = np.zeros((1000, 256), np.float32), np.ones((256, 48), np.float32)
    a[:64], a[-1, 0] = 1, np.nan
    np.testing.assert_array_equal(matmul(a, b), np.matmul(a, b))


def test_matmul_at_the_lessons_size():
    rng = np.random.default_rng(0)
    a, b = normal(rng, 403, 576), normal(rng, 576, 64)
    np.testing.assert_allclose(matmul(a, b), np.matmul(a, b), atol=1e-3)


def test_matmul_refuses_shapes_that_do_not_fit():
    a = np.ones((3, 4), np.float32)
    with pytest.raises(ValueError, match="mismatch"):
        matmul(a, a)
    with pytest.raises(ValueError, match="broadcast"):
        matmul(a, a.T, np.ones(2, np.float32))


@pytest.mark.parametrize(
    "work",
    [
        lambda x: matmul(x, x),
        lambda x: matmul_each(x[None], x[None]),
        lambda x: matmul_int8(x, x.astype(np.int8), x[0]),
        lambda x: matmul_int8_backward(x, x.astype(np.int8), x[0]),
        lambda x: prepared.PreparedProduct(x, x[0])(x),
        lambda x: relu_backward(x, x),
        lambda x: attention_weights(x[:, :5], x[0, :5], 1),
    ],
)
def test_the_simd_module_does_the_work_wherever_it_is_loaded(work, fenced):
    """Even for an array from another worker, whose dtype is only a copy of float32."""
    out = work(pickle.loads(pickle.dumps(np.ones((8, 8), np.float32))))
    assert any(np.shares_memory(out, each) for each in fenced.blocks) == (simd.library is not None)


@pytest.mark.parametrize("layout", ["plain", "transposed"])
def test_a_prepared_product_is_the_plain_one_every_time(layout):
    rng = np.random.default_rng(0)
    for depth, columns in product((1, 7, 33), (3, 8, 40)):
        b, bias = normal(rng, depth, columns), normal(rng, columns)
        multiply = prepared.PreparedProduct(b, bias)
        for rows in SIZES:
            a = LAYOUTS[layout](normal(rng, rows, depth))
            np.testing.assert_array_equal(multiply(a), matmul(a, b, bias))


@pytest.mark.parametrize("left", [np.copy, lambda x: x.mT.copy().mT, np.asfortranarray])
def test_a_stack_of_products_is_numpys(left):
    rng = np.random.default_rng(0)
    for count, rows, depth, columns in rng.choice(SIZES[:9], (25, 4)).tolist():
        a, b = left(normal(rng, 2, count, rows, depth)), normal(rng, count, 2, columns, depth)
        b = b.transpose(1, 0, 3, 2)
        np.testing.assert_allclose(matmul_each(a, b), np.matmul(a.astype(float), b), atol=1e-4)


@pytest.mark.parametrize("layout", ["plain", "transposed", "window"])
def test_the_eight_bit_products_are_those_of_the_weights_as_floats(layout):
    rng = np.random.default_rng(0)
    for count in SIZES[1:]:
        outputs, inputs = rng.choice((3, 8, 24, 40, 64, 136, 520), 2)
        whole, scales = rng.integers(-128, 128, (outputs, inputs), np.int8), normal(rng, outputs)
        weights = whole * scales[:, None].astype(float)
        for multiply, matrix in (matmul_int8, weights.T), (matmul_int8_backward, weights):
            x = normal(rng, count, len(matrix)) * np.float32(10) ** rng.integers(-9, 9, (count, 1))
            x = LAYOUTS[layout](x.astype(np.float32))
            found, expected = multiply(x, whole, scales), x @ matrix
            assert (found.shape, found.dtype) == (expected.shape, np.float32)
            assert (abs(found - expected) <= 1e-3 * abs(expected).max(axis=1)[:, None]).all()


def test_the_eight_bit_products_never_overflow_and_keep_zeros_and_nans():
    x = np.repeat(np.float32([[-1], [0], [np.nan]]), 4096, axis=1)
    whole, expected = np.full((8, 4096), -128, np.int8), [[128 * 4096] * 8, [0] * 8, [np.nan] * 8]
    np.testing.assert_allclose(matmul_int8(x, whole, np.ones(8, np.float32)), expected, rtol=1e-3)
    back = matmul_int8_backward(x, whole.T.copy(), np.ones(4096, np.float32))
    np.testing.assert_allclose(back, expected, rtol=1e-3)


@pytest.mark.parametrize("stride", [1, 2, 3])
@pytest.mark.parametrize("channels", [3, 4, 12])
def test_depthwise_is_a_sum_of_nine_products_and_its_backward_is_the_transpose(stride, channels):
    rng = np.random.default_rng([stride, channels])
    wide = [(1, 2, width) for width in (15, 16, 17, 18, 32, 33)]  # the loop takes 16 at a time
    for count, height, width in [(0, 2, 2), (1, 1, 1), *wide, *rng.integers(1, 7, (6, 3)).tolist()]:
        x = normal(rng, count, height, width, channels)
        weights, bias = normal(rng, 3, 3, channels), normal(rng, channels)
        padded = np.pad(x, ((0, 0), (1, 1), (1, 1), (0, 0)))
        patches = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(1, 2))
        expected = np.einsum("nyxcij,ijc->nyxc", patches[:, ::stride, ::stride], weights)
        np.testing.assert_allclose(depthwise(x, weights, bias, stride), expected + bias, atol=1e-4)

        np.testing.assert_allclose(
            depthwise(x, weights, bias, stride, limits=(-0.5, 1)),
            depthwise(x.clip(-0.5, 1), weights, bias, stride).clip(-0.5, 1),
            atol=1e-5,
        )

        gradient = normal(rng, *expected.shape)
        back = depthwise_backward(gradient, weights, stride, x.shape)
        np.testing.assert_allclose(np.sum(back * x), np.sum(gradient * expected), atol=2e-3)


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_a_blend_is_a_sparse_matrix_and_its_backward_is_the_transpose(channels, fenced):
    rng = np.random.default_rng(channels)
    for count, size, blends in [(0, 3, 2), (1, 1, 1), *rng.integers(1, 40, (20, 3)).tolist()]:
        places, shares = rng.integers(size, size=(4, blends), dtype=np.intp), normal(rng, 4, blends)
        matrix = np.zeros((blends, size))
        np.add.at(matrix, (np.arange(blends), places), shares)
        pixels = fenced.copy_of(normal(rng, count, size, channels))
        gradient = fenced.copy_of(normal(rng, count, blends, channels))
        np.testing.assert_allclose(blend(pixels, places, shares), matrix @ pixels, atol=1e-4)
        back = blend_backward(gradient, places, shares, size)
        np.testing.assert_allclose(back, matrix.T @ gradient, atol=1e-4)


@pytest.mark.parametrize("place", [4, -1, -40, 5, 20, 2**30, -(2**31)] if simd.library else [4])
def test_no_place_takes_a_blend_outside_its_buffers(place, fenced):
    """The last place is 4. numpy checks the others by itself."""
    places, shares = np.full((4, 3), place, np.intp), np.ones((4, 3), np.float32)
    pixels = fenced.copy_of(np.ones((1, 5, 2), np.float32))
    assert (blend(pixels, places, shares) == 4).all()
    assert blend_backward(pixels[:, :3], places, shares, 5).sum() == 4 * 3 * 2


@pytest.mark.parametrize("name", import_definitions())
def test_each_elementwise_loop_is_its_numpy_definition(name, fenced):
    definition = fusion.DEFINITIONS[name]
    fused, rng = fusion.elementwise(definition), np.random.default_rng(0)
    for shape in (0,), (1,), (3,), (2, 2), (7,), (3, 5), (4099,):
        arguments = [
            (rng.integers(-300, 300, shape) / 200).astype(np.float32) if is_array else 0.75
            for is_array in fusion.parameter_kinds(definition)
        ]
        ours = [fenced.copy_of(x) if isinstance(x, np.ndarray) else x for x in arguments]
        with np.errstate(all="ignore"):
            found, expected = fused(*ours), definition(*arguments)
        for x, y in zip([*ours, found], [*arguments, expected], strict=True):
            assert (x is None) == (y is None)
            if y is not None:
                np.testing.assert_allclose(x, y, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("name", row_kernels.ROW_DEFINITIONS)  # the line above imported them all
def test_each_rowwise_loop_is_its_numpy_definition(name):
    definition = row_kernels.ROW_DEFINITIONS[name]
    fused, rng = row_kernels.rowwise(definition), np.random.default_rng(0)
    for shape in (1,), (0, 3), (2, 3), (5, 4), (2, 3, 7), (3, 2, 2, 197):
        ends = [shape] + [shape[rng.integers(len(shape)) :] for _ in range(9)]
        arguments = [
            normal(rng, *end[:-1], end[-1] + rng.integers(3))[..., : end[-1]] if is_array else 0.75
            for is_array, end in zip(fusion.parameter_kinds(definition), ends, strict=False)
        ]
        np.testing.assert_allclose(fused(*arguments), definition(*arguments), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x: x.astype(np.float64),
        lambda x: x.astype(np.int32),
        lambda x: x.astype(">f4"),
        lambda x: x.T,
        lambda x: x[:1],
        lambda x: x[None],
        lambda x: x[0, 0],
        np.ma.masked_invalid,
    ],
)
def test_an_elementwise_loop_leaves_to_numpy_what_does_not_suit_it(spoil):
    x = normal(np.random.default_rng(0), 4, 4)
    for pair in (spoil(x), x), (x, spoil(x)):
        np.testing.assert_array_equal(relu_backward(*pair), pair[0] * (pair[1] > 0), strict=True)


def test_an_elementwise_loop_writes_to_no_array_that_is_read_only():
    with pytest.raises(ValueError, match="read-only"):
        clamp(np.frombuffer(bytes(16), np.float32))


def test_a_masked_key_gets_no_weight_however_large_the_matches():
    matches, mask = np.float32([[1e4, 1e4, -1e4, 0, 9e4]]), np.float32([0, 0, 0, 0, -np.inf])
    assert attention_weights(matches, mask, 1).tolist() == [[0.5, 0.5, 0, 0, 0]]


def test_an_elementwise_function_broadcasts_and_takes_views_as_numpy_does():

    x = normal(np.random.default_rng(0), 4, 6)
    np.testing.assert_array_equal(relu_backward(x, x[0]), x * (x[0] > 0))
    np.testing.assert_array_equal(
        relu_backward(x[:, ::2], x[:, 1::2]), x[:, ::2] * (x[:, 1::2] > 0)
    )
