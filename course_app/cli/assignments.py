"""The commands of `retrylab class` that work on one assignment."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

from course_app.classes import assignments, extensions, sections
from course_app.classes.classroom_models import Classroom
from course_app.classes.classrooms import find_class
from course_app.classes.deadlines import format_time, parse_due, parse_window
from course_app.classes.entries import parse_attempts, parse_language, parse_points
from course_app.classes.grades import overrides
from course_app.classes.models import DEFAULT_POINTS, Assignment
from course_app.classes.roster import student_with
from course_app.cli import CannotRun
from course_app.cli.site import open_site
from course_app.platform.storage.database import db
from course_app.platform.words import say

class_argument = click.argument("class_name", metavar="CLASS")

# How to read each option of `assign` that is not a switch.
_READERS: dict[str, Callable[[str], object]] = {
    "opens": lambda text: parse_window(text, "")[0],
    "closes": lambda text: parse_window("", text)[1],
    "attempts": lambda text: parse_attempts(text, "attempts"),
    "language": parse_language,
    "late_penalty": lambda text: parse_points(text.removesuffix("%"), None, highest=100),
}


@click.command()
@class_argument
@click.argument("title")
@click.argument("exercises", metavar="[EXERCISE]...", nargs=-1)
@click.option("--due", required=True, help='On the class\'s clocks: "2027-11-06 20:00", or a date for 23:59.')
@click.option("--points", metavar="N", help=f"For each exercise and lesson. Default: {DEFAULT_POINTS:g}.")
@click.option("--lesson", "lessons", multiple=True, metavar="ID", help="Assign a lesson, and count its quick checks.")
@click.option("--opens", metavar="WHEN", help='A date alone means 00:00. "" takes the opening away.')
@click.option("--closes", metavar="WHEN", help='Nothing can be submitted after it. "" takes the closing away.')
@click.option("--attempts", metavar="N", help='The most submissions to each exercise. "" takes the limit away.')
@click.option("--late-penalty", metavar="PERCENT", help="Taken off what late work earns.")
@click.option("--language", metavar="python|go|any", help="The one that counts. Default: any.")
@click.option("--per-day/--flat", "is_penalty_daily", default=None, help="How the penalty is taken. Default: flat.")
@click.option("--all-or-nothing/--partial-credit", "is_all_or_nothing", default=None, help="Default: partial credit.")
@click.option("--hints/--no-hints", "has_hints", default=None, help="Default: hints.")
@click.option("--tutor/--no-tutor", "has_tutor", default=None, help="Default: the tutor.")
@click.option("--withhold-solutions/--show-solutions", "withholds_solutions", default=None, help="Default: withhold.")
def assign(
    class_name: str,
    title: str,
    exercises: tuple[str, ...],
    lessons: tuple[str, ...],
    due: str,
    points: str | None,
    **options: Any,
) -> None:
    """Set an assignment, or change the one with this title. Its points and rules stay unless an option names them."""
    with open_site():
        classroom = find_class(class_name)
        existing = assignments.assignment_titled(classroom, title)
        given = {name: value for name, value in options.items() if value is not None}
        given |= {name: read(given[name]) for name, read in _READERS.items() if name in given}
        rules = assignments.Rules.of(existing) if existing else assignments.Rules(parse_due(due))
        earlier = existing.points if existing else {}
        earlier_lessons = {key: each.points for key, each in existing.lessons.items()} if existing else {}

        def with_points(keys: tuple[str, ...], present: dict[str, float]) -> dict[str, float]:
            usual = next(iter(present.values()), DEFAULT_POINTS)
            return {key: present.get(key, usual) if points is None else parse_points(points, None) for key in keys}

        chosen = with_points(exercises, earlier), with_points(lessons, earlier_lessons)
        saved = assignments.save_assignment(
            classroom, existing, title, replace(rules, due=parse_due(due), **given), *chosen
        )
        db.commit()
        click.echo(say("{title} is due {time}.", title=saved.title, time=format_time(saved.due, classroom.time_zone)))


@click.command()
@class_argument
@click.argument("title")
@click.argument("section")
@click.option("--opens", default="", metavar="WHEN")
@click.option("--due", default="", metavar="WHEN")
@click.option("--closes", default="", metavar="WHEN")
def dates(class_name: str, title: str, section: str, **window: str) -> None:
    """Give a section its own dates for an assignment. With no option, it follows the class's again."""
    with open_site():
        classroom = find_class(class_name)
        sections.set_section_dates(classroom, find_assignment(classroom, title), section, **window)
        db.commit()


@click.command()
@class_argument
@click.argument("title")
@click.argument("email")
@click.option("--days", type=int, help="Calendar days to add to the student's present due date.")
@click.option("--until", help="A due date of the student's own.")
@click.option("--opens", default="", metavar="WHEN", help="An opening time of the student's own.")
@click.option("--closes", default="", metavar="WHEN", help="A later closing time.")
@click.option("--extra-attempts", default="", metavar="N", help="Submissions beyond the limit.")
@click.option("--withdraw", is_flag=True, help="First drop any extension or exception that the student has.")
def extend(
    class_name: str, title: str, email: str, days: int | None, until: str | None, withdraw: bool, **allowance: str
) -> None:
    """Give one student more time for an assignment. The options for window and attempts replace earlier ones."""
    with open_site():
        classroom = find_class(class_name)
        assignment, student = find_assignment(classroom, title), student_with(classroom, email)
        sets_allowance = withdraw or any(allowance.values())
        if withdraw:
            extensions.withdraw_extension(assignment, student)
        if days is not None or until or not sets_allowance:
            extensions.grant_extension(assignment, student, days=days, until=until)
        if sets_allowance:
            extensions.set_allowance(assignment, student, **allowance)
        due = extensions.present_terms(assignment, student).due
        db.commit()
        click.echo(say("{name} has until {time}.", name=student.label, time=format_time(due, classroom.time_zone)))


@click.command()
@class_argument
@click.argument("title")
@click.argument("email")
@click.option("--points", default="", metavar="N")
@click.option("--reason", default="", help="The student sees it.")
@click.option("--exercise", help="Default: the whole assignment.")
@click.option("--withdraw", is_flag=True, help="Let the student's work count again.")
def override(
    class_name: str, title: str, email: str, points: str, reason: str, exercise: str | None, withdraw: bool
) -> None:
    """Set one student's points by hand."""
    if not withdraw and not (points and reason):
        raise CannotRun(say("Give --points and --reason, or --withdraw."))
    with open_site():
        classroom = find_class(class_name)
        assignment, student = find_assignment(classroom, title), student_with(classroom, email)
        if withdraw:
            overrides.withdraw_override(assignment, student, exercise)
        else:
            overrides.set_override(assignment, student, exercise, points, reason)
        db.commit()


def find_assignment(classroom: Classroom, title: str) -> Assignment:
    if assignment := assignments.assignment_titled(classroom, title):
        return assignment
    raise CannotRun(say("{class_name} has no assignment titled {title}.", class_name=classroom.name, title=title))
