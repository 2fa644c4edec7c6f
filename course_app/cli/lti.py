"""`retrylab lti`: the learning management systems that may launch the site."""

import click
from sqlalchemy import func, select

from course_app.accounts.links import site_url
from course_app.accounts.models import Purpose
from course_app.accounts.tokens import issue_token
from course_app.campus.lti.keys import public_keys, rotate_keys
from course_app.campus.lti.models import Context
from course_app.campus.lti.platforms import all_platforms, find_platform, save_platform
from course_app.cli.site import open_site
from course_app.platform.storage.database import db


@click.group()
def lti() -> None:
    """Connect an LMS, such as Canvas or Moodle."""


@lti.command()
@click.argument("issuer")
@click.option("--client-id", required=True, help="The id that the LMS gave this tool.")
@click.option("--deployment", "deployments", multiple=True, help="May be repeated.  [default: admit every deployment]")
@click.option("--auth-url", required=True, help="Where the LMS authenticates a launch.")
@click.option("--token-url", required=True, help="Where the LMS issues access tokens.")
@click.option("--jwks-url", required=True, help="Where the LMS publishes its keys.")
@click.option("--audience", help="Whom a request for an access token names.  [default: the token URL]")
def add(issuer: str, client_id: str, deployments: tuple[str, ...], **urls: str) -> None:
    """Register an LMS. For one that is registered, replace its addresses and add deployments."""
    with open_site():
        save_platform(issuer, client_id, deployments, **urls)
        public_keys()
        db.commit()
        click.echo(f"Registered {issuer}. The LMS needs these addresses:")
        for label, path in (("Login", "login"), ("Launch, redirect and deep linking", "launch"), ("Keys", "jwks")):
            click.echo(f"  {label}: {site_url()}/lti/{path}")


@lti.command()
def invite() -> None:
    """Print a one-time link with which an LMS registers itself."""
    with open_site():
        secret = issue_token(Purpose.LTI_REGISTRATION, None)
        db.commit()
        click.echo(f"{site_url()}/lti/register/{secret}")


@lti.command("list")
def list_platforms() -> None:
    """Print each LMS's issuer, client id, deployments and number of linked courses."""
    with open_site():
        for platform in all_platforms():
            courses = db.scalar(select(func.count()).where(Context.platform_id == platform.id))
            click.echo(f"{platform.issuer}\t{platform.client_id}\t{','.join(platform.deployments) or 'any'}\t{courses}")


@lti.command()
@click.argument("issuer")
@click.option("--client-id", help="Needed if the issuer is registered more than once.")
def remove(issuer: str, client_id: str | None) -> None:
    """Refuse an LMS's launches, and send it no more scores. Classes, accounts and work stay."""
    with open_site():
        db.delete(find_platform(issuer, client_id))
        db.commit()
        click.echo(f"Removed {issuer}.")


@lti.command("rotate-keys")
@click.option("--drop-all", is_flag=True, help="Withdraw every present key at once, because they may have leaked.")
def rotate(drop_all: bool) -> None:
    """Sign with the next key, publish a new one, and withdraw the oldest."""
    with open_site():
        rotate_keys(drop_all=drop_all)
        db.commit()
        click.echo("The keys are rotated. Each LMS fetches them by itself.")
