"""Whitening: recode pictures so that every pattern in them varies about equally.

A network then learns from faint patterns as readily as from bold ones. That makes it learn
faster, and makes it easier to fool.
"""

import numpy as np

from gibbon.arrays import Array
from gibbon.kernels import matmul
from gibbon.nets.layers import Dense
from gibbon.nets.network import Network
from gibbon.progress import Progress, Run, stage

FLOOR = 0.0012  # patterns that vary less than this are not amplified any further
SLICE = 70_000_000  # multiplications between pauses: about 4 ms in a browser


def whitening_matrix(covariance: Array) -> Array:
    """A matrix W for which W.T @ covariance @ W is the identity (the inverse Cholesky factor).

    Whiten the first half of the pixels. Then whiten the part of the second half that the
    first half fails to predict.
    """
    half = len(covariance) // 2
    if half < 16:
        return np.linalg.inv(np.linalg.cholesky(covariance)).T.astype(covariance.dtype)
    first = whitening_matrix(covariance[:half, :half])
    predicted = matmul(first.T, covariance[:half, half:])
    second = whitening_matrix(covariance[half:, half:] - matmul(predicted.T, predicted))
    matrix = np.zeros_like(covariance)
    matrix[:half, :half] = first
    matrix[:half, half:] = -matmul(matmul(first, predicted), second)
    matrix[half:, half:] = second
    return matrix


def recode(pictures: Array, *, whiten: bool) -> Run[tuple[Dense, Array]]:
    """A fixed layer that centres and perhaps whitens these pictures, and its output on them."""
    mean = pictures.mean(axis=0)
    centred = pictures - mean
    identity = np.eye(len(mean), dtype=pictures.dtype)
    if not whiten:
        return Dense(identity, -mean), centred
    covariance = yield from stage(covariance_of(centred), 0, 0.4)
    matrix = whitening_matrix(covariance + FLOOR * identity)
    whitened = yield from stage(long_product(centred, matrix), 0.6, 1)
    return Dense(matrix, -matmul(mean[None], matrix)[0]), whitened


def in_slices(a: Array, columns: int) -> list[Array]:
    """The rows of `a`, cut so that a product with so many columns is quick for each slice."""
    return np.array_split(a, 1 + a.size * columns // SLICE)


def covariance_of(centred: Array) -> Run[Array]:
    """How much each pair of pixels varies together, summed a slice of the pictures at a time."""
    pixels = centred.shape[1]
    total, slices = np.zeros((pixels, pixels), centred.dtype), in_slices(centred, pixels)
    for done, rows in enumerate(slices, start=1):
        total += matmul(rows.T, rows)
        yield Progress(done / len(slices), "Whitening")
    return total / len(centred)


def long_product(a: Array, b: Array) -> Run[Array]:
    """`a @ b` in slices, with a pause after each."""
    products, slices = [], in_slices(a, b.shape[1])
    for rows in slices:
        products.append(matmul(rows, b))
        yield Progress(len(products) / len(slices), "Whitening")
    return np.concatenate(products)


def folded(recoding: Dense, network: Network) -> Network:
    """`recoding` then `network`, as one network on raw pixels: two dense layers make one."""
    first = network.dense_layers[0]
    weights = matmul(recoding.weights, first.weights)
    bias = matmul(recoding.bias[None], first.weights, first.bias)[0]
    return Network([Dense(weights, bias), *network.layers[1:]])
