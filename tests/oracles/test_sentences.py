"""Every chapter's settings against its sentences: what one concludes, its numbers must show."""

import re

import pytest
from scipy.stats import fisher_exact

import gibbon
from gibbon.lab.settings import experiment_settings

CHAPTERS = "opening train bench game flat transfer fooling features eot defences map norms blackbox"
SLOW = ("features", "defences", "blackbox")
# Besides each setting at its ends, the combinations at which a conclusion changes.
CORNERS = {
    "eot": [{"equal": True, "epsilon": size} for size in (6, 13)],
    "features": [{"labels": "next", "margin": 20}],
    "transfer": [{"epsilon": size} for size in (1, 2)],
    "blackbox": [{"questions": 1, "epsilon": 32}, {"questions": 5}],
}
ONLY_WHAT_IS_SHOWN = {"picture", "sample", "deal", "angle", "right", "down", "zoom", "across", "up"}


def beats(one, other, count):
    table = [[round(share * count), round((1 - share) * count)] for share in (one, other)]
    return fisher_exact(table, alternative="greater").pvalue < 0.02


def transfers(result, letter):
    return beats(result[f"flipped_{letter}"], result[f"noise_{letter}"], 400)


CLAIMS = {
    "warning sign": lambda r: all(
        beats(r["rounded_dark"], r[rival], 100) for rival in ("rounded_gradient", "rounded_control")
    ),
    "size that wins": lambda r: beats(r["rounded_control"], r["rounded_gradient"], 100),
    "too small to show": lambda r: r["rounded_dark"] - r["rounded_gradient"] < 0.1,
    "name nearly all": lambda r: r["aimed"] >= 0.85 and beats(r["aimed"], r["control"], 400),
    "some evidence": lambda r: beats(r["aimed"], max(r["control"], 0.25), 400),
    "not outweighed": lambda r: r["aimed"] < 0.35,
    "made no clear difference": lambda r: r["aimed"] - r["control"] < 0.1,
    "averaging made the difference": lambda r: (
        r["forty_views_size"] <= r["one_view_size"] and beats(r["forty_views"], r["one_view"], 24)
    ),
    "also the larger": lambda r: (
        r["forty_views_size"] > r["one_view_size"] and r["forty_views"] > r["one_view"]
    ),
    "Neither clearly beats": lambda r: max(r["one_view"], r["forty_views"]) < r["noise"] + 0.3,
    "views make no clear": lambda r: r["forty_views"] - r["one_view"] < 0.4,
    "near relation": lambda r: beats(min(r["flipped_b"], r["own_e"]), r["flipped_e"], 400),
    "to all four": lambda r: all(transfers(r, letter) for letter in "bcde"),
    "whitening, not the hidden layer": lambda r: (
        abs(r["flat_flipped"] - r["hidden_flipped"]) < 0.1
        and beats(r["whitened_hidden_flipped"], r["hidden_flipped"], 400)
    ),
    "as if nobody had attacked": lambda r: r["rounded_naive"] == r["rounded_clean"],
    "leaves it a panda": lambda r: r["noisy"]["answer"] == "panda",
    "now sees a gibbon": lambda r: r["after"]["answer"] == "gibbon",
    "each attack is the smallest": lambda r: all(
        sizes[norm] >= r["medians"][norm][norm]
        for norm in r["medians"]
        for sizes in r["medians"].values()
    ),
}


def sweep(chapter):
    yield {}
    yield from CORNERS.get(chapter, [])
    for name, setting in experiment_settings(chapter).items():
        if setting.kind == "choice":
            yield from ({name: word} for word, _ in setting.options if word != setting.default)
        elif setting.kind == "number" and name not in {"seed", *ONLY_WHAT_IS_SHOWN}:
            yield from ({name: end} for end in (setting.low, setting.high))


def words_of(result):
    return " ".join(text for key, text in result.items() if key.endswith("sentence"))


@pytest.mark.parametrize(
    ("chapter", "whitening"),
    [
        pytest.param(name, on, marks=[pytest.mark.soak] if name in SLOW and not on else [])
        for on in (True, False)
        for name in CHAPTERS.split()
    ],
)
def test_a_sentence_claims_only_what_its_numbers_show(chapter, whitening):
    for settings in sweep(chapter):
        result = gibbon.run(chapter, whitening=whitening, **settings)
        words = words_of(result)
        assert not re.search(r"\bnan\b|None|[{}]|(?<![\d.,])1 (step|question|pixel)s", words), words
        assert [c for c, holds in CLAIMS.items() if c in words and not holds(result)] == [], words


@pytest.mark.parametrize(
    ("chapter", "settings", "conclusion"),
    [
        ("blackbox", {}, "warning sign"),
        ("blackbox", {"questions": 1}, "too small to show"),
        ("blackbox", {"questions": 1, "epsilon": 32}, "size that wins"),
        ("features", {}, "name nearly all"),
        ("features", {"labels": "next"}, "some evidence"),
        ("eot", {}, "also the larger"),
        ("eot", {"equal": True, "epsilon": 6}, "averaging made the difference"),
        ("transfer", {}, "near relation"),
        ("flat", {}, "whitening, not the hidden layer"),
        ("features", {"labels": "next", "whitening": False}, "not outweighed"),
        ("eot", {"whitening": False}, "views make no clear"),
        ("transfer", {"whitening": False}, "to all four"),
    ],
)
def test_where_the_numbers_are_plain_the_conclusion_is_drawn(chapter, settings, conclusion):
    assert conclusion in words_of(gibbon.run(chapter, **settings))
