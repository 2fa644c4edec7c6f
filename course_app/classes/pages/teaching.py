"""Everything under /classes/<id>. One guard covers every route, so that none can forget it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, cast

from flask import Blueprint, Response, abort, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.local import LocalProxy
from werkzeug.utils import secure_filename

from course_app.accounts.logins import current_user, instructor_required
from course_app.classes.classrooms import taught_class
from course_app.classes.models import Assignment, Classroom, Student
from course_app.classes.roster import search
from course_app.platform.spreadsheet import Cell, csv_file
from course_app.platform.storage.database import db

PAGE_SIZE = 200

blueprint = Blueprint("teaching", __name__, url_prefix="/classes/<row:class_id>")
classroom = cast(Classroom, LocalProxy(lambda: g.classroom))


@blueprint.url_value_preprocessor
def take_class_id(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.class_id = (values or {}).pop("class_id")
    request.max_form_memory_size = request.max_content_length  # A previewed roster comes back as a form field.


@blueprint.url_defaults
def add_class_id(_endpoint: str, values: dict[str, Any]) -> None:
    values.setdefault("class_id", g.get("class_id"))


@blueprint.before_request
@instructor_required
def open_own_class() -> None:
    g.classroom = taught_class(current_user, g.class_id) or abort(404)


@blueprint.context_processor
def show_class() -> dict[str, object]:
    return {"classroom": g.get("classroom")}


def redirect_with(message: str, endpoint: str, **values: Any) -> ResponseReturnValue:
    flash(message)
    return redirect(url_for(endpoint, **values))


def own_student(student_id: int) -> Student:
    student = db.get(Student, student_id)
    return student if student and student.class_id == classroom.id else abort(404)


def own_assignment(assignment_id: int) -> Assignment:
    assignment = db.get(Assignment, assignment_id)
    return assignment if assignment and assignment.class_id == classroom.id else abort(404)


def download(rows: list[list[Cell]], subject: str) -> Response:
    name = secure_filename(f"{classroom.name} {subject}.csv")
    return Response(
        csv_file(rows), mimetype="text/csv", headers={"Content-Disposition": f"attachment; filename={name}"}
    )


@dataclass(frozen=True)
class Page:
    students: Sequence[Student]
    number: int
    last: int
    found: int


def requested_page(students: Sequence[Student]) -> Page:
    """The students that the query's search and page number ask for."""
    found = search(students, request.args.get("q", ""))
    last = max(1, ceil(len(found) / PAGE_SIZE))
    number = min(max(request.args.get("page", 1, type=int), 1), last)
    return Page(found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, last, len(found))
