"""The tutor, on the exercise page of a real server."""

import threading
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from course_app.platform.settings import Settings
from tests.browser.workbench import Workbench
from tests.fixtures.browser import PHONE
from tests.fixtures.server import LiveServer
from tests.report.small_course import HASTY, RIGHT, write_course
from tests.tutor.mock_model import DONE, MockModel, chunk, word


@pytest.fixture(scope="module")
def model():
    with MockModel() as model:
        yield model


@pytest.fixture(scope="module")
def settings(tmp_path_factory, model):
    return Settings(
        data=tmp_path_factory.mktemp("data"),
        course=write_course(tmp_path_factory.mktemp("course")),
        tutor_url=model.url,
    )


@pytest.fixture(scope="module")
def url(settings):
    with LiveServer(settings, "--workers", "1") as server:
        yield f"{server.url}/exercises/fetch"


@pytest.fixture
def bench(url, new_page, make_user, model):
    model.status = 200
    return Workbench(new_page(make_user(f"{uuid4().hex}@example.test")), url)


def ask(page, question):
    page.get_by_label("Ask about").fill(question)
    page.keyboard.press("Enter")


def test_a_failure_is_explained_from_its_history_with_a_link_to_the_rule(bench):
    page, explanation = bench.page, bench.page.locator(".tutor-explanation")
    bench.submit(HASTY)
    expect(explanation).to_contain_text("a Retry-After of 7 s, and your code came back after 0.4 s")
    link = explanation.get_by_role("link", name="Respect the server")
    expect(link).to_have_attribute("href", "/lessons/trying-again#respect-the-server")

    crowd = page.locator("[data-check=spreads_a_crowd]")
    crowd.locator("summary").first.click()
    crowd.get_by_role("button", name="Explain this").click()
    expect(explanation).to_contain_text("12 of 12 clients retried at the same instant")
    expect(explanation).to_be_focused()

    bench.submit(RIGHT)
    expect(explanation).to_be_hidden()


def test_an_answer_streams_in_as_literal_text(bench, model, assert_accessible):
    page, answer = bench.page, bench.page.locator(".tutor-answer")
    model.script = [word("Read `Retry-After`"), go_on := threading.Event(), word(" <img src=x>."), DONE]
    bench.submit(HASTY)
    ask(page, "Why <b>7</b>?")
    expect(answer).to_have_text("Read Retry-After")
    go_on.set()
    expect(answer).to_have_text("Read Retry-After <img src=x>.")
    expect(page.locator(".tutor-question")).to_have_text("Why <b>7</b>?")
    expect(page.get_by_role("log")).to_have_attribute("aria-busy", "false")
    assert "Attempt 1 (GET /) got 429" in model.prompt
    assert "time.sleep(0.4" in model.prompt
    assert_accessible(page)


def test_the_question_is_kept_when_the_endpoint_fails_or_the_learner_stops_it(bench, model, allowed_console_errors):
    page, field = bench.page, bench.page.get_by_label("Ask about")
    allowed_console_errors.append("status of 503")
    model.status, model.script = 500, []
    ask(page, "Why?")
    expect(page.get_by_role("log")).to_contain_text("not answering")
    expect(field).to_have_value("Why?")

    model.status, model.script = 200, [word("Well"), never := threading.Event()]
    bench.press("Ask")
    expect(page.locator(".tutor-answer")).to_have_text("Well")
    bench.press("Stop")
    expect(field).to_have_value("Why?")
    never.set()


@pytest.mark.parametrize("viewport", [{"width": 1280, "height": 720}, PHONE], ids=["laptop", "phone"])
def test_a_long_answer_is_formatted_and_followed_to_its_end(bench, model, viewport):
    page, answer = bench.page, bench.page.locator(".tutor-answer")
    page.set_viewport_size(viewport)
    opening = (
        "## Why\n**Wait** [a](javascript:alert(1)) ![b](/icon.png) [c](https://example.test)\n\n<script>d</script>\n\n"
    )
    steps = [word(f"{number}. Step {number}\n") for number in range(1, 41)]
    code = word("```python\nif a < b: x = '&amp;'\n```")
    model.script = [chunk(reasoning="Hm"), go_on := threading.Event(), word(opening), *steps, code, chunk("length")]
    ask(page, "Why?")
    expect(answer).to_have_text("The model is thinking…")
    go_on.set()
    expect(page.get_by_text("This answer was cut short")).to_be_in_viewport()
    expect(answer.locator("li")).to_have_count(40)
    expect(answer.locator("h4, strong, a, img, script, pre")).to_have_text(
        ["Why", "Wait", "c", "if a < b: x = '&amp;'"]
    )
