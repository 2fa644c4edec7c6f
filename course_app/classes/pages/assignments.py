"""Assignments, and their dates for each section."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from course_app.classes import assignments as assigning
from course_app.classes import sections
from course_app.classes.deadlines import format_time, parse_due, parse_window
from course_app.classes.entries import parse_attempts, parse_language, parse_points
from course_app.classes.gradebook import Gradebook
from course_app.classes.models import DEFAULT_POINTS
from course_app.classes.pages.teaching import classroom, for_assistants_too, own_assignment, redirect_with
from course_app.classes.roster import students_of
from course_app.platform.forms.refusals import form_on
from course_app.platform.words import say


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/assignments")(assignments)
    for path in ("/assignments/new", "/assignments/<row:assignment_id>"):
        blueprint.get(path)(edit_assignment)
        blueprint.post(path)(save_assignment)
    blueprint.post("/assignments/<row:assignment_id>/sections")(save_section_dates)
    blueprint.post("/assignments/<row:assignment_id>/delete")(delete_assignment)


@for_assistants_too
def assignments() -> ResponseReturnValue:
    book = Gradebook(classroom, students_of(classroom))
    outdated = [each for each in book.assignments if assigning.has_outdated_quizzes(each)]
    return render_template("classes/assignments.html", book=book, outdated=outdated)


def edit_assignment(assignment_id: int | None = None) -> ResponseReturnValue:
    assignment = None if assignment_id is None else own_assignment(assignment_id)
    taken, taken_lessons = assigning.assigned_elsewhere(classroom, assignment)
    return render_template(
        "classes/assignment.html",
        assignment=assignment,
        taken=taken,
        taken_lessons=taken_lessons,
        default_points=DEFAULT_POINTS,
    )


@form_on(edit_assignment)
def save_assignment(assignment_id: int | None = None) -> ResponseReturnValue:
    assignment, form = None if assignment_id is None else own_assignment(assignment_id), request.form
    rules = assigning.Rules(
        parse_due(form["due"]),
        *parse_window(form.get("opens", ""), form.get("closes", "")),
        attempts=parse_attempts(form.get("attempts", ""), "attempts"),
        is_all_or_nothing="all_or_nothing" in form,
        late_penalty=parse_points(form.get("late_penalty") or "0", "late_penalty", highest=100),
        is_penalty_daily="per_day" in form,
        has_hints="no_hints" not in form,
        has_tutor="no_tutor" not in form,
        withholds_solutions="early_solutions" not in form,
        language=parse_language(form.get("language", "")),
    )
    saved = assigning.save_assignment(
        classroom, assignment, form["name"], rules, _chosen("exercises"), _chosen("lessons")
    )
    return redirect_with(
        say("{title} is due {time}.", title=saved.title, time=format_time(saved.due, classroom.time_zone)),
        ".assignments",
    )


@form_on(edit_assignment)
def save_section_dates(assignment_id: int) -> ResponseReturnValue:
    assignment, section = own_assignment(assignment_id), request.form["section"]
    dates = {name: request.form.get(name, "") for name in ("opens", "due", "closes")}
    sections.set_section_dates(classroom, assignment, section, **dates)
    return redirect_with(say("The section's dates are saved."), ".assignments")


def delete_assignment(assignment_id: int) -> ResponseReturnValue:
    assignment = own_assignment(assignment_id)
    assigning.delete_assignment(assignment)
    return redirect_with(say("Deleted {title}. The students' work is kept.", title=assignment.title), ".assignments")


def _chosen(group: str) -> dict[str, float]:
    """The ticked exercises or lessons, with their points."""
    entered = {key: request.form.get(f"{group}:{key}") for key in request.form.getlist(group)}
    return {key: parse_points(text, None) if text else DEFAULT_POINTS for key, text in entered.items()}
