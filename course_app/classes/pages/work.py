"""A student's code and verdicts, and the comments on them, for the class's staff."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from course_app.accounts.logins import current_user
from course_app.classes import comments, student_work
from course_app.classes.coursework import grades_of
from course_app.classes.gradebook import Gradebook
from course_app.classes.grades.models import KeptScore
from course_app.classes.pages.teaching import classroom, for_assistants_too, own_student, redirect_with
from course_app.grading.replies import worded_verdict
from course_app.platform.forms.refusals import form_on
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.report.defects import explain_with_place


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/comments")(conversations)
    blueprint.get("/students/<row:student_id>/exercises/<exercise_id>")(work)
    blueprint.post("/students/<row:student_id>/exercises/<exercise_id>/comments")(comment)


@for_assistants_too
def conversations() -> ResponseReturnValue:
    return render_template("classes/conversations.html", latest=comments.latest_comments(classroom))


@for_assistants_too
def work(student_id: int, exercise_id: str) -> ResponseReturnValue:
    """One submission, under its current verdict or an earlier one."""
    student = own_student(student_id)
    history, book = student_work.submissions_to(student, exercise_id), Gradebook(classroom, [student])
    grade = next(iter(grades_of(student, exercise_id)), None)
    counted = grade.mark_for(exercise_id).best if grade else None
    counted_at = counted.at if counted else book.work(student, exercise_id).passed_at
    submission = student_work.choose_submission(history, request.values.get("submission", type=int), counted_at)
    if submission is None:
        abort(404, say("{name} has no such submission.", name=student.label))
    verdicts, kept = student_work.verdicts_of(submission), db.get(KeptScore, (classroom.id, submission.id))
    shown = next((each for each in verdicts if each.id == request.args.get("verdict", type=int)), submission.current)
    verdict = shown and worded_verdict(shown.verdict, exercise_id)
    return render_template(
        "classes/work.html",
        student=student,
        book=book,
        grade=grade,
        counted=counted,
        kept=kept if submission.status != "passed" else None,
        history=history,
        submission=submission,
        threads=comments.threads_on(classroom.id, submission),
        verdicts=verdicts,
        shown=shown,
        defect=shown and explain_with_place(shown.verdict.defect),
        drawn={"code": submission.code, "language": submission.language, "verdict": verdict},
    )


@for_assistants_too
@form_on(work)
def comment(student_id: int, exercise_id: str) -> ResponseReturnValue:
    history, form = student_work.submissions_to(own_student(student_id), exercise_id), request.form
    submission = next((each for each in history if str(each.id) == form["submission"]), None) or abort(404)
    comments.add_comment(classroom.id, submission, current_user, form["text"], form.get("line", ""), is_staff=True)
    place = {"student_id": student_id, "exercise_id": exercise_id, "submission": submission.id}
    return redirect_with(say("The student can now read your comment."), ".work", **place)
