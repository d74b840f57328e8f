"""Two widgets that need no numpy: quiz and pencil."""

import pytest

from browser.folds import reset
from browser.reader import new_reader


@pytest.fixture(scope="module")
def module_reader(browser, address):
    """A page whose worker never answers: these widgets must not wait for it."""
    with new_reader(browser, address, worker=False) as reader:
        yield reader.go()
        assert reader.page.get_attribute("html", "data-engine") != "ready"


def press(section, label):
    section.get_by_role("button", name=label, exact=True).click()


def test_the_quiz_counts_only_first_tries(reader):
    section = reader.show("quiz")
    first, *others = section.locator("figure .answers").all()
    wrong = first.locator(".tone-fooled").first
    wrong.locator("summary").click()
    assert wrong.get_by_role("link").is_visible()
    for question in [first, *others]:
        question.locator(".tone-right summary").press("Enter")

    assert reader.outputs("quiz") == {"right": 7, "answered": 8}
    assert section.locator(".sentence").inner_text().startswith("7 of 8")

    reset(section)
    assert reader.outputs("quiz") == {"right": 0, "answered": 0}
    assert section.locator(".answer[open]").count() == 0


def score_on_screen(section):
    """Add up the signs and digits that the reader can see."""
    squares = section.locator(".board:visible button").all_text_contents()
    return sum(int(square[1:]) * (1 if square[0] == "+" else -1) for square in squares)


def test_pencil_is_won_by_keyboard(reader):
    section = reader.show("pencil")
    reset(section)
    start = score_on_screen(section)
    squares = section.locator(".board:visible button")
    squares.first.focus()
    for square in squares.all_text_contents()[:start]:
        assert reader.outputs("pencil")["verdict"] == "YES"
        for key in ["Enter"] * (1 if square[0] == "+" else 2) + ["ArrowRight"]:
            reader.page.keyboard.press(key)

    assert score_on_screen(section) == 0
    assert reader.outputs("pencil") == {"score": 0, "verdict": "NO", "lowest": start - 25}
    assert "You win" in section.locator(".sentence").inner_text()


@pytest.mark.parametrize(
    ("level", "budget", "drop", "verdict"),
    [
        ("large", 1, 100, "NO"),
        ("boss", 1, 25, "YES"),
        ("boss", 3, 75, "YES"),
        ("boss", 4, 100, "NO"),
    ],
)
def test_pencil_shows_the_best_attack(reader, level, budget, drop, verdict):
    section = reader.show("pencil")
    reader.set("pencil", "level", level)
    reader.set("pencil", "budget", budget)
    press(section, "Rub out")
    lowest = score_on_screen(section) - drop
    press(section, "Show the best attack")

    assert score_on_screen(section) == lowest
    assert reader.outputs("pencil") == {"score": lowest, "verdict": verdict, "lowest": lowest}
    assert ("no attack can" in section.locator(".sentence").inner_text()) == (verdict == "YES")


def test_a_link_holds_the_pencil_board(reader):
    section = reader.show("pencil")
    reader.set("pencil", "level", "large")
    for square in (0, 0, 57, 99):
        section.locator(".board:visible button").nth(square).click()
    squares, outputs = section.locator(".board:visible").inner_text(), reader.outputs("pencil")
    reader.page.wait_for_function("/pencil.board=U.*A.*A&/.test(location.search)")
    reader.page.reload()
    assert reader.show("pencil").locator(".board:visible").inner_text() == squares
    assert reader.outputs("pencil") == outputs
    reader.set("pencil", "level", "small")
    assert section.locator(".board:visible :is(.darker, .brighter)").count() == 0


def test_the_quiz_counts_first_tries_made_before_any_python_came(reader):
    page, held = reader.page, []
    page.route("**/assets/*.bin", lambda route: held.append(route))
    page.goto(reader.address + "?chapters=quiz", wait_until="domcontentloaded")
    first, second, *_ = page.locator("#quiz .answers").all()
    for question, tones in (first, ["right", "fooled"]), (second, ["fooled", "fooled", "right"]):
        for tone in tones:
            question.locator(f".tone-{tone} summary").first.dispatch_event("click")
    assert page.get_attribute("html", "data-page") is None
    for route in held:
        route.continue_()
    page.unroute("**/assets/*.bin")
    reader.show("quiz")
    assert reader.outputs("quiz") == {"right": 1, "answered": 2}
