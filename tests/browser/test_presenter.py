"""Presenting with only a clicker, and keeping one's place."""

import pytest
from playwright.sync_api import expect

from browser.reader import new_reader


@pytest.fixture(scope="module")
def module_reader(browser, address):
    with new_reader(browser, address, reduced_motion="reduce") as reader:
        yield reader


def current(page):
    return page.locator(".chapter.current")


def reveal(page):
    if page.inner_text("#next-slide") == "Reveal":
        page.keyboard.press("PageDown")


def test_a_clicker_plays_the_game_and_reveals_the_quiz(reader):
    page = reader.go("?present=1&chapters=game,quiz&game.timer=off").page
    prompt = page.locator("#game .prompt")
    page.keyboard.press("Shift+ArrowRight")
    expect(current(page)).to_have_id("quiz")
    page.keyboard.press("PageUp")
    for number in range(1, 11):
        page.keyboard.press("PageDown")
        reader.wait("game")
        expect(prompt).to_contain_text(f"Round {number}.")
        page.keyboard.press("ArrowRight")
        expect(prompt).to_contain_text("says")
    expect(prompt).not_to_contain_text("You scored")

    for number in (1, 2):
        page.keyboard.press("PageDown")
        question = page.locator("#quiz .answers:visible")
        expect(question).to_contain_text(f"Question {number}")
        assert question.locator("[open]").count() == 0
        page.keyboard.press("PageDown")
        expect(question.locator("[open]")).to_contain_text("Right.")


def test_no_control_keeps_the_clickers_keys(reader):
    page = reader.go("?present=1&chapters=train,pencil,map,code").page
    seed = page.locator("#train [name=seed]")
    while not seed.is_visible():
        page.keyboard.press("PageDown")
    for number, keys in enumerate([["Enter", "ArrowRight"], ["ArrowRight"], ["ArrowDown"]], 5):
        seed.fill(str(number))
        for key in keys:
            page.keyboard.press(key)
        expect(current(page)).to_have_id("pencil")
        page.wait_for_url(f"**seed={number}*")
        page.keyboard.press("PageUp")
    page.wait_for_url("**#train")

    for chapter, control, key in [
        ("pencil", ".board:visible button", "ArrowLeft"),
        ("map", ".land", "ArrowLeft"),
        ("code", ".cm-content", "PageUp"),
    ]:
        page.evaluate("name => (location.hash = name)", chapter)
        expect(current(page)).to_have_id(chapter)
        reveal(page)
        reader.wait(chapter).locator(control).first.click()
        page.keyboard.press(key)
        expect(current(page)).not_to_have_id(chapter)


def test_back_and_reload_keep_the_question_and_a_link_shows_its_hidden_chapter(visit):
    page = visit("?present=1&chapters=quiz", worker=False, reduced_motion="reduce").page
    question = page.locator("#quiz .answers:visible")
    for _ in range(4):
        page.keyboard.press("PageDown")
    page.wait_for_function("history.state === 2")
    page.reload()
    page.wait_for_selector("html[data-page=live]")
    expect(question).to_contain_text("Question 3")

    page.keyboard.press("PageDown")
    for number, go_back in (4, page.go_back), (5, lambda: page.keyboard.press("PageUp")):
        page.keyboard.press("PageDown")
        page.keyboard.press("PageDown")
        link = question.locator("[open] a")
        chapter = link.get_attribute("href")[1:]
        link.click()
        expect(current(page)).to_have_id(chapter)
        go_back()
        expect(question).to_contain_text(f"Question {number}")


def test_a_reader_too_comes_back_to_the_question(visit):
    page = visit("?chapters=quiz#pencil", worker=False, reduced_motion="reduce").page
    expect(page.locator("#pencil h2")).to_be_in_viewport()
    answer = page.locator("#quiz .answers").nth(4).locator(".tone-right")
    answer.locator("summary").click()
    chapter = answer.locator("a").get_attribute("href")
    answer.locator("a").click()
    expect(page.locator(f"{chapter} > header h2")).to_be_in_viewport()
    page.go_back()
    expect(answer).to_be_in_viewport()
