"""The pictures of a verdict, drawn by the real modules on a page with the site's styles and security policy."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from graders.authoring.exercise import load_exercise
from graders.model.events import CallEvent, MarkEvent, PrintEvent, StepEvent
from graders.model.exceptions import LearnerException
from graders.report.presentation import present
from tests.fixtures.browser import PHONE
from tests.report.small_course import HASTY, HASTY_REQUEST_LINE, RACY, write_course
from tests.report.timelines import attempt, failed, flood, timeline, wait_of_hours

DRAW = """async (verdict) => {
  if (!window.lines) {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/static/css/verdict.css" });
    await new Promise((loaded) => (document.head.appendChild(link).onload = loaded));
  }
  window.lines = [];
  const { renderVerdict } = await import("/static/js/verdict/index.js");
  renderVerdict(document.querySelector("main"), verdict, { onLine: (line) => lines.push(line) });
}"""


@pytest.fixture
def course_folder(tmp_path):
    return write_course(tmp_path / "course")


@pytest.fixture
def graded(grader, course_folder):
    return lambda exercise, source: grader.grade(load_exercise(course_folder / "exercises" / exercise), source)


@pytest.fixture
def draw(new_page, app_url):
    def draw(verdict, page=None, **options):
        if page is None:
            page = new_page(viewport=PHONE, **options)
            page.goto(f"{app_url}/sign-in")
        page.evaluate(DRAW, present(verdict.for_learner()))
        return page

    return draw


def centres(shapes, axis):
    size = {"x": "width", "y": "height"}[axis]
    return [round(box[axis] + box[size] / 2) for box in (shape.bounding_box() for shape in shapes.all())]


def test_the_first_failure_leads_and_its_timeline_shows_what_happened(draw, graded):
    page = draw(graded("fetch", HASTY))
    expect(page.get_by_role("heading")).to_have_text("1 of 4 checks passed")
    first = page.locator(".check").first
    expect(first.locator(".check-message")).to_have_text("Attempt 2 came 0.4 s after a 429 that asked for 7 s.")
    expect(first.locator(".row .badge")).to_have_text(["429", "reset", "timeout", "200"])
    for shown in ("Retry-After 7 s", "waited 0.4 s", "gave up after 5 s", "got <Response [429]>", "deadline"):
        expect(first.locator(".waterfall")).to_contain_text(shown)
    assert centres(first.locator(".rule-broke"), "x") == centres(first.locator(".shape-dot"), "x")[1:2]
    expect(first.get_by_role("link")).to_have_attribute("href", "/lessons/trying-again#respect-the-server")

    first.get_by_text("The timeline in words").click()
    expect(first.locator(".story")).to_contain_text(
        "Attempt 3 (GET /) timed out, waiting for an answer. That took 5 s."
    )


def test_every_visible_check_opens_to_a_timeline_and_a_hidden_one_does_not(draw, graded):
    page = draw(graded("fetch", HASTY))
    for name in ("returns_the_json", "spreads_a_crowd", "obeys_another_wait"):
        page.locator(f"[data-check={name}] summary").first.click()
    expect(page.locator("[data-check=obeys_another_wait]")).to_contain_text("timeline are hidden")
    expect(page.locator(".waterfall")).to_have_count(3)
    expect(page.locator(".load-chart p").first).to_have_text("Your code peak 12")
    assert page.locator(".load-jittered rect").count() > page.locator(".load-yours rect").count() == 3


def test_selecting_an_attempt_by_mouse_or_keyboard_shows_it_raw_and_points_at_its_line(draw, graded):
    page = draw(graded("fetch", HASTY))
    page.get_by_role("button", name="1 429").click()
    expect(page.locator(".inspector")).to_contain_text("GET / HTTP/1.1")
    expect(page.locator(".inspector")).to_contain_text("Retry-After: 7")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("button", name="2 reset")).to_be_focused()
    expect(page.locator(".inspector")).to_contain_text("Nothing arrived.")
    page.keyboard.press("Enter")
    expect(page.locator(".inspector")).to_have_count(0)
    assert page.evaluate("lines") == [HASTY_REQUEST_LINE] * 2


def test_a_race_has_a_lane_for_each_caller(draw, graded):
    page = draw(graded("race", RACY))
    expect(page.locator(".lanes-names span")).to_have_text(["A", "B"])
    cards = page.locator(".is-step .lanes-card")
    columns = set(zip((text[0] for text in cards.all_inner_texts()), centres(cards, "x"), strict=True))
    assert [lane for lane, _ in sorted(columns, key=lambda column: column[1])] == ["A", "B"]
    page.get_by_role("button", name="INSERT").first.click()
    expect(page.locator(".inspector")).to_contain_text("INSERT INTO orders VALUES (?)")
    assert page.evaluate("lines") == [3]


def test_overlapping_calls_have_a_lane_each(draw):
    calls = (CallEvent("get()", 0, 2, "returned", "1", "A"), CallEvent("get()", 1, 1, "raised", "Open", "B"))
    page = draw(failed(timeline(attempt(0, 200, took=2), calls=calls)))
    expect(page.locator(".lane-name")).to_have_text(["Caller A", "Caller B"])
    expect(page.locator(".waterfall-lane").last).to_contain_text("Open")


def test_a_flood_at_one_instant_stays_short_and_every_attempt_can_be_reached(draw):
    page = draw(failed(flood()))
    rows = centres(page.locator(".shape-dot"), "y")
    assert 8 < len(set(rows)) == len(rows) < 20
    page.get_by_role("button", name="more attempts").click()
    page.get_by_role("slider").fill("500")
    expect(page.locator(".inspector")).to_contain_text("Attempt 507")
    assert page.evaluate("lines.at(-1)") == 507


def test_a_wait_of_hours_leaves_the_short_waits_visible(draw):
    page = draw(failed(wait_of_hours()))
    dots = centres(page.locator(".shape-dot"), "x")
    assert all(later - earlier > 15 for earlier, later in pairwise(dots))
    expect(page.locator(".waterfall")).to_contain_text("not to scale")


def test_an_axis_has_one_unit(draw):
    page = draw(
        failed(timeline(*map(attempt, range(0, 201, 50)), calls=(CallEvent("f", 0, 201, "returned", "1", "A"),)))
    )
    labels = page.locator(".time-axis span").all_text_contents()
    assert [label.split() for label in labels] == [[str(at), "s"] for at in range(0, 201, 50)]


def test_the_learners_text_is_never_markup_and_never_widens_the_page(draw):
    text = "<img src=x id=injected><Response [503]>" + "w" * 400
    call = CallEvent(text, 0, 1, "raised", text, "A")
    plain = timeline(
        attempt(0, effect=text, headers=text),
        calls=(call,),
        prints=(PrintEvent(0, text),),
        marks=(MarkEvent(1, "authors", text),),
    )
    page = None
    for history in (plain, timeline(calls=(call,), steps=(StepEvent("A", 0, "set_key", 1, text, text, text, text),))):
        page = draw(failed(history, text, title=text, exception=LearnerException(text)), page)
        page.locator("figure button").click()
        page.get_by_text("The timeline in words").click()
        expect(page.locator(".check-message")).to_contain_text(text)
        expect(page.locator("#injected")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_the_pictures_are_accessible(draw, graded, assert_accessible, color_scheme):
    page = None
    for verdict in (graded("fetch", HASTY), graded("race", RACY), failed(flood())):
        page = draw(verdict, page, color_scheme=color_scheme)
        page.locator("figure button").first.click()
        page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
        expect(page.locator(".check-body")).to_have_count(len(verdict.checks))
        assert_accessible(page)
