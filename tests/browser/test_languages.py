"""The bundled course in Russian and in Chinese, as their readers meet it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import Workbench
from tests.fixtures.browser import PHONE

# What the page says, and what it tells a screen reader, without code and the wire's own text.
PROSE = """() => {
  const page = document.body.cloneNode(true);
  for (const element of page.querySelectorAll("script, code, pre, kbd, .cm-content, a[href^=http]")) element.remove();
  const texts = [document.title], walker = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode.data);
  for (const name of ["aria-label", "title", "alt", "placeholder"]) {
    page.querySelectorAll(`[${name}]`).forEach((element) => texts.push(element.getAttribute(name)));
  }
  // A passage that fell back on the original. A name such as Retry-After is its own translation.
  for (const { textContent } of page.querySelectorAll("[lang=en]")) {
    if (textContent.includes(" ")) texts.push("left in English");
  }
  return texts;
}"""
ENGLISH = re.compile("[a-z]{3}")  # in a text that has no letter of the reader's own
# Names, a status line, and an English term or title that the Russian quotes beside its own.
NAMES = re.compile(r"Retry Lab|Retry-After|Python|Ctrl|Shift|Enter|Outbox|\d{3} [A-Z][A-Za-z ]+|^transient$|^RFC .*")


def assert_translated(page):
    texts = [NAMES.sub("", text.strip()) for text in page.evaluate(PROSE)]
    assert [text for text in texts if ENGLISH.search(text) and not re.search("[А-я一-鿿]", text)] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("device", "lesson", "timeout", "passed"),
    [
        ({"locale": "ru-RU"}, "Ошибки и повторы", "тайм-аут", "ройден"),
        ({"locale": "zh-CN", "viewport": PHONE, "has_touch": True}, "错误与重试", "超时", "通过"),
    ],
    ids=["ru", "zh-on-a-phone"],
)
def test_from_the_outline_through_a_failure_and_its_explanation_to_a_pass(
    live_server, new_page, learner, course_folder, assert_accessible, device, lesson, timeout, passed
):
    right = (course_folder / "exercises/first-retry/solution.py").read_text()
    page = new_page(learner, **device)
    page.goto(live_server.url)
    expect(page.locator(".translation-note")).to_be_visible()
    assert_translated(page)

    page.get_by_role("heading").get_by_role("link", name=lesson, exact=True).click()
    page.locator("#snippet-1 [data-action=run]").click()
    expect(page.locator("#snippet-1 .snippet-timeline details").first).to_be_attached()
    assert_translated(page)

    page.locator("#exercise-first-retry a.button").click()
    bench = Workbench(page)
    assert not re.search('(#|""") ?[A-Z][a-z]+ [a-z]+ [a-z]+', bench.code)
    bench.write(re.sub(r", timeout=[^,)]+", "", right))
    page.locator("#submit").click()
    expect(bench.verdict).to_have_attribute("aria-busy", "false")
    expect(bench.verdict.locator(".check-message").first).to_contain_text(timeout)
    bench.verdict.locator(".check-actions button").last.click()
    expect(page.locator("#tutor .tutor-reading")).to_be_visible()
    assert_translated(page)
    assert_accessible(page)

    bench.write(right)
    page.locator("#submit").click()
    expect(page.locator("#next-step")).to_be_visible()
    expect(page.locator(".verdict-headline")).to_contain_text(passed)
    page.locator("#next-step [data-opens-solutions]").click()
    expect(page.locator("#solution-choices label").first).to_be_visible()
    assert_translated(page)


def test_feedback_without_a_translation_is_marked_as_english(live_server, new_page, learner):
    page = new_page(learner, locale="my")
    page.goto(f"{live_server.url}/exercises/first-retry")
    page.locator("#submit").click()
    page.locator(".check-actions button").last.click()
    explained = (".tutor-subject strong", ".tutor-subject + p")
    for part in (".check-title", ".check-message", ".story li span:last-child", *explained):
        expect(page.locator(part).first).to_have_attribute("lang", "en")
    expect(page.locator(".verdict-headline:lang(my)")).to_be_visible()


def test_no_russian_lesson_is_wider_than_a_small_phone(app_url, new_page):
    page = new_page(locale="ru", viewport={"width": 360, "height": 800}, java_script_enabled=False)
    page.goto(app_url)
    for address in page.eval_on_selector_all("h3 a", "links => links.map((link) => link.href)"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_long_words_fit_a_small_phone(app_url, new_page, instructor):
    page = new_page(instructor, locale="ru-RU", viewport={"width": 320, "height": 640})
    for path in ("/progress", "/classes", "/account", "/exercises/first-retry"):
        page.goto(app_url + path)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert page.locator(".site-nav").evaluate("(links) => links.scrollWidth <= links.clientWidth")
    assert page.locator("#scenario").bounding_box()["width"] >= 128


def test_a_reader_chooses_a_language_and_comes_back_to_the_page(app_url, new_page, assert_accessible):
    page = new_page(locale="en-US")
    page.goto(f"{app_url}/search?q=jitter")
    page.get_by_role("link", name="Language").click()
    assert_accessible(page)
    page.get_by_role("button", name="Русский").click()
    expect(page).to_have_url(f"{app_url}/search?q=jitter")
    expect(page.locator("html")).to_have_attribute("lang", "ru")


def test_an_input_method_types_into_the_editor_once_and_its_enter_adds_no_line(app_url, new_page, learner):
    page = new_page(learner, locale="zh-CN")
    bench = Workbench(page, f"{app_url}/exercises/first-retry")
    bench.write("# ")
    method = page.context.new_cdp_session(page)
    for spelling, word in (("chongshi", "重试"), ("(yici", "（一次）")):
        for end in range(1, len(spelling) + 1):
            method.send("Input.imeSetComposition", {"text": spelling[:end], "selectionStart": end, "selectionEnd": end})
        method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
        method.send("Input.insertText", {"text": word})
    expect(bench.editor).to_have_text("# 重试（一次）")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.keyboard.press("Control+s")
    assert page.request.get(f"{app_url}/api/drafts/first-retry").json()["code"] == bench.code
