"""`retrylab class`: classes, for the operator's scripts. CLASS is a class's name or its join code."""

import time

import click

from course_app.classes import assignments, classrooms, extensions, regrades, roster
from course_app.classes.deadlines import format_time
from course_app.classes.joining import join_link
from course_app.classes.models import Classroom
from course_app.cli import CannotRun
from course_app.cli.site import open_site
from course_app.grading.models import Regrade
from course_app.platform.storage.database import db
from graders.report.quantities import count

class_argument = click.argument("class_name", metavar="CLASS")


@click.group("class")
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
            raise CannotRun(f"There is already a class named {name}.")
        teachers = {classrooms.instructor_with(email) for email in emails} or classrooms.sole_instructor()
        classroom = classrooms.create_class(name, time_zone, teachers)
        db.commit()
        click.echo(join_link(classroom))
        if not teachers:
            click.echo("Nobody teaches it yet. Name someone with: retrylab class share CLASS EMAIL", err=True)


@classes.command("list")
def list_classes() -> None:
    """Print each class's join code, name, time zone and instructors, separated by tabs."""
    with open_site():
        for each in classrooms.all_classes():
            click.echo("\t".join([each.join_code, each.name, each.time_zone, ",".join(t.email for t in each.teachers)]))


@classes.command()
@class_argument
@click.argument("email")
def share(class_name: str, email: str) -> None:
    """Let an instructor teach the class."""
    with open_site():
        classrooms.add_teacher(classrooms.find_class(class_name), email)
        db.commit()


@classes.command()
@class_argument
@click.argument("title")
@click.argument("exercises", metavar="EXERCISE...", nargs=-1, required=True)
@click.option("--due", required=True, help='On the class\'s clocks: "2027-11-06 20:00", or a date for 23:59.')
def assign(class_name: str, title: str, exercises: tuple[str, ...], due: str) -> None:
    """Set an assignment, or change the one with this title."""
    with open_site():
        classroom = classrooms.find_class(class_name)
        existing = assignments.assignment_titled(classroom, title)
        saved = assignments.save_assignment(classroom, existing, title, due, exercises)
        db.commit()
        click.echo(f"{saved.title} is due {format_time(saved.due, classroom.time_zone)}.")


@classes.command()
@class_argument
@click.argument("title")
@click.argument("email")
@click.option("--days", type=int, help="Calendar days to add to the student's present due date.")
@click.option("--until", help="A due date of the student's own.")
@click.option("--withdraw", is_flag=True, help="First drop any extension that the student has.")
def extend(class_name: str, title: str, email: str, days: int | None, until: str | None, withdraw: bool) -> None:
    """Give one student more time for an assignment."""
    with open_site():
        classroom = classrooms.find_class(class_name)
        assignment = assignments.assignment_titled(classroom, title)
        if assignment is None:
            raise CannotRun(f"{classroom.name} has no assignment titled {title}.")
        student = roster.student_with(classroom, email)
        due = assignment.due
        if withdraw:
            extensions.withdraw_extension(assignment, student)
        if days is not None or until or not withdraw:
            due = extensions.grant_extension(assignment, student, days=days, until=until)
        db.commit()
        click.echo(f"{student.label} has until {format_time(due, classroom.time_zone)}.")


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
        outcomes = {"apply": "Applied.", "discard": "Discarded."}
        click.echo(
            outcomes.get(ending or "", "Nothing has changed. Run this again with --apply or --discard."), err=True
        )


def _print_preview(classroom: Classroom, regrade: Regrade) -> None:
    preview, changes = regrades.preview_for(classroom, regrade)
    if not preview.finished:
        click.echo(f"Waiting for the server to grade {count(preview.total - preview.done, 'submission')}.", err=True)
    while not preview.finished:
        db.commit()  # so that the next look sees what the workers have done since
        time.sleep(1)
        preview, changes = regrades.preview_for(classroom, regrade)
    for student, change in changes:
        times = change.passed_at_before, change.passed_at_after
        before, after = (f"passed {format_time(at, classroom.time_zone)}" if at else "not passed" for at in times)
        click.echo(f"{student.email}\t{before}\t{after}")
    click.echo(f"{count(len(changes), 'student')} would change; {count(preview.errors, 'grading error')}.", err=True)
