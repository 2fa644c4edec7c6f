import pytest
from playwright.sync_api import expect

from course_app.grading.queue.course_code import SERVED_VERSION
from course_app.grading.queue.jobs import claim_next
from course_app.grading.queue.recovery import ErrorCause, give_back
from course_app.grading.queue.worker import Worker
from course_app.platform.storage.database import db
from tests.fixtures.browser import PHONE
from tests.grading.queue.fixtures import Api, drain
from tests.grading.queue.small_course import CHECKS, write_checks, write_course


@pytest.fixture
def course_folder(tmp_path):
    write_checks(folder := write_course(tmp_path / "course"), CHECKS.replace("run.result == 3", "{}['<b>stock</b>']"))
    return folder


def test_an_operator_reads_the_error_log_and_runs_a_job_again(
    app, app_url, settings, grader, learner, make_user, token_for, new_page, assert_accessible
):
    api = Api(app, token_for(learner))
    broken = api.submit().json["id"]
    drain(Worker(settings, grader))
    for _ in range(3):
        Api(app, token_for(make_user())).submit()
    with app.app_context():
        lost, _ = (claim_next(db, f"grader:{pid}", db.scalar(SERVED_VERSION)) for pid in (4711, 4712))
        give_back(db, lost, ErrorCause.WORKER_LOST, "The worker ended with exit code -9.")
        db.commit()

    operator = make_user(is_instructor=True, is_operator=True)
    for device in ({"viewport": PHONE}, {"color_scheme": "dark"}, {}):
        page = new_page(operator, **device)
        page.goto(f"{app_url}/queue")
        page.get_by_text("Broken check").click()
        expect(page.get_by_text("<b>stock</b>")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert_accessible(page)

    page.get_by_role("button", name=f"Run again: submission {broken}").click()

    expect(page.get_by_role("status")).to_have_text("Queued 1 submission again.")
    assert api.status(broken) == "queued"
