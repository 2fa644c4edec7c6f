import html
import re

import pytest

from tests.course.writing import QUIZ, exercise, write


@pytest.fixture
def course_folder(tmp_path):
    files = {
        "lessons/1-latin.md": f"# Café\n\nJitter, in passing, and `<b>.*`.\n\n## Jitter\n\nSpread the crowd.\n{QUIZ}",
        "lessons/2-cyrillic.md": "---\nlanguage: ru\n---\n# Повторы\n\n- Ждите ответа дольше.\n"
        "- Ещё пять попыток, повторный тайм-аут и лимит.",
        "lessons/5-forms.md": "# Circuit breaker\n```\nretry(fuse)\n```\nIt stops a retry. `Retry-After`: sleep.\n"
        "\n| Status | Meaning |\n|---|---|\n| 429 | fuse |",
        "lessons/3-chinese.md": "# 退避\n\n请求失败后应该重\n试三次。给服务器设置等待时间\uff0c用timeout参数。",
        "lessons/4-burmese.md": "# မြန်မာ\n\nထပ်မံ\u200bကြိုးစားခြင်းသည်",
        "lessons/glossary.md": "# Glossary\n## Herd\nA crowd.",
    }
    return write(tmp_path / "course", files | exercise(task="# Double\n\nMultiply.\n\n## Hints\n\n1. Asterisk."))


def search(client, query):
    results = client.get("/search", query_string={"q": query}).text.partition('id="results"')[2].partition("</ol>")[0]
    return re.findall('href="(.*?)"', results), [
        html.unescape(text) for text in re.findall("<mark>(.*?)</mark>", results)
    ]


@pytest.mark.parametrize(
    ("query", "address", "marked"),
    [
        ("CAFE", "/lessons/latin", "Café"),
        ("<b>.*", "/lessons/latin", "<b>.*"),
        ("жДИТЕ", "/lessons/cyrillic", "Ждите"),
        ("ответы", "/lessons/cyrillic", "ответа"),
        ("重试\uff1f", "/lessons/chinese", "重试"),
        ("еще", "/lessons/cyrillic", "Ещё"),
        ("попытка", "/lessons/cyrillic", "попыток"),
        ("повторного", "/lessons/cyrillic", "повторный"),
        ("таймауты", "/lessons/cyrillic", "тайм-аут"),
        ("что такое лимиты?", "/lessons/cyrillic", "лимит"),
        ("timeouts", "/lessons/chinese", "timeout"),
        ("什么是timeout", "/lessons/chinese", "timeout"),
        ("重试", "/lessons/chinese", "重试"),
        ("ကြိုးစား", "/lessons/burmese", "ကြိုးစား"),
        ("ထပ်မံကြိုး", "/lessons/burmese", "ထပ်မံကြိုး"),
        ("multiply", "/exercises/double", "Multiply"),
        ("herd", "/glossary#herd", "Herd"),
    ],
)
def test_search_works_in_any_script(client, query, address, marked):
    assert search(client, query) == ([address], [marked])


@pytest.mark.parametrize(
    "query",
    [
        "circuit breakers",
        "circuit-breakers",
        "Retry-After?",
        "`retry-after`,",
        "retries",
        "stopped",
        "429s",
        "sleep()",
        "the breaker's",
        "What is a circuit breaker?",
        "how do I stop retrying...",
        "fuse",
    ],
)
def test_plurals_punctuation_and_questions_find_the_passage(client, query):
    assert search(client, query)[0] == ["/lessons/forms"]
    page = client.get("/search", query_string={"q": query}).text
    assert "1 result." in page
    assert "fuse" not in page.partition('id="results"')[2]  # The excerpt is prose.


def test_when_nothing_has_every_word_the_rarest_counts_most(client):
    assert search(client, "crowd multiply zebra")[0][0] == "/exercises/double"
    assert "some of them" in client.get("/search?q=crowd+zebra").text


@pytest.mark.parametrize("query", ["", "?", "- --", "a--b (((", "\\", "\0", "a-" * 100])
def test_odd_queries_are_answered(client, query):
    assert client.get("/search", query_string={"q": query}).status_code == 200


def test_a_heading_outranks_a_mention_and_every_word_must_occur(client):
    assert search(client, "what is jitter?") == search(client, "jitter")
    assert search(client, "jitter")[0] == ["/lessons/latin#jitter", "/lessons/latin"]
    assert search(client, "crowd jitter")[0] == ["/lessons/latin#jitter"]


@pytest.mark.parametrize("secret", ["grass", "Rayleigh", "Asterisk", "return"])
def test_answers_hints_and_solutions_cannot_be_found(client, secret):
    assert search(client, secret) == ([], [])


def test_the_query_stays_text_and_has_a_limit(client):
    assert "<script>x" not in client.get("/search", query_string={"q": '"><script>x'}).text
    assert client.get("/search", query_string={"q": "a" * 201}).status_code == 400


def test_a_chinese_question_is_cut_into_its_words(client):
    assert search(client, "服务器的请求如何重试") == (["/lessons/chinese"], ["请求", "重试", "服务器"])
