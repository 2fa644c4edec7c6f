"""A class's name, time zone, code and instructors."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from course_app.accounts.logins import current_user
from course_app.classes import classrooms
from course_app.classes.pages.teaching import classroom, redirect_with
from course_app.platform.forms.refusals import Refused, form_on


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/settings")(settings)
    blueprint.post("/settings")(save_settings)
    blueprint.post("/code")(renew_code)
    blueprint.post("/instructors")(add_instructor)
    blueprint.post("/instructors/<row:user_id>/remove")(remove_instructor)
    blueprint.post("/delete")(delete)


def settings() -> ResponseReturnValue:
    return render_template("classes/settings.html")


@form_on(settings)
def save_settings() -> ResponseReturnValue:
    classrooms.describe_class(classroom, request.form["name"], request.form["time_zone"])
    classroom.is_open = "is_open" in request.form
    return redirect_with("Saved.", ".settings")


def renew_code() -> ResponseReturnValue:
    classrooms.renew_join_code(classroom)
    return redirect_with("The class has a new code. The old one no longer works.", ".settings")


@form_on(settings)
def add_instructor() -> ResponseReturnValue:
    classrooms.add_teacher(classroom, request.form["email"])
    return redirect_with("They now teach this class too.", ".settings")


@form_on(settings)
def remove_instructor(user_id: int) -> ResponseReturnValue:
    classrooms.remove_teacher(classroom, user_id)
    if user_id == current_user.id:
        return redirect_with(f"You no longer teach {classroom.name}.", "classes.index")
    return redirect_with("They no longer teach this class.", ".settings")


@form_on(settings)
def delete() -> ResponseReturnValue:
    if request.form["confirm"].strip() != classroom.name:
        raise Refused("confirm", "That is not the class's name, so nothing was deleted.")
    classrooms.delete_class(classroom)
    return redirect_with(f"Deleted {classroom.name}. Its students keep their accounts and work.", "classes.index")
