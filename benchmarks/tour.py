"""A visit to the routes that need no LMS, as their users would make it. It leaves the site much as it found it."""

import time
import uuid

from sqlalchemy import select

from benchmarks.grown_site import EXERCISE
from course_app.accounts.addresses import displace, user_with
from course_app.accounts.links import password_link
from course_app.accounts.models import Purpose, Token, User
from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.models import Assignment
from course_app.platform.storage.database import db
from tests.fixtures.site import PASSWORD


def tour(site, browser):
    """`browser()` gives a new visitor, who times each request that they make."""
    learner, teacher = browser(), browser()
    learner.post("/sign-in", email=site.students[-1].email, password=PASSWORD)
    teacher.post("/sign-in", email=site.instructor.email, password=PASSWORD)
    _read(site, learner)
    submission = _work(site, learner)
    _teach(site, teacher)
    _mark(site, teacher, learner, submission)
    _start_a_class(site, teacher, browser)
    _manage_account(site, browser())
    learner.post("/sign-out")


def _newest(column, *conditions):
    value = db.scalar(select(column).where(*conditions).order_by(column.class_.id.desc()))
    db.rollback()
    return value


def _read(site, learner):
    lesson = next(lesson for lesson in site.course.lessons.values() if lesson.quizzes and lesson.snippets)
    learner.get(
        "/", f"/lessons/{lesson.id}", "/glossary", "/search?q=retry+timeout", f"/files/{min(site.course.files)}"
    )
    learner.get("/static/js/api.js", "/healthz", "/api/login")
    learner.fill_in("/language", locale="en")
    learner.send("POST", f"/api/lessons/{lesson.id}/quizzes/{min(lesson.quizzes)}", {"choices": [0], "text": "1"})
    learner.send("POST", "/api/runs", {"lesson": lesson.id, "snippet": min(lesson.snippets)})


def _work(site, learner):
    code, draft = site.course.exercises[EXERCISE].tasks["python"].solution, f"/api/drafts/{EXERCISE}"
    learner.send("PUT", draft, {"code": code, "version": learner.get(draft).json()["version"]})
    learner.send("POST", f"{draft}/snapshots", {"code": code, "reason": "reset"})
    submission = learner.send("POST", "/api/submissions", {"exercise": EXERCISE, "code": code}).json()
    learner.get(f"/exercises/{EXERCISE}", f"{draft}/snapshots", f"/api/exercises/{EXERCISE}/solutions")
    learner.get(f"/api/submissions/{submission['id']}", "/api/submissions", f"/api/tutor/{EXERCISE}")
    learner.send("POST", f"/api/tutor/{EXERCISE}/questions", {"question": "Why?", "code": code})
    learner.get("/api/progress", "/progress", "/account/export")
    learner.get(f"/api/exercises/{EXERCISE}", f"/exercises/{EXERCISE}/grade")
    learner.get(own := f"/classes/{site.class_id}/submissions/{submission['id']}")
    return own


def _teach(site, teacher):
    home = f"/classes/{site.class_id}"
    student = f"{home}/students/{_newest(Student.id, Student.class_id == site.class_id)}"
    assignment = _newest(Assignment.id, Assignment.class_id == site.class_id)
    pages = "roster invitations.csv assignments assignments/new gradebook gradebook.csv insights regrades settings"
    teacher.get("/classes", home, *(f"{home}/{page}" for page in pages.split()), f"{home}/assignments/{assignment}")
    teacher.get(student, f"{student}/exercises/{EXERCISE}", "/queue")
    teacher.post(f"{home}/roster", typed=site.roster)
    teacher.post(f"{home}/roster/import", text=site.roster)
    teacher.post(f"{student}/extensions/{assignment}", days=1)
    for action in (f"{student}/extensions/{assignment}/delete", f"{home}/code"):
        teacher.post(action)
    regrade = teacher.post(f"{home}/regrades", exercise=EXERCISE).headers["Location"]
    teacher.get(regrade)
    teacher.post(f"{regrade}/discard")
    teacher.post("/queue/run-again")


def _mark(site, teacher, learner, submission):
    home, enrolled = f"/classes/{site.class_id}", Student.class_id == site.class_id
    student = f"{home}/students/{_newest(Student.id, enrolled)}"
    assignment = _newest(Assignment.id, Assignment.class_id == site.class_id)
    teacher.post(f"{student}/exercises/{EXERCISE}/comments", submission=submission.rpartition("/")[2], text="Why?")
    learner.post(f"{submission}/comments", text="The lesson says so.")
    teacher.post(f"{student}/overrides/{assignment}", points="1", reason="Shown in class")
    teacher.post(f"{student}/overrides/{assignment}/delete")
    teacher.post(f"{student}/allowances/{assignment}")
    teacher.get(f"{home}/comments", f"{home}/log", f"{home}/code.zip?show={assignment}")
    teacher.post(f"{home}/roster/domain", text=site.roster, domain="example.test")

    half = db.scalars(select(Student.id).where(enrolled).limit(len(site.students) // 2)).all()
    db.rollback()
    teacher.post(f"{home}/sections", student=half, new_section="Evening")
    teacher.post(f"{home}/assignments/{assignment}/sections", section="Evening", due="2027-01-02T20:00")
    teacher.post(f"{home}/sections", student=half, new_section="")
    copy = teacher.post(f"{home}/copy", name="Copy", first_due="2027-09-01").headers["Location"]
    teacher.post(f"{copy.removesuffix('/assignments')}/delete", timed=False, confirm="Copy")


def _start_a_class(site, teacher, browser):
    """What would destroy the large class is done to a small one beside it."""
    home = teacher.post("/classes", name="Small", time_zone="UTC").headers["Location"]
    teacher.post(f"{home}/settings", name="Small", time_zone="UTC", is_open="on")
    for page in ("new", None):
        form = {"name": "Week 1", "due": "2027-01-01T20:00", "exercises": EXERCISE}
        teacher.post(f"{home}/assignments/{page or _newest(Assignment.id)}", **form)

    invited, joiner, form = browser(), browser(), _new_account()
    teacher.post(f"{home}/roster/import", text=f"Email\n{form['email']}", timed=False)
    student = f"{home}/students/{_newest(Student.id)}"
    teacher.post(f"{student}/invitation")
    invited.fill_in(f"/invitations/{_newest(Student.invitation)}", **form)
    joiner.get("/join")
    joiner.fill_in(f"/join/{_newest(Classroom.join_code)}", **_new_account())
    joiner.post(f"{home}/leave")
    account = invited.http.get("/api/login").json()["user"]
    teacher.post(f"{student}/unmatch", account=account)
    teacher.post(f"{home}/roster/match", pair=f"{_newest(Student.id)}:{student.rpartition('/')[2]}")

    invited.send("POST", "/api/submissions", {"exercise": EXERCISE, "code": ""}, timed=False)
    regrade = teacher.post(f"{home}/regrades", exercise=EXERCISE, timed=False).headers["Location"]
    while f"{regrade}/apply" not in teacher.http.get(regrade).text:
        time.sleep(0.1)
    for action in (f"{regrade}/apply", f"{student}/reset", f"{student}/remove"):
        teacher.post(action)
    teacher.post(f"{home}/assignments/{_newest(Assignment.id)}/delete")

    db.add(colleague := User(email=_new_account()["email"], name="Colleague", is_instructor=True, vouched=True))
    db.commit()
    teacher.post(f"{home}/instructors", email=colleague.email)
    teacher.post(f"{home}/instructors/{colleague.id}/remove")
    teacher.post(f"{home}/assistants", email=colleague.email)
    teacher.post(f"{home}/delete", confirm="Small")


def _manage_account(site, user):
    user.fill_in("/sign-up", **(form := _new_account()))
    displace(user_with(form["email"]))
    db.commit()
    user.post("/account/address", email=_new_account()["email"])
    user.get("/sign-in", "/account")
    user.post("/account/password", current=PASSWORD, password=PASSWORD)
    user.post("/account/tokens", label="Laptop")
    user.post("/account/tokens/revoke", id=_newest(Token.id, Token.purpose == Purpose.API))
    # A student with a term's work, since that is what a deletion has to remove.
    link = password_link(site.students.pop(0))
    db.commit()
    user.fill_in(link[link.index("/password/") :], password=PASSWORD)
    user.post("/account/delete", confirm=PASSWORD)


def _new_account():
    return {"email": f"{uuid.uuid4().hex}@example.test", "name": "New", "password": PASSWORD}
