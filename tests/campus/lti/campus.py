"""The small course with a registered LMS, and browsers that come from it."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from sqlalchemy import select, update

from course_app.campus.lti.models import Context, SigningKey
from course_app.campus.lti.platforms import save_platform
from course_app.classes.grades.models import Cause, Override
from course_app.classes.grades.updates import update_grades
from course_app.platform.outbox.delivery import Sender
from course_app.platform.outbox.models import Message
from course_app.platform.storage.database import db, utc_now
from tests.campus.lti.lms import CLIENT_ID, DEPLOYMENT, INSTRUCTOR, Lms, key_pair
from tests.classes.school import TaughtClass
from tests.fixtures.forms import form_of
from tests.fixtures.site import Client, who_is

# The other tests take the same paths on SQLite.
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture
def campus(app):
    with Lms("http://localhost", lambda: Client(app).get("/lti/jwks").json) as lms:
        yield Campus(app, lms)


class Campus:
    def __init__(self, app, lms):
        self.app, self.lms = app, lms
        lms.add("grace", INSTRUCTOR)
        lms.add("ada")
        with app.app_context():
            save_platform(lms.url, CLIENT_ID, [DEPLOYMENT], **lms.addresses)
            db.add_all(SigningKey(pem=key_pair(number)[1]) for number in (1, 2))  # Making new ones is slow.
            db.commit()

    def begin(self, user_id, link="course", browser=None):
        """Returns the browser, and the form that the LMS is about to post from it."""
        browser = browser or self.app.test_client()
        sent_to = browser.get(self.lms.login_url(user_id, link)).location
        return browser, self.lms.signed_launch(dict(parse_qsl(urlsplit(sent_to).query)))

    def finish(self, browser, form):
        """The page at which the browser ends. It carries the browser."""
        page = browser.post("/lti/launch", data=form, csrf=False, follow_redirects=True)
        page.browser = browser
        return page

    def launch(self, user_id, link="course", browser=None):
        return self.finish(*self.begin(user_id, link, browser))

    def user(self, user_id, link="course"):
        """Launches, and returns something with the `id` of the account."""
        page = self.launch(user_id, link)
        page.id = who_is(page.browser)
        return page

    def open_class(self):
        """The instructor's first launch."""
        taught = TaughtClass.__new__(TaughtClass)
        taught.app, taught.client = self.app, self.launch("grace").browser
        taught.id = taught.stored(select(Context.class_id).order_by(Context.id))[-1]
        taught.path = f"/classes/{taught.id}"
        return taught

    def link(self, **choice):
        """The instructor chooses a link. Returns the items that the LMS accepts."""
        page = self.launch("grace", "choose")
        reply = page.browser.post(form_of(page).action, data=choice, follow_redirects=True)
        self.reply = re.search(r'name="JWT" value="(.+?)"', reply.text)[1]
        return self.lms.take_links({"JWT": self.reply})

    def give_everyone_points(self, linked, assignment_id):
        """Returns what the LMS should come to hold."""
        students, about = linked.students(), {"assignment_id": assignment_id, "reason": "Paper exam", "author": ""}
        with self.app.app_context():
            db.add_all(Override(student_id=each.id, points=each.id % 11, **about) for each in students)
            update_grades(db, linked.id, Cause.OVERRIDE)
            db.commit()
        return {each.name.lower(): each.id % 11 for each in students}

    def deliver(self, rounds=1):
        """Each round is as if all backoffs and pauses had passed. Returns the messages that are left."""
        for _ in range(rounds):
            with self.app.app_context():
                waiting = update(Message).where(Message.ready_at.is_not(None))
                db.execute(waiting.values(ready_at=utc_now(), pause_until=None))
                db.commit()
            Sender(self.app).deliver_due()
        with self.app.app_context():
            return db.scalars(select(Message)).all()
