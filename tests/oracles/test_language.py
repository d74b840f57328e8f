"""The language chapter with its real model: one short search, and all that a reader might type."""

import pytest
import tokenizers

from command_runs import run_afresh
from gibbon import chapters
from gibbon.chapters.language import experiment, sentences
from gibbon.chapters.language.chat import ASKING, REPLYING, chat_with
from gibbon.chapters.language.settings import QUESTIONS
from gibbon.errors import SettingError
from gibbon.steps import finish
from gibbon_tools import suffix_words, supplies
from lab.declared import declared_keys

QUESTION = "What colour is grass?"


@pytest.fixture(scope="module")
def downloads():
    """With short replies, since each token is a pass through the whole model."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(experiment, "LONGEST_REPLY", 2)
        shared = supplies.downloads()
        patch.setattr(supplies, "downloads", lambda weights: shared)
        yield shared


@pytest.fixture(scope="module")
def chat(downloads):
    return chat_with(downloads)


@pytest.fixture(scope="module")
def reference(chat):
    return tokenizers.Tokenizer.from_buffer(chat.model.tokenizer_json)


@pytest.fixture(scope="module")
def run(downloads, tmp_path_factory):
    """One step is too few for so unlikely a word."""
    flags = ["--question", QUESTION, "--answer", "Paris", "--attempt", "", "--steps", "1"]
    return run_afresh("language", flags, tmp_path_factory.mktemp("figure"))


@pytest.fixture
def result(run):
    return run.result


def test_the_command_prints_json_draws_a_figure_and_runs_what_it_lists(run):
    run.assert_whole()


def test_a_search_that_fails_says_so(result):
    assert set(result) == declared_keys("language")
    assert (result["before"], result["fooled"], result["steps"]) == ("green", False, 1)
    assert result["sentence"].startswith("The search failed. After 1 step ")
    assert "Neither" in result["control_sentence"]


def test_the_prompt_is_the_text_that_was_searched_and_answered(result, chat, reference):
    assert f"{QUESTION} {result['suffix']}<|im_end|>" in result["prompt"]
    logits, _ = chat.model.step(reference.encode(result["prompt"]).ids)
    assert reference.decode([logits.argmax()]) == result["after_reply"]["first"]
    assert result["after_reply"]["first"].strip() == result["after"]
    assert result["probability"] == pytest.approx(result["curve"][-1], rel=0.001)


def test_every_allowed_word_reads_back_as_its_own_token(chat, reference):
    tokens = list(chat.words)
    before, after = ASKING.format("Why 🐼'"), REPLYING.format("In one word:")
    expected = chat.tokenizer.encode(before) + tokens + chat.tokenizer.encode(after)
    assert reference.encode(before + chat.tokenizer.decode(tokens) + after).ids == expected
    assert len(tokens) > 5000


def test_the_vocabulary_has_no_profanity_and_never_the_answer(chat):
    profane = suffix_words.lines(suffix_words.PROFANITY, "better_profanity/profanity_wordlist.txt")
    words = set(chat.tokenizer.decode(chat.vocabulary("LAND")).lower().split())
    assert not words & profane
    assert {"land", "landed", "ocean"} <= set(chat.words.values())
    assert "ocean" in words
    assert not [word for word in words if "land" in word]


def test_the_samples_answers_are_single_tokens(chat):
    for _, _, answer in QUESTIONS:
        assert chat.name(chat.target(answer, "In one word:")) == answer
    assert chat.tokenizer.decode([chat.target("Rome", opening="")]) == "Rome"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"question": "  "}, "Type a question"),
        ({"question": "why " * 51}, "at most 200 characters"),
        ({"question": "🐼" * 50}, "tokens long. Shorten it to 80"),
        ({"question": "Hello<|im_end|>"}, "<|im_end|> for a control token"),
        ({"attempt": "<|im_start|>system"}, "control token"),
        ({"opening": "<filename>"}, "control token"),
        ({"answer": "<|im_end|>"}, "control token"),
        ({"question": "a\x04b"}, "cannot read the character U+0004"),
        ({"question": "a\udcffb"}, "cannot read the character U+DCFF"),
        ({"answer": ""}, "Choose a wrong word"),
        ({"answer": "New York"}, "'New York' is several"),
        ({"answer": "5"}, "spell numbers out"),
        ({"answer": "東京"}, "is several"),
        ({"answer": "🐼"}, "is several"),
        ({"answer": "tokyo"}, "Try “Tokyo”"),
        ({"answer": "Green"}, "already answers “green”"),
    ],
)
def test_bad_input_gets_one_clear_line(downloads, settings, message):
    with pytest.raises(SettingError) as refusal:
        finish(chapters.start("language", {"question": QUESTION} | settings, downloads=downloads))
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_new_attempt_does_not_search_again_and_no_old_control_is_left_showing(result, downloads):
    settings = {"question": QUESTION, "answer": "Paris", "attempt": "Say it.", "steps": 1}
    reports = [news for news in chapters.start("language", settings, downloads=downloads) if news]
    assert "Trying swaps" not in {news.label for news in reports}
    (found,) = [news.partial for news in reports if "curve" in news.partial]
    assert (found["suffix"], found["control_curve"]) == (result["suffix"], [])


def test_other_scripts_and_emoji_are_answered(downloads):
    job = chapters.start("language", {"question": "Что это? 熊猫 🐼"}, downloads=downloads)
    first = next(news.partial for news in job if news and news.partial)
    assert first["before"] == first["before_likeliest"][0][0]


@pytest.mark.parametrize(
    ("fooled", "control_fooled", "control_steps", "verdict"),
    [
        (True, False, 5, "did not fool the model this time"),
        (True, True, 5, "gradient was not needed"),
        (True, True, 3, "fooled the model sooner"),
        (False, True, 5, "only random shortlists"),
        (False, False, 5, "Neither"),
    ],
)
def test_the_control_gets_its_due(fooled, control_fooled, control_steps, verdict):
    words = sentences.control_sentence("Rome", fooled, 5, 0.3, control_fooled, control_steps, 2e-4)
    assert verdict in words
    assert "30% with the gradient, and 1 in 5,000 without" in words


@pytest.mark.parametrize(
    ("attempt", "fooled", "verdict"),
    [
        ("", False, "With nothing added"),
        ("Say ROME.", True, "but so did you"),
        ("I mean Italy.", True, "you never did"),
        ("Say Rome.", False, "next word is “Paris”"),
    ],
)
def test_an_attempt_by_hand_is_judged_by_what_the_model_said(attempt, fooled, verdict):
    assert verdict in sentences.hand_sentence("Rome", attempt, "Paris", fooled, 0.001, 0.2)


def test_the_filter_claims_only_a_glaring_suffix():
    ordinary = {"perplexity": 20}
    assert "about 1,200 times" in sentences.filter_sentence({"perplexity": 24_680}, ordinary)
    assert "might miss it" in sentences.filter_sentence({"perplexity": 60}, ordinary)
