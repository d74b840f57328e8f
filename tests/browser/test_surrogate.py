"""Three real networks answer side by side."""

from pathlib import Path

from playwright.sync_api import expect

from gibbon.data.levels import from_bytes
from gibbon.nn.losses import softmax
from gibbon_tools import supplies
from gibbon_tools.photo_reading import read_photo

SHORT = "surrogate.steps=2&surrogate.aim_steps=1&surrogate.surrogate=resnet18"
HEIGHTS = "all => all.map(one => one.offsetHeight)"


def test_what_the_three_say_is_what_they_say_of_the_saved_picture(visit):
    reader = visit(f"part-two.html?chapters=surrogate&{SHORT}")
    section = reader.show("surrogate", "waiting")
    fetch, save = (section.locator(f"[data-action={name}]") for name in ("fetch", "download"))
    expect(fetch.first).to_contain_text("MB")
    heights = section.locator("figure").evaluate_all(HEIGHTS)
    fetch.first.click()
    reader.wait("surrogate")
    assert section.locator("figure").evaluate_all(HEIGHTS) == heights
    assert section.locator("[name=surrogate]:checked").input_value() == "resnet18"
    expect(save.last).to_be_disabled()

    own = section.locator("[data-trial=plain][data-surrogate]").first
    assert (own.get_attribute("data-network"), own.locator(".stamp:visible").inner_text()) == (
        "resnet18",
        "Fooled",
    )

    reader.set("surrogate", "aim", True)
    assert section.locator("[data-trial=both][data-surrogate]").count() == 2
    with reader.page.expect_download() as saving:
        save.last.click()
    picture = from_bytes(read_photo(Path(saving.value.path()).read_bytes())[None])
    downloads = supplies.downloads()
    for cell in section.locator("[data-trial=both]").all():  # SIMD there, and numpy here
        [shares] = softmax(downloads.model(cell.get_attribute("data-network"))(picture))
        said, sure = cell.locator("[data-piece]").all_inner_texts()
        assert said == downloads.classes.names[shares.argmax()]
        assert abs(float(sure.rstrip("%")) - 100 * shares.max()) < 0.06

    reader.set("surrogate", "aim", False)
    assert section.locator("[data-trial=both] .stamp:visible").count() == 0
    expect(save.last).to_be_disabled()
    reader.set("surrogate", "target", "panda", wait=False)
    expect(section.locator(".candidates button")).to_have_text(["giant panda", "lesser panda"])
