"""One's list of classes, and the ways in and out of a class."""

from flask import Blueprint, abort, flash, g, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from course_app.accounts import users
from course_app.accounts.logins import current_user, instructor_required, login_required, sign_in
from course_app.accounts.models import User
from course_app.accounts.next_page import next_page
from course_app.accounts.throttle import throttle_passwords, throttle_sign_ups
from course_app.classes import classrooms, invitations, joining
from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.places import student_view
from course_app.platform.forms.refusals import Refused, form_on
from course_app.platform.limits import limiter
from course_app.platform.storage.database import db
from course_app.platform.words import say

blueprint = Blueprint("classes", __name__, template_folder="../templates")


# Only wrong codes count, and generously: a whole class may be mistyping behind one address.
throttle_codes = limiter.shared_limit(
    "300 per 5 minutes", "class-codes", deduct_when=lambda response: response.status_code == 404
)


@blueprint.get("/classes")
@login_required
def index() -> ResponseReturnValue:
    taught = [] if student_view(current_user) else classrooms.classes_taught_by(current_user)
    return render_template("classes/index.html", taught=taught)


@blueprint.post("/classes")
@instructor_required
@form_on(index)
def create() -> ResponseReturnValue:
    classroom = classrooms.create_class(request.form["name"], request.form["time_zone"], [current_user])
    return redirect(url_for(".teaching.students", class_id=classroom.id))


@blueprint.get("/join")
@throttle_codes
def join() -> ResponseReturnValue:
    if "code" not in request.args:
        return render_template("classes/code.html")
    code = _class_with(request.args["code"]).join_code
    return redirect(url_for(".join_with", code=code, next=request.args.get("next")))


@blueprint.get("/join/<code>")
@throttle_codes
def join_with(code: str) -> ResponseReturnValue:
    return render_template("classes/join.html", classroom=_class_with(code))


@blueprint.post("/join/<code>")
@throttle_codes
@throttle_sign_ups
@form_on(join_with)
def accept_code(code: str) -> ResponseReturnValue:
    classroom, form = _class_with(code), request.form
    user = _signed_in() or users.sign_up(form["email"], form["name"], form["password"])
    joining.join_class(classroom, user)
    return _welcome(user, classroom)


@blueprint.get("/invitations/<token>")
def invitation(token: str) -> ResponseReturnValue:
    student = _invited_with(token)
    address = invitations.state_of_address(student)
    return render_template("classes/invitation.html", classroom=student.classroom, invited=student, address=address)


@blueprint.post("/invitations/<token>")
@throttle_passwords
@form_on(invitation)
def accept_invitation(token: str) -> ResponseReturnValue:
    student = _invited_with(token)
    user = _signed_in() or _invited_account(student)
    invitations.accept_invitation(student, user)
    return _welcome(user, student.classroom)


@blueprint.post("/classes/<row:class_id>/leave")
@login_required
def leave(class_id: int) -> ResponseReturnValue:
    joining.leave_class(joining.student_of(current_user.id, class_id) or abort(404, say("You are not in this class.")))
    flash(say("You have left the class. Your work is still yours."))
    return redirect(url_for(".index"))


def _class_with(code: str) -> Classroom:
    classroom = joining.class_for_code(code)
    if classroom is None:
        g.refusal = Refused("code", say("No open class has this code. Check it with your instructor."))
        abort(make_response(render_template("classes/code.html", code=code), 404))
    return classroom


def _invited_with(token: str) -> Student:
    return invitations.invited_student(token) or abort(
        404, say("This invitation has been used or replaced. If you used it, sign in. If not, ask for a new one.")
    )


def _signed_in() -> User | None:
    if current_user.is_authenticated:
        return db.get_one(User, current_user.id)
    if "password" not in request.form:
        raise Refused(None, say("You were signed out. Sign in again to join."))
    return None


def _invited_account(student: Student) -> User:
    # Guesses at a password are counted by the form's address, so it must be the one whose password is tried.
    form = request.form
    if form["email"] != student.email:
        raise Refused(None, say("This invitation is for {email}.", email=student.email))
    name = form.get("name", student.name)
    return invitations.invited_account(student, name, form["password"], take_address="take_address" in form)


def _welcome(user: User, classroom: Classroom) -> ResponseReturnValue:
    if not current_user.is_authenticated:
        sign_in(user)
    flash(say("You are in {class_name}.", class_name=classroom.name))
    return redirect(url_for(".index") if next_page() == "/" else next_page())
