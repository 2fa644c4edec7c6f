"""`retrylab gradebook`: a class's grades as CSV."""

from typing import BinaryIO

import click

from course_app.classes.classrooms import find_class
from course_app.classes.gradebook import Gradebook, ungraded
from course_app.classes.roster import students_of
from course_app.cli.classes import class_argument
from course_app.cli.roster import print_csv
from course_app.cli.site import open_site
from course_app.platform.spreadsheet import csv_file
from graders.report.quantities import count


@click.command()
@class_argument
@click.option("--output", "-o", type=click.File("wb"), help="Write a file that Excel opens as UTF-8.")
def gradebook(class_name: str, output: BinaryIO | None) -> None:
    """Print a class's gradebook as CSV. CLASS is its name or its join code."""
    with open_site():
        classroom = find_class(class_name)
        table = Gradebook(classroom, students_of(classroom)).table()
        if output:
            output.write(csv_file(table))
        else:
            print_csv(table)
        waiting, errors = ungraded(classroom)
        if waiting:
            click.echo(f"This leaves out {count(waiting, 'submission')} still to be graded.", err=True)
        if errors:
            click.echo(f"This leaves out {count(errors, 'submission')} that could not be graded. See /queue.", err=True)
