"""Nothing of a private lesson or exercise shows by any route, to anyone for whom it has not opened."""

import shutil

import pytest

from tests.classes.school import words
from tests.workbench.small_course import write_course

SECRET = "plugh"  # in every part of the exam and its lesson, but in no address

LESSON = f"""\
---
private: true
---
# Briefing {SECRET}

A [term](glossary.md#jargon) and [a file](notes.txt).

```python run
print("{SECRET}")
```

> [!QUIZ] ready
> Ready, {SECRET}?
>
> - [x] Yes.
> - [ ] No.
>   - Read on.

[Embedded](../exercises/embedded/task.md)
"""


@pytest.fixture
def course_folder(tmp_path):
    folder = write_course(tmp_path / "course")
    for name, heading in (("exam", "---\nprivate: true\n---\n"), ("embedded", "")):
        exercise = shutil.copytree(folder / "exercises/fetch", folder / "exercises" / name)
        (exercise / "task.md").write_text(
            f"{heading}# Task {SECRET}\n\nSee [this](data.txt).\n\n## Hints\n\n- {SECRET}\n"
        )
        (exercise / "data.txt").write_text(SECRET)
        for file in ("starter.py", "solution.py"):
            (exercise / file).write_text(f"# {SECRET}\n{(exercise / file).read_text()}")
    (folder / "lessons/00-briefing.md").write_text(LESSON)
    (folder / "lessons/notes.txt").write_text(SECRET)
    (folder / "lessons/glossary.md").write_text(f"# Glossary\n\n## Jargon\n\nIt means {SECRET}.\n")
    with (folder / "lessons/02-waiting.md").open("a") as public:
        public.write("\n[Later](../exercises/exam/task.md)\n")
    return folder


def everything_seen(app, client, class_id):
    """Each route's reply, with addresses and bodies that name the private content."""
    ids = {"lesson_id": "briefing", "quiz_id": "ready", "class_id": class_id}
    bodies = {
        "submissions.create": [{"exercise": "exam", "code": ""}],
        "submissions.run": [
            {"exercise": "exam", "code": "", "check": "none"},
            {"exercise": "exam", "code": "", "check": None, "faults": [{"kind": "reset"}]},
            {"lesson": "briefing", "snippet": "none"},
        ],
        "reading.answer": [{"choices": [0]}],
    }
    choices = {
        "exercise_id": ["exam", "embedded"],
        "lesson_id": ["briefing", "waiting", "asking"],
        "name": ["exercises/exam/data.txt", "exercises/embedded/data.txt", "lessons/notes.txt"],
    }
    seen = {}
    for rule in app.url_map.iter_rules():
        varied = next((name for name in choices if name in rule.arguments), "")
        for choice in choices.get(varied, [None]):
            path = rule.build({name: (ids | {varied: choice}).get(name, 1) for name in rule.arguments})[1]
            for method in rule.methods & ({"GET", "PUT", "POST"} if path.startswith("/api/") else {"GET"}):
                for number, body in enumerate(bodies.get(rule.endpoint, [None])):
                    query, key = {"q": "task briefing jargon"}, {"Idempotency-Key": "once"}
                    reply = client.open(path, method=method, json=body, query_string=query, headers=key)
                    seen[method, path, number] = reply.status_code, reply.get_data().decode(errors="replace")
                    reply.close()
    return seen


def leaks(seen):
    """The routes that show the secret, or that admit to knowing a private address."""
    is_private = ("/exam", "/embedded", "/briefing", "notes.txt", "/api/runs")
    return [
        request
        for request, (status, text) in seen.items()
        if SECRET in text
        or "has no snippet" in text
        or "has no visible check" in text
        or "Faults go ahead" in text
        or (status < 300 and (request[:2] == ("POST", "/api/submissions") or any(p in request[1] for p in is_private)))
    ]


def test_no_route_shows_private_content_before_it_opens(app, client, client_for, taught, learner, make_user):
    assistant, outsider, early = make_user(vouched=True), make_user(), make_user()
    taught.post("/assistants", email=assistant.email)
    taught.enrol(learner)
    page = taught.enrol(early)
    assert leaks(everything_seen(app, client_for(assistant), taught.id)) == []

    exam = taught.assign("2199-05-01", ["exam"], lessons="briefing", opens="2199-04-01")
    taught.post(f"{page}/allowances/{exam}", opens="2020-01-01")
    for reader in (client, client_for(outsider), client_for(learner)):
        assert leaks(everything_seen(app, reader, taught.id)) == []
    shown = {path for _, path, _ in leaks(everything_seen(app, client_for(early), taught.id))}
    assert shown >= {"/", "/search", "/glossary", "/lessons/waiting", "/api/drafts/exam", "/files/lessons/notes.txt"}
    assert shown >= {"/api/runs", "/api/submissions", "/api/tutor/exam", "/exercises/embedded", "/classes"}
    assert "/api/exercises/exam" in shown
    for staff in (client_for(assistant), taught.client):
        assert SECRET in staff.get("/exercises/exam").text


def test_the_lessons_that_a_reader_sees_are_numbered_without_gaps(client):
    assert "Lesson 1 of 2" in words(client.get("/lessons/asking"))


def test_a_mistake_in_the_front_matter_publishes_nothing(course_folder, request):
    (course_folder / "lessons/00-briefing.md").write_text(
        LESSON.replace("private: true", "summary: a: b\nPrivate: ture")
    )
    assert request.getfixturevalue("client").get("/lessons/briefing").status_code == 404


def test_viewing_as_a_student_shows_what_that_section_sees_until_it_ends(taught, learner):
    taught.enrol(learner)
    taught.post("/sections", student=taught.students()[0].id, new_section="Early")
    exam = taught.assign("2199-05-01", ["exam"], opens="2199-04-01")
    taught.post(f"/assignments/{exam}/sections", section="Early", opens="2020-01-01", due="2199-01-01")
    for section, status in (("Early", 200), ("", 404)):
        assert "as a student" in words(taught.post("/student-view", section=section))
        assert taught.client.get("/exercises/exam").status_code == status
    taught.get("/assignments")
    assert taught.client.get("/exercises/exam").status_code == 200
    assert len(taught.students()) == 1
