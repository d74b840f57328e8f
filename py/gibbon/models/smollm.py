"""SmolLM2 (Allal and others, 2025, arXiv:2502.02737): a transformer that guesses the next token."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gibbon.arrays import Array
from gibbon.models.weights import views
from gibbon.nn.attention import EVERY, CausalAttention, Memory
from gibbon.nn.gates import SwiGLU
from gibbon.nn.layers import Layer, Sequential
from gibbon.nn.normalisation import RMSNorm
from gibbon.nn.quantised import Quantised
from gibbon.nn.transformer import Block, Pick

BLOCKS, HEADS, KEY_HEADS, ROTARY_BASE = 30, 9, 3, 100_000

Tokens: TypeAlias = Array | Sequence[int] | Sequence[Sequence[int]]
# What each block remembers of a text, so that whatever follows it need not read it again.
Past: TypeAlias = tuple[Memory | None, ...]


class Learned(NamedTuple):
    """One block's layers, around its attention."""

    before: list[Layer]
    after: Layer
    alone: list[Layer]


class LanguageModel(Layer):
    """As a layer: from embeddings[text, position, feature] to the next token's logits."""

    def __init__(
        self, arrays: Iterable[Array], tokenizer_json: bytes, blocks: int = BLOCKS
    ) -> None:
        supply = iter(arrays)

        def dense() -> Quantised:
            return Quantised(next(supply), next(supply))

        self.tokenizer_json = tokenizer_json
        self.embedding = dense()  # a row for each token, used both to read and to answer
        self.learned = [
            Learned(
                [RMSNorm(next(supply)), dense()],
                dense(),
                [RMSNorm(next(supply)), dense(), SwiGLU(), dense()],
            )
            for _ in range(blocks)
        ]
        self.head = Sequential([RMSNorm(next(supply)), self.embedding])
        self.no_past: Past = (None,) * blocks

    def blocks(self, past: Past | None, last: int) -> list[Block]:
        """The blocks that continue `past`. The final one answers only for the `last` positions."""
        wanted = [EVERY] * (len(self.learned) - 1) + [slice(-last, None)]
        return [
            Block(
                before, CausalAttention(HEADS, KEY_HEADS, some, ROTARY_BASE, memory), after, alone
            )
            for (before, after, alone), some, memory in zip(
                self.learned, wanted, past or self.no_past, strict=True
            )
        ]

    def embed(self, tokens: Tokens) -> Array:
        return self.embedding.rows(np.asarray(tokens, np.intp))

    def scores(self, vectors: Array) -> Array:
        """Each vector's dot product with every token's embedding."""
        return self.embedding(vectors)

    def logits(self, tokens: Tokens, past: Past | None = None, last: int = 1) -> Array:
        """For tokens[text, position]: the logits of what follows each of the `last` positions."""
        return Sequential([*self.blocks(past, last), self.head])(self.embed(tokens))

    def past_of(self, tokens: Tokens, past: Past | None = None) -> Past:
        """The past of one text, made longer by these tokens."""
        return self.step(tokens, past)[1] if len(tokens) else past or self.no_past

    def step(self, tokens: Tokens, past: Past | None = None) -> tuple[Array, Past]:
        """Read more of one text. Gives the next token's logits, and the longer past."""
        x, memories = self.embed(tokens)[None], []
        for block in self.blocks(past, last=1):
            x, caches = block.forward(x)
            memories.append(block.memory(caches))
        return self.head(x)[0, 0], tuple(memories)

    def forward(self, x: Array, past: Past | None = None) -> tuple[Array, tuple[Sequential, Any]]:
        chain = Sequential([*self.blocks(past, last=1), Pick(-1), self.head])
        logits, caches = chain.forward(x)
        return logits, (chain, caches)

    def backward(self, cache: tuple[Sequential, Any], gradient: Array) -> Array:
        chain, caches = cache
        return chain.backward(caches, gradient)


def load(packed: bytes) -> LanguageModel:
    tokenizer, *arrays = views(packed)
    return LanguageModel(arrays, tokenizer.tobytes())
