"""The gradebook, the insights, and any student's code and verdicts."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from course_app.classes import student_work
from course_app.classes.gradebook import Gradebook, ungraded
from course_app.classes.insights import Insights
from course_app.classes.pages.teaching import classroom, download, own_student, requested_page
from course_app.classes.roster import students_of, unconfirmed
from course_app.course.current import current_course
from graders.report.defects import explain_with_place
from graders.report.presentation import present


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/gradebook")(gradebook)
    blueprint.get("/gradebook.csv")(gradebook_csv)
    blueprint.get("/insights")(insights)
    blueprint.get("/students/<row:student_id>/exercises/<exercise_id>")(work)


def gradebook() -> ResponseReturnValue:
    everyone = students_of(classroom)
    page = requested_page(everyone)
    book = Gradebook(classroom, page.students)
    awaiting, errors = ungraded(classroom)
    return render_template(
        "classes/gradebook.html",
        page=page,
        book=book,
        chosen=next((each for each in book.assignments if each.id == request.args.get("show", type=int)), None),
        unconfirmed=unconfirmed(everyone),
        awaiting=awaiting,
        errors=errors,
    )


def gradebook_csv() -> ResponseReturnValue:
    return download(Gradebook(classroom, students_of(classroom)).table(), "gradebook")


def insights() -> ResponseReturnValue:
    exercise = request.args.get("exercise")
    if exercise and exercise not in current_course().exercises:
        abort(404, "The course has no such exercise.")
    return render_template("classes/insights.html", insights=Insights(classroom, exercise), exercise=exercise)


def work(student_id: int, exercise_id: str) -> ResponseReturnValue:
    """One submission, under its current verdict or an earlier one."""
    student = own_student(student_id)
    history = student_work.submissions_to(student, exercise_id)
    book = Gradebook(classroom, [student])
    passed_at = book.work(student, exercise_id).passed_at
    submission = student_work.choose_submission(history, request.args.get("submission", type=int), passed_at)
    if submission is None:
        abort(404, f"{student.label} has no such submission.")
    verdicts = student_work.verdicts_of(submission)
    shown = next((each for each in verdicts if each.id == request.args.get("verdict", type=int)), submission.current)
    return render_template(
        "classes/work.html",
        student=student,
        book=book,
        is_kept=submission.created_at == passed_at and submission.status != "passed",
        history=history,
        submission=submission,
        verdicts=verdicts,
        shown=shown,
        defect=shown and explain_with_place(shown.verdict.defect),
        drawn={"code": submission.code, "verdict": shown and present(shown.verdict)},
    )
