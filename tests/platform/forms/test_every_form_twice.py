"""A term in which every POST is sent twice. A new route fails here until it is given a step."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from flask import request
from sqlalchemy import event, update

from course_app.accounts.models import Purpose
from course_app.campus.identities.models import Identity
from course_app.course.current import current_course
from course_app.grading.models import Submission
from course_app.grading.queue.worker import Worker
from course_app.platform.storage.database import db
from tests.campus.lti.stored import store_launch
from tests.classes import school
from tests.fixtures.forms import form_of
from tests.fixtures.rows import every_row
from tests.fixtures.site import PASSWORD, on_both_databases, who_is
from tests.grading.queue.fixtures import drain

submit = school.submit

# These have no effect to repeat: they answer a question and keep nothing.
KEEP_NOTHING = {
    "classes.teaching.preview_roster",
    "classes.teaching.preview_with_domain",
    "submissions.run",
    "tutor.ask",
}

# An LMS sends these, and a second copy of a launch is refused.
KEEP_NOTHING |= {"lti.login", "lti.launch"}


class Twice:
    """Sends each request twice, and notes its route."""

    def __init__(self, app, manner):
        self.app, self.manner, self.routes, self.commits, self.barrier = app, manner, set(), 0, None
        app.before_request(self._meet)
        event.listen(app.extensions["engine"], "commit", self._count)

    def form(self, browser, page, action=None, **entered):
        """Fills in a form of the page. Both copies must succeed, and leave the browser in the same state."""
        form = form_of(browser.get(page) if isinstance(page, str) else page, action)
        self.commits = 0
        first, second = self._send(browser, lambda tab: form.send(tab, **entered))
        assert first[0].status_code in (200, 302, 303), first[0].text
        assert self.commits == 1, form.action
        assert self._seen(*first) == self._seen(*second), form.action
        browser.set_cookie("retrylab", second[1])
        return second[0]

    def api(self, browser, path, table, body, **options):
        """Both copies must succeed, and add one row between them."""
        before = len(every_row()[table])
        replies = self._send(browser, lambda tab: tab.post(path, json=body, **options))
        assert [reply.status_code < 300 for reply, _ in replies] == [True, True], path
        assert len(every_row()[table]) == before + 1, path

    def _send(self, browser, send):
        def from_tab(cookie):
            (tab := self.app.test_client()).set_cookie("retrylab", cookie)
            return send(tab), tab.get_cookie("retrylab").value

        cookie = browser.get_cookie("retrylab").value
        if self.manner == "at once":
            self.barrier = threading.Barrier(2, timeout=60)
            with ThreadPoolExecutor(2) as pool:
                return list(pool.map(from_tab, [cookie, cookie]))
        first = from_tab(cookie)
        return first, from_tab(cookie if self.manner == "after a lost reply" else first[1])

    def _seen(self, reply, cookie):
        session = self.app.session_interface.get_signing_serializer(self.app).loads(cookie)
        return reply.status_code, reply.location, reply.text, session

    def _meet(self):
        """Both copies have looked for a receipt before either goes on."""
        if request.method == "POST" and request.endpoint not in KEEP_NOTHING:
            self.routes.add(request.url_rule.rule)
            if self.barrier:
                self.barrier.wait()

    def _count(self, _connection):
        self.commits += 1


def account(name):
    return {"name": name, "email": f"{name}@example.test", "password": PASSWORD}


def link_in(reply):
    return re.search(r"/(password|invitations)/\w+", reply.text)[0]


@on_both_databases
@pytest.mark.parametrize("manner", ["at once", "after a lost reply", "after the reply"])
def test_every_post_takes_effect_once(app, app_context, settings, grader, token_for, make_user, submit, manner):
    twice = Twice(app, manner)
    grace, zoe, al = (app.test_client() for _ in range(3))
    twice.form(grace, f"/setup/{token_for(None, Purpose.FIRST_INSTRUCTOR)}", **account("grace"))
    home = twice.form(grace, "/classes", name="Networks", time_zone="UTC").location

    twice.form(grace, f"{home}/settings", name="Nets")
    twice.form(grace, f"{home}/settings", "/code")
    colleague = make_user(is_instructor=True)
    twice.form(grace, f"{home}/settings", "/instructors", email=colleague.email)
    twice.form(grace, f"{home}/settings", f"/instructors/{colleague.id}/remove")
    typed = "Name,Email\nZoë,zoe@example.test\nAl,al@example.test"
    twice.form(grace, form_of(grace.get(f"{home}/roster")).send(grace, typed=typed), "/import")
    twice.form(grace, f"{home}/assignments/new", name="Week 1", due="2027-11-06", exercises="first-request")
    (week,), (zoes_line, als_line) = every_row()["assignments"], every_row()["students"]
    zoes_page, als_page = (f"{home}/students/{line.id}" for line in (zoes_line, als_line))
    twice.form(grace, f"{home}/assignments/{week.id}", name="Week one")

    twice.form(grace, zoes_page, "/invitation")
    twice.form(zoe, link_in(grace.get(zoes_page)), **account("zoe"))
    twice.form(al, f"/join/{every_row()['classes'][0].join_code}", **account("al"))
    twice.form(grace, home, "/match", pair=f"{every_row()['students'][-1].id}:{als_line.id}")
    twice.form(grace, als_page, "/unmatch")
    owner = account("al") | {"password": "the real owner's"}
    twice.form(app.test_client(), link_in(grace.get(als_page)), **owner)
    twice.form(al, "/account", "/address", email="not.al@example.test")
    twice.form(grace, zoes_page, f"/extensions/{week.id}", days=2)
    twice.form(grace, zoes_page, f"/extensions/{week.id}/delete")
    twice.form(zoe, link_in(twice.form(grace, zoes_page, "/reset")), password="a newer password")

    author = next(user for user in every_row()["users"] if user.id == who_is(zoe))
    submission = submit(author, "first-request")
    for action in (f"/run-again/{submission.id}", "/run-again"):
        submit(author, "first-request")  # The page offers to run them all only when there are several.
        db.execute(update(Submission).values(status="error"))
        db.commit()
        twice.form(grace, "/queue", action)
    work = {"exercise": "first-request", "code": "pass"}
    twice.api(zoe, "/api/submissions", "submissions", work, headers={"Idempotency-Key": "once"})
    twice.api(zoe, "/api/drafts/first-request/snapshots", "snapshots", {"code": "pass", "reason": "reset"})
    lesson = next(iter(current_course().lessons.values()))
    quiz = next(quiz for quiz in lesson.quizzes.values() if quiz.kind == "one")
    right = [number for number, choice in enumerate(quiz.choices) if choice.right]
    twice.api(zoe, f"/api/lessons/{lesson.id}/quizzes/{quiz.id}", "solved_quizzes", {"choices": right})
    worker = Worker(settings, grader)
    for action in ("/discard", "/apply"):
        drain(worker)
        preview = twice.form(grace, f"{home}/regrades").location
        drain(worker)
        twice.form(grace, preview, action)

    twice.form(grace, home, "/sections", student=zoes_line.id, new_section="Evening")
    twice.form(grace, f"{home}/assignments/{week.id}", attempts=9)
    twice.form(grace, f"{home}/assignments/{week.id}", "/sections", due="2027-11-08")
    twice.form(grace, zoes_page, f"/allowances/{week.id}", extra_attempts=1)
    twice.form(grace, zoes_page, f"/overrides/{week.id}", points=7, reason="Shown in person")
    twice.form(grace, zoes_page, f"/overrides/{week.id}/delete")
    twice.form(grace, f"{zoes_page}/exercises/first-request", "/comments", text="Why?")
    twice.form(zoe, f"{home}/submissions/{submission.id}", "/comments", text="Because.")
    twice.form(grace, f"{home}/assignments", "/student-view")
    twice.form(grace, f"{home}/settings", "/copy", name="Next term", first_due="2028-03-01")
    twice.form(grace, f"{home}/settings", "/assistants", email=colleague.email)
    twice.form(grace, zoes_page, "/assistant")

    launch = f"/lti/launch/{store_launch(app, SimpleNamespace(id=who_is(grace)))}"
    twice.form(grace, f"{launch}/class", class_id=home.rpartition("/")[2])
    twice.form(grace, f"{launch}/links", assignment=week.id)
    for action in ("/roster", "/retry", "/forget", "/unlink"):
        twice.form(grace, f"{home}/lms", action)

    twice.form(al, "/classes", "/leave")
    twice.form(grace, als_page, "/remove")
    twice.form(grace, f"{home}/assignments/{week.id}", "/delete")
    twice.form(grace, f"{home}/settings", "/delete", confirm="Nets")

    twice.form(al, "/account", "/sign-out")
    twice.form(al, "/sign-up", **account("bo"))
    twice.form(al, "/language", locale="en")
    twice.form(al, "/account", "/tokens", label="Laptop")
    twice.form(al, "/account", "/revoke")
    twice.form(al, "/account", "/password", current=PASSWORD, password="a newer password")
    twice.form(al, "/account", "/delete", confirm="a newer password")
    twice.form(al, "/sign-in", email="not.al@example.test", password=PASSWORD)
    twice.form(al, "/account/join", current=PASSWORD, email=make_user().email, password=PASSWORD)
    db.add(Identity(issuer="https://lms.test", subject="al", user_id=who_is(al)))
    db.commit()
    twice.form(al, f"/password/{token_for(make_user(), Purpose.PASSWORD)}", "/join", current=PASSWORD)
    assert who_is(al)

    posts = [rule for rule in app.url_map.iter_rules() if "POST" in rule.methods]
    assert twice.routes == {rule.rule for rule in posts if rule.endpoint not in KEEP_NOTHING}
