"""`retrylab translate`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from course_app.authoring.originals import original_entries, own_pages
from course_app.authoring.selection import Selection, UnknownContent, select
from course_app.authoring.translating import Update, update_po_file
from course_app.cli import CannotRun
from course_app.cli.new import own_course
from course_app.course.loading import load_course
from course_app.course.problems import course_path
from course_app.course.translation.paths import is_tag, new_po_path
from course_app.course.translation.po_files import UnreadablePo
from course_app.course.translation.translator import Translator


@click.command()
@click.argument("locale", metavar="TAG")
@click.argument("names", metavar="[LESSON|EXERCISE]...", nargs=-1)
def translate(locale: str, names: tuple[str, ...]) -> None:
    """Write or update the .po files that translate the course into the language TAG, such as ru or zh-Hans.

    Keeps every translation that is there, and says how much is left. Exits with 1 if a file had to be left out.
    """
    if not is_tag(locale):
        raise CannotRun(f"{locale!r} is not a language tag. Write one such as ru, pt-BR or zh-Hans.")
    with redirect_stdout(sys.stderr):
        course = load_course(own_course())
    try:
        selection = select(course, names)
    except UnknownContent as error:
        raise CannotRun(str(error)) from error
    problems = [each for each in selection.own(course.problems) if each.path.is_relative_to(course.folder)]
    pages = [page for page in own_pages(course) if selection.holds(page.place) and page.file.text]
    if not pages and not problems:
        raise CannotRun("There is nothing to translate here. The pages of a base are translated in its own folder.")
    if pages and all(page.language == locale for page in pages):
        raise CannotRun(f"The text is already in {locale}.")

    readable = Selection(frozenset(page.place for page in pages))
    unread = [each for each in problems if not readable.holds(each.path)]
    updates = []
    for page in (page for page in pages if page.language != locale):
        path = course.po_paths[page.file.path].get(locale) or new_po_path(page.file.path, locale)
        try:
            updates.append(update_po_file(path, locale, original_entries(course, page, Translator(locale))))
        except UnreadablePo as error:
            unread.append(error.problem)
    for line in filter(None, (_what_is_left(each, course.folder) for each in updates)):
        click.echo(line)
    total, left = sum(each.passages for each in updates), sum(each.untranslated + each.fuzzy for each in updates)
    click.echo(f"Translated into {locale}: {total - left:,} of {total:,} passages. Left to do: {left:,}.")
    for problem in unread:
        click.echo(f"{problem.file(course.folder)}:{problem.line}: {problem.message} {problem.remedy}", err=True)
    sys.exit(1 if unread else 0)


def _what_is_left(update: Update, folder: Path) -> str:
    counts = {
        "to translate": update.untranslated,
        "to review (fuzzy)": update.fuzzy,
        "no longer used (kept at the end of the file)": update.set_aside,
    }
    listed = ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)
    return listed and f"{course_path(update.path, folder)}: {listed}"
