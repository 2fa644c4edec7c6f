"""What a reader's classes keep from them: content that has not opened, hints, the tutor, solutions, and submitting.

Where several of their classes assign one thing, it is open as soon as one of them opens it.
"""

from collections.abc import Iterator

from flask import abort
from sqlalchemy import bindparam, exists, select

from course_app.accounts.logins import current_user
from course_app.accounts.models import User
from course_app.classes.assignments import assignments_of
from course_app.classes.classroom_models import Role, Student, Teacher
from course_app.classes.deadlines import format_time, late_from
from course_app.classes.grades.formula import count_submissions
from course_app.classes.grades.records import Records
from course_app.classes.models import Assignment, SectionDates
from course_app.classes.places import places_of, student_view
from course_app.classes.schedule import Schedule, last_moment
from course_app.classes.terms import Terms
from course_app.course.model import Course
from course_app.course.restrictions import Access, Restrictions
from course_app.platform.storage.database import db, utc_now
from course_app.platform.words import say
from graders.model.source import Language

_RESTRICTS = (
    Assignment.opens.is_not(None) | SectionDates.opens.is_not(None) | ~Assignment.has_hints | ~Assignment.has_tutor
)
_IS_RESTRICTED = select(
    exists(
        select(Student.id)
        .join(Assignment, Assignment.class_id == Student.class_id)
        .outerjoin(SectionDates)
        .where(Student.user_id == bindparam("user_id"), _RESTRICTS)
    )
)
_HAS_LANGUAGE = select(
    exists().where(
        Student.user_id == bindparam("user_id"),
        Assignment.class_id == Student.class_id,
        Assignment.language.is_not(None),
    )
)


def restrictions_of_reader(course: Course) -> Restrictions | None:
    """None for an instructor, who must see everything to be able to assign it."""
    user = current_user
    if not user.is_authenticated:
        return Restrictions()
    if student_view(user):
        return _restrictions(user, assisted=[])
    if user.is_instructor:
        return None
    # Most readers are restricted in nothing, and every page asks, so one query settles that.
    if not (course.has_private_pages or db.connection().scalar(_IS_RESTRICTED, {"user_id": user.id})):
        return Restrictions()
    roles = db.scalars(select(Teacher).filter_by(user_id=user.id)).all()
    if any(each.role == Role.INSTRUCTOR for each in roles):
        return None
    assisted = select(Assignment).where(Assignment.class_id.in_([each.class_id for each in roles]))
    return _restrictions(user, list(db.scalars(assisted).unique()) if roles else [])


def admit_submission(submission_id: int, exercise: str, language: Language) -> None:
    """Runs when a submission is stored but not committed, so of two at once the second counts the first."""
    places = list(_assigning(user := current_user, exercise))
    if not places or not all(assignment.has_window_or_limit for _, assignment in places):
        return
    for student, assignment in places:
        records = Records(db, student.classroom, [student], [assignment])
        terms = records.schedule.terms(student, assignment)
        counted, _, _ = count_submissions(assignment, terms, records.submissions[user.id][exercise])
        if any(result.submission_id == submission_id for result in counted):
            return
    abort(403, _why_not_submitted(assignment, terms, language))


def withhold_solutions(exercise: str) -> None:
    """Until nobody in the class can hand in work that counts in full, since students talk to each other."""
    for student, assignment in _assigning(current_user, exercise):
        zone = student.classroom.time_zone
        if assignment.withholds_solutions and utc_now() < late_from(last_moment(db, assignment), zone):
            names = {"title": assignment.title, "class_name": student.classroom.name}
            abort(403, say("The solutions open when {title} is over for everyone in {class_name}.", **names))
        if assignment.language:  # Otherwise a pass in the other language would give the answer away.
            grade = Records(db, student.classroom, [student], [assignment]).grade(student, assignment)
            if not grade.mark_for(exercise).passed_at and not grade.has_closed:
                language = assignment.language.capitalize()
                abort(403, say("The solutions open once you have passed in {language}.", language=language))


def assigned_languages(exercise: str) -> list[Language]:
    if not (student_view(current_user) or db.connection().scalar(_HAS_LANGUAGE, {"user_id": current_user.id})):
        return []  # One query settles it for most learners.
    return [assignment.language for _, assignment in _assigning(current_user, exercise) if assignment.language]


def _why_not_submitted(assignment: Assignment, terms: Terms, language: Language) -> str:
    title, zone = assignment.title, terms.zone
    if terms.opens and not terms.has_opened(utc_now()):
        return say("{title} opens {time}. This was not submitted.", title=title, time=format_time(terms.opens, zone))
    if terms.closes and terms.has_closed(utc_now()):
        return say("{title} closed {time}. This was not submitted.", title=title, time=format_time(terms.closes, zone))
    if assignment.language not in (None, language):
        wanted = str(assignment.language).capitalize()
        return say("{title} takes only {language}. This was not submitted.", title=title, language=wanted)
    limit = terms.attempts
    return say(
        "You have no submissions left: {title} allows you {limit}. This was not submitted.", title=title, limit=limit
    )


def _assigning(user: User, exercise: str) -> Iterator[tuple[Student, Assignment]]:
    for student in places_of(user):
        yield from ((student, each) for each in assignments_of(student.classroom) if exercise in each.exercises)


def _restrictions(user: User, assisted: list[Assignment]) -> Restrictions:
    """An assistant sees their classes' assignments before they open."""
    now, opened, unopened, running = utc_now(), [*assisted], list[Assignment](), list[Assignment]()
    for student in places_of(user):
        assignments = assignments_of(student.classroom)
        schedule = Schedule(db, student.classroom.time_zone, [student], assignments)
        for assignment in assignments:
            terms = schedule.terms(student, assignment)
            (opened if terms.has_opened(now) else unopened).append(assignment)
            if not terms.has_closed(now):
                running.append(assignment)
    return Restrictions(
        lessons=Access(*(frozenset(key for each in group for key in each.lessons) for group in (opened, unopened))),
        exercises=Access(_exercises(opened), _exercises(unopened)),
        without_hints=_exercises([each for each in running if not each.has_hints]),
        without_tutor=_exercises([each for each in running if not each.has_tutor]),
    )


def _exercises(assignments: list[Assignment]) -> frozenset[str]:
    return frozenset(exercise for assignment in assignments for exercise in assignment.exercises)
