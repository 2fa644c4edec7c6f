"""Formulas, diagrams, footnotes, bare addresses and HTML."""

import base64
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from markupsafe import escape

from tests.course.writing import QUIZ, course_of, exercise, html_of, write


@pytest.fixture
def course_folder(tmp_path):
    return tmp_path / "course"


@pytest.fixture
def page(course_folder):
    """The HTML of a text, which must have no problems."""

    def page(text, **files):
        course = course_of(course_folder, {"lessons/a.md": f"# Title\n\n{text}\n", **files})
        assert course.problems == ()
        return html_of(course.lessons["a"])

    return page


@pytest.mark.parametrize(
    "text",
    [
        *["$5 and $10", "$5-$10, or $5/$10", "5$ or 10$", "US$5 and A$7", "from $5 to 10$", "$ x $", "价格$5,现在$3"],
        *["$HOME/$USER and ${A}-${B}", "$$ or $$$", "/orders/<id> of List<int>", "Bearer <your token>", "a < b > c"],
        *["checks.py and api.example.test", "ftp://example.org", "[^a-z] matches", "[^[^[^"],
    ],
)
def test_ordinary_text_stays_as_it_is(page, text):
    assert page(text) == f"<p>{escape(text)}</p>\n"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("It costs $5, and $a_1 * b_1$ more.", "$5, and <math"),
        ("等待$2^n$秒", "<msup><mn>2</mn><mi>n</mi></msup>"),
        ("$`a<b`$", "<mo>&lt;</mo>"),
        (r"\$x$ and `$y$`", "$x$ and <code>$y$</code>"),
        (r"$\text{a\_b<i>}$", "<mtext>a_b&lt;i&gt;</mtext>"),
        ("So:\n$$\nx\n$$", 'display="block"'),
        ("$$a$$ or $$b$$", "</math></span> or <span"),
        ("> $$\n> x\n> $$", 'display="block"'),
        ("```math\n\\begin{aligned}a&=b\\\\c&=d\\end{aligned}\n```", '<mtd columnalign="right"><mi>c</mi>'),
        ("See https://example.org/a_(b).", '<a href="https://example.org/a_(b)">https://example.org/a_(b)</a>.'),
        ("See www.example.org/a, now", '<a href="http://www.example.org/a">www.example.org/a</a>,'),
        ("<KBD>C</KBD> H<sub>2</sub><br/>", "<kbd>C</kbd> H<sub>2</sub><br>"),
        ("<details open>\n<summary>A &amp; B</summary>\n\n- *c*\n\n</details>", "<em>c</em></li>\n</ul>\n</details>"),
        ("<details><summary>A</summary>\n\n$x$ </details>", "</math> </p></details>"),
        ("<table><tr><td colspan=2>a<td>b</table>", '<td colspan="2">a</td><td>b</td>'),
        ('<p align="center"><img src="p.svg" alt="P" width=9></p>', 'src="/files/lessons/p.svg"'),
        ('<a name="here"></a> <a href="01-a.md#here">up</a>', '<a href="/lessons/a#here">up</a>'),
    ],
)
def test_it_is_shown_as_on_a_git_host(page, text, html):
    assert html in page(text, **{"lessons/p.svg": ""})


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a\n$\\foo x$", 4, "`\\foo`"),
        ("$x^$", 3, "cannot be read"),
        ("$$\\frac{1}$$", 3, "lacks a part"),
        ("${a$", 3, "braces"),
        ("$$\\begin{foo}a\\end{foo}$$", 3, "`foo`"),
        ("```mermaid\nsequenceDiagram\nA->>B hello\n```", 5, "cannot be drawn"),
        ("```mermaid\nnonsense\n```", 4, "cannot be drawn"),
        ("a[^1]", 3, "no footnote"),
        ("[^1]: Unused.", 3, "Nothing refers"),
        ("a[^1]\n\n[^1]: [b](gone.md)", 5, "no lesson"),
        ("<script>alert(1)</script>", 3, "`<script>` is not allowed"),
        ("<div>\n<b onclick=a>b</b></div>", 4, "`onclick`"),
        ("<details>\n\nText", 3, "never closed"),
        ("<b>one\n\ntwo", 3, "never closed"),
        ("</div>", 3, "closes nothing"),
        ('<img src="https://example.org/a.png" alt="A">', 3, "other sites"),
        ('<a href="javascript:a">b</a>', 3, "may not use"),
        (f"<details>\n{QUIZ}\n</details>", 5, "cannot stand here"),
    ],
)
def test_what_cannot_be_shown_is_reported(course_folder, text, line, words):
    [problem] = course_of(course_folder, {"lessons/a.md": f"# Title\n\n{text}\n"}).problems
    assert (problem.line, words in problem.message) == (line, True), problem


def test_a_diagram_is_an_image_whichever_thread_reads_it(page):
    def drawn(name):
        html = page(f"```mermaid\nsequenceDiagram\naccDescr: A <greeting>\nA->>{name}: hi\n```")
        assert 'alt="A &lt;greeting&gt;"' in html
        return base64.b64decode(re.search('base64,(.*?)"', html)[1]).decode()

    assert ">Сервер<" in drawn("Сервер")
    with ThreadPoolExecutor() as pool:
        assert ">Shop<" in pool.submit(drawn, "Shop").result()


def test_footnotes_are_numbered_as_they_are_used_and_link_both_ways(page):
    html = page("[^b]: Second[^c]\n\nOne[^A], two[^b], one[^a].\n\n[^a]: First\n[^c]: Third[^b]")
    assert re.findall(r'value="(\d)"><p>(\w+)', html) == [("1", "First"), ("2", "Second"), ("3", "Third")]
    ids = re.findall(' id="(.*?)"', html)
    assert len(ids) == len(set(ids))
    assert set(re.findall('href="#(.*?)"', html)) <= set(ids)


def test_a_hints_footnote_stays_with_the_hint(course_folder):
    task = "# T\n\nDo it.[^1]\n\n## Hints\n\n1. Try.[^2]\n2. Again.\n\n[^1]: Open\n[^2]: Secret\n"
    loaded = course_of(course_folder, exercise(task=task)).exercises["double"]
    shown = [re.findall("Open|Secret", html) for html in (loaded.tasks["python"].html, *loaded.tasks["python"].hints)]
    assert (shown, loaded.tasks["python"].summary) == ([["Open"], ["Secret"], []], "Do it.")


def test_only_a_page_that_uses_them_loads_their_styles(course_folder, client):
    files = {
        "lessons/plain.md": "# Plain\n[a](glossary.md#a) https://example.org <!-- b -->",
        "lessons/own.md": "# Own\n<details><summary>Findable</summary></details>",
        "lessons/term.md": "# Term\n[b](glossary.md#b)",
        "lessons/glossary.md": "# Glossary\n## A\nText\n## B\n$x$",
    }
    write(course_folder, files | exercise() | exercise("sum", task="# Sum\n$x$"))
    plain, others = (
        ["/", "/lessons/plain", "/exercises/double"],
        ["/lessons/own", "/lessons/term", "/glossary", "/exercises/sum"],
    )
    assert [path for path in plain + others if "prose-extras" in client.get(path).text] == others
    assert "/lessons/own" in client.get("/search?q=findable").text
