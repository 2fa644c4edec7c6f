"""`retrylab roster`: who is in a class. Only the invitations go to standard output."""

import sys
from collections.abc import Iterable
from typing import BinaryIO

import click

from course_app.campus.mail.letters import post_invitations
from course_app.classes.classroom_models import Student
from course_app.classes.classrooms import find_class
from course_app.classes.joining import remove_student
from course_app.classes.roster import (
    added_by,
    attach_vouched_accounts,
    import_roster,
    invitation_table,
    plan_import,
    student_with,
    students_of,
)
from course_app.classes.roster_cells import normal_domain
from course_app.classes.roster_file import MAX_BYTES, RosterRow, decode_roster, read_roster
from course_app.classes.sections import move_to_section
from course_app.cli import CannotRun
from course_app.cli.assignments import class_argument
from course_app.cli.site import open_site
from course_app.platform.settings import current_settings
from course_app.platform.spreadsheet import Cell, csv_text
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.templates import Plural, translatable
from graders.words.writing import paragraph

ADD_DOMAIN = translatable(
    "The roster has logins that are not addresses. Name their domain, as in: --domain example.edu"
)
_WILL_MAIL = Plural(
    "invitations", "The server will mail {invitations} invitation.", "The server will mail {invitations} invitations."
)


@click.group()
def roster() -> None:
    """Manage a class's roster. CLASS is a class's name or its join code."""


@roster.command("import")
@class_argument
@click.argument("file", type=click.File("rb"))
@click.option("--dry-run", is_flag=True, help="Show what would happen to each row, and change nothing.")
@click.option("--domain", default="", help="Completes logins that are not addresses, such as example.edu.")
@click.option("--no-mail", is_flag=True, help="On a site with mail, do not mail the new students their invitations.")
def import_file(class_name: str, file: BinaryIO, dry_run: bool, domain: str, no_mail: bool) -> None:
    """Add the students of an Excel or CSV file, and print the invitations of all who have not joined.

    Rows with errors are named and skipped, and the exit status is then 1.
    """
    with open_site():
        rows = _read_rows(decode_roster(file.read(MAX_BYTES + 1)), domain)  # It may wait for an answer.
        classroom = find_class(class_name)
        if dry_run:
            plan = plan_import(classroom, rows)
            steps = ([row.line, row.email, row.name, action] for row, action in plan.steps)
            print_csv([["line", "email", "name", "action"], *steps])
        else:
            plan = import_roster(classroom, rows)
            attach_vouched_accounts(classroom)
            if current_settings().mail_url and not no_mail:
                _mail_invitations(added_by(plan, classroom))
            db.commit()
            print_csv(invitation_table(students_of(classroom)))
        for row in plan.rows("error"):
            skipped = say("Skipped {row}.", row=repr(row.email or row.name))
            click.echo(paragraph([say("Line {line}:", line=str(row.line)), row.error, skipped]), err=True)
        if plan.needs_domain:
            click.echo(say(ADD_DOMAIN), err=True)
        click.echo(paragraph([say("Dry run, nothing saved:") if dry_run else "", plan.summary]), err=True)
        if plan.rows("error"):
            raise SystemExit(1)


@roster.command()
@class_argument
@click.option("--mail", is_flag=True, help="Also mail each of them their invitation.")
def invitations(class_name: str, mail: bool) -> None:
    """Print, as CSV, the invitation of everyone who has not joined."""
    with open_site():
        students = students_of(find_class(class_name))
        if mail and not current_settings().mail_url:
            raise CannotRun(say("--mail needs RETRYLAB_MAIL_URL, as the server has it."))
        if mail:
            _mail_invitations(students)
            db.commit()
        print_csv(invitation_table(students))


@roster.command()
@class_argument
@click.argument("email")
def remove(class_name: str, email: str) -> None:
    """Take a student out of the class. They keep their account and their work."""
    with open_site():
        remove_student(student_with(find_class(class_name), email))
        db.commit()


@roster.command()
@class_argument
@click.argument("name", metavar="SECTION")
@click.argument("emails", metavar="EMAIL...", nargs=-1, required=True)
def section(class_name: str, name: str, emails: tuple[str, ...]) -> None:
    """Put students in a section. An empty name takes them out of theirs."""
    with open_site():
        classroom = find_class(class_name)
        move_to_section(classroom, list({student_with(classroom, email) for email in emails}), name)
        db.commit()


def _read_rows(text: str, domain: str) -> list[RosterRow]:
    """Asks for the domain if no student can be imported without it. A script is told of the option instead."""
    rows = read_roster(text, domain and normal_domain(domain))
    if not (any(row.needs_domain for row in rows) and all(row.error for row in rows)):
        return rows
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise CannotRun(say(ADD_DOMAIN))
    answer = click.prompt(
        say("The logins are not addresses. Which domain completes them, such as example.edu?"), err=True
    )
    return read_roster(text, normal_domain(answer))


def print_csv(rows: Iterable[Iterable[Cell]]) -> None:
    click.echo(csv_text(rows).encode(), nl=False)  # UTF-8, whatever the locale of a cron job


def _mail_invitations(students: Iterable[Student]) -> None:
    click.echo(say(_WILL_MAIL, invitations=post_invitations(students)), err=True)
