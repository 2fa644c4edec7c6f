import subprocess

import polib
import pytest

from course_app.authoring.translation_proof import translation_problems
from course_app.course.loading import load_course
from course_app.course.translation.course import course_in
from graders.words.locales import reading_in
from tests.course.writing import embed, exercise, fill_in, html_of, translate, write

WAIT, CALL = "Wait for one second, and then ask the server again.", "Call `get` on **[this](#title)**."
LESSON = f"# Title\n\n{WAIT}\n\n{CALL}\n{embed('double')}"
CHECKS = """
    from graders import call, check, rules
    from shared import advice


    @check(calls=[call(3)])
    def doubles(run):
        assert run.result == 6, f"You made {rules.count(run.result, 'apple')}. {advice()}"
"""
POEDIT_HEADERS = {
    "Project-Id-Version": "",
    "POT-Creation-Date": "",
    "PO-Revision-Date": "",
    "Last-Translator": "",
    "Language-Team": "",
    "X-Generator": "Poedit 3.4",
    "X-Translated-By": "model",
}


@pytest.fixture
def course_folder(tmp_path):
    helper = {"shared.py": 'def advice():\n    return "Multiply it by two."\n'}
    folder = write(tmp_path / "course", {"lessons/1-a.md": LESSON} | exercise(checks=CHECKS) | helper)
    assert translate(folder, "ru").exit_code == 0
    return folder


@pytest.fixture
def lesson_po(course_folder):
    return course_folder / "lessons/1-a.ru.po"


@pytest.fixture
def exercise_po(course_folder):
    return course_folder / "exercises/double/ru.po"


def problems(folder):
    """Each with the line that it names."""
    found = translation_problems(load_course(folder))
    return [(each.path.read_text("latin-1").split("\n")[each.line - 1], each.message) for each in found]


def entries(path):
    return [(each.msgid, each.msgstr, each.previous_msgid, each.obsolete) for each in polib.pofile(str(path))]


def test_the_files_hold_what_a_reader_sees_and_gettext_accepts_them(course_folder, lesson_po, exercise_po):
    assert [each[0] for each in entries(lesson_po)] == ["Title", WAIT, CALL]
    originals = [each[0] for each in entries(exercise_po)]
    assert {"Double", "Write `double(number)`.", "Doubles", "{count} apple", "Multiply it by two."} < set(originals)
    subprocess.run(["msgfmt", "--check", "-o", "-", exercise_po], check=True, capture_output=True)
    assert problems(course_folder) == []


def test_the_command_says_what_is_left_and_a_second_run_changes_nothing(course_folder, lesson_po):
    before = fill_in(lesson_po, {"Title": "Заголовок"}).read_bytes()
    result = translate(course_folder, "ru", "a")
    assert result.output == "lessons/1-a.ru.po: 2 to translate\nTranslated into ru: 1 of 3 passages. Left to do: 2.\n"
    assert lesson_po.read_bytes() == before


def test_a_changed_original_becomes_fuzzy_and_a_removed_one_is_kept(course_folder, lesson_po):
    fill_in(lesson_po, {"Title": "Заголовок", WAIT: "Подождите."})
    changed = WAIT.replace("one second", "two seconds")
    write(course_folder, {"lessons/1-a.md": f"# Name\n\n{changed}"})
    assert [message for _, message in problems(course_folder)] == 2 * [
        "The original of this translation has changed or gone, so it is not shown."
    ]
    assert "1 to translate, 1 to review (fuzzy), 1 no longer used" in translate(course_folder, "ru").output
    after = [("Name", "", None, 0), (changed, "Подождите.", WAIT, 0), ("Title", "Заголовок", None, 1)]
    assert entries(lesson_po) == after
    assert problems(course_folder) == [
        ("#, fuzzy", "The original of this translation has changed, so it is not shown.")
    ]
    assert "Подождите" not in html_of(course_in(load_course(course_folder), "ru").lessons["a"])
    translate(course_folder, "ru")
    assert entries(lesson_po) == after

    write(course_folder, {"lessons/1-a.md": LESSON})
    assert "2 of 3" in translate(course_folder, "ru", "a").output
    assert problems(course_folder) == []


def test_a_file_from_a_translators_editor_works_and_keeps_its_layout(course_folder, exercise_po):
    fill_in(exercise_po, {"Double": "Удвоение", "Doubles": "Удваивает"}, **POEDIT_HEADERS)
    text = exercise_po.read_text() + '\n#, fuzzy\n#~| msgid "Older"\n#~ msgid "Old"\n#~ msgstr "Старое"\n'
    exercise_po.write_bytes(saved := text.replace("\n", "\r\n").encode("utf-8-sig"))
    course = course_in(load_course(course_folder), "ru")
    spec = course.exercises["double"].spec
    with reading_in("ru"):
        assert (course.exercises["double"].title, spec.title_of(spec.checks[0])) == ("Удвоение", "Удваивает")
    assert course.is_model_translated
    assert problems(course_folder) == []
    assert translate(course_folder, "ru").exit_code == 0
    assert exercise_po.read_bytes() == saved


@pytest.mark.parametrize(
    ("translation", "named"),
    [
        ("Вызов `post` на **[этом](#title)**.", "lacks the code `get`, and adds the code `post`"),
        ("Вызов `get` на **[этом](#другое)**.", "lacks a link to #title"),
        ("Вызов `get` на **[этом](#title).", "lacks **bold** text"),
        ("Вызов `get` на **[этом](#title)**.<br>", "adds the tag <br>"),
    ],
)
def test_check_names_changed_code_links_and_markup(course_folder, lesson_po, translation, named):
    fill_in(lesson_po, {CALL: translation})
    [(line, message)] = problems(course_folder)
    assert (line, named in message) == (f'msgid "{CALL}"', True)


@pytest.mark.parametrize(
    ("translations", "headers", "named"),
    [
        ({"Multiply it by two.": "Умножьте на {два}."}, {}, "placeholders"),
        ({"Multiply it by two.": "Умножьте на {."}, {}, "placeholders"),
        ({"Multiply it by two.": "Умножьте на `2`."}, {}, "backticks"),
        ({"{count} apple": ["{count} яблоко", "{count} яблока", ""]}, {}, "2 of the 3 forms"),
        ({"{count} apple": ["{n} яблоко", "{n} яблока", "{n} яблок"]}, {}, "which are: {count}"),
        ({}, {"Plural-Forms": "nplurals=3; plural=n +* 1;"}, "cannot be read"),
    ],
)
def test_check_names_broken_placeholders_and_plurals(course_folder, exercise_po, translations, headers, named):
    fill_in(exercise_po, translations, **headers)
    [(_, message)] = problems(course_folder)
    assert named in message


@pytest.mark.parametrize(
    ("added", "named"),
    [
        (b'msgid "a "b" c"', "cannot be read"),
        (b'msgid "open', "no closing quotation mark"),
        (b"<<<<<<< HEAD", "cannot be read"),
        (b'msgid "\xcf\xee"', "not UTF-8"),
        (b'msgid "Title"', "repeats"),
    ],
)
def test_a_damaged_file_is_named_and_left_as_it_is(course_folder, lesson_po, added, named):
    lesson_po.write_bytes(damaged := b'%b\n%b\nmsgstr ""\n' % (lesson_po.read_bytes(), added))
    [(line, message)] = problems(course_folder)
    assert (line, named in message) == (added.decode("latin-1"), True)
    result = translate(course_folder, "ru")
    assert (result.exit_code, named in result.stderr, lesson_po.read_bytes()) == (1, True, damaged)
    assert course_in(load_course(course_folder), "ru").lessons["a"].title == "Title"


def test_check_reports_a_file_that_no_page_uses_and_only_the_translations_named(retrylab, course_folder, lesson_po):
    lesson_po.with_name("gone.ru.po").write_text("")
    fill_in(lesson_po, {CALL: "Вызов."})
    assert "No page takes its translation from this file." in [message for _, message in problems(course_folder)]
    result = retrylab("check", "a")
    assert (result.returncode, result.stdout.count("lessons/1-a.ru.po:"), "gone" in result.stdout) == (1, 1, False)


def test_the_messages_of_test_files_are_extracted(tmp_path):
    files = {name: text for name, text in exercise().items() if "checks" not in name}
    tests = 'from solution import double\n\ndef test_two():\n    assert double(1) == 2, "Return two."\n'
    translate(write(tmp_path, files | {"exercises/double/test_double.py": tests}), "ru")
    assert "Return two." in [each[0] for each in entries(tmp_path / "exercises/double/ru.po")]


@pytest.mark.parametrize("arguments", [["../ru"], ["russian"], ["en"], ["ru", "nothing"]])
def test_a_wrong_tag_or_name_writes_nothing(course_folder, arguments):
    before = set(course_folder.rglob("*.po"))
    assert translate(course_folder, *arguments).exit_code == 2
    assert set(course_folder.rglob("*.po")) == before
