"""`retrylab class`: classes, for the operator's scripts. CLASS is a class's name or its join code."""

import time
from typing import BinaryIO

import click

from course_app.classes import classrooms, copying, regrades, roster, staff
from course_app.classes.assignments import assignments_of
from course_app.classes.classroom_models import Classroom, Role
from course_app.classes.deadlines import format_time
from course_app.classes.grades.code_archive import code_archive
from course_app.classes.grades.regraded import points_changed_by
from course_app.classes.joining import join_link
from course_app.cli import CannotRun
from course_app.cli.assignments import assign, class_argument, dates, extend, find_assignment, override
from course_app.cli.site import open_site
from course_app.grading.models import Regrade
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.locales import ENGLISH, reading_in
from graders.words.templates import Plural

_WAITING = Plural(
    "submissions",
    "Waiting for the server to grade {submissions} submission.",
    "Waiting for the server to grade {submissions} submissions.",
)
_WOULD_GO = Plural(
    "after", "{name} would go from {before} to {after} point.", "{name} would go from {before} to {after} points."
)
_WOULD_CHANGE = Plural("students", "{students} student would change", "{students} students would change")
_ERRORS = Plural("errors", "{errors} grading error", "{errors} grading errors")


@click.group("class", commands=[assign, dates, extend, override])
def classes() -> None:
    """Manage classes. CLASS is a class's name or its join code."""


@classes.command()
@click.argument("name")
@click.option("--instructor", "emails", multiple=True, metavar="EMAIL", help="Default: the site's only instructor.")
@click.option("--time-zone", default="UTC", show_default=True, help="For due dates, such as America/New_York.")
def add(name: str, emails: tuple[str, ...], time_zone: str) -> None:
    """Create a class, and print its join link."""
    with open_site():
        if classrooms.classes_named(name):
            raise CannotRun(say("There is already a class named {name}.", name=name))
        teachers = {staff.instructor_with(email) for email in emails} or classrooms.sole_instructor()
        classroom = classrooms.create_class(name, time_zone, teachers)
        db.commit()
        click.echo(join_link(classroom))
        if not teachers:
            click.echo(say("Nobody teaches it yet. Name someone with: retrylab class share CLASS EMAIL"), err=True)


@classes.command("list")
def list_classes() -> None:
    """Print each class's join code, name, time zone and instructors, separated by tabs."""
    with open_site():
        for each in classrooms.all_classes():
            click.echo("\t".join([each.join_code, each.name, each.time_zone, ",".join(t.email for t in each.teachers)]))


@classes.command()
@class_argument
@click.argument("email")
@click.option("--assistant", is_flag=True, help="As a teaching assistant, who needs no instructor's account.")
def share(class_name: str, email: str, assistant: bool) -> None:
    """Let an instructor teach the class, or someone assist in it."""
    with open_site():
        staff.add_staff(classrooms.find_class(class_name), email, Role.ASSISTANT if assistant else Role.INSTRUCTOR)
        db.commit()


@classes.command()
@class_argument
@click.argument("name")
@click.option("--first-due", required=True, metavar="DATE", help="The day on which the first assignment is now due.")
def copy(class_name: str, name: str, first_due: str) -> None:
    """Make a class for a new term, with the same assignments on shifted dates, and print its join link."""
    with open_site():
        if classrooms.classes_named(name):
            raise CannotRun(say("There is already a class named {name}.", name=name))
        original = classrooms.find_class(class_name)
        classroom = copying.copy_class(original, name, first_due, original.teachers)
        db.commit()
        click.echo(join_link(classroom))


@classes.command()
@class_argument
@click.argument("file", type=click.File("wb"))
@click.option("--assignment", "title", metavar="TITLE", help="Default: every assignment.")
def code(class_name: str, file: BinaryIO, title: str | None) -> None:
    """Write everyone's counted code to a zip, for JPlag or MOSS."""
    with open_site():
        classroom = classrooms.find_class(class_name)
        chosen = [find_assignment(classroom, title)] if title else assignments_of(classroom)
        file.write(code_archive(classroom, roster.students_of(classroom), chosen))


@classes.command()
@class_argument
@click.argument("exercise")
@click.option("--apply", "ending", flag_value="apply", help="Make the new verdicts count.")
@click.option("--discard", "ending", flag_value="discard", help="Forget the regrade.")
def regrade(class_name: str, exercise: str, ending: str | None) -> None:
    """Grade an exercise again, and print who would change. A server or worker must be running."""
    with open_site():
        classroom = classrooms.find_class(class_name)
        begun = regrades.begin_regrade(classroom, exercise)
        db.commit()
        if ending == "discard":
            regrades.discard_preview(begun)
        else:
            _print_preview(classroom, begun)
        if ending == "apply":
            regrades.apply_to_class(classroom, begun)
        db.commit()
        outcomes = {"apply": say("Applied."), "discard": say("Discarded.")}
        undecided = say("Nothing has changed. Run this again with --apply or --discard.")
        click.echo(outcomes.get(ending or "", undecided), err=True)


def _print_preview(classroom: Classroom, regrade: Regrade) -> None:
    preview, changes = regrades.preview_for(classroom, regrade)
    if not preview.finished:
        click.echo(say(_WAITING, submissions=preview.total - preview.done), err=True)
    while not preview.finished:
        db.commit()  # so that the next look sees what the workers have done since
        time.sleep(1)
        preview, changes = regrades.preview_for(classroom, regrade)
    for student, change in changes:
        times = change.passed_at_before, change.passed_at_after
        with reading_in(ENGLISH):  # Scripts read these columns.
            before, after = (f"passed {format_time(at, classroom.time_zone)}" if at else "not passed" for at in times)
        click.echo(f"{student.email}\t{before}\t{after}")
    points = points_changed_by(classroom, regrade)
    for student, old, new in points:
        click.echo(say(_WOULD_GO, name=student.label, before=old, after=new), err=True)
    affected = {student for student, *_ in (*changes, *points)}
    click.echo(f"{say(_WOULD_CHANGE, students=len(affected))}; {say(_ERRORS, errors=preview.errors)}.", err=True)
