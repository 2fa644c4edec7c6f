"""Starting a regrade, seeing what it would change, and applying it."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from course_app.classes.gradebook import Gradebook
from course_app.classes.grades.regraded import points_changed_by
from course_app.classes.pages.teaching import classroom, redirect_with
from course_app.classes.regrades import (
    apply_to_class,
    begin_regrade,
    discard_preview,
    find_regrade,
    preview_for,
    regradable,
    regrades_of,
)
from course_app.classes.stale_regrades import staleness
from course_app.grading.models import Regrade
from course_app.platform.forms.refusals import form_on
from course_app.platform.words import say


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/regrades")(regrades)
    blueprint.post("/regrades")(start)
    blueprint.get("/regrades/<row:regrade_id>")(regrade)
    blueprint.post("/regrades/<row:regrade_id>/apply")(apply)
    blueprint.post("/regrades/<row:regrade_id>/discard")(discard)


def regrades() -> ResponseReturnValue:
    return render_template("classes/regrades.html", exercises=regradable(classroom), regrades=regrades_of(classroom))


@form_on(regrades)
def start() -> ResponseReturnValue:
    regrade = begin_regrade(classroom, request.form["exercise"])
    return redirect(url_for(".regrade", regrade_id=regrade.id))


def regrade(regrade_id: int) -> ResponseReturnValue:
    regrade = _own_regrade(regrade_id)
    preview, changes = preview_for(classroom, regrade)
    book = Gradebook(classroom, [student for student, _ in changes])
    stale = None if regrade.applied_at else staleness(classroom, regrade)
    points = points_changed_by(classroom, regrade) if preview.finished and not (stale or regrade.applied_at) else []
    return render_template(
        "classes/regrade.html",
        regrade=regrade,
        preview=preview,
        changes=changes,
        points=points,
        affected={student for student, *_ in (*changes, *points)},
        book=book,
        stale=stale,
    )


@form_on(regrade)
def apply(regrade_id: int) -> ResponseReturnValue:
    apply_to_class(classroom, _own_regrade(regrade_id))
    return redirect_with(
        say("The new verdicts now count. The earlier ones are kept with each submission."), ".regrades"
    )


@form_on(regrade)
def discard(regrade_id: int) -> ResponseReturnValue:
    discard_preview(_own_regrade(regrade_id))
    return redirect_with(say("The regrade is discarded. Nothing has changed."), ".regrades")


def _own_regrade(regrade_id: int) -> Regrade:
    return find_regrade(classroom, regrade_id) or abort(404)
