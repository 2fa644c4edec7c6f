# ruff: noqa: E501, RUF001
import ast
import base64
import re

import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_app.course.loading import load_course
from course_app.course.translation.comments import translate_comments
from course_app.course.translation.course import course_in
from course_app.course.translation.mermaid import translate_mermaid
from course_app.course.translation.translator import Translator
from tests.course.writing import QUIZ, course_of, exercise, fill_in, html_of, in_go, reference_course, translate, write


def translated(folder, files, translations, locale="ru"):
    write(folder, files)
    assert translate(folder, locale).exit_code == 0
    for path in folder.rglob("*.po"):
        fill_in(path, translations)
    return course_in(load_course(folder), locale)


def shouted(text):
    """A translation into capitals, which leaves code, addresses and markup alone."""
    pieces = re.split(r"(`[^`]*`|\]\([^)\s]*|<[^>]*>|\{\w*\}|\[\^\w+\]|\$[^$]+\$)", text)
    return "".join(piece if index % 2 else piece.upper() for index, piece in enumerate(pieces))


def translator_of(context, translations):
    entries = polib.POFile()
    entries.extend(polib.POEntry(msgctxt=context, msgid=key, msgstr=text) for key, text in translations.items())
    return Translator("ru", entries)


def test_every_word_of_the_reference_is_translated_and_nothing_else_changes(tmp_path):
    course = translated(reference_course(tmp_path), {}, shouted)
    original = load_course(tmp_path)
    lesson, before = course.lessons["errors"], original.lessons["errors"]
    task = course.exercises["first-retry"].tasks["python"]
    quizzes = [
        (each.question, each.explanation, *(c.html + c.explanation for c in each.choices))
        for each in lesson.quizzes.values()
    ]
    html = "".join([html_of(lesson), task.html, *task.hints, *map("".join, quizzes), course.glossary["jitter"].html])
    words = re.sub(r"(?s)<(code|math).*?</\1>|<[^>]*>|&\w+;", "", html)
    assert not re.findall("[a-z]+", words.replace("Warning", "", 1))  # The site words a callout's title.
    assert (lesson.title, lesson.part, lesson.language) == ("ERRORS AND RETRIES", "TALKING TO A SERVER", "ru")
    assert lesson.summary == before.summary.upper()
    assert b">CLIENT<" in course.translated_images["lessons/images/lost-response.svg"]
    assert re.findall(r'(?:id|href)="(.*?)"', html_of(lesson)) == re.findall(r'(?:id|href)="(.*?)"', html_of(before))
    assert (lesson.slugs, lesson.snippets, lesson.terms) == (before.slugs, before.snippets, before.terms)
    for key, quiz in before.quizzes.items():
        assert [(c.text, c.right) for c in quiz.choices] == [(c.text, c.right) for c in lesson.quizzes[key].choices]
        assert quiz.snippet == lesson.quizzes[key].snippet
    assert len(task.hints) == 3
    assert course.locales == original.locales == ("en", "ru")


def test_a_translation_changes_no_version(tmp_path):
    version = course_of(tmp_path, exercise()).exercises["double"].spec.version
    assert translated(tmp_path, {}, shouted).exercises["double"].spec.version == version


def test_each_locale_is_built_once_and_from_the_text_that_was_loaded(tmp_path):
    translated(tmp_path, {"lessons/a.md": f"# Title\n{QUIZ}"}, shouted)
    course = load_course(tmp_path)
    write(tmp_path, {"lessons/a.md": "# Another\n"})
    assert list(course_in(course, "ru-RU").lessons["a"].quizzes) == ["sky"]
    assert course_in(course, "ru-RU") is course_in(course, "ru")
    assert course_in(course, "en") is course_in(course, "my") is course


def test_a_missing_or_broken_passage_is_the_original_marked_with_its_language(tmp_path):
    text = "# Title\n\nKept.\n\nCall `get`.\n\n- Item\n\n![Picture](a.png)\n\n<details><summary>Why</summary>\n\nDone.\n\n</details>"
    files = {"lessons/a.md": text, "lessons/b.md": "# Other", "lessons/a.png": b""}
    course = translated(tmp_path, files, {"Call `get`.": "Вызовите `post`.", "Done.": "Готово."})
    html = html_of(lesson := course.lessons["a"])
    for marked in ("Kept.", "Call <code>get</code>.", "Item", "Why"):
        assert f'<span lang="en">{marked}</span>' in html
    assert '<figure lang="en">' in html
    assert "<p>Готово.</p>" in html
    assert (lesson.language, course.language_of(lesson.title, lesson), course.lessons["b"].language) == (
        "ru",
        "en",
        "en",
    )


@pytest.mark.parametrize(
    "attack",
    [
        "<script>alert(1)</script>",
        '<b onclick="alert(1)">x</b>',
        "[x](javascript:alert(1))",
        "</b></div><b>",
        "![x](//e.test/a.png)",
    ],
)
def test_a_translation_can_add_no_markup(tmp_path, attack):
    course = translated(tmp_path, {"lessons/a.md": "# T\n\nPlain.\n\nIn <b>bold</b>."}, lambda _: attack)
    assert set(re.findall(r"<[^>]*>", html_of(course.lessons["a"]))) <= {
        "<p>",
        "</p>",
        "<b>",
        "</b>",
        '<span lang="en">',
        "</span>",
    }


def test_rewrapping_and_renumbering_keep_a_translation(tmp_path):
    translated(tmp_path, {"lessons/1-a.md": "# T\n\nOne two.  Three\nfour."}, shouted)
    (tmp_path / "lessons/1-a.md").unlink()
    course = course_of(tmp_path, {"lessons/2-a.md": "# T\n\nOne\n  two.\nThree four."})
    assert html_of(course_in(course, "ru").lessons["a"]) == "<p>ONE TWO. THREE FOUR.</p>\n"


def test_text_that_the_languages_of_a_task_share_is_translated_once(tmp_path):
    task = "# T\n\nWrite <python>`double`</python><go>`Double`</go> now.\n\nBoth.\n\n<go>\nOnly Go.\n</go>\n"
    tasks = translated(tmp_path, exercise(task=task) | in_go(), shouted).exercises["double"].tasks
    assert (tmp_path / "exercises/double/ru.po").read_text().count("now.") == 1
    assert tasks["python"].text == "WRITE double NOW.\nBOTH."
    assert tasks["go"].text == "WRITE Double NOW.\nBOTH.\nONLY GO."


@pytest.mark.parametrize(
    ("locale", "titles", "order"),
    [
        ("ru", ["Яма", "Ёж", "ель"], "bca"),
        ("zh-Hans", ["重试", "超时", "幂等"], "bca"),
        ("de", ["Zeit", "Ärger", "bald"], "bca"),
    ],
)
def test_the_glossary_is_sorted_by_the_translated_term(tmp_path, locale, titles, order):
    files = {"lessons/a.md": "# T", "lessons/glossary.md": "# G\n## A\nOne.\n## B\nTwo.\n## C\nThree."}
    assert "".join(translated(tmp_path, files, dict(zip("ABC", titles, strict=True)), locale).glossary) == order


def test_a_course_shows_the_translations_of_its_base(tmp_path):
    files = {"lessons/1-a.md": "---\npart: Start\n---\n# First", "lessons/2-b.md": "# Second\n\nSee [it](1-a.md)."}
    translated(tmp_path / "base", files, shouted)
    own = {"lessons/README.md": "---\nextends: ../base\nlanguage: ru\nhide: [a]\n---\n# Курс", "lessons/c.md": "# Свой"}
    course = course_in(course_of(tmp_path / "own", own), "ru")
    assert [(each.title, each.part) for each in course.lessons.values()] == [("SECOND", "START"), ("Свой", "START")]
    assert html_of(course.lessons["b"]) == "<p>SEE IT.</p>\n"
    assert translate(tmp_path / "own", "de").exit_code == 0
    assert sorted(path.name for path in tmp_path.rglob("*.de.po")) == ["README.de.po", "c.de.po"]


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("**重试。**然后", "<strong>重试。</strong>然后"),
        ("先**“等待”**再*重试（一次）*吧", "先<strong>“等待”</strong>再<em>重试（一次）</em>吧"),
        ("用**`get`**发送", "用<strong><code>get</code></strong>发送"),
        ("请求失败\n后**重试**\n三次，\n`get`\n返回", "请求失败后<strong>重试</strong>三次，<code>get</code>\n返回"),
        ("one\ntwo, 2 * 重 * 3", "one\ntwo, 2 * 重 * 3"),
    ],
)
def test_chinese_needs_no_spaces(tmp_path, source, html):
    assert html_of(course_of(tmp_path, {"lessons/a.md": f"# T\n\n{source}"}).lessons["a"]) == f"<p>{html}</p>\n"


PYTHON = '''#!/usr/bin/env python
def fetch(url):
    """Get it
    once.

    Then stop."""
    # First line,
    # second line.
    query = (
        """not a docstring"""
    )
    return "# text"  # At the end.
'''
GO = 'package main\n\n//go:noinline\n// First line,\n// second line.\nfunc f() string { /* Then stop. */ return "// text" } //At the end.\n'
COMMENTS = ["Get it once.", "Then stop.", "First line, second line.", "At the end."]


def test_comments_and_docstrings_are_translated_in_place():
    words = dict(zip(COMMENTS, ["获取一次就够了", 'Скажите "стоп"', "Раз два три четыре", "Конец."], strict=True))
    assert translate_comments(PYTHON, "python", translator := translator_of("code", words)) == (
        PYTHON.replace("Get it\n    once.", "获取一次\n    就够了")
        .replace("Then stop.", 'Скажите "стоп" ')
        .replace("First line,\n    # second line.", "Раз два\n    # три четыре")
        .replace("At the end.", "Конец.")
    )
    assert [each.text for each in translator.passages] == COMMENTS
    assert translate_comments(GO, "go", translator) == (
        'package main\n\n//go:noinline\n// Раз два\n// три четыре\nfunc f() string { /* Скажите "стоп" */ return "// text" } // Конец.\n'
    )


@given(
    st.lists(st.sampled_from([*"a \n\r\"'\\#`重。\0\x0c\u2028", '"""', "*/", "\\N", "import os"]), max_size=12).map(
        "".join
    )
)
def test_no_translation_can_change_code_or_move_a_line(text):
    def shape(code):
        tree = ast.parse(code)
        docstring = tree.body[0].body.pop(0)
        return ast.dump(tree), docstring.end_lineno, [each.lineno for each in tree.body[0].body]

    translator = translator_of("code", dict.fromkeys(COMMENTS, text))
    assert shape(translate_comments(PYTHON, "python", translator)) == shape(PYTHON)
    go = translate_comments(GO, "go", translator)
    assert re.sub(r'("// text")|//.*|/\*.*?\*/', r"\1", go) == re.sub(r'("// text")|//.*|/\*.*?\*/', r"\1", GO)


@pytest.mark.parametrize(
    ("source", "labels"),
    [
        (
            "sequenceDiagram\n accDescr: Asks again\n participant S as Server\n loop each try\n Client->>S: Ask: now\n end\n Note over S: Busy\n",
            ["Asks again", "Server", "each try", "Ask: now", "Busy", "Client"],
        ),
        (
            'flowchart LR\n A[Send it] -->|failed| B{"Again?"}\n B -- never --> Stop\n style A fill:#fff\n',
            ["Send it", "failed", "Again?", "never", "Stop"],
        ),
        (
            'stateDiagram-v2\n state "Half open" as H\n [*] --> Closed\n Closed --> H: too many\n',
            ["Half open", "too many", "Closed"],
        ),
    ],
)
def test_the_labels_of_a_diagram_are_translated(tmp_path, source, labels):
    translate_mermaid(source, translator := Translator("ru"))
    assert [each.text for each in translator.passages] == labels
    words = {label: f'Я{index}; ("да")' for index, label in enumerate(labels)}
    lesson = translated(tmp_path, {"lessons/a.md": f"# T\n```mermaid\n{source}```"}, words).lessons["a"]
    svg = base64.b64decode(re.search('src="data:.*?,(.*?)"', html_of(lesson))[1]).decode()
    shown = re.sub(r"(?s)<style.*?</style>|<[^>]*>", "", svg).replace("&quot;", '"').replace(" ", "")
    assert [
        label for label in labels if words[label].replace(" ", "") not in shown or label.replace(" ", "") in shown
    ] == []


def test_a_translation_cannot_embed_an_exercise(tmp_path):
    link = "[this](../exercises/double/task.md)"
    course = translated(tmp_path, {"lessons/a.md": f"# T\n\nSee {link}."} | exercise(), {f"See {link}.": link})
    assert (course.lessons["a"].exercise_ids, "See" in html_of(course.lessons["a"])) == ((), False)
