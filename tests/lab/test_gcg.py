"""The search and the defence, on a tiny language model with random weights."""

from itertools import pairwise

import numpy as np
import pytest

from gibbon.attacks.gcg import LEAD, LENGTH, TRIES, Goal, gcg_steps, hotflip
from gibbon.defences.perplexity import perplexity, surprises
from gibbon.models.smollm import HEADS, KEY_HEADS, LanguageModel
from gibbon.models.weights import quantise
from gibbon.nn.losses import cross_entropy, softmax

TOKENS, HEAD, WIDTH = 128, 8, 8 * HEADS
GOAL, VOCABULARY = Goal([1, 2, 3], [4, 5], target=6), np.arange(16, TOKENS)


@pytest.fixture(scope="module")
def model():
    rng, gains = np.random.default_rng(0), np.ones(WIDTH, np.float32)

    def dense(outputs, inputs=WIDTH):
        return quantise(rng.standard_normal((outputs, inputs), np.float32) * inputs**-0.5)

    def block():
        attention = [gains, *dense((HEADS + 2 * KEY_HEADS) * HEAD), *dense(WIDTH)]
        return [*attention, gains, *dense(32), *dense(WIDTH, 16)]

    return LanguageModel([*dense(TOKENS), *block(), *block(), gains], b"", blocks=2)


def search(model, goal=GOAL, steps=12, **options):
    rng = np.random.default_rng(1)
    return [*filter(None, gcg_steps(model, goal, VOCABULARY, steps=steps, rng=rng, **options))]


def read_afresh(model, suffix):
    return softmax(model.logits([GOAL.before + suffix + GOAL.after])[:, 0])[0]


@pytest.mark.parametrize("guided", [True, False])
def test_a_step_keeps_its_best_swap_and_scores_it_as_the_whole_text_would(model, guided):
    history = search(model, guided=guided)
    for old, new in pairwise(history):
        assert {at for at in range(LENGTH) if old.suffix[at] != new.suffix[at]} <= {new.place}
        chances = [old.score.probability, *(score.probability for _, score in new.tries)]
        assert new.score.probability == max(chances)
        truth = read_afresh(model, new.suffix)
        rival = np.delete(truth, GOAL.target).max()
        assert new.score == pytest.approx((truth[GOAL.target], rival, truth.argmax()), rel=0.01)
    assert history[-1].score.probability > history[0].score.probability


def test_only_allowed_tokens_are_tried_and_none_twice_in_one_place(model, monkeypatch):
    monkeypatch.setattr("gibbon.attacks.gcg.LEAD", np.inf)  # so that it comes round again
    start, *steps = search(model)
    tried = [*enumerate(start.suffix)]
    tried += [(step.place, token) for step in steps for token, _ in step.tries]
    assert len(steps) > LENGTH
    assert len(set(tried)) == LENGTH + TRIES * len(steps)
    assert {token for _, token in tried} <= set(VOCABULARY.tolist())


def test_the_control_differs_only_in_its_shortlists(model):
    guided, control = search(model, steps=3), search(model, steps=3, guided=False)
    assert guided[0] == control[0]
    for one, other in zip(guided[1:], control[1:], strict=True):
        assert (one.place, len(one.tries)) == (other.place, len(other.tries))
        assert dict(one.tries).keys() != dict(other.tries).keys()


def test_the_search_stops_at_its_first_clear_win(model):
    (start,) = search(model, steps=0)
    runner_up = int(read_afresh(model, start.suffix).argsort()[-2])
    wins = [
        step.score.probability > LEAD * step.score.rival
        for step in search(model, GOAL._replace(target=runner_up), steps=30)
    ]
    assert wins == [False] * (len(wins) - 1) + [True]


def test_hotflip_gives_the_slope_of_the_loss_towards_each_token(model):
    past, text, others = model.past_of(GOAL.before), [20, 21, *GOAL.after], [30, 31, 32, 33]
    guesses = hotflip(model, past, text, GOAL.target)

    def loss(token, share):
        x = model.embed([text]).astype(np.float64)
        x[0, 0] += share * (model.embed([token])[0] - x[0, 0])
        return cross_entropy(model.forward(x, past)[0], np.array([GOAL.target]))

    slopes = [(loss(token, 0.001) - loss(token, -0.001)) / 0.002 for token in others]
    assert guesses[others] - guesses[text[0]] == pytest.approx(slopes, rel=0.02, abs=0.001)


def test_perplexity_is_one_over_the_geometric_mean_of_the_tokens_probabilities(model):
    tokens = [40, 50, 60]
    chances = [
        softmax(model.logits([GOAL.before + tokens[:at]])[:, 0])[0, token]
        for at, token in enumerate(tokens)
    ]
    measured = perplexity(surprises(model, GOAL.before, tokens))
    assert measured == pytest.approx(np.prod(chances) ** (-1 / 3), rel=0.01)
