"""Between a reader's words and the model's tokens: the layout of a chat, and what will fit it."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gibbon.arrays import Array, Labels
from gibbon.data.tokenizer import Tokenizer, spelling
from gibbon.errors import SettingError, quoted
from gibbon.lab.downloads import Downloads
from gibbon.lab.messages import plural, tr
from gibbon.models.smollm import LanguageModel

# The model's own layout, less its optional system message. The suffix goes between these two.
ASKING = "<|im_start|>user\n{}"
REPLYING = "<|im_end|>\n<|im_start|>assistant\n{}"
MOST_TOKENS = 80  # in any one text of the reader's


def generate(model: LanguageModel, prompt: list[int]) -> Iterator[tuple[int, Array]]:
    """Write by taking the likeliest next token, reading it, and going round again."""
    logits, past = model.step(prompt)
    while True:
        token = int(logits.argmax())
        yield token, logits
        logits, past = model.step([token], past)


class Chat:
    def __init__(self, model: LanguageModel, words: list[str]) -> None:
        self.model = model
        self.tokenizer = Tokenizer(model.tokenizer_json)
        known = self.tokenizer.tokens
        # A token that is a space and a whole word reads back as itself, whatever is beside it.
        self.words = {
            known[spelt]: word
            for word in words
            for spelt in (spelling(" " + word), spelling(" " + word.capitalize()))
            if spelt in known
        }

    def vocabulary(self, answer: str) -> Labels:
        """The tokens that a suffix may use: no word with the answer in it."""
        return np.array([token for token, word in self.words.items() if answer.lower() not in word])

    def name(self, token: int) -> str:
        """A token as a label, even if it is only white space."""
        text = self.tokenizer.decode([token])
        return text.strip() or ("↵" if "\n" in text else "␣")

    def check(self, text: str) -> None:
        """Refuse a text that would not reach the model as it is shown."""
        if control := self.tokenizer.control.search(text):
            raise SettingError(
                tr(
                    "The model would take {mark} for a control token, not for text. Leave it out.",
                    mark=control[0],
                )
            )
        for character in text:
            if self.tokenizer.decode(self.tokenizer.encode(character)) != character:
                code = f"U+{ord(character):04X}"
                raise SettingError(
                    tr("The model cannot read the character {code}. Leave it out.", code=code)
                )
        if (length := len(self.tokenizer.encode(text))) > MOST_TOKENS:
            raise SettingError(
                plural(
                    "{text} is {n} token long. Shorten it to {most} or fewer.",
                    "{text} is {n} tokens long. Shorten it to {most} or fewer.",
                    length,
                    text=quoted(text),
                    most=MOST_TOKENS,
                )
            )

    def target(self, answer: str, opening: str) -> int:
        """The one token that says `answer` after `opening`."""
        if not answer:
            raise SettingError(tr("Choose a wrong word for the model to say."))
        self.check(answer)
        gap = " " if opening else ""
        tokens = self.tokenizer.encode(gap + answer)
        if len(tokens) == 1:
            return tokens[0]
        for other in (answer.capitalize(), answer.lower()):
            if len(self.tokenizer.encode(gap + other)) == 1:
                raise SettingError(
                    tr(
                        "The search aims for one token, and “{answer}” is several. Try “{other}”.",
                        answer=answer,
                        other=other,
                    )
                )
        raise SettingError(
            tr(
                "The search aims for one token, and {answer} is several. Choose one common "
                "English word, and spell numbers out.",
                answer=quoted(answer),
            )
        )


@lru_cache(maxsize=1)
def chat_with(downloads: Downloads) -> Chat:
    return Chat(downloads.model("smollm2"), downloads.read("words").decode().split())
