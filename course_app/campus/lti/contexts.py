"""Linking a course of the LMS to a class, and keeping what its launches say about it. The caller commits."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import select

from course_app.accounts.models import User
from course_app.campus.lti.claims import COLUMNS_SCOPE, Launch, LmsCourse
from course_app.campus.lti.messages import Errand, message
from course_app.campus.lti.models import Context, Platform
from course_app.classes.classroom_models import Classroom, Role
from course_app.classes.classrooms import classes_taught_by
from course_app.classes.deadlines import zone_names
from course_app.platform.outbox.messages import post
from course_app.platform.storage.database import db, utc_now

ZONE_PARAMETER = "time_zone"
ROSTER_IS_FRESH = timedelta(hours=1)


def context_of(platform: Platform, launch: Launch) -> Context | None:
    if launch.course is None:
        return None
    key = {"platform_id": platform.id, "deployment": launch.deployment, "lms_id": launch.course.id}
    return db.scalar(select(Context).filter_by(**key))


def contexts_of(classroom: Classroom) -> Sequence[Context]:
    return db.scalars(select(Context).filter_by(class_id=classroom.id).order_by(Context.id)).all()


def linkable_classes(user: User) -> list[Classroom]:
    return [classroom for classroom, role, _ in classes_taught_by(user) if role == Role.INSTRUCTOR]


def zone_of(launch: Launch) -> str | None:
    """The instructor's own time zone, if the platform has put it in place of the variable."""
    zone = launch.parameter(ZONE_PARAMETER)
    return zone if zone in zone_names() else None


def link_class(platform: Platform, deployment: str, course: LmsCourse, classroom: Classroom) -> Context:
    context = Context(platform_id=platform.id, deployment=deployment, lms_id=course.id, class_id=classroom.id)
    context.title = course.usable_title
    db.add(context)
    db.flush()
    return context


def note_services(context: Context, launch: Launch) -> None:
    """Not every kind of launch names every service, so none is forgotten."""
    if launch.course:
        context.title = launch.course.usable_title
    if launch.grades and launch.grades.lineitems:
        context.columns_url, context.may_add_columns = launch.grades.lineitems, COLUMNS_SCOPE in launch.grades.scope
    if launch.roster:
        context.members_url = launch.roster.context_memberships_url
    is_stale = context.roster_asked_at is None or utc_now() - context.roster_asked_at > ROSTER_IS_FRESH
    if is_stale or launch.role in (Role.INSTRUCTOR, Role.ASSISTANT):
        ask_for_roster(context)


def ask_for_roster(context: Context) -> None:
    if context.members_url:
        context.roster_asked_at = utc_now()
        post(db, [message(Errand.ROSTER, context, context_id=context.id)])
