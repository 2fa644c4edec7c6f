"""Assignments and extensions."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from course_app.classes import assignments as assigning
from course_app.classes import extensions
from course_app.classes.deadlines import format_time
from course_app.classes.gradebook import Gradebook
from course_app.classes.pages.students import student as student_page
from course_app.classes.pages.teaching import classroom, own_assignment, own_student, redirect_with
from course_app.classes.roster import students_of
from course_app.platform.forms.refusals import Refused, form_on


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/assignments")(assignments)
    for path in ("/assignments/new", "/assignments/<row:assignment_id>"):
        blueprint.get(path)(edit_assignment)
        blueprint.post(path)(save_assignment)
    blueprint.post("/assignments/<row:assignment_id>/delete")(delete_assignment)
    blueprint.post("/students/<row:student_id>/extensions/<row:assignment_id>")(grant_extension)
    blueprint.post("/students/<row:student_id>/extensions/<row:assignment_id>/delete")(withdraw_extension)


def assignments() -> ResponseReturnValue:
    return render_template("classes/assignments.html", book=Gradebook(classroom, students_of(classroom)))


def edit_assignment(assignment_id: int | None = None) -> ResponseReturnValue:
    assignment = None if assignment_id is None else own_assignment(assignment_id)
    taken = assigning.assigned_elsewhere(classroom, assignment)
    return render_template("classes/assignment.html", assignment=assignment, taken=taken)


@form_on(edit_assignment)
def save_assignment(assignment_id: int | None = None) -> ResponseReturnValue:
    assignment, form = None if assignment_id is None else own_assignment(assignment_id), request.form
    saved = assigning.save_assignment(classroom, assignment, form["name"], form["due"], form.getlist("exercises"))
    return redirect_with(f"{saved.title} is due {format_time(saved.due, classroom.time_zone)}.", ".assignments")


def delete_assignment(assignment_id: int) -> ResponseReturnValue:
    assignment = own_assignment(assignment_id)
    assigning.delete_assignment(assignment)
    return redirect_with(f"Deleted {assignment.title}. The students' work is kept.", ".assignments")


@form_on(student_page)
def grant_extension(student_id: int, assignment_id: int) -> ResponseReturnValue:
    student, assignment = own_student(student_id), own_assignment(assignment_id)
    days, until = request.form.get("days", type=int), request.form.get("until")
    if days is None and request.form.get("days"):
        raise Refused("days", "Enter a whole number of days.")
    due = format_time(extensions.grant_extension(assignment, student, days=days, until=until), classroom.time_zone)
    return redirect_with(f"{student.label} has until {due} for {assignment.title}.", ".student", student_id=student_id)


def withdraw_extension(student_id: int, assignment_id: int) -> ResponseReturnValue:
    extensions.withdraw_extension(own_assignment(assignment_id), own_student(student_id))
    return redirect_with("The extension is withdrawn.", ".student", student_id=student_id)
