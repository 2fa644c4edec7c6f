"""The product's own sentences: each is marked for translation, and each shipped catalogue has them all."""

import ast
import re

import pytest
from jinja2 import Environment, nodes

from course_app.authoring.own_catalogues import SOURCES, entries_for
from course_app.platform import words
from course_app.platform.settings import PACKAGE
from graders.words.catalogues import Catalogue, forms_of, key_of, parse_po
from graders.words.locales import reading_in
from graders.words.templates import Plural

# What a translation must copy. `say_html` trusts the tags of these catalogues.
MARKUP = re.compile(r"`[^`]+`|</?[a-z][^<>]*>")
NAMES = {"Retry", "Lab", "HTTP", "Go", "Ctrl", "Canvas", "Moodle", "CSV", "LMS"}


@pytest.mark.parametrize("folder", SOURCES, ids=lambda folder: SOURCES[folder].name)
def test_each_catalogue_translates_every_sentence_and_keeps_its_markup(folder):
    wanted = {key_of(entry): entry for entry in entries_for(SOURCES[folder])}
    paths = sorted(folder.glob("*.po"))
    assert {"ru", "zh-Hans"} <= {path.stem for path in paths}
    for path in paths:
        po_file = parse_po(path.read_text())
        catalogue = Catalogue(po_file)
        assert catalogue.translations.keys() == wanted.keys(), f"Run `make translations`, and complete {path}."
        for entry in po_file.translated_entries():
            assert entry.occurrences == wanted[key_of(entry)].occurrences, "Run `make translations`."
            original = set(MARKUP.findall(entry.msgid_plural or entry.msgid))
            assert set(MARKUP.findall(forms_of(entry)[-1])) == original, entry.msgid
            assert all(set(MARKUP.findall(form)) <= original for form in forms_of(entry)), entry.msgid


def test_no_template_has_words_of_its_own():
    found = {}
    for path in PACKAGE.glob("**/templates/**/*.html"):
        parts = Environment().parse(path.read_text()).find_all(nodes.TemplateData)
        html = re.sub(r"(?s)<(pre|code|kbd|svg)\b.*?</\1>", "", " ".join(part.data for part in parts))
        labels = re.findall(r'(?:aria-label|placeholder|title|alt|data-confirm)="([^"]*)"', html)
        text = " ".join([re.sub(r"<[^>]*>|&\w+;|page-\w+|\w+-page", " ", html), *labels])
        if left := set(re.findall("[A-Za-z]{2,}", text)) - NAMES:
            found[path.name] = left
    assert found == {}


def test_no_script_has_a_sentence_that_is_not_said():
    found = []
    for path in (PACKAGE / "static/js").rglob("*.js"):
        code = re.sub(r"(?s)/\*.*?\*/|(?<!:)//[^\n]*|new Error\(.*?\)", "", path.read_text())
        code = re.sub(r'(?s)(say|sayAround|translatable)\("[^"]*"|(Plural|InContext)\(.*?"\)|"[^"\n]*":', "", code)
        found += [] if path.parent.name == "editor" else re.findall(r'["`][A-Z][a-z]+ [a-z][^"`\n]*["`]', code)
    assert found == []


def test_no_refusal_or_notice_is_a_bare_string():
    found = []
    for path in PACKAGE.rglob("*.py"):
        for call in (node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call)):
            if getattr(call.func, "id", None) in ("abort", "flash", "Refused"):
                texts = [ast.unparse(each) for each in call.args if isinstance(each, ast.Constant | ast.JoinedStr)]
                found += [(path.name, text) for text in texts if re.search("[a-z]+ [a-z]+", text)]
    assert found == []


@pytest.mark.parametrize(
    ("locale", "said"),
    [
        ("en", ["1 lesson", "3 lessons", "11 lessons", "21 lessons", "1,200 lessons"]),
        ("ru", ["1 урок", "3 урока", "11 уроков", "21 урок", "1\xa0200 уроков"]),
    ],
)
def test_plurals_and_numbers_are_as_the_locale_writes_them(locale, said):
    lessons = Plural("count", "{count} lesson", "{count} lessons")
    with reading_in(locale):
        assert [words.say(lessons, count=count) for count in (1, 3, 11, 21, 1200)] == said


def test_a_value_stays_text_in_a_sentence_with_markup():
    said = words.say_html("For <strong>{address}</strong>. This link works once.", address="<i>{address}")
    assert said.startswith("For <strong>&lt;i&gt;{address}</strong>")
