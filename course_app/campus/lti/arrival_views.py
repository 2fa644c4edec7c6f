"""What follows an accepted launch: signing in, linking a class, choosing a link, and arriving at the right page."""

from functools import partial
from typing import Any

import msgspec
from flask import Blueprint, abort, after_this_request, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import update
from sqlalchemy.exc import IntegrityError

from course_app.accounts.logins import browser_login_required, current_user
from course_app.accounts.models import User
from course_app.campus.identities.claims import sign_in_with
from course_app.campus.lti import columns, contexts, handshake, links
from course_app.campus.lti.claims import Launch
from course_app.campus.lti.enrolment import enrol_one
from course_app.campus.lti.models import AcceptedLaunch, Context
from course_app.classes.assignments import assignments_of
from course_app.classes.classroom_models import Role
from course_app.classes.classrooms import create_class
from course_app.classes.models import Assignment
from course_app.classes.staff import role_in
from course_app.course.current import current_course
from course_app.platform.forms.refusals import Refused, form_on
from course_app.platform.security import allow_forms_to_leave
from course_app.platform.storage.database import db, utc_now
from course_app.platform.words import say
from graders.words.templates import translatable

blueprint = Blueprint("lti_arrival", __name__, url_prefix="/lti/launch/<state>")

NO_CLASS_YET = translatable(
    "Your instructor has not opened Retry Lab from this course yet. You can start: your work is kept. "
    "Once they have, open the link in your LMS again."
)


@blueprint.get("")
def enter(state: str) -> ResponseReturnValue:
    try:
        handshake.resume(state)
        try:
            page = _sign_in_and_arrive(state)
        except IntegrityError:  # Another launch made the same account or class at the same moment, and now it is there.
            db.rollback()
            page = _sign_in_and_arrive(state)
    except Refused as refusal:
        abort(400, refusal.message)
    db.commit()
    after_this_request(partial(handshake.end, state))
    return redirect(page)


@blueprint.get("/class")
@browser_login_required
def choose_class(state: str) -> ResponseReturnValue:
    _, launch = _own_launch(state)
    classes = contexts.linkable_classes(current_user)
    return render_template(
        "lti/choose_class.html", lms_course=launch.course, zone=contexts.zone_of(launch), classes=classes
    )


@blueprint.post("/class")
@browser_login_required
@form_on(choose_class)
def link_class(state: str) -> ResponseReturnValue:
    (accepted, launch), form = _own_launch(state), request.form
    if launch.course and contexts.context_of(accepted.platform, launch) is None:
        if "class_id" in form:
            own = {str(each.id): each for each in contexts.linkable_classes(current_user)}
            classroom = own.get(form["class_id"]) or abort(404)
        else:
            classroom = create_class(form["name"], form["time_zone"], [current_user])
        contexts.link_class(accepted.platform, launch.deployment, launch.course, classroom)
    return redirect(_arrive(accepted, launch, db.get_one(User, current_user.id)))


@blueprint.get("/links")
@browser_login_required
def choose_link(state: str) -> ResponseReturnValue:
    classroom = _choosing_in(*_own_launch(state)).classroom
    assignments, lessons = assignments_of(classroom), current_course().lessons
    return render_template("lti/choose_link.html", classroom=classroom, assignments=assignments, lessons=lessons)


@blueprint.post("/links")
@browser_login_required
def add_link(state: str) -> ResponseReturnValue:
    context = _choosing_in(*_own_launch(state))
    if assignment := _chosen_assignment(context):
        columns.look_for_column(context, assignment)
    session.pop("lti_choosing", None)
    chosen: dict[str, Any] = {name: request.form.get(name) for name in ("assignment", "lesson")}
    return redirect(url_for(".return_link", state=state, **chosen))


@blueprint.get("/return")
@browser_login_required
def return_link(state: str) -> ResponseReturnValue:
    """With nothing chosen, the platform is told that the instructor has cancelled."""
    from course_app.campus.lti.keys import sign

    accepted, launch = _own_launch(state)
    chosen = []
    if assignment := _chosen_assignment(_choosing_in(accepted, launch)):
        chosen.append(links.link_to_assignment(assignment))
    elif (lesson_id := request.args.get("lesson")) is not None:
        chosen.append(links.link_to_lesson(lesson_id, (current_course().lessons.get(lesson_id) or abort(404)).title))
    reply = sign(links.reply_claims(accepted.platform, launch, chosen))
    db.commit()
    allow_forms_to_leave()
    return render_template("lti/return_link.html", settings=launch.deep_linking, reply=reply)


def _sign_in_and_arrive(state: str) -> str:
    # The write makes a second copy of this request wait, and then find the launch used.
    unused = update(AcceptedLaunch).filter_by(state=state, user_id=None).values(state=state)
    if (accepted := db.scalar(unused.returning(AcceptedLaunch))) is None:
        raise Refused(None, say(handshake.EXPIRED))
    launch = msgspec.convert(accepted.claims, Launch)
    user = sign_in_with(launch.claim(accepted.platform.issuer, launch.sub))
    accepted.user_id = user.id
    if launch.course and launch.role is Role.INSTRUCTOR and contexts.context_of(accepted.platform, launch) is None:
        # Someone whose address is another account's may want to join the two first, and link a class of that one.
        if contexts.linkable_classes(user) or (user.address is None and launch.email):
            return url_for(".choose_class", state=state)
        classroom = create_class(launch.course.usable_title, contexts.zone_of(launch) or "UTC", [user])
        contexts.link_class(accepted.platform, launch.deployment, launch.course, classroom)
        flash(
            say(
                "This course now has a class here. Its due dates follow {zone}: see its Settings.",
                zone=classroom.time_zone,
            )
        )
    return _arrive(accepted, launch, user)


def _arrive(accepted: AcceptedLaunch, launch: Launch, user: User) -> str:
    if (context := contexts.context_of(accepted.platform, launch)) is None:
        if launch.course:
            flash(say(NO_CLASS_YET), "info")
        return links.destination(launch, user, None, None)
    enrol_one(context, launch.claim(accepted.platform.issuer, launch.sub), launch.role, user)
    contexts.note_services(context, launch)
    if launch.asks_for_link:
        session["lti_choosing"] = [context.class_id, accepted.state]
        return url_for(".choose_link", state=accepted.state)
    if assignment := links.linked_assignment(context, launch):
        columns.note_column(context, assignment, launch)
    return links.destination(launch, user, context, assignment)


def _own_launch(state: str) -> tuple[AcceptedLaunch, Launch]:
    """Only an instructor's launch has pages of its own."""
    accepted = db.get(AcceptedLaunch, state) if state.isalnum() else None
    if not (accepted and accepted.user_id == current_user.id and accepted.expires_at > utc_now()):
        session.pop("lti_choosing", None)
        abort(404, say(handshake.EXPIRED))
    launch = msgspec.convert(accepted.claims, Launch)
    return (accepted, launch) if launch.course and launch.role is Role.INSTRUCTOR else abort(404)


def _choosing_in(accepted: AcceptedLaunch, launch: Launch) -> Context:
    context = contexts.context_of(accepted.platform, launch)
    if not (context and launch.asks_for_link and role_in(current_user, context.class_id) is Role.INSTRUCTOR):
        abort(404, say(handshake.EXPIRED))
    return context


def _chosen_assignment(context: Context) -> Assignment | None:
    if "assignment" not in request.values:
        return None
    own = {str(each.id): each for each in assignments_of(context.classroom)}
    return own.get(request.values["assignment"]) or abort(404, say("The class no longer has this assignment."))
