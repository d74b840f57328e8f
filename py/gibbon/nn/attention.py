"""Attention (Vaswani and others, 2017, arXiv:1706.03762), for arrays [text, position, feature].

Each position asks a query, and is answered with a blend of every position's value, weighted by
how well that position's key matches the query. Several heads do so side by side.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gibbon.arrays import Array
from gibbon.kernels import matmul_each
from gibbon.kernels.rows import rowwise
from gibbon.nn.layers import Layer

EVERY = slice(None)


def attention_weights(matches: Array, mask: Array, scale: float) -> Array:
    """The softmax of each row. A mask of −∞ hides a key."""
    return shares(exponentials(matches, mask, scale))


@rowwise
def exponentials(matches: Array, mask: Array, scale: float) -> Array:
    logits = matches * scale + mask
    weights: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights


@rowwise
def shares(weights: Array) -> Array:
    out: Array = weights * (1 / weights.sum(axis=-1, keepdims=True))
    return out


@rowwise
def attention_weights_backward(gradient: Array, weights: Array, scale: float) -> Array:
    average = (gradient * weights).sum(axis=-1, keepdims=True)
    on_matches: Array = scale * weights * (gradient - average)
    return on_matches


class Memory(NamedTuple):
    """All that later positions need of earlier ones. Each is [text, head, position, feature]."""

    keys: Array
    values: Array


class Attended(NamedTuple):
    queries: Array
    memory: Memory
    weights: Array
    length: int


@dataclass(eq=False)
class Attention(Layer):
    """Takes each position's queries, keys and values, end to end. Gives every head's answer."""

    heads: int
    key_heads: int  # if fewer, neighbouring heads share their keys and values
    wanted: slice  # the positions to answer for

    def forward(self, x: Array) -> tuple[Array, Attended]:
        queries, keys, values = self.split(x)
        queries = regrouped(queries[:, :, self.wanted], self.key_heads)
        matches = matmul_each(queries, keys.mT)
        mask = self.mask(x.shape[1], keys.shape[2]).astype(x.dtype, copy=False)
        weights = attention_weights(matches, mask, keys.shape[-1] ** -0.5)
        answers = regrouped(matmul_each(weights, values), self.heads)
        return side_by_side(answers), Attended(queries, Memory(keys, values), weights, x.shape[1])

    def backward(self, cache: Attended, gradient: Array) -> Array:
        queries, (keys, values), weights, length = cache
        on_answers = regrouped(by_head(gradient, self.heads), self.key_heads)
        on_values = matmul_each(weights.mT, on_answers)
        on_weights = matmul_each(on_answers, values.mT)
        on_matches = attention_weights_backward(on_weights, weights, keys.shape[-1] ** -0.5)
        on_keys = matmul_each(on_matches.mT, queries)
        on_queries = np.zeros((len(keys), self.heads, length, keys.shape[-1]), gradient.dtype)
        on_queries[:, :, self.wanted] = regrouped(matmul_each(on_matches, keys), self.heads)
        return self.split_backward(on_queries, on_keys, on_values)

    def split(self, x: Array) -> tuple[Array, Array, Array]:
        parts = by_head(x, self.heads + 2 * self.key_heads)
        keys_end = self.heads + self.key_heads
        return parts[:, : self.heads], parts[:, self.heads : keys_end], parts[:, keys_end:]

    def split_backward(self, queries: Array, keys: Array, values: Array) -> Array:
        return side_by_side(np.concatenate([queries, keys, values], axis=1))

    def mask(self, length: int, keys: int) -> Array:
        return np.zeros(keys, np.float32)


@dataclass(eq=False)
class CausalAttention(Attention):
    """For text: a position sees only itself and those before it, and how far back each one is."""

    base: float  # of the rotary angles
    past: Memory | None = None  # of one text, which every text of the batch continues

    def split(self, x: Array) -> tuple[Array, Array, Array]:
        queries, keys, values = super().split(x)
        start = self.past.keys.shape[2] if self.past else 0
        queries, keys = (rotated(each, start, self.base) for each in (queries, keys))
        if self.past:
            keys, values = joined(self.past.keys, keys), joined(self.past.values, values)
        return queries, keys, values

    def split_backward(self, queries: Array, keys: Array, values: Array) -> Array:
        start = keys.shape[2] - queries.shape[2]
        queries, keys = (
            rotated(each, start, self.base, direction=-1) for each in (queries, keys[:, :, start:])
        )
        return super().split_backward(queries, keys, values[:, :, start:])

    def mask(self, length: int, keys: int) -> Array:
        asking = np.arange(keys - length, keys)[self.wanted, None]
        one_head = np.where(np.arange(keys) > asking, np.float32(-np.inf), np.float32(0))
        return np.concatenate([one_head] * (self.heads // self.key_heads))


def rotated(x: Array, start: int, base: float, direction: int = 1) -> Array:
    """Rotary positions (Su and others, 2021, arXiv:2104.09864).

    Each pair of features is turned by an angle that grows with its position, so the match of a
    query and a key depends only on how far apart they are.
    """
    length, half = x.shape[-2], x.shape[-1] // 2
    partners = np.concatenate([x[..., half:], x[..., :half]], axis=-1)
    return turn(x, partners, *turns(start, length, half, base, direction))


@rowwise
def turn(x: Array, partners: Array, cosines: Array, sines: Array) -> Array:
    turned: Array = x * cosines + partners * sines
    return turned


@lru_cache(2)  # every block asks for the same
def turns(start: int, length: int, pairs: int, base: float, direction: int) -> tuple[Array, Array]:
    speeds = direction * base ** (-np.arange(pairs) / pairs)
    angles = np.outer(np.arange(start, start + length), np.concatenate([-speeds, speeds]))
    return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)


def joined(past: Array, own: Array) -> Array:
    return np.concatenate([np.broadcast_to(past, (len(own), *past.shape[1:])), own], axis=2)


def by_head(x: Array, heads: int) -> Array:
    """[text, position, every head's features] → [text, head, position, feature]"""
    return x.reshape(*x.shape[:2], heads, -1).swapaxes(1, 2)


def side_by_side(x: Array) -> Array:
    """The reverse of `by_head`."""
    return x.swapaxes(1, 2).reshape(len(x), x.shape[2], -1)


def regrouped(x: Array, heads: int) -> Array:
    """Heads that share their keys are as one head with more queries."""
    return x.reshape(len(x), heads, -1, x.shape[-1])
