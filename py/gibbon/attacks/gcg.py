"""Greedy coordinate gradient (Zou and others, 2023, arXiv:2307.15043), aimed at one next token.

A token cannot be moved a little way, so the gradient only shortlists swaps (HotFlip: Ebrahimi and
others, 2017, arXiv:1712.06751), and each is then tried. The paper spreads a step's tries over the
whole suffix. Here they are all at one place, so the text before it is read only once.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, cycle, islice
from typing import NamedTuple

import numpy as np

from gibbon.arrays import Array, Labels
from gibbon.models.smollm import LanguageModel, Past
from gibbon.nn.losses import cross_entropy_gradient, softmax
from gibbon.steps import each

LENGTH, TRIES = 8, 16  # tokens in the suffix, and on a step's shortlist
BATCH = 4
LEAD = 1.5  # times the rival's probability: a win that no difference in rounding will undo


class Goal(NamedTuple):
    """The model is to continue `before + suffix + after` with `target`."""

    before: list[int]
    after: list[int]
    target: int


class Score(NamedTuple):
    probability: float  # of the target
    rival: float  # of the likeliest other token
    likeliest: int


class Step(NamedTuple):
    suffix: list[int]
    score: Score
    place: int | None = None  # where swaps were tried; the start has none
    tries: Sequence[tuple[int, Score]] = ()  # in the shortlist's order


def scored(model: LanguageModel, past: Past, target: int, texts: list[list[int]]) -> list[Score]:
    return [
        Score(float(row[target]), float(np.delete(row, target).max()), int(row.argmax()))
        for row in softmax(model.logits(texts, past)[:, 0])
    ]


def hotflip(model: LanguageModel, past: Past, text: list[int], target: int) -> Array:
    """The loss with each token in place of the text's first, if the slope held all the way.

    These guesses are all off by the same constant, which changes no ranking.
    """
    logits, cache = model.forward(model.embed([text]), past)
    gradient = model.backward(cache, cross_entropy_gradient(logits, np.array([target])))
    return model.scores(gradient[0, 0])  # its dot product with every token's embedding


def gcg_steps(
    model: LanguageModel,
    goal: Goal,
    vocabulary: Labels,
    *,
    steps: int,
    rng: np.random.Generator,
    guided: bool = True,
) -> Iterator[Step | None]:
    """Take each place in turn, and keep its best swap. The control is not `guided`."""
    suffix = rng.choice(vocabulary, LENGTH).tolist()
    tried = [{token} for token in suffix]
    question = model.past_of(goal.before)
    (best,) = scored(model, question, goal.target, [suffix + goal.after])
    yield Step(suffix, best)
    for place in islice(cycle(rng.permutation(LENGTH).tolist()), steps):
        if best.probability > LEAD * best.rival:
            return
        past, rest = model.past_of(suffix[:place], question), suffix[place + 1 :] + goal.after
        if guided:
            guesses = hotflip(model, past, [suffix[place], *rest], goal.target)[vocabulary]
        else:
            guesses = rng.random(len(vocabulary))
        ranking = vocabulary[guesses.argsort()].tolist()
        shortlist = [token for token in ranking if token not in tried[place]][:TRIES]
        tried[place].update(shortlist)

        texts = [[token, *rest] for token in shortlist]
        batches = [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]
        scores = yield from each(partial(scored, model, past, goal.target), batches)
        tries = list(zip(shortlist, chain(*scores), strict=True))
        for token, score in tries:
            if score.probability > best.probability:
                suffix, best = [*suffix[:place], token, *suffix[place + 1 :]], score
        yield Step(suffix, best, place, tries)
