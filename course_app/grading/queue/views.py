"""The queue's page: all of it for an operator, and their own students' part for any other instructor."""

from flask import Blueprint, Flask, flash, redirect, render_template, url_for
from werkzeug import Response

from course_app.accounts.logins import current_user, instructor_required
from course_app.grading.queue import overview as queries
from course_app.grading.queue.dispatcher import Dispatcher, current_dispatcher
from course_app.grading.queue.models import Kind
from course_app.grading.queue.recovery import MAX_ATTEMPTS, run_again
from course_app.platform.storage.database import db, utc_now
from graders.report.quantities import count

blueprint = Blueprint("queue", __name__, url_prefix="/queue", template_folder="templates")


def register(app: Flask) -> None:
    app.extensions["dispatcher"] = Dispatcher()  # until `retrylab serve` brings workers
    app.register_blueprint(blueprint)


@blueprint.get("")
@instructor_required
def overview() -> str:
    return render_template(
        "queue/overview.html",
        state=queries.queue_state(),
        jobs=queries.next_jobs(current_user),
        failed=queries.failed_submissions(current_user),
        errors=queries.recent_errors(current_user),
        rows=queries.ROWS,
        now=utc_now(),
        Kind=Kind,
        max_attempts=MAX_ATTEMPTS,
    )


@blueprint.post("/run-again")
@blueprint.post("/run-again/<int(max=2147483647):submission_id>")
@instructor_required
def retry(submission_id: int | None = None) -> Response:
    chosen = [each for each in queries.failed_submissions(current_user) if submission_id in (None, each.id)]
    # By learner, the order in which everyone takes their locks.
    queued = sum(run_again(db, each.id) for each in sorted(chosen, key=lambda each: (each.user_id, each.id)))
    db.commit()
    current_dispatcher().remind(queued)
    flash(f"Queued {count(queued, 'submission')} again." if queued else "Nothing was left to run again.")
    return redirect(url_for("queue.overview"), 303)
