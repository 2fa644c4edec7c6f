"""`retrylab user`: accounts, for the operator. Only the link or the token goes to standard output."""

import click

from course_app.accounts.addresses import present_and_displaced, user_with
from course_app.accounts.links import password_link
from course_app.accounts.models import User
from course_app.accounts.tokens import issue_api_token
from course_app.accounts.users import create_vouched
from course_app.cli import CannotRun
from course_app.cli.site import open_site
from course_app.platform.storage.database import db

account_id = click.option("--id", "user_id", type=int, help="An account that lost this address, and has no other yet.")


@click.group()
def user() -> None:
    """Add accounts, reset passwords and issue API tokens."""


@user.command()
@click.argument("email")
@click.option("--instructor", is_flag=True, help="The account may create classes.")
@click.option("--operator", is_flag=True, help="An instructor who sees the whole queue, as the site's first one does.")
@click.option("--name", help="Default: the address up to the @.")
@click.option("--take-address", is_flag=True, help="Someone else has signed up with the address, and has work.")
def add(email: str, instructor: bool, operator: bool, name: str | None, take_address: bool) -> None:
    """Create an account, and print a one-time link that sets its password."""
    with open_site():
        displaced = user_with(email)
        added = create_vouched(email, name, is_instructor=instructor, is_operator=operator, take_address=take_address)
        _print_link(added)
        if displaced:
            click.echo(f"Someone had signed up with this address. Their account is now {displaced.email}.", err=True)


@user.command()
@click.argument("email")
@account_id
def reset(email: str, user_id: int | None) -> None:
    """Print a one-time link that sets a new password."""
    with open_site():
        _print_link(_find(email, user_id))


@user.command()
@click.argument("email")
@account_id
def token(email: str, user_id: int | None) -> None:
    """Print a new API token."""
    with open_site():
        secret = issue_api_token(_find(email, user_id), "Issued by the operator")
        db.commit()
        click.echo(secret)


def _print_link(user: User) -> None:
    link = password_link(user)
    db.commit()
    click.echo(link)


def _find(email: str, user_id: int | None) -> User:
    candidates = present_and_displaced(email)
    if user := next((each for each in candidates if each.id == user_id), None) if user_id else user_with(email):
        for other in (each for each in candidates if each.former_email and user_id is None):
            click.echo(f"For {other.name}, whose account had this address before, add --id {other.id}.", err=True)
        return user
    former = "".join(f"\n  --id {each.id}  {each.name}" for each in candidates)
    if former:
        raise CannotRun(f"Choose one of the accounts that have or had this address:{former}")
    raise CannotRun(f"No account has the address {email}.")
