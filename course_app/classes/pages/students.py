"""The roster, importing it, and one student's page."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from course_app.accounts.logins import current_user
from course_app.accounts.models import User
from course_app.classes import invitations, joining, matching, resets, roster, sections, staff
from course_app.classes.assignments import assignments_of
from course_app.classes.classroom_models import lock_class
from course_app.classes.gradebook import Gradebook
from course_app.classes.grades.records import Records
from course_app.classes.pages.teaching import (
    classroom,
    download,
    for_assistants_too,
    own_student,
    redirect_with,
    requested_page,
)
from course_app.classes.roster_cells import normal_domain
from course_app.classes.roster_file import RosterRow, decode_roster, read_roster
from course_app.classes.roster_paste import read_pasted
from course_app.platform.forms.refusals import Refused, form_on
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.templates import Plural


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("")(students)
    blueprint.get("/roster")(choose_roster)
    blueprint.post("/roster")(preview_roster)
    blueprint.post("/roster/domain")(preview_with_domain)
    blueprint.post("/roster/import")(import_roster)
    blueprint.post("/roster/match")(match_students)
    blueprint.post("/sections")(move_to_section)
    blueprint.get("/invitations.csv")(invitations_csv)
    blueprint.get("/students/<row:student_id>")(student)
    blueprint.post("/students/<row:student_id>/invitation")(renew_invitation)
    blueprint.post("/students/<row:student_id>/unmatch")(undo_match)
    blueprint.post("/students/<row:student_id>/reset")(reset_password)
    blueprint.post("/students/<row:student_id>/assistant")(make_assistant)
    blueprint.post("/students/<row:student_id>/remove")(remove_student)


@for_assistants_too
def students() -> ResponseReturnValue:
    everyone = roster.students_of(classroom)
    return render_template(
        "classes/students.html",
        everyone=everyone,
        page=requested_page(everyone),
        unconfirmed=roster.unconfirmed(everyone),
        matches=roster.likely_matches(everyone),
    )


def choose_roster() -> ResponseReturnValue:
    return render_template("classes/roster.html")


@form_on(choose_roster)
def preview_roster() -> ResponseReturnValue:
    if upload := request.files.get("file"):
        return _preview("text", decode_roster(upload.read()))
    return _preview(*_roster_in_form())


@form_on(preview_roster)
def preview_with_domain() -> ResponseReturnValue:
    return _preview(*_roster_in_form(), normal_domain(request.form["domain"]))


@form_on(choose_roster)
def import_roster() -> ResponseReturnValue:
    domain = request.form.get("domain", "")
    rows = _read(*_roster_in_form(), domain and normal_domain(domain))
    plan = roster.import_roster(classroom, rows)
    reply = redirect_with(plan.summary, ".students")
    if "mail" in request.form:
        invitations.students_invited.send(roster.added_by(plan, classroom))
    return reply


def _roster_in_form() -> tuple[str, str]:
    """The field's name and its value. The preview sends a file back as `text`, and pasted rows as `typed`."""
    name = "text" if "text" in request.form else "typed"
    text = request.form.get(name, "")
    return name, text if name == "text" else decode_roster(text.encode())


def _read(field_name: str, text: str, domain: str) -> list[RosterRow]:
    return read_pasted(text, domain) if field_name == "typed" else read_roster(text, domain)


def _preview(field_name: str, text: str, domain: str = "") -> str:
    plan = roster.plan_import(classroom, _read(field_name, text, domain))
    return render_template("classes/roster_preview.html", plan=plan, field_name=field_name, text=text, domain=domain)


@form_on(students)
def match_students() -> ResponseReturnValue:
    pairs = [pair.partition(":") for pair in request.form.getlist("pair")]
    if not pairs:
        raise Refused(None, say("Choose at least one student to match."))
    lock_class(classroom.id)
    by_id = {str(each.id): each for each in roster.students_of(classroom)}
    for joined, _, listed in pairs:
        if joined == listed or joined not in by_id or listed not in by_id:
            raise Refused(None, say("The roster has changed since this page was loaded. Choose again."))
        matching.match_to_roster(by_id.pop(joined), by_id.pop(listed))
    matched = Plural(
        "students", "Matched {students} student with the roster.", "Matched {students} students with the roster."
    )
    return redirect_with(say(matched, students=len(pairs)), ".students")


@form_on(students)
def move_to_section() -> ResponseReturnValue:
    ticked = set(request.form.getlist("student"))
    if not (chosen := [each for each in roster.students_of(classroom) if str(each.id) in ticked]):
        raise Refused(None, say("Tick at least one student."))
    sections.move_to_section(classroom, chosen, request.form["new_section"])
    moved = Plural(
        "students", "Changed the section of {students} student.", "Changed the section of {students} students."
    )
    return redirect_with(say(moved, students=len(chosen)), ".students")


def invitations_csv() -> ResponseReturnValue:
    return download(roster.invitation_table(roster.students_of(classroom)), "invitations")


@for_assistants_too
def student(student_id: int) -> ResponseReturnValue:
    student = own_student(student_id)
    return render_template(
        "classes/student.html",
        student=student,
        account=db.get(User, student.user_id) if student.user_id else None,
        book=Gradebook(classroom, [student]),
        records=Records(db, classroom, [student], assignments_of(classroom)),
        reset_obstacle=resets.reset_obstacle(student, current_user),
        waiting=[] if student.is_listed else [s for s in roster.students_of(classroom) if s.user_id is None],
    )


@form_on(student)
def renew_invitation(student_id: int) -> ResponseReturnValue:
    invitations.renew_invitation(own_student(student_id))
    return redirect_with(
        say("Here is a new invitation. Earlier ones no longer work."), ".student", student_id=student_id
    )


@form_on(student)
def undo_match(student_id: int) -> ResponseReturnValue:
    lock_class(classroom.id)
    listed = own_student(student_id)
    if request.form["account"] != str(listed.user_id):
        raise Refused(None, say("This line of the roster has changed since the page was loaded. Look at it again."))
    matching.undo_match(listed)
    return redirect_with(
        say("The line of {name} is open again. The account stays in the class.", name=listed.label), ".students"
    )


@form_on(student)
def reset_password(student_id: int) -> ResponseReturnValue:
    student = own_student(student_id)
    return render_template("classes/reset.html", student=student, link=resets.issue_reset_link(student, current_user))


@form_on(student)
def make_assistant(student_id: int) -> ResponseReturnValue:
    student = own_student(student_id)
    staff.make_assistant(student)
    return redirect_with(say("{name} is now an assistant, and no longer a student.", name=student.label), ".settings")


def remove_student(student_id: int) -> ResponseReturnValue:
    student = own_student(student_id)
    joining.remove_student(student)
    return redirect_with(say("Removed {name} from the class.", name=student.label), ".students")
