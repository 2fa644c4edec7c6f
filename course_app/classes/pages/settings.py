"""A class's name, time zone, code and staff; viewing it as a student, and copying it."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from course_app.accounts.logins import current_user
from course_app.classes import classrooms, copying, places, sections, staff
from course_app.classes.classroom_models import Role
from course_app.classes.pages.teaching import classroom, for_assistants_too, redirect_with
from course_app.platform.forms.refusals import Refused, form_on
from course_app.platform.words import say


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/settings")(settings)
    blueprint.post("/settings")(save_settings)
    blueprint.post("/code")(renew_code)
    blueprint.post("/instructors")(add_instructor)
    blueprint.post("/instructors/<row:user_id>/remove")(remove_instructor)
    blueprint.post("/assistants")(add_assistant)
    blueprint.post("/student-view")(view_as_student)
    blueprint.post("/copy")(copy)
    blueprint.post("/delete")(delete)


def settings() -> ResponseReturnValue:
    return render_template("classes/settings.html")


@form_on(settings)
def save_settings() -> ResponseReturnValue:
    classrooms.describe_class(classroom, request.form["name"], request.form["time_zone"])
    classroom.is_open = "is_open" in request.form
    return redirect_with(say("Saved."), ".settings")


def renew_code() -> ResponseReturnValue:
    classrooms.renew_join_code(classroom)
    return redirect_with(say("The class has a new code. The old one no longer works."), ".settings")


@form_on(settings)
def add_instructor() -> ResponseReturnValue:
    staff.add_staff(classroom, request.form["email"], Role.INSTRUCTOR)
    return redirect_with(say("They now teach this class too."), ".settings")


@form_on(settings)
def add_assistant() -> ResponseReturnValue:
    staff.add_staff(classroom, request.form["email"], Role.ASSISTANT)
    return redirect_with(say("They now assist in this class."), ".settings")


@form_on(settings)
def remove_instructor(user_id: int) -> ResponseReturnValue:
    staff.remove_staff(classroom, user_id)
    if user_id == current_user.id:
        return redirect_with(say("You no longer teach {class_name}.", class_name=classroom.name), "classes.index")
    return redirect_with(say("They are no longer on this class's staff."), ".settings")


@for_assistants_too
def view_as_student() -> ResponseReturnValue:
    section = request.form.get("section", "")
    places.start_student_view(classroom, section if section in sections.sections_of(classroom) else "")
    return redirect(url_for("classes.index"))


@form_on(settings)
def copy() -> ResponseReturnValue:
    made = copying.copy_class(classroom, request.form["name"], request.form["first_due"], [current_user])
    return redirect_with(
        say("{class_name} has the same assignments, on its own dates.", class_name=made.name),
        ".assignments",
        class_id=made.id,
    )


@form_on(settings)
def delete() -> ResponseReturnValue:
    if request.form["confirm"].strip() != classroom.name:
        raise Refused("confirm", say("That is not the class's name, so nothing was deleted."))
    classrooms.delete_class(classroom)
    return redirect_with(
        say("Deleted {class_name}. Its students keep their accounts and work.", class_name=classroom.name),
        "classes.index",
    )
