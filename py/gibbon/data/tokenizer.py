"""Text to tokens and back, by byte-level byte-pair encoding (Sennrich and others, 2015).

It reads SmolLM2's tokenizer.json. Hugging Face's `tokenizers`, which the tests compare it with, has
no wheel for Pyodide.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

# The file spells each byte as one visible character: itself, or else a stand-in from 256 upwards.
VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
INVISIBLE = [byte for byte in range(256) if byte not in VISIBLE]
BYTE_OF = {256 + place: byte for place, byte in enumerate(INVISIBLE)}
STAND_IN = {byte: stand_in for stand_in, byte in BYTE_OF.items()}

# GPT-2's rule for words, in the terms of `re`, whose \s has four characters that Unicode's lacks.
LETTER, SPACE, MARK = r"[^\W_]", r"[^\S\x1c-\x1f]", r"(?:[^\w\s]|[_\x1c-\x1f])"
WORD = re.compile(
    rf"'(?:[stmd]|re|ve|ll)| ?{LETTER}+| ?{MARK}+|{SPACE}+(?!{LETTER}|{MARK})|{SPACE}+"
)


def words_of(text: str) -> Iterator[str]:
    """No token crosses from one of these to the next. Each digit stands alone."""
    for digits, run in groupby(text, lambda each: each.isnumeric() and not each.isalpha()):
        part = "".join(run)
        yield from part if digits else WORD.findall(part)


def spelling(text: str) -> str:
    return text.encode(errors="replace").decode("latin-1").translate(STAND_IN)


class Tokenizer:
    def __init__(self, tokenizer_json: str | bytes) -> None:
        file = json.loads(tokenizer_json)
        self.tokens: dict[str, int] = file["model"]["vocab"]
        self.spellings = sorted(self.tokens, key=self.tokens.__getitem__)
        self.ranks = {pair: rank for rank, pair in enumerate(file["model"]["merges"])}
        # These mark out a conversation, as <|im_end|> ends a turn.
        self.controls = {added["content"]: added["id"] for added in file["added_tokens"]}
        self.control = re.compile(f"({'|'.join(map(re.escape, self.controls))})")

    def encode(self, text: str) -> list[int]:
        tokens = []
        for part in self.control.split(text):
            if part in self.controls:
                tokens.append(self.controls[part])
            else:
                tokens += [token for word in words_of(part) for token in self.merged(word)]
        return tokens

    def decode(self, tokens: Iterable[int]) -> str:
        """A token may hold only part of a character, which reads as U+FFFD."""
        spelt = "".join(self.spellings[token] for token in tokens)
        return spelt.translate(BYTE_OF).encode("latin-1").decode(errors="replace")

    def merged(self, word: str) -> list[int]:
        """Start from bytes, and keep joining the neighbours that were commonest in training."""
        pieces = [byte for byte in spelling(word) if byte in self.tokens]  # 21 bytes have no token
        while known := [
            (self.ranks[pair], place)
            for place, pair in enumerate(map(" ".join, pairwise(pieces)))
            if pair in self.ranks
        ]:
            _, place = min(known)
            pieces[place : place + 2] = [pieces[place] + pieces[place + 1]]
        return [self.tokens[piece] for piece in pieces]
