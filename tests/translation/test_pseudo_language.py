"""Every page, in a made-up language that has no Latin letters: any word that is left was not translated."""

import re
from functools import cache

import pytest
from bs4 import BeautifulSoup

from course_app.authoring.originals import original_entries, own_pages
from course_app.authoring.own_catalogues import SOURCES, entries_for
from course_app.course.loading import load_course
from course_app.course.translation.paths import new_po_path
from course_app.course.translation.translator import Translator
from course_app.platform import words
from graders.report import language
from graders.words.catalogues import Catalogues
from tests import test_access
from tests.classes import school
from tests.report.pseudo import latin_words, write_pseudo
from tests.workbench.small_course import write_course

class_of, taught, rival, submit = school.class_of, school.taught, school.rival, school.submit
people, values = test_access.people, test_access.values

NAMES = "Retry Lab HTTP Go Ctrl Canvas Moodle CSV EST EDT UTC English requests httpx urllib tenacity stamina"
TYPED_BY_USERS = "Networks Week Grace Instructor User xyzzy fetch No course"
NOT_WORDS = re.compile(r"\S+@\S+|https?://\S+|lms\.test|America/New_York|\b[0-9a-f]{8}\b|\b[A-Z0-9]{4}-[A-Z0-9]{4}\b")


@pytest.fixture
def course_folder(tmp_path):
    folder = write_course(tmp_path / "course")
    (folder / "lessons/README.md").write_text("# A small course\n\nIt has two lessons.\n")
    (folder / "lessons/glossary.md").write_text("# Glossary\n\n## Wait\n\nTime between attempts.\n")
    course = load_course(folder)
    for page in own_pages(course):
        write_pseudo(new_po_path(page.file.path, "ru"), original_entries(course, page, Translator("ru")))
    return folder


@pytest.fixture(autouse=True)
def pseudo_interface(tmp_path, monkeypatch):
    for module in (words, language):
        (folder := tmp_path / module.__name__).mkdir()
        write_pseudo(folder / "ru.po", entries_for(SOURCES[module.TRANSLATIONS]))
        monkeypatch.setattr(module.CATALOGUES, "of", cache(Catalogues.in_folder(folder).of))


def text_of(html):
    page = BeautifulSoup(html, "html.parser")
    for element in page.select("script, code, pre, kbd, textarea, #time_zone, datalist"):
        element.decompose()
    attributes = ("aria-label", "title", "placeholder", "alt", "data-confirm")
    labels = [element[name] for name in attributes for element in page.select(f"[{name}]")]
    return NOT_WORDS.sub("", " ".join([page.get_text(" "), *labels]))


def test_no_page_has_an_untranslated_word(app, people, values, client_for):
    known, left, pages = latin_words(f"{NAMES} {TYPED_BY_USERS}"), {}, 0
    for person in ("visitor", "learner", "own instructor"):
        client = client_for(people[person]) if people[person] else app.test_client()
        for rule, method in test_access.routes(app):
            if method != "GET":
                continue
            path = rule.build({name: values[name] for name in rule.arguments})[1]
            response = client.get(path, headers={"Accept-Language": "ru"})
            if response.mimetype == "text/html" and not response.location:
                pages += 1
                if found := latin_words(text_of(response.text)) - known:
                    left[path] = found
    assert not left, str(left)
    assert pages > 60
