"""`retrylab user`: accounts, for the operator. Only the link or the token goes to standard output."""

import click

from course_app.accounts.links import password_link
from course_app.accounts.models import User
from course_app.accounts.tokens import issue_api_token
from course_app.accounts.users import create_vouched, users_with, vouched_user
from course_app.cli import CannotRun
from course_app.cli.site import open_site
from course_app.platform.storage.database import db

account_id = click.option("--id", "user_id", type=int, help="Which account, if several share the address.")


@click.group()
def user() -> None:
    """Add accounts, reset passwords and issue API tokens."""


@user.command()
@click.argument("email")
@click.option("--instructor", is_flag=True, help="The account may create classes.")
@click.option("--operator", is_flag=True, help="An instructor who sees the whole queue, as the site's first one does.")
@click.option("--name", help="Default: the address up to the @.")
def add(email: str, instructor: bool, operator: bool, name: str | None) -> None:
    """Create an account, and print a one-time link that sets its password."""
    with open_site():
        added = create_vouched(email, name, is_instructor=instructor, is_operator=operator)
        if added.namesake:
            click.echo("Somebody has signed up with this address. Their account stays apart from this one.", err=True)
        _print_link(added)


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
    found = [candidate for candidate in users_with(email) if user_id in (None, candidate.id)]
    if not found:
        raise CannotRun(f"No account has the address {email}{f' and the id {user_id}' if user_id else ''}.")
    if len(found) == 1:
        return found[0]
    if vouched := vouched_user(email):
        return vouched
    choices = "".join(f"\n  --id {each.id}  {each.name}, created {each.created_at:%Y-%m-%d}" for each in found)
    raise CannotRun(f"Several accounts have this address. Choose one:{choices}")
