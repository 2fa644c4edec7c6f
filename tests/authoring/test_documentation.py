"""The examples in the authors' pages are run as a reader would run them."""

import re
import shlex
import subprocess

import pytest

from course_app.authoring.checking import prove
from course_app.authoring.lesson_proof import shows
from course_app.course.loading import load_course
from tests.course.writing import DOCS, course_of, exercise, fences, reference_course
from tests.fixtures.site import RETRYLAB

# A fenced block, with the file that the sentence before it names.
STEP = re.compile(r"(?:(Add this to )?`([^`\n]+)`:\n\n)?^(`{3,})(\w+)\n(.*?)^\3$", re.MULTILINE | re.DOTALL)

# For each complete example of a checks.py in the docs, by its first check's name: an answer that passes it.
ANSWERS = {
    "yields_each_step": """
        def answer(step, value):
            while True:
                yield value
                value = step(value)
    """,
    "fails_over": """
        import contextlib, requests
        def answer(urls):
            for url in urls:
                with contextlib.suppress(requests.ConnectionError):
                    return requests.get(url).json()
    """,
    "counts_each_call": """
        def answer(db):
            with db:
                return db.execute("UPDATE counter SET n = n + 1 RETURNING n").fetchall()[0][0]
    """,
    "retries_what_is_temporary": """
        import time, requests
        def answer(url):
            for attempt in range(3):
                try:
                    response = requests.get(url, timeout=5)
                    response.raise_for_status()
                    return response.json()
                except requests.RequestException as error:
                    if attempt == 2 or getattr(error.response, "status_code", 429) not in (429, 503):
                        raise
                time.sleep(1)
    """,
    "keeps_count": """
        class answer:
            count = 0
            def add(self, amount): self.count += amount; return self.count
            def up(self): return self.add(1)
            def down(self): return self.add(-1)
            def reset(self): return self.add(-self.count)
    """,
    "outlasts_three_faults": """
        import requests
        def answer(url):
            while True:
                try:
                    if (response := requests.get(url, timeout=5)).ok:
                        return response.json()
                except requests.RequestException:
                    pass
    """,
    "charges_once": """
        import requests
        def answer(url, amount):
            for _ in range(2):
                try:
                    return requests.post(url, headers={"Idempotency-Key": "one"}, timeout=5).json()["id"]
                except requests.ConnectionError:
                    pass
    """,
    "stops_when_cancelled": """
        import requests
        def answer(url, cancelled):
            while not requests.get(url, timeout=5).ok and not cancelled.wait(1):
                pass
    """,
    "two_at_once_make_one_user": """
        def answer(db, email):
            with db:
                db.execute("INSERT INTO users SELECT ? WHERE NOT EXISTS (SELECT 1 FROM users)", [email])
    """,
    "survives_a_kill": (DOCS.parent / "exercises/recover-after-crash/solution.py").read_text() + "answer = work\n",
}
WRONG_ANSWER = "import time\ndef answer(*arguments):\n    time.sleep(60)\n"


def test_the_tutorial_works_from_start_to_finish(tmp_path):
    folder, printed = tmp_path, ""
    for adding, name, _, language, text in STEP.findall((DOCS / "authoring.md").read_text(encoding="utf-8")):
        if language != "console":
            (path := folder / name).parent.mkdir(exist_ok=True)
            path.write_text(f"{path.read_text()}\n\n{text}" if adding else text)
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
            program, *arguments = shlex.split(command)
            if program == "cd":
                folder /= arguments[0]
                continue
            run = subprocess.run([*RETRYLAB, *arguments], cwd=folder, capture_output=True, text=True, timeout=120)
            printed = run.stdout
            assert shows(shown, printed) if shown else run.returncode == 0, f"{command}\n{printed}{run.stderr}"
    assert "no problems" in printed
    assert load_course(folder).exercises["find-user"].lesson_id == "missing-things"


def test_every_example_of_the_lesson_format_is_right(grader, tmp_path):
    course = load_course(reference_course(tmp_path))
    lesson = course.lessons["errors"]
    assert course.problems == ()
    assert [snippet.ending for snippet in lesson.snippets.values()] == ["returns", "raises", "hangs"]
    assert [quiz.kind for quiz in lesson.quizzes.values()] == ["one", "several", "typed", "one"]
    assert len(course.exercises["first-retry"].tasks["python"].hints) == 3
    assert prove(grader, lesson) == []


EXAMPLES = [text for page in ("checks.md", "generated-checks.md") for text in fences(page, "python")]


@pytest.mark.parametrize("checks", [text for text in EXAMPLES if "from graders import" in text])
def test_every_example_of_a_check_tells_right_from_wrong(grader, tmp_path, checks):
    name = re.search(r"^def (\w+)\(run", checks, re.MULTILINE)[1]
    course = course_of(tmp_path, exercise(checks=checks, starter=WRONG_ANSWER, solution=ANSWERS[name]))
    assert course.problems == ()
    assert prove(grader, course.exercises["double"]) == []
