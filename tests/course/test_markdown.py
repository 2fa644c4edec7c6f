import html
import re
from html.parser import HTMLParser
from urllib.parse import quote, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_app.course.highlighting import highlight, with_code
from tests.course.writing import QUIZ, course_of, html_of


def rendered(folder, text, **files):
    return html_of(course_of(folder, {"lessons/a.md": f"# Title\n\n{text}\n", **files}).lessons["a"])


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@given(
    st.text(st.characters(exclude_categories=["Cs"])),
    st.sampled_from(["python", "http", "json", "console", "sql", "pycon", "text", "no-such-language"]),
)
def test_highlighting_never_changes_the_text(code, language):
    assert html.unescape(re.sub("<.*?>", "", highlight(code, language))) == f"{code}\n"


@pytest.mark.parametrize(
    ("heading", "slug"),
    [
        ("Retry-After: two forms", "retry-after-two-forms"),
        ("What `raise_for_status()` does", "what-raise_for_status-does"),
        ("Тайм-ауты и повторы", "тайм-ауты-и-повторы"),
        ("重试与退避", "重试与退避"),
        ("ထပ်မံ ကြိုးစားခြင်း", "ထပ်မံ-ကြိုးစားခြင်း"),
    ],
)
def test_headings_can_be_linked_to_in_any_script(tmp_path, heading, slug):
    course = course_of(tmp_path, {"lessons/a.md": f"# Title\n## {heading}\n## {heading}\n[Go](#{slug}-1)"})
    assert course.problems == ()
    assert [section.slug for section in course.lessons["a"].sections[1:]] == [slug, f"{slug}-1"]
    assert f'<a href="/lessons/a#{quote(slug)}-1">' in html_of(course.lessons["a"])


@pytest.mark.parametrize("target", ["07-b.md#cap", "02-b.md#cap", "b.md#cap", "../lessons/b.md#cap", "/lessons/b#cap"])
def test_a_link_follows_the_id_whatever_the_number(tmp_path, target):
    assert 'href="/lessons/b#cap"' in rendered(tmp_path, f"[B]({target})", **{"lessons/07-b.md": "# B\n## Cap"})


def test_text_keeps_its_code_points_while_anchors_match_either_spelling(tmp_path):
    course = course_of(tmp_path, {"lessons/a.md": "# Title\n## Cafe\u0301\n[Go](#caf\u00e9)"})
    assert course.problems == ()
    assert ">Cafe\u0301<" in html_of(course.lessons["a"])


def test_comments_are_left_out(tmp_path):
    assert (
        rendered(tmp_path, "<!-- a\n\nsecret --> Next\n\nThis<!-- secret --> too") == "<p>Next</p>\n<p>This too</p>\n"
    )


def test_a_misplaced_quick_check_does_not_show_its_answers(tmp_path):
    nested = "\n".join(f"> {line}" for line in QUIZ.splitlines())
    lesson = course_of(tmp_path, {"lessons/a.md": f"# Title\n\n> [!NOTE]\n{nested}"}).lessons["a"]
    assert "grass" not in html_of(lesson) + lesson.sections[0].text


MARKUP = [
    *[
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "<svg onload=alert(1)>",
        "<!--",
        "-->",
        "\n",
        "\n\n",
    ],
    *["[x](javascript:alert(1))", "[x](JaVa&#83;cript:alert(1))", "<javascript:alert(1)>", "[x](<java\tscript:a>)"],
    *["[x](data:text/html,a)", "![x](data:image/svg+xml,a)", "[x]: vbscript:a\n", "[x]", "[x](blob:a)", "[x](//["],
    *['![" onerror="a](a.png "\\" onload=\\"a")', '```"><script>\n', "```\n", "# ", "> ", "- [x] ", "> [!NOTE]\n"],
    *["| a |\n|:-:|\n", "> [!QUIZ] a\n", "```python run\n", "```output\n", "[x](%00.png)", "---\n", "    "],
    *["<details ontoggle=a open>", "</details>", "<a href='javascript:a'>", "<a href=data:a>", "</a>", "<p style=a>"],
    *["$\\href{javascript:a}{b}$", "$\\text{<script>}$", "$\\style{a}{b}$", "$$", "[^a]", "\n[^a]: ", "<table><td>"],
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(MARKUP), max_size=8))
def test_no_markup_can_run_script_or_break_the_loader(tmp_path_factory, pieces):
    for tag, attributes in Tags(rendered(tmp_path_factory.getbasetemp() / "markup", "".join(pieces))).found:
        assert tag not in ("script", "svg", "iframe", "object", "style")
        assert not [name for name in attributes if name.startswith("on") or name == "style"]
        for address in filter(None, map(attributes.get, ("href", "src"))):
            assert urlsplit(address).scheme in ("", "http", "https", "mailto")


def test_reading_time_counts_scripts_without_spaces(tmp_path):
    course = course_of(tmp_path, {"lessons/en.md": "# A\n" + "retry " * 1000, "lessons/zh.md": "# B\n" + "重试" * 1000})
    assert [lesson.minutes for lesson in course.lessons.values()] == [5, 5]


def test_backticks_in_plain_text_become_code_and_the_rest_stays_text():
    assert with_code("<b> `a < b` and ` alone") == "&lt;b&gt; <code>a &lt; b</code> and ` alone"
