"""One's list of classes, and the ways in and out of a class."""

from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from course_app.accounts import users
from course_app.accounts.forms import next_page, render_form
from course_app.accounts.logins import current_user, instructor_required, login_required, sign_in
from course_app.accounts.models import User
from course_app.accounts.rules import Refused
from course_app.accounts.throttle import throttle_passwords, throttle_sign_ups
from course_app.classes import classrooms, joining
from course_app.classes.models import Classroom, Student
from course_app.platform.limits import limiter
from course_app.platform.storage.database import db

blueprint = Blueprint("classes", __name__, template_folder="../templates")

UNKNOWN_CODE = "No open class has this code. Check it with your instructor."
DEAD_INVITATION = "This invitation has been used or replaced. If you used it, sign in. If not, ask for a new one."

# Only wrong codes count, and generously: a whole class may be mistyping behind one address.
throttle_codes = limiter.shared_limit(
    "300 per 5 minutes", "class-codes", deduct_when=lambda response: response.status_code == 404
)


@blueprint.get("/classes")
@login_required
def index(refusal: Refused | None = None) -> ResponseReturnValue:
    return render_form("classes/index.html", refusal, taught=classrooms.classes_taught_by(current_user))


@blueprint.post("/classes")
@instructor_required
def create() -> ResponseReturnValue:
    try:
        classroom = classrooms.create_class(request.form["name"], request.form["time_zone"], [current_user])
    except Refused as refusal:
        return index(refusal)
    db.commit()
    return redirect(url_for(".teaching.students", class_id=classroom.id))


@blueprint.get("/join")
def join() -> ResponseReturnValue:
    if code := joining.normal_code(request.args.get("code", "")):
        return redirect(url_for(".join_with", code=code, next=request.args.get("next")))
    return render_form("classes/code.html")


@blueprint.route("/join/<code>", methods=["GET", "POST"])
@throttle_codes
@throttle_sign_ups
def join_with(code: str) -> ResponseReturnValue:
    classroom = joining.class_for_code(code)
    if classroom is None:
        return render_form("classes/code.html", Refused("code", UNKNOWN_CODE), code=code)[0], 404
    if request.method != "POST":
        return render_form("classes/join.html", classroom=classroom)
    form = request.form
    try:
        user = _signed_in() or users.sign_up(form["email"], form["name"], form["password"])
    except Refused as refusal:
        return render_form("classes/join.html", refusal, classroom=classroom)
    joining.join_class(classroom, user)
    return _welcome(user, classroom)


@blueprint.route("/invitations/<token>", methods=["GET", "POST"])
@throttle_passwords
def invitation(token: str) -> ResponseReturnValue:
    student = joining.invited_student(token) or abort(404, DEAD_INVITATION)
    if request.method != "POST":
        return render_form("classes/join.html", classroom=student.classroom, invited=student)
    try:
        user = _signed_in() or _invited_account(student)
        joining.accept_invitation(student, user)
    except Refused as refusal:
        return render_form("classes/join.html", refusal, classroom=student.classroom, invited=student)
    return _welcome(user, student.classroom)


@blueprint.post("/classes/<row:class_id>/leave")
@login_required
def leave(class_id: int) -> ResponseReturnValue:
    joining.leave_class(joining.place_of(current_user.id, class_id) or abort(404))
    db.commit()
    flash("You have left the class. Your work is still yours.")
    return redirect(url_for(".index"))


def _signed_in() -> User | None:
    if current_user.is_authenticated:
        return db.get_one(User, current_user.id)
    if "password" not in request.form:
        raise Refused("login", "You were signed out. Sign in again to join.")
    return None


def _invited_account(student: Student) -> User:
    # The password may be tried on accounts with this address, and guesses are throttled by the form's address.
    if request.form["email"] != student.email:
        raise Refused("email", f"This invitation is for {student.email}.")
    return users.create_invited(student.email, request.form["name"], request.form["password"])


def _welcome(user: User, classroom: Classroom) -> ResponseReturnValue:
    if not current_user.is_authenticated:
        sign_in(user)
    db.commit()
    flash(f"You are in {classroom.name}.")
    return redirect(url_for(".index") if next_page() == "/" else next_page())
