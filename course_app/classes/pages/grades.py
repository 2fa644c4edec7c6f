"""The gradebook, its files and its log, and the insights."""

from collections.abc import Sequence

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from course_app.classes.assignments import assignments_of
from course_app.classes.gradebook import Gradebook, ungraded
from course_app.classes.grades import log
from course_app.classes.grades.code_archive import code_archive
from course_app.classes.grades.exports import Format, gradebook_table, left_out
from course_app.classes.grades.records import Records
from course_app.classes.insights import Insights
from course_app.classes.models import Assignment
from course_app.classes.pages.teaching import (
    attachment,
    classroom,
    download,
    for_assistants_too,
    own_student,
    requested_page,
)
from course_app.classes.roster import students_of, unconfirmed
from course_app.classes.sections import in_section, sections_of
from course_app.course.current import current_course
from course_app.platform.storage.database import db
from course_app.platform.words import say


def add_routes(blueprint: Blueprint) -> None:
    for path, view in {
        "/gradebook": gradebook,
        "/gradebook.csv": gradebook_csv,
        "/code.zip": code_zip,
        "/log": grade_log,
        "/insights": insights,
    }.items():
        blueprint.get(path)(for_assistants_too(view))


def gradebook() -> ResponseReturnValue:
    everyone = students_of(classroom)
    page = requested_page(everyone)
    book = Gradebook(classroom, page.students)
    chosen = _chosen(book.assignments)
    awaiting, errors = ungraded(classroom)
    return render_template(
        "classes/gradebook.html",
        page=page,
        book=book,
        chosen=next(iter(chosen), None),
        records=chosen and Records(db, classroom, page.students, chosen),
        unconfirmed=unconfirmed(everyone),
        left_out=left_out(everyone),
        awaiting=awaiting,
        errors=errors,
    )


def gradebook_csv() -> ResponseReturnValue:
    if (name := request.args.get("format", Format.CSV.value)) not in tuple(Format):
        abort(404, say("The formats are csv, canvas and moodle."))
    everyone = students_of(classroom)
    students = in_section(everyone, request.args.get("section"))
    book = Gradebook(classroom, students, _chosen(assignments_of(classroom)) or None)
    return download(gradebook_table(book, everyone, Format(name)), "gradebook" if name == Format.CSV else name)


def code_zip() -> ResponseReturnValue:
    students, assignments = in_section(students_of(classroom), request.args.get("section")), assignments_of(classroom)
    return attachment(
        code_archive(classroom, students, _chosen(assignments) or assignments), "code.zip", "application/zip"
    )


def grade_log() -> ResponseReturnValue:
    student = own_student(number) if (number := _row_id("student")) else None
    changes = log.changes_in(classroom, student, _row_id("before"), only_by_staff="by_staff" in request.args)
    return render_template("classes/log.html", student=student, changes=changes, has_more=len(changes) == log.PAGE_SIZE)


def insights() -> ResponseReturnValue:
    exercise = request.args.get("exercise")
    if exercise and exercise not in current_course().exercises:
        abort(404, say("The course has no such exercise."))
    if (section := request.args.get("section")) and section not in sections_of(classroom):
        abort(404, say("The class has no such section."))
    found = Insights(classroom, exercise, section)
    return render_template("classes/insights.html", insights=found, exercise=exercise)


def _chosen(assignments: Sequence[Assignment]) -> list[Assignment]:
    return [each for each in assignments if each.id == _row_id("show")]


def _row_id(name: str) -> int | None:
    number = request.args.get(name, 0, type=int)
    return number if 0 < number < 2**31 else None
