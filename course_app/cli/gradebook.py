"""`retrylab gradebook`: a class's grades as CSV."""

from typing import BinaryIO

import click

from course_app.classes.classrooms import find_class
from course_app.classes.gradebook import Gradebook, ungraded
from course_app.classes.grades.exports import Format, gradebook_table, left_out
from course_app.classes.roster import students_of
from course_app.classes.sections import check_section, in_section
from course_app.cli.assignments import class_argument, find_assignment
from course_app.cli.roster import print_csv
from course_app.cli.site import open_site
from course_app.platform.spreadsheet import csv_file
from course_app.platform.words import say
from graders.words.templates import Plural
from graders.words.writing import paragraph

_WAITING = Plural(
    "submissions",
    "This leaves out {submissions} submission still to be graded.",
    "This leaves out {submissions} submissions still to be graded.",
)
_ERRORS = Plural(
    "submissions",
    "This leaves out {submissions} submission that could not be graded. See /queue.",
    "This leaves out {submissions} submissions that could not be graded. See /queue.",
)


@click.command()
@class_argument
@click.option("--output", "-o", type=click.File("wb"), help="Write a file that Excel opens as UTF-8.")
@click.option(
    "--format", "kind", type=click.Choice(Format, case_sensitive=False), default="csv", help="Whose columns to write."
)
@click.option("--section", help="Only this section's students.")
@click.option("--assignment", "title", metavar="TITLE", help="Only this assignment's grades.")
def gradebook(class_name: str, output: BinaryIO | None, kind: Format, section: str | None, title: str | None) -> None:
    """Print a class's gradebook as CSV. CLASS is its name or its join code."""
    with open_site():
        classroom = find_class(class_name)
        if section:
            check_section(classroom, section)
        everyone, chosen = students_of(classroom), [find_assignment(classroom, title)] if title else None
        table = gradebook_table(Gradebook(classroom, in_section(everyone, section), chosen), everyone, kind)
        if output:
            output.write(csv_file(table))
        else:
            print_csv(table)
        omitted = {} if kind is Format.CSV else left_out(everyone)
        for student in in_section(omitted, section):
            omission = say("This leaves out {name} ({email}).", name=student.name, email=student.email)
            click.echo(paragraph([omission, omitted[student].message]), err=True)
        waiting, errors = ungraded(classroom)
        if waiting:
            click.echo(say(_WAITING, submissions=waiting), err=True)
        if errors:
            click.echo(say(_ERRORS, submissions=errors), err=True)
