"""What staff change for one student on one assignment: extensions, allowances and overrides."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from course_app.classes import extensions
from course_app.classes.deadlines import format_time
from course_app.classes.grades import overrides
from course_app.classes.pages.students import student as student_page
from course_app.classes.pages.teaching import classroom, for_assistants_too, own_assignment, own_student, redirect_with
from course_app.platform.forms.refusals import Refused, form_on
from course_app.platform.words import say


def add_routes(blueprint: Blueprint) -> None:
    blueprint.post("/students/<row:student_id>/extensions/<row:assignment_id>")(grant_extension)
    blueprint.post("/students/<row:student_id>/extensions/<row:assignment_id>/delete")(withdraw_extension)
    blueprint.post("/students/<row:student_id>/allowances/<row:assignment_id>")(set_allowance)
    blueprint.post("/students/<row:student_id>/overrides/<row:assignment_id>")(set_override)
    blueprint.post("/students/<row:student_id>/overrides/<row:assignment_id>/delete")(withdraw_override)


@for_assistants_too
@form_on(student_page)
def grant_extension(student_id: int, assignment_id: int) -> ResponseReturnValue:
    student, assignment = own_student(student_id), own_assignment(assignment_id)
    days, until = request.form.get("days", type=int), request.form.get("until")
    if days is None and request.form.get("days"):
        raise Refused("days", say("Enter a whole number of days."))
    due = format_time(extensions.grant_extension(assignment, student, days=days, until=until), classroom.time_zone)
    return redirect_with(
        say("{name} has until {time} for {title}.", name=student.label, time=due, title=assignment.title),
        ".student",
        student_id=student_id,
    )


@for_assistants_too
def withdraw_extension(student_id: int, assignment_id: int) -> ResponseReturnValue:
    extensions.withdraw_extension(own_assignment(assignment_id), own_student(student_id))
    return redirect_with(say("The extension is withdrawn."), ".student", student_id=student_id)


@for_assistants_too
@form_on(student_page)
def set_allowance(student_id: int, assignment_id: int) -> ResponseReturnValue:
    entered = {name: request.form.get(name, "") for name in ("opens", "closes", "extra_attempts")}
    extensions.set_allowance(own_assignment(assignment_id), own_student(student_id), **entered)
    return redirect_with(say("The exception is saved."), ".student", student_id=student_id)


@for_assistants_too
@form_on(student_page)
def set_override(student_id: int, assignment_id: int) -> ResponseReturnValue:
    student, assignment, form = own_student(student_id), own_assignment(assignment_id), request.form
    overrides.set_override(assignment, student, form.get("exercise") or None, form["points"], form["reason"])
    return redirect_with(say("The points are set. The student sees your reason."), ".student", student_id=student_id)


@for_assistants_too
def withdraw_override(student_id: int, assignment_id: int) -> ResponseReturnValue:
    student, assignment = own_student(student_id), own_assignment(assignment_id)
    overrides.withdraw_override(assignment, student, request.form.get("exercise") or None)
    return redirect_with(say("The override is withdrawn."), ".student", student_id=student_id)
