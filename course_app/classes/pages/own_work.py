"""A student's side of their grade: how an exercise stands, and a submission with its comments."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from course_app.accounts.logins import current_user, login_required
from course_app.classes import comments
from course_app.classes.classroom_models import Student
from course_app.classes.places import places_of
from course_app.grading.intake import find_exercise
from course_app.grading.models import Submission
from course_app.grading.replies import describe_submission
from course_app.platform.forms.refusals import form_on
from course_app.platform.limits import limiter
from course_app.platform.storage.database import db
from course_app.platform.words import say

COMMENT_RATE = "20 per minute"


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/exercises/<exercise_id>/grade")(exercise_grade)
    blueprint.get("/classes/<row:class_id>/submissions/<row:submission_id>")(own_submission)
    blueprint.post("/classes/<row:class_id>/submissions/<row:submission_id>/comments")(reply)


@login_required
def exercise_grade(exercise_id: str) -> ResponseReturnValue:
    """The part of the exercise page that changes with each submission."""
    return render_template("classes/due_note.html", exercise=find_exercise(exercise_id))


@login_required
def own_submission(class_id: int, submission_id: int) -> ResponseReturnValue:
    student, submission = _own(class_id, submission_id)
    shown = describe_submission(current_user.id, submission_id)
    return render_template(
        "classes/own_submission.html",
        classroom=student.classroom,
        submission=submission,
        threads=comments.threads_on(class_id, submission),
        drawn={
            "code": submission.code,
            "language": submission.language,
            "verdict": None if submission.status == "queued" else shown,
        },
    )


@login_required
@limiter.limit(COMMENT_RATE)
@form_on(own_submission)
def reply(class_id: int, submission_id: int) -> ResponseReturnValue:
    (_, submission), form = _own(class_id, submission_id), request.form
    comments.add_comment(class_id, submission, current_user, form["text"], form.get("line", ""), is_staff=False)
    return redirect(url_for(".own_submission", class_id=class_id, submission_id=submission_id, _anchor="comments"))


def _own(class_id: int, submission_id: int) -> tuple[Student, Submission]:
    student = next((each for each in places_of(current_user) if each.class_id == class_id), None)
    submission = db.get(Submission, submission_id)
    if student is None or submission is None or submission.user_id != current_user.id:
        abort(404, say("You have no such submission in this class."))
    return student, submission
