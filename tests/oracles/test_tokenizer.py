"""Our byte-pair encoding against Hugging Face's."""

import sys
import unicodedata

import pytest
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st

from gibbon.data.tokenizer import Tokenizer, words_of
from gibbon.models import PRETRAINED
from gibbon_tools import checkpoints

# Python and the reference know different versions of Unicode.
ASSIGNED = st.characters(exclude_categories=["Cn", "Cs"])
SCRAPS = [
    *("the", " Rome", "aaaa", "don't", "'LL", "'re", "_", "?!", "2027", "½", "Ⅷ", "٣", "三", "x²"),
    *(" ", "  ", "\n", "\r\n", "\t", "\x1c", "\x85", "\xa0", "\u2003", "\u200b", "\ufeff", "\x04"),
    *("Москва", "Ελλάδα", "東京", "서울", "القاهرة", "שלום", "हिन्दी", "ไทย", "e\u0301", "ß"),
    *("🐼", "👩🏽‍🔬", "🇫🇷", "❤️", "1️⃣", "<|im_end|>", "<|im_start|>", "<|im_", "<filename>"),
]
TEXTS = st.lists(st.sampled_from(SCRAPS) | st.text(ASSIGNED, max_size=4), max_size=12).map("".join)


@pytest.fixture(scope="module")
def both():
    file = checkpoints.downloaded(PRETRAINED["smollm2"], "tokenizer.json")
    return Tokenizer(file), tokenizers.Tokenizer.from_buffer(file)


@settings(max_examples=400, deadline=None)
@given(TEXTS)
def test_any_text_gets_the_references_tokens(both, text):
    ours, reference = both
    assert ours.encode(text) == reference.encode(text).ids


@settings(deadline=None)
@given(st.lists(st.integers(0, 300) | st.integers(0, 49_151), max_size=8))
def test_any_tokens_get_the_references_text_even_with_broken_characters(both, tokens):
    ours, reference = both
    assert ours.decode(tokens) == reference.decode(tokens, skip_special_tokens=False)


def test_each_kind_of_character_parts_words_as_it_does_there(both):
    """All of the first 8,600, which hold every sort of space, and a sample of the rest."""
    codes = [*range(8600), *range(8600, sys.maxunicode, 37)]
    known = [chr(code) for code in codes if unicodedata.category(chr(code)) not in ("Cn", "Cs")]
    text = "".join(f"a{each}!{each} {each}" for each in known)
    spans = [span for _, span in both[1].pre_tokenizer.pre_tokenize_str(text)]
    assert list(words_of(text)) == [text[start:end] for start, end in spans]
