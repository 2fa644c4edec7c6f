"""Sections of a class, and their own dates. A section is a name that some students share. The caller commits."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select

from course_app.accounts.rules import normal_name
from course_app.classes.classroom_models import Classroom, Student, lock_class
from course_app.classes.deadlines import check_order, parse_due, parse_window
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import update_grades
from course_app.classes.models import Assignment, SectionDates
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say


def sections_of(classroom: Classroom) -> list[str]:
    names = select(Student.section).filter_by(class_id=classroom.id).where(Student.section != "").distinct()
    return sorted(db.scalars(names), key=str.casefold)


def in_section(students: Iterable[Student], section: str | None) -> list[Student]:
    """Everyone, if no section is named."""
    return [student for student in students if not section or student.section == section]


def move_to_section(classroom: Classroom, students: Sequence[Student], section: str) -> None:
    """An empty name takes them out of their section."""
    lock_class(classroom.id)
    name = section.strip() and normal_name(section, field="section")
    name = next((known for known in sections_of(classroom) if known.casefold() == name.casefold()), name)
    for student in students:
        student.section = name
    update_grades(db, classroom.id, Cause.ROSTER, students=students)


def check_section(classroom: Classroom, section: str) -> None:
    if section not in sections_of(classroom):
        raise Refused(
            None,
            say(
                "No student of {class_name} is in a section named {section}.",
                class_name=classroom.name,
                section=repr(section[:100]),
            ),
        )


def set_section_dates(
    classroom: Classroom, assignment: Assignment, section: str, *, opens: str, due: str, closes: str
) -> None:
    """With all three empty, the section follows the class's dates again."""
    lock_class(classroom.id)
    if opens or due or closes:
        check_section(classroom, section)
        if not due:
            raise Refused("due", say("A section with its own dates needs a due date."))
        own_due, (own_opens, own_closes) = parse_due(due), parse_window(opens, closes)
        check_order(own_opens or assignment.opens, own_due, own_closes)
        dates = assignment.section_dates.setdefault(section, SectionDates(section=section, due=own_due))
        dates.opens, dates.due, dates.closes = own_opens, own_due, own_closes
    else:
        assignment.section_dates.pop(section, None)
    update_grades(db, classroom.id, Cause.ASSIGNMENT, assignment=assignment)
