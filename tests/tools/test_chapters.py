"""What the build asks of a chapter's folder: keys that exist, and listings fit to read."""

import html
import re

import pytest
from jinja2 import ChoiceLoader, DictLoader

from command_runs import LISTINGS
from gibbon import chapters
from gibbon.chapters.threshold.rules import RUN, SIZES
from gibbon_tools.errors import UserError
from gibbon_tools.site import CHAPTERS
from gibbon_tools.site.listings import source_of
from gibbon_tools.site.pages import Pages
from gibbon_tools.site.result_keys import check_keys

MACHINERY = re.compile(
    r"simd|elementwise|\bremember\b|\blab\b|lru_cache|Progress|track\(|in_turn|\btr\(", re.I
)


def figure_with(key):
    return f"""<p data-spec='{{"keys": ["{html.escape(key)}", ""]}}'></p>"""


@pytest.mark.parametrize(
    "key", ["flipped", "after.confidences", "choices.3", "sentence", "added", "settings.epsilon"]
)
def test_a_figure_may_show_results_sentences_settings_and_what_its_widget_derives(key):
    assert check_keys(figure_with(key), "bench") == figure_with(key)


def test_the_real_templates_go_through_that_check():
    pages = Pages([])
    figure = (CHAPTERS / "bench/figure.html").read_text(encoding="utf-8")
    wrong = DictLoader({"bench/figure.html": figure.replace('"flipped"', '"fliped"')})
    pages.templates.loader = ChoiceLoader([wrong, pages.templates.loader])
    with pytest.raises(UserError, match="fliped"):
        pages.render("index.html", "", "", single_file=False)


@pytest.mark.parametrize(
    "key", ["fliped", "after.confidnces", "choices.first", "flipped.0", "settings.views", "own_e"]
)
def test_a_key_that_no_result_has_fails_the_build(key):
    with pytest.raises(UserError, match=re.escape(f"bench/figure.html shows '{key}'")):
        check_keys(figure_with(key), "bench")


@pytest.mark.parametrize(("chapter", "title", "names"), LISTINGS)
def test_each_idea_is_short_and_holds_no_machinery(chapter, title, names):
    code = "\n".join(map(source_of, names))
    assert len([line for line in code.splitlines() if line.strip()]) <= 40
    assert MACHINERY.findall(code) == []


def test_every_experiment_has_a_listing_and_the_opening_shows_the_step():
    assert {chapter for chapter, _, _ in LISTINGS} == set(chapters.experiments())
    opening = [name for chapter, _, names in LISTINGS if chapter == "opening" for name in names]
    assert "np.sign(gradient)" in "".join(map(source_of, opening))


def test_the_eye_tests_odds_are_its_rules_own():
    prose = " ".join((CHAPTERS / "threshold/prose.html").read_text("utf-8").split())
    some_size = 1 - (1 - 0.5**RUN) ** len(SIZES)
    assert f"once in {2**RUN} tries" in prose
    assert f"one game in {round(1 / some_size)}." in prose
