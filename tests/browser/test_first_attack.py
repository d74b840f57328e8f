"""The opening, training and bench widgets, and through them what every widget inherits."""

import csv
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import gibbon
from gibbon.data.display import BRIGHTER, DARKER

PIXELS = "canvas => Array.from(canvas.pixels.data).filter((_, index) => index % 4 === 0)"
RECORD_ANNOUNCEMENTS = """() => {
  const announcer = document.getElementById("announcer");
  globalThis.heard = [];
  const observer = new MutationObserver(() => heard.push(announcer.textContent));
  observer.observe(announcer, { childList: true });
}"""


@pytest.fixture(autouse=True)
def default_settings(reader):
    for chapter in ("train", "bench"):
        reader.page.locator(f"#{chapter} [data-action=reset]").first.dispatch_event("click")


def grey_levels(section):
    """The first and last pictures of a sum."""
    canvases = section.locator(".sum canvas[role=img]:visible")
    return np.array(canvases.first.evaluate(PIXELS)), np.array(canvases.last.evaluate(PIXELS))


def saved(section, label):
    with section.page.expect_download() as download:
        section.locator(".tools button", has_text=label).first.dispatch_event("click")
    return download.value.path()


def test_the_opening_fools_the_network_by_the_stated_epsilon(reader):
    opening = reader.show("opening")
    assert opening.locator(".verdict[data-piece]:visible .name").all_inner_texts() == [
        "“panda”",
        "“gibbon”",
    ]
    before, after = grey_levels(opening)
    assert np.abs(after - before).max() == reader.outputs("opening")["epsilon"]

    opening.get_by_role("button", name="Try another panda").click()
    assert not np.array_equal(grey_levels(reader.wait("opening"))[0], before)


def test_training_draws_its_curves_and_describes_them(reader):
    train = reader.show("train")
    assert reader.outputs("train")["test_accuracy"] >= 0.96
    assert len(train.locator("polyline").last.get_attribute("points").split()) > 20
    assert "unseen: " in train.locator(".plot").get_attribute("aria-label")


def test_the_bench_agrees_with_the_laboratory_on_cpython(reader):
    reader.show("bench")
    reader.set("bench", "epsilon", 2)
    native = gibbon.run("bench", epsilon=2)
    for key, shown in reader.outputs("bench").items():
        assert shown == pytest.approx(native[key], abs=0.02)  # float sums differ in their last bits


def test_the_dial_sets_the_size_of_the_attack_and_of_its_control(reader):
    bench = reader.show("bench")
    reader.set("bench", "epsilon", 9)
    assert bench.locator(".readout").first.inner_text() == "9 levels = 0.035 = 3.5%"
    before, attacked = grey_levels(bench)
    reader.set("bench", "noise", True)
    _, noisy = grey_levels(bench)
    assert np.abs(attacked - before).max() == np.abs(noisy - before).max() == 9
    assert not np.array_equal(attacked, noisy)

    reader.set("bench", "epsilon", 0)
    assert np.array_equal(*grey_levels(bench))
    assert reader.outputs("bench")["flipped"] == 0


def test_a_new_seed_empties_old_results_until_new_ones_come(reader):
    old_picture, _ = grey_levels(reader.show("bench"))
    reader.show("opening")  # The bench is now far off, and will not run until it is near again.
    reader.set("train", "seed", " 77 ")
    assert reader.page.get_attribute("#bench", "data-state") == "waiting"
    assert reader.outputs("bench") == {}
    assert reader.page.locator("#bench .sentence").first.text_content() == ""
    assert not np.array_equal(grey_levels(reader.show("bench"))[0], old_picture)


def test_a_bad_seed_is_named_and_loses_nothing(reader):
    reader.show("train")
    before = reader.outputs("train")
    reader.set("train", "seed", "<b>many</b>")
    expect(reader.page.locator("#notice")).to_contain_text("seed must be a whole number")
    expect(reader.page.locator("#notice")).to_contain_text("<b>many</b>")
    assert reader.outputs("train") == before
    reader.page.get_by_role("button", name="Dismiss").click()


def test_stop_drops_the_outdated_result_and_run_brings_the_new_one(reader):
    bench = reader.show("bench")
    bench.evaluate("""bench => {
      bench.querySelector("[value=ostrich]").click();
      bench.querySelector("[data-action=stop]").click();
    }""")
    assert bench.get_attribute("data-state") == "waiting"
    assert "flipped" not in reader.outputs("bench")
    bench.get_by_role("button", name="Run", exact=True).first.click()
    expect(reader.wait("bench").locator(".sentence").first).to_contain_text("It reached “ostrich”")
    expect(bench.locator("output[name=landed]")).to_be_visible()


def test_a_drag_is_announced_once_and_rewrites_the_address_once(reader):
    bench = reader.show("bench")
    dial = bench.locator("[name=epsilon]").first
    dial.evaluate("""dial => {
      const replace = history.replaceState.bind(history);
      globalThis.rewrites = 0;
      history.replaceState = (...args) => (rewrites++, replace(...args));
      for (let move = 0; move < 150; move++) {
        dial.value = 10 + (move % 50);
        dial.dispatchEvent(new Event("input", { bubbles: true }));
      }
    }""")
    reader.page.evaluate(RECORD_ANNOUNCEMENTS)
    reader.page.wait_for_function("heard.some(words => words.includes('ε = 59'))")
    assert len([words for words in reader.page.evaluate("heard") if "ε =" in words]) == 1
    assert reader.page.evaluate("rewrites") == 1
    assert parse_qs(urlsplit(reader.page.url).query)["bench.epsilon"] == ["59"]


def test_the_keyboard_moves_the_dial_and_blinks(reader):
    bench = reader.show("bench")
    bench.locator("[name=epsilon]").first.press("ArrowRight")
    expect(bench.locator(".sentence").first).to_contain_text("ε = 5")
    bench.get_by_role("checkbox", name="Blink").press("Space")
    blinking = "before => before.getAnimations().length"
    assert bench.locator(".before").evaluate(blinking) == 1
    reader.page.emulate_media(reduced_motion="reduce")
    assert bench.locator(".before").evaluate(blinking) == 0
    assert bench.locator(".before").is_visible()
    reader.page.emulate_media(reduced_motion="no-preference")


def test_the_csv_holds_the_numbers_on_show(reader):
    bench = reader.show("bench")
    with open(saved(bench, "Save CSV"), encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    values = {(row["quantity"], row["x"]): row["value"] for row in rows}
    assert values["epsilon", ""] == "4"
    assert float(values["flipped", ""]) == reader.outputs("bench")["flipped"]
    assert values["curve_flipped", "4"] == values["flipped", ""]


def test_the_png_shows_the_pictures_even_if_the_screen_is_spoiled(reader):
    opening = reader.show("opening")
    opening.locator("canvas").evaluate_all(
        "all => all.forEach(canvas => canvas.getContext('2d').reset())"
    )
    pixels = np.asarray(Image.open(saved(opening, "Save PNG")).convert("RGB"), dtype=int)
    red, green, blue = pixels.transpose(2, 0, 1)
    assert ((red == green) & (green == blue)).mean() > 0.15  # the two pandas
    for colour in (BRIGHTER, DARKER):
        assert (pixels == colour).all(axis=2).mean() > 0.01  # the nudge


def test_the_ball_crosses_the_border_on_the_readers_own_picture(reader):
    footing = reader.show("bench").locator(".footing")
    reader.set("bench", "picture", 2)
    reader.set("bench", "strides", 0)
    expect(footing.locator(".verdict .name")).to_have_text("“teapot”")
    reader.set("bench", "strides", 12)
    expect(footing.locator(".verdict")).to_have_class("verdict tone-fooled")
