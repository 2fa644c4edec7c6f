"""The queue's page: all of it for an operator, and their own students' part for any other instructor."""

from flask import Blueprint, after_this_request, flash, redirect, render_template, url_for
from werkzeug import Response

from course_app.accounts.logins import current_user, instructor_required
from course_app.grading.languages import what_to_install
from course_app.grading.queue.dispatcher import current_dispatcher
from course_app.grading.queue.models import Kind
from course_app.grading.queue.overview import queue_state
from course_app.grading.queue.recovery import MAX_ATTEMPTS, ErrorCause, run_again
from course_app.operations import queue_lists
from course_app.platform.storage.database import db, utc_now
from course_app.platform.words import say
from graders.report.quantities import seconds
from graders.words.templates import Plural

blueprint = Blueprint("queue", __name__, url_prefix="/queue", template_folder="templates")
blueprint.add_app_template_filter(seconds)


@blueprint.get("")
@instructor_required
def overview() -> str:
    return render_template(
        "operations/queue.html",
        state=queue_state(),
        what_to_install=what_to_install("go"),
        jobs=queue_lists.next_jobs(current_user),
        failed=queue_lists.failed_submissions(current_user),
        errors=queue_lists.recent_errors(current_user),
        rows=queue_lists.ROWS,
        now=utc_now(),
        Kind=Kind,
        ErrorCause=ErrorCause,
        max_attempts=MAX_ATTEMPTS,
    )


@blueprint.post("/run-again")
@blueprint.post("/run-again/<int(max=2147483647):submission_id>")
@instructor_required
def retry(submission_id: int | None = None) -> Response:
    chosen = [each for each in queue_lists.failed_submissions(current_user) if submission_id in (None, each.id)]
    # Every writer locks learners in the order of their ids, so that no two can deadlock.
    queued = sum(run_again(db, each.id) for each in sorted(chosen, key=lambda each: (each.user_id, each.id)))

    @after_this_request  # The new jobs are committed by then.
    def wake_workers(response: Response) -> Response:
        current_dispatcher().wake_workers(queued)
        return response

    done = Plural("count", "Queued {count} submission again.", "Queued {count} submissions again.")
    flash(say(done, count=queued) if queued else say("Nothing was left to run again."))
    return redirect(url_for("queue.overview"), 303)
