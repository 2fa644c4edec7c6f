"""The links that the LMS keeps: making one (Deep Linking), and finding what one that was opened leads to."""

import secrets
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import flash, url_for

from course_app.accounts.models import User
from course_app.campus.lti.claims import DEEP_LINKING, LTI, Launch
from course_app.campus.lti.columns import describe_column
from course_app.campus.lti.handshake import launch_url
from course_app.campus.lti.models import Context, Platform
from course_app.classes.assignments import assignment_titled
from course_app.classes.classroom_models import Role
from course_app.classes.coursework import grades_of
from course_app.classes.joining import student_of
from course_app.classes.models import Assignment
from course_app.classes.staff import role_in
from course_app.course.current import current_course
from course_app.platform.storage.database import db
from course_app.platform.words import say


def link_to_lesson(lesson_id: str, title: str) -> dict[str, Any]:
    return _link(title, {"lesson": lesson_id})


def link_to_assignment(assignment: Assignment) -> dict[str, Any]:
    column = {"lineItem": describe_column(assignment)} if assignment.possible else {}
    return _link(assignment.title, {"assignment": str(assignment.id)}) | column


def reply_claims(platform: Platform, launch: Launch, links: list[dict[str, Any]]) -> dict[str, Any]:
    data = launch.deep_linking.data if launch.deep_linking else None
    return {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_urlsafe(16),
        f"{LTI}message_type": "LtiDeepLinkingResponse",
        f"{LTI}version": "1.3.0",
        f"{LTI}deployment_id": launch.deployment,
        f"{DEEP_LINKING}content_items": links,
    } | ({} if data is None else {f"{DEEP_LINKING}data": data})


def linked_assignment(context: Context, launch: Launch) -> Assignment | None:
    """A link that was copied with its course names last term's assignment, so it leads to the one of the same title."""
    number = _named(launch, "assignment")
    assignment = db.get(Assignment, int(number)) if number.isdecimal() and len(number) <= 9 else None
    if assignment is None or assignment.class_id == context.class_id:
        return assignment
    return assignment_titled(context.classroom, assignment.title)


def destination(launch: Launch, user: User, context: Context | None, assignment: Assignment | None) -> str:
    """Always a path on this site."""
    role = role_in(user, context.class_id) if context else None
    if assignment:
        return _page_of(assignment, user, role)
    if (lesson := _named(launch, "lesson")) in current_course().lessons:
        return url_for("reading.lesson", lesson_id=lesson)
    if lesson or (context and _named(launch, "assignment")):
        flash(
            say("This link leads to a lesson or an assignment that is not here. An instructor can link it again."),
            "warn",
        )
    path = urlsplit(launch.target or "").path
    if path.startswith(("/lessons/", "/exercises/")):
        return path
    if context and role in (Role.INSTRUCTOR, Role.ASSISTANT):
        return url_for("classes.teaching.students", class_id=context.class_id)
    return url_for("reading.outline")


def _link(title: str, target: dict[str, str]) -> dict[str, Any]:
    """Some platforms keep only the address of a link, and others only its parameters."""
    url = f"{launch_url()}?{urlencode(target)}"
    return {"type": "ltiResourceLink", "title": title, "url": url, "custom": target, "window": {"targetName": "_blank"}}


def _named(launch: Launch, name: str) -> str:
    return dict(parse_qsl(urlsplit(launch.target or "").query)).get(name) or launch.parameter(name)


def _page_of(assignment: Assignment, user: User, role: Role | None) -> str:
    """An assignment of one part opens at that part. The student's list shows any other, with its dates."""
    if role in (Role.INSTRUCTOR, Role.ASSISTANT):
        return url_for("classes.teaching.assignments", class_id=assignment.class_id)
    if (student := student_of(user.id, assignment.class_id)) is None:
        return url_for("reading.outline")
    parts = [url_for("workbench.exercise", exercise_id=key) for key in assignment.exercises]
    parts += [url_for("reading.lesson", lesson_id=key) for key in assignment.lessons]
    if len(parts) == 1 and any(each.assignment is assignment and each.has_opened for each in grades_of(student)):
        return parts[0]
    return url_for("classes.index", _anchor=f"assignment-{assignment.id}")
