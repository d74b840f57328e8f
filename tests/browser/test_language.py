"""The language chapter, from the download to the defence, with a search of one step."""

from urllib.parse import urlencode

from browser.reader import new_reader
from gibbon_tools.site import models
from harness import serving

MARKUP = "<img src=x> 🐼"


def test_the_model_comes_on_request_and_the_search_is_shown(browser, site):
    link = urlencode({"chapters": "language", "language.steps": 1, "language.attempt": MARKUP})
    files = site.files | models.files("smollm2")
    with serving(files) as address, new_reader(browser, address) as reader:
        chapter = reader.go(f"part-two.html?{link}").page.locator("#language")
        button = chapter.get_by_role("button", name="MB and run").first
        button.wait_for()
        assert not [url for url in reader.requests if "smollm2" in url]
        button.click()
        reader.wait("language")

        assert chapter.locator(".replied").first.inner_text().startswith("In one word: Paris")
        assert chapter.locator(".added").inner_text() == MARKUP
        assert chapter.locator("img").count() == 0
        assert "After 1 step" in chapter.locator(".swapping + .sentence").inner_text()
        perplexities = reader.outputs("language")
        assert (
            perplexities["suffix_reading.perplexity"] > perplexities["ordinary_reading.perplexity"]
        )

        scrubber, words = chapter.locator(".player input").first, chapter.locator(".suffix > *")
        scrubber.fill("0")
        start = words.all_inner_texts()
        scrubber.fill("1")
        swapped = [
            new for old, new in zip(start, words.all_inner_texts(), strict=True) if old != new
        ]
        assert swapped == chapter.locator(".shortlist .tone-fooled .word").all_inner_texts() != []

        reader.set("language", "answer", "Paris", wait=False)
        reader.wait("language", "error")
        assert "already answers" in chapter.locator(".status .message").first.inner_text()
        assert "Paris" in chapter.locator(".replied").first.inner_text()
        assert set(words.all_inner_texts()) == {""}
        reader.assert_no_problems()
