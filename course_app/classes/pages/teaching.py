"""Everything under /classes/<id>. One guard covers every route, so that none can forget it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, TypeVar, cast

from flask import Blueprint, Response, abort, current_app, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.local import LocalProxy
from werkzeug.utils import secure_filename

from course_app.accounts.logins import current_user, login_required
from course_app.classes.classroom_models import Classroom, Role, Student
from course_app.classes.models import Assignment
from course_app.classes.places import end_student_view
from course_app.classes.roster import search
from course_app.classes.sections import in_section
from course_app.classes.staff import role_in
from course_app.platform.spreadsheet import Cell, csv_file
from course_app.platform.storage.database import db
from course_app.platform.words import say

PAGE_SIZE = 200

View = TypeVar("View", bound=Callable[..., object])

classroom = cast(Classroom, LocalProxy(lambda: g.classroom))


def take_class_id(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.class_id = (values or {}).pop("class_id")
    request.max_form_memory_size = request.max_content_length  # A previewed roster comes back as a form field.


def add_class_id(_endpoint: str, values: dict[str, Any]) -> None:
    values.setdefault("class_id", g.get("class_id"))


def for_assistants_too(view: View) -> View:
    """Any view without this mark is for the class's instructors alone."""
    view.is_for_assistants = True  # type: ignore[attr-defined]
    return view


@login_required
def open_own_class() -> None:
    role = role_in(current_user, g.class_id)
    if role not in (Role.INSTRUCTOR, Role.ASSISTANT):
        abort(404) if current_user.is_instructor else abort(403, say("This is for the class's staff."))
    if role is Role.ASSISTANT and not hasattr(current_app.view_functions[request.endpoint or ""], "is_for_assistants"):
        abort(403, say("This is for the class's instructors."))
    end_student_view()
    g.classroom, g.role = db.get(Classroom, g.class_id) or abort(404), role


def show_class() -> dict[str, object]:
    return {"classroom": g.get("classroom"), "is_instructor": g.get("role") is Role.INSTRUCTOR}


def class_pages(name: str) -> Blueprint:
    """A blueprint whose every route is behind the guard."""
    pages = Blueprint(name, __name__, url_prefix="/classes/<row:class_id>")
    pages.url_value_preprocessor(take_class_id)
    pages.url_defaults(add_class_id)
    pages.before_request(open_own_class)
    pages.context_processor(show_class)
    return pages


blueprint = class_pages("teaching")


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
    return attachment(csv_file(rows), f"{subject}.csv", "text/csv")


def attachment(content: bytes, name: str, mimetype: str) -> Response:
    name = secure_filename(f"{classroom.name} {name}")
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": f"attachment; filename={name}"})


@dataclass(frozen=True)
class PageOfStudents:
    students: Sequence[Student]
    number: int
    last: int
    found: int


def requested_page(students: Sequence[Student]) -> PageOfStudents:
    """The students that the query's section, search and page number ask for."""
    found = search(in_section(students, request.args.get("section")), request.args.get("q", ""))
    last = max(1, ceil(len(found) / PAGE_SIZE))
    number = min(max(request.args.get("page", 1, type=int), 1), last)
    return PageOfStudents(found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, last, len(found))
