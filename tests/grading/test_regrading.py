import pytest
from sqlalchemy import select

from course_app.classes.student_work import verdicts_of
from course_app.course.current import current_course
from course_app.course.loading import load_course
from course_app.grading.models import StoredVerdict, Submission
from course_app.grading.progress import latest_failures
from course_app.grading.queue.course_code import CourseCode, publish_version
from course_app.grading.queue.models import Job
from course_app.grading.regrading import (
    RegradeRefused,
    apply_regrade,
    discard_regrade,
    preview_regrade,
    start_regrade,
)
from course_app.grading.replies import describe_submission
from course_app.platform.storage.database import db
from tests.fixtures.site import on_both_databases
from tests.grading.queue.fixtures import drain
from tests.grading.queue.small_course import CHECKS, RIGHT, WRONG, write_checks

# Under these, WRONG passes and RIGHT fails.
REVERSED_CHECKS = CHECKS.replace("run.result == 4711", "run.result == 3")

pytestmark = [on_both_databases, pytest.mark.usefixtures("app_context")]


@pytest.fixture
def pupils(api_for, make_user, worker):
    """Graded under the first checks: one who passed, one who failed, and one outside the regrade who passed."""
    apis = {user.id: api_for(user) for user in (make_user(), make_user(), make_user())}
    for api, code in zip(apis.values(), [RIGHT, WRONG, RIGHT], strict=True):
        api.submit(code)
    drain(worker)
    return apis


@pytest.fixture
def regrade_under(pupils, settings):
    def regrade_under(checks):
        write_checks(settings.course, checks)
        publish_version(db, CourseCode.of(course := load_course(settings.course)).version)
        regrade = start_regrade("stock", list(pupils)[:2])
        db.commit()
        return regrade, course.exercises["stock"].spec.version

    return regrade_under


def states(pupils):
    return [api.progress["stock"] for api in pupils.values()]


def test_a_regrade_changes_what_its_preview_says_and_only_when_applied(pupils, regrade_under, worker):
    first_version = current_course().exercises["stock"].spec.version
    regrade, version = regrade_under(REVERSED_CHECKS)
    drain(worker)
    loser, winner, _ = pupils

    preview = preview_regrade(regrade)
    changes = [(each.user_id, bool(each.passed_at_before), bool(each.passed_at_after)) for each in preview.changes]
    assert (preview.done, preview.total, preview.errors) == (2, 2, 0)
    assert changes == [(loser, True, False), (winner, False, True)]
    assert states(pupils) == ["passed", "attempted", "passed"]

    for _ in range(2):
        apply_regrade(regrade, version)
        db.commit()

    submission = db.scalar(select(Submission).filter_by(user_id=winner))
    kept = [(each.exercise_version, each.status, each.is_current) for each in reversed(verdicts_of(submission))]
    assert states(pupils) == ["attempted", "passed", "passed"]
    assert kept == [(first_version, "failed", False), (version, "passed", True)]
    assert submission.current.verdict.status == pupils[winner].status(submission.id) == "passed"
    assert describe_submission(winner, submission.id)["regraded"]
    assert preview.changes[1].passed_at_after == submission.created_at
    assert db.execute(latest_failures()).all() == [(loser, "stock", "reads_another")]
    with pytest.raises(RegradeRefused, match="has been applied"):
        discard_regrade(regrade)


def test_a_regrade_runs_behind_live_work(api, regrade_under, worker):
    regrade, version = regrade_under(CHECKS)
    live = api.submit().json

    worker.work_once()

    assert (live["position"], api.status(live["id"]), preview_regrade(regrade).done) == (0, "passed", 0)
    with pytest.raises(RegradeRefused, match="still running"):
        apply_regrade(regrade, version)


def test_a_broken_check_takes_no_pass_away(pupils, regrade_under, worker):
    regrade, version = regrade_under(CHECKS.replace("run.result == 3", "1 / 0"))
    drain(worker)

    preview = preview_regrade(regrade)
    apply_regrade(regrade, version)
    db.commit()

    assert (preview.errors, preview.changes) == (2, [])
    assert states(pupils) == ["passed", "attempted", "passed"]


def test_a_regrade_under_checks_that_have_since_changed_is_refused(regrade_under, worker):
    regrade, _ = regrade_under(REVERSED_CHECKS)
    drain(worker)

    with pytest.raises(RegradeRefused, match="has changed"):
        apply_regrade(regrade, "a later version")


def test_discarding_stops_a_regrade_and_forgets_its_verdicts(regrade_under, worker):
    regrade, _ = regrade_under(REVERSED_CHECKS)
    worker.work_once()

    discard_regrade(regrade)
    db.commit()

    assert db.scalar(select(Job)) is None
    assert db.scalars(select(StoredVerdict.regrade_id)).all() == [None] * 3
