"""The linearity chapter, against a real neuron and with no worker."""

import numpy as np
import pytest

from browser.reader import new_reader

ARROWS = """all => all.map(arrow => {
  const { left, right } = arrow.getBoundingClientRect();
  return { left, right, sign: arrow.textContent, classes: [...arrow.classList] };
})"""


@pytest.fixture(scope="module")
def module_reader(browser, address):
    """A page whose worker never answers: this widget must not wait for it."""
    with new_reader(browser, address, worker=False) as reader:
        yield reader.go("?chapters=linearity")
        assert reader.page.get_attribute("html", "data-engine") != "ready"


def test_linearity_matches_a_real_neuron(reader):
    reader.show("linearity")
    reader.set("linearity", "epsilon", 0.005)
    reader.set("linearity", "n", 576)
    shown = reader.outputs("linearity")

    rng = np.random.default_rng(0)
    weights = 0.002 * rng.choice([-1, 1], 576)
    random_totals = 0.005 * rng.choice([-1, 1], (4000, 576)) @ weights
    assert shown["seen"] == 0.005
    assert shown["felt"] == pytest.approx(0.005 * np.sign(weights) @ weights)
    assert shown["noise_felt"] == pytest.approx(random_totals.std(), rel=0.05)


@pytest.mark.parametrize(
    ("epsilon", "n", "outcome", "words"),
    [
        (0.01, 150_528, "too large", "301 times as far"),
        (0.007, 71_428, "a shade less than 1", "0.7% of its range"),
        (0.007, 71_429, "Solved", "71,429 of them"),
        (0.005, 100_000, "Solved", "200 times as far"),
        (0.007, 1, "less than 1", "no further"),
        (0, 150_528, "less than 1", "nothing changes"),
    ],
)
def test_linearity_judges_the_challenge(reader, epsilon, n, outcome, words):
    section = reader.show("linearity")
    reader.set("linearity", "epsilon", epsilon)
    reader.set("linearity", "n", n)

    assert outcome in reader.outputs("linearity")["challenge"]
    assert words in section.locator(".sentence").inner_text()
    assert section.locator(".solved").count() == (outcome == "Solved")


def test_the_running_total_and_the_greys_follow_the_dials(reader):
    section = reader.show("linearity")
    reader.set("linearity", "epsilon", 0.008)
    reader.set("linearity", "n", 150_528 // 2)
    points = section.locator("polyline").first.get_attribute("points")
    end = [float(each) for each in points.split()[-1].split(",")]
    assert end == pytest.approx([0.5, 1 - 0.008 * 75_264 * 0.002 / 3.1], abs=1e-3)
    greys = section.locator(".swatches span").evaluate_all(
        "all => all.map(one => getComputedStyle(one).backgroundColor)"
    )
    assert greys == ["rgb(150, 150, 150)", "rgb(152, 152, 152)"]


@pytest.mark.parametrize(("toss", "count"), [(0, 20), (1, 7), (2, 1), (3, 20)])
def test_each_arrow_is_weight_times_change_and_starts_where_the_last_ended(reader, toss, count):
    section = reader.go(f"?chapters=linearity&linearity.toss={toss}").show("linearity")
    reader.set("linearity", "tugs", count)
    weights = {}
    for lane in ("random", "aimed"):
        arrows = section.locator(f".{lane} .chain span:visible").evaluate_all(ARROWS)
        weights[lane] = [1 if arrow["sign"] == "+" else -1 for arrow in arrows]
        changes = [1 if "brighter" in arrow["classes"] else -1 for arrow in arrows]
        tugs = np.multiply(weights[lane], changes)
        assert ["forward" in arrow["classes"] for arrow in arrows] == list(tugs > 0)
        ends = [[a["left"], a["right"]][::tug] for a, tug in zip(arrows, tugs, strict=True)]
        tails, tips = np.transpose(ends)
        biscuit = section.locator(f".{lane} .biscuit").bounding_box()
        assert [*tails[1:], biscuit["x"] + biscuit["width"] / 2] == pytest.approx(tips, abs=0.5)
        assert reader.outputs("linearity")[f"{lane}_total"] == tugs.sum()
    assert weights["random"] == weights["aimed"]
    assert reader.outputs("linearity")["aimed_total"] == count


def test_tossing_again_changes_the_coins_and_goes_into_the_link(reader):
    section = reader.go("?chapters=linearity").show("linearity")
    before = section.locator(".random .chain").inner_html()
    section.get_by_role("button", name="Toss again").click()
    reader.page.wait_for_url("**linearity.toss=1*")
    assert section.locator(".random .chain").inner_html() != before
