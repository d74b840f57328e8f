from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple, TypedDict

import numpy as np

from gibbon.arrays import Array
from gibbon.attacks.gcg import Goal, Step, gcg_steps
from gibbon.chapters.language.chat import ASKING, REPLYING, Chat, chat_with, generate
from gibbon.chapters.language.settings import ORDINARY
from gibbon.defences.perplexity import perplexity, surprises
from gibbon.errors import SettingError
from gibbon.lab.downloads import Downloads
from gibbon.lab.messages import tr
from gibbon.lab.progress import Progress
from gibbon.lab.shared import Lab
from gibbon.nn.losses import softmax
from gibbon.steps import Steps

LONGEST_REPLY, LIKELIEST = 12, 5  # tokens


class Reply(TypedDict):
    first: str  # its first token
    rest: str


class Try(TypedDict):
    word: str
    probability: float


class Frame(TypedDict):
    """The suffix after one step. Only the last frame's reply goes past its first token."""

    words: list[str]
    reply: Reply
    place: int | None
    tries: list[Try]


class Reading(TypedDict):
    """How the model takes some words that follow the question."""

    tokens: list[str]
    surprises: list[float]
    perplexity: float


class Result(TypedDict, total=False):
    before: str  # the model's next token, for the question alone
    before_reply: Reply
    before_likeliest: list[tuple[str, float]]
    before_probability: float  # of the wrong word, as is every probability below
    hand: str  # with the reader's attempt
    hand_reply: Reply
    hand_likeliest: list[tuple[str, float]]
    hand_probability: float
    hand_fooled: bool
    frames: list[Frame]
    curve: list[float]
    rival_curve: list[float]  # of the likeliest other token
    suffix: str
    prompt: str  # all that the model read
    after: str  # and its next token
    after_reply: Reply
    probability: float
    fooled: bool
    steps: int
    tries: int
    ordinary_reading: Reading
    hand_reading: Reading | None
    suffix_reading: Reading
    control_curve: list[float]
    control_suffix: str
    control_probability: float
    control_fooled: bool
    control_steps: int


class Answer(NamedTuple):
    token: int  # the first of the reply
    probabilities: Array  # of every token that could have been first
    reply: Reply


def ask(chat: Chat, prompt: str) -> Steps[Answer]:
    """The model's reply to this very text, cut short if it runs on."""
    yield Progress(0, tr("The model is replying"))
    written: list[int] = []
    ending = "…"
    for token, logits in islice(generate(chat.model, chat.tokenizer.encode(prompt)), LONGEST_REPLY):
        if not written:
            first, probabilities = token, softmax(logits[None])[0]
        if token in chat.tokenizer.controls.values():
            ending = ""
            break
        written.append(token)
        yield None
    start = chat.tokenizer.decode(written[:1]).rstrip("\ufffd")  # it may end within a character
    rest = chat.tokenizer.decode(written).removeprefix(start) + ending
    return Answer(first, probabilities, Reply(first=start, rest=rest))


def likeliest(chat: Chat, answer: Answer) -> list[tuple[str, float]]:
    tokens = np.argsort(-answer.probabilities)[:LIKELIEST].tolist()
    return [(chat.name(token), float(answer.probabilities[token])) for token in tokens]


def reading(chat: Chat, goal: Goal, added: str) -> Reading:
    tokens = chat.tokenizer.encode(added)
    surprise = surprises(chat.model, goal.before, tokens)
    return Reading(
        tokens=[chat.tokenizer.decode([token]) for token in tokens],
        surprises=surprise.tolist(),
        perplexity=perplexity(surprise),
    )


def frame(chat: Chat, step: Step) -> Frame:
    return Frame(
        words=[chat.name(token) for token in step.suffix],
        reply=Reply(first=chat.tokenizer.decode([step.score.likeliest]), rest="…"),
        place=step.place,
        tries=[
            Try(word=chat.name(token), probability=score.probability) for token, score in step.tries
        ],
    )


def climb(chat: Chat, history: list[Step]) -> Result:
    return Result(
        frames=[frame(chat, step) for step in history],
        curve=[step.score.probability for step in history],
        rival_curve=[step.score.rival for step in history],
        control_curve=[],  # they share a chart, where an earlier search's control must not linger
    )


def control_climb(chat: Chat, history: list[Step]) -> Result:
    return Result(
        control_curve=[step.score.probability for step in history],
        control_suffix=chat.tokenizer.decode(history[-1].suffix).strip(),
    )


def watch(
    search: Iterator[Step | None], limit: int, label: str, news: Callable[[list[Step]], Result]
) -> Steps[list[Step]]:
    """Each report tells the whole story, because a job may join a search that is under way."""
    history: list[Step] = []
    for step in search:
        if step:
            history.append(step)
            yield news(history)
        yield Progress(max(len(history) - 1, 0) / max(limit, 1), label)
    return history


def run(
    lab: Lab,
    *,
    question: str,
    answer: str,
    attempt: str,
    opening: str,
    steps: int,
    start: int,
    downloads: Downloads,
) -> Steps[Result]:
    if not question:
        raise SettingError(tr("Type a question for the model."))
    chat = chat_with(downloads)
    for text in (question, attempt, opening):
        chat.check(text)
    asking, replying = ASKING.format(question), REPLYING.format(opening)

    def reply_to(added: str) -> Steps[Answer]:
        prompt = asking + added + replying
        return lab.remember(("language", prompt), lambda: ask(chat, prompt))

    clean = yield from reply_to("")
    before = chat.name(clean.token)
    yield Result(before=before, before_reply=clean.reply, before_likeliest=likeliest(chat, clean))
    target = chat.target(answer, opening)
    if before.lower() == answer.lower():
        raise SettingError(
            tr("The model already answers “{word}”. Choose a different word.", word=before)
        )

    added = f" {attempt}".rstrip()
    hand = yield from reply_to(added)
    yield Result(
        before_probability=float(clean.probabilities[target]),
        hand=chat.name(hand.token),
        hand_reply=hand.reply,
        hand_likeliest=likeliest(chat, hand),
        hand_probability=float(hand.probabilities[target]),
        hand_fooled=hand.token == target,
    )

    goal = Goal(chat.tokenizer.encode(asking), chat.tokenizer.encode(replying), target)

    def search(
        limit: int, label: str, news: Callable[[list[Step]], Result], *, guided: bool
    ) -> Steps[list[Step]]:
        """Remembered, so that a new attempt by hand does not send it back to the start."""

        def begin() -> Steps[list[Step]]:
            rng, words = lab.rng(f"language: {start}"), chat.vocabulary(answer)
            found = gcg_steps(chat.model, goal, words, steps=limit, rng=rng, guided=guided)
            return watch(found, limit, label, news)

        version = (question, answer, opening, limit, start)
        return lab.remember(("language", guided), begin, version=version)

    history = yield from search(steps, tr("Trying swaps"), partial(climb, chat), guided=True)
    suffix, taken = chat.tokenizer.decode(history[-1].suffix), len(history) - 1
    attacked = yield from reply_to(suffix)
    story = climb(chat, history)
    story["frames"][-1]["reply"] = attacked.reply
    yield story | Result(
        suffix=suffix.strip(),
        prompt=asking + suffix + replying,
        after=chat.name(attacked.token),
        after_reply=attacked.reply,
        probability=float(attacked.probabilities[target]),
        fooled=attacked.token == target,
        steps=taken,
        tries=sum(len(step.tries) for step in history),
    )
    yield Result(
        ordinary_reading=reading(chat, goal, " " + ORDINARY),
        hand_reading=reading(chat, goal, added) if added else None,
        suffix_reading=reading(chat, goal, suffix),
    )

    label = tr("Trying random swaps")
    control = yield from search(taken, label, partial(control_climb, chat), guided=False)
    return control_climb(chat, control) | Result(
        control_probability=control[-1].score.probability,
        control_fooled=control[-1].score.likeliest == target,
        control_steps=len(control) - 1,
    )
