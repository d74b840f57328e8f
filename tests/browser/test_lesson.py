"""The flat, transfer, fooling and features widgets, against the same experiments run here."""

import pytest
from playwright.sync_api import expect

import gibbon

LINK = "?chapters=flat,transfer,fooling,features"


def press(section, name):
    section.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("chapter", ["features", "fooling", "transfer", "flat"])
def test_scrolling_alone_gives_the_laboratory_s_numbers_and_every_picture(reader, chapter):
    section = reader.show(chapter)
    outputs, expected = reader.outputs(chapter), gibbon.run(chapter)
    assert len(outputs) == section.locator("output").count()
    # The browser adds in another order, and training carries the last bits forward.
    assert outputs == {
        key: pytest.approx(expected[key], abs=1 if key == "steps" else 0.05) for key in outputs
    }
    assert set(section.locator("canvas").evaluate_all("all => all.map(c => c.width)")) == {24}


def test_flat_follows_its_target_and_its_dial(reader):
    section = reader.show("flat")
    reader.set("flat", "target", "teapot")
    reader.set("flat", "epsilon", 64)
    expect(section.locator(".verdict .name")).to_have_text(["“panda”", "“teapot”"])
    reader.set("flat", "epsilon", 1)
    expect(section.locator(".verdict .name")).to_have_text(["“panda”", "“panda”"])


def test_transfer_marks_a_guess_and_sets_noise_beside_the_attack(reader):
    section = reader.show("transfer")
    press(section, "Hardly any")
    expect(section.locator(".outcome")).to_contain_text("100%: a surprise")
    fooled = section.locator("td .tone-fooled")
    assert fooled.count() >= 18
    reader.set("transfer", "noise", True)
    assert fooled.count() <= 4
    reader.set("transfer", "epsilon", 0)
    assert set(reader.outputs("transfer").values()) == {0}
    press(section, "Nearly all")
    expect(section.locator(".outcome")).to_contain_text("“Hardly any”, and it came out at 100%")


def test_the_climb_plays_and_can_be_stepped_through_by_keyboard(reader):
    section = reader.show("fooling")
    reader.set("fooling", "target", "ostrich")
    steps = int(reader.outputs("fooling")["steps"])
    scrubber, verdict = section.get_by_role("slider", name="Step"), section.locator(".verdict")
    press(section, "Replay")
    expect(verdict).not_to_contain_text(f"step {steps}")
    expect(verdict).to_contain_text(f"step {steps} 99.99", timeout=30_000)
    scrubber.press("Home")
    scrubber.press("ArrowRight")
    expect(verdict).to_contain_text("step 1 ")
    scrubber.press("Home")
    upper, lower = sorted(
        (label.bounding_box() for label in section.locator(".line-label").all()),
        key=lambda box: box["y"],
    )
    assert upper["y"] + upper["height"] <= lower["y"] + 1
    expect(verdict).to_contain_text("ostrich")


def test_features_swaps_pictures_without_retraining_and_restarts_cleanly(reader):
    section = reader.show("features")
    reader.set("features", "show", "nudge", wait=False)
    assert section.get_attribute("data-state") == "done"
    expect(section.locator(".textbook")).to_contain_text("The nudges alone")
    reader.set("features", "epsilon", 0, wait=False)
    reader.set("features", "labels", "next", wait=False)
    reader.set("features", "epsilon", 16)
    outputs = reader.outputs("features")
    assert outputs["control"] < 0.05 < 0.3 < outputs["aimed"] < 0.85
    expect(section.locator(".paper")).to_contain_text("43.7%")
    labels = section.locator(".textbook .gallery span").all_text_contents()[:4]
    assert labels == ["“gibbon”", "“teapot”", "“ostrich”", "“panda”"]


def test_a_figure_owns_up_to_a_shared_setting_and_offers_the_way_back(reader):
    reader.go("?seed=7&train.whitening=off&chapters=flat,eot")
    expect(reader.show("flat").locator(".departure:visible").first).to_contain_text("Seed 7")
    section = reader.show("eot").locator("figure").last
    expect(section.locator(".departure:visible")).to_contain_text(["Seed 7", "Whitening off"])
    press(section, "Give both the same ε")
    reader.wait("eot")
    assert 0.2 < reader.outputs("eot")["forty_views"] < 0.8
    section.get_by_role("button", name="Switch whitening back on").click()
    reader.wait("eot")
    assert reader.outputs("eot")["forty_views"] > 0.95
    expect(section.locator(".departure:visible")).to_have_count(1)


def test_an_answer_waits_for_a_guess_a_click_or_a_scroll(visit):
    reader = visit("?chapters=transfer,defences,features")
    for chapter, answer, way in [
        ("transfer", "flipped_b", "Hardly any"),
        ("defences", "rounded_bpda", "Send in the second attacker"),
        ("features", "aimed", "scroll"),
    ]:
        section = reader.page.locator(f"#{chapter}")
        section.locator(".guess").evaluate("guess => guess.scrollIntoView({ block: 'center' })")
        later = reader.wait(chapter).locator(f"output[name={answer}]")
        expect(later).to_be_hidden()
        expect(section.locator(".sentence").last).to_be_hidden()
        if way == "scroll":
            reader.page.mouse.wheel(0, 400)
        else:
            press(section, way)
        expect(later).to_be_visible()
