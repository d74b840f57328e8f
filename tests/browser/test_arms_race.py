"""The EOT and defences chapters, on one loaded page."""

import pytest
from playwright.sync_api import expect

import gibbon
from browser.folds import reset

LINK = "?chapters=eot,defences"
PLACES = "all => all.map(one => [parseFloat(one.style.left), parseFloat(one.style.bottom)])"
PIXELS = "canvas => Array.from(canvas.pixels.data.filter((_, index) => index % 4 == 0))"


def assert_agrees_with_cpython(shown, chapter, **settings):
    """Sums in another order round differently, and training magnifies that a little."""
    expected = gibbon.run(chapter, **settings)
    assert shown == pytest.approx({key: expected[key] for key in shown}, abs=0.04)


def camera(reader):
    dials = ("angle", "right", "down", "zoom")
    return [float(reader.page.input_value(f"#eot input[name={name}]")) for name in dials]


def test_eot_makes_its_point_untouched(reader):
    section = reader.show("eot")
    shown = reader.outputs("eot")
    assert set(shown) == {"one_view", "forty_views", "noise", "clean_accuracy"}
    assert_agrees_with_cpython(shown, "eot")
    _, one_view, many_views = (
        reel.locator("span").all_inner_texts() for reel in section.locator(".gallery").all()
    )
    assert one_view[4] == "gibbon"
    assert one_view.count("gibbon") < many_views.count("gibbon")


def test_the_camera_follows_pointer_and_keys_into_the_link(reader):
    section, page = reader.show("eot"), reader.page
    section.get_by_role("button", name="Head on").click()
    reader.wait("eot")
    view = section.locator(".viewfinder canvas").first
    before, scores = view.evaluate(PIXELS), reader.outputs("eot")

    view.hover()
    box = view.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 14 / 24, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    reader.wait("eot")
    assert camera(reader) == [0, 2, 0, 100]
    assert view.evaluate(PIXELS)[2:24] == before[:22]

    for key in ["ArrowDown", "Shift+ArrowLeft", "Shift+ArrowUp"] + ["ArrowRight"] * 9:
        page.keyboard.press(key)
    reader.wait("eot")
    assert camera(reader) == [-1, 4, 0.3, 101]
    assert "beyond any view" in section.locator(".shot .sentence").inner_text()
    assert reader.outputs("eot") == scores
    page.wait_for_url("**eot.right=4*")


def test_the_drive_past_plays_when_it_comes_into_view(reader):
    section = reader.show("eot")
    scrubber = section.get_by_role("slider", name="The car’s place")
    section.locator("figure").last.evaluate("figure => figure.scrollIntoView()")
    expect(scrubber).to_have_value("8", timeout=30_000)
    reader.show("eot")
    expect(scrubber).not_to_have_value("8")
    expect(scrubber).to_have_value("8", timeout=30_000)
    section.get_by_role("button", name="Drive past").click()
    expect(scrubber).not_to_have_value("8")


@pytest.mark.parametrize(
    ("key", "frame", "pose"), [("Home", 0, (-10, -1, 0.6, 95)), ("End", 8, (10, 1, -0.6, 105))]
)
def test_a_frame_is_what_the_readers_camera_sees_from_there(reader, key, frame, pose):
    section = reader.show("eot")
    for each in "Home", "ArrowRight", key:  # a key that moves nothing is not a choice
        section.get_by_role("slider", name="The car’s place").press(each)
    for name, value in zip(("angle", "right", "down", "zoom"), pose, strict=True):
        reader.set("eot", name, value)

    def views(place):
        canvases = section.locator(f"{place} canvas").all()
        verdicts = section.locator(f"{place} .verdict .name").all_inner_texts()
        return [canvas.evaluate(PIXELS) for canvas in canvases], verdicts

    assert views(".frames") == views(".viewfinder")
    reels = section.locator(f".reel .gallery > :nth-child({frame + 1})").all_inner_texts()
    assert [f"“{answer}”" for answer in reels] == views(".frames")[1]
    section.get_by_role("button", name="Head on").dispatch_event("click")
    reader.wait("eot")
    assert views(".signs")[0] == views(".viewfinder")[0]


def test_the_car_can_be_dragged_along_the_road(reader):
    section, mouse = reader.show("eot"), reader.page.mouse
    road = section.get_by_role("slider", name="The car’s place").bounding_box()
    mouse.move(road["x"] + road["width"] * 0.95, road["y"] + road["height"] / 2)
    mouse.down()
    mouse.move(road["x"] + road["width"] / 2, road["y"] + road["height"] / 2, steps=4)
    mouse.up()
    expect(section.locator(".drive")).to_contain_text("in frame 5")
    expect(section.locator(".frames .name")).to_have_text(["“panda”", "“gibbon”", "“gibbon”"])


def test_both_can_have_the_same_epsilon(reader):
    section = reader.show("eot")
    section.get_by_role("button", name="Give both the same ε").click()
    assert "ε = 6 and ε = 6." in reader.wait("eot").inner_text()
    shown = reader.outputs("eot")
    assert shown["forty_views"] > shown["one_view"] + 0.25


def test_each_defence_stands_beside_its_control(reader):
    reader.show("defences")
    shown = reader.outputs("defences")
    assert len(shown) == 17
    assert_agrees_with_cpython(shown, "defences")


def test_with_no_budget_every_defence_keeps_its_clean_score(reader):
    section = reader.show("defences")
    reader.set("defences", "epsilon", 32, wait=False)
    reader.set("defences", "epsilon", 0)
    shown = reader.outputs("defences")
    del shown["trained_clean"]
    assert all(score == shown[key.split("_")[0] + "_clean"] for key, score in shown.items())
    assert section.get_by_text("no pixel moved").count() == 8


def test_only_the_informed_attacker_climbs_the_staircase(reader):
    section = reader.show("defences")
    reset(section)
    reader.set("defences", "strides", 0)
    reader.set("defences", "training_epsilon", 8)
    balls, footings = section.locator(".ball"), section.locator(".footing")
    start, also_start = balls.evaluate_all(PLACES)
    assert start == also_start
    section.get_by_role("button", name="Take a step").dispatch_event("click")
    assert balls.evaluate_all(PLACES)[1][0] > start[0]
    reader.set("defences", "strides", 12)
    stuck, climbed = balls.evaluate_all(PLACES)
    assert (stuck, climbed[1] > 80) == (start, True)
    expect(footings.first).to_contain_text("no slope at all")
    expect(footings.first.locator(".verdict")).to_have_class("verdict tone-right")
    expect(footings.last.locator(".verdict")).to_have_class("verdict tone-fooled")

    assert reader.outputs("defences")["trained_clean"] > 0.96
    reader.set("defences", "training_epsilon", 32)
    assert reader.outputs("defences")["trained_clean"] < 0.85
