"""Every route, as everyone who might try it. A new route fails here until its line is added to EXPECTED.

The addresses all name one learner's work, in one instructor's class.
"""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import make_url

from tests.campus.lti.stored import store_launch
from tests.classes import school
from tests.fixtures.rows import every_row

course_folder, class_of, taught = school.course_folder, school.class_of, school.taught
rival, submit = school.rival, school.submit

PEOPLE = ("visitor", "learner", "another learner", "another instructor", "own instructor", "own assistant")
PRIVATE = "xyzzy"  # in the learner's name, address, code and draft

SIGN_IN = "is asked to sign in"
OK = "gets through"
NO = 403
UNSEEN = 404

ANYONE = (OK,) * 6
NOBODY = (UNSEEN,) * 6
SIGNED_IN = (SIGN_IN, OK, OK, OK, OK, OK)
OWNER = (SIGN_IN, OK, UNSEEN, UNSEEN, UNSEEN, UNSEEN)
INSTRUCTORS = (SIGN_IN, NO, NO, OK, OK, NO)
OWN_INSTRUCTOR = (SIGN_IN, NO, NO, UNSEEN, OK, NO)
LAUNCHER = (SIGN_IN, UNSEEN, UNSEEN, UNSEEN, OK, UNSEEN)  # The instructor has come from an LMS.
OWN_STAFF = (SIGN_IN, NO, NO, UNSEEN, OK, OK)

EXPECTED = (
    {
        "static": ANYONE,
        "catalogue": ANYONE,
        "operations.healthz": ANYONE,
        "operations.metrics": NOBODY,
        "accounts.account": SIGNED_IN,
        "accounts.change_password": SIGNED_IN,
        "accounts.choose_address": SIGNED_IN,
        "accounts.choose_locale": ANYONE,
        "accounts.create_account": ANYONE,
        "accounts.create_first_instructor": NOBODY,
        "accounts.create_token": SIGNED_IN,
        "accounts.delete": SIGNED_IN,
        "accounts.export": SIGNED_IN,
        "accounts.first_instructor": NOBODY,
        "accounts.locales": ANYONE,
        "accounts.login": SIGNED_IN,
        "accounts.password_link": NOBODY,
        "accounts.revoke_token": OWNER,
        "accounts.set_password": NOBODY,
        "accounts.sign_in": ANYONE,
        "accounts.sign_out": ANYONE,
        "accounts.sign_up": ANYONE,
        "accounts.start_login": ANYONE,
        "identities.join": SIGNED_IN,
        "identities.join_by_link": (SIGN_IN, *NOBODY[1:]),
        "identities.join_by_password": SIGNED_IN,
        "reading.answer": NOBODY,  # The small course has no quick check, and a real one is open to anyone.
        "reading.file": NOBODY,  # The address names a solution.
        "reading.glossary": ANYONE,
        "reading.lesson": ANYONE,
        "reading.outline": ANYONE,
        "reading.revision": NOBODY,
        "reading.search": ANYONE,
        "submissions.create": SIGNED_IN,
        "submissions.index": SIGNED_IN,
        "submissions.progress": SIGNED_IN,
        "submissions.run": (SIGN_IN, *NOBODY[1:]),  # The request names a hidden check.
        "submissions.show": OWNER,
        "queue.overview": INSTRUCTORS,
        "queue.retry": INSTRUCTORS,
        "workbench.api.add_snapshot": SIGNED_IN,
        "workbench.api.draft": SIGNED_IN,
        "workbench.api.handout": SIGNED_IN,
        "workbench.api.replace_draft": SIGNED_IN,
        "workbench.api.snapshots": SIGNED_IN,
        "workbench.api.solutions": (SIGN_IN, OK, NO, NO, NO, NO),
        "workbench.exercise": ANYONE,
        "workbench.progress": SIGNED_IN,
        "tutor.ask": (SIGN_IN, *NOBODY[1:]),
        "tutor.guide": ANYONE,
        "lti.jwks": ANYONE,
        "lti.launch": ANYONE,
        "lti.login": ANYONE,
        "lti.register": ANYONE,
        "lti_arrival.enter": ANYONE,
        "lti_arrival.add_link": LAUNCHER,
        "lti_arrival.choose_class": LAUNCHER,
        "lti_arrival.choose_link": LAUNCHER,
        "lti_arrival.link_class": LAUNCHER,
        "lti_arrival.return_link": LAUNCHER,
        "lti_class.forget_column": OWN_INSTRUCTOR,
        "lti_class.read_roster": OWN_INSTRUCTOR,
        "lti_class.retry": OWN_INSTRUCTOR,
        "lti_class.show": OWN_INSTRUCTOR,
        "lti_class.unlink": OWN_INSTRUCTOR,
        "classes.accept_code": ANYONE,
        "classes.accept_invitation": NOBODY,
        "classes.create": INSTRUCTORS,
        "classes.index": SIGNED_IN,
        "classes.invitation": NOBODY,
        "classes.join": ANYONE,
        "classes.join_with": ANYONE,
        "classes.leave": (SIGN_IN, OK, OK, UNSEEN, UNSEEN, UNSEEN),
        "classes.exercise_grade": SIGNED_IN,
        "classes.own_submission": OWNER,
        "classes.reply": OWNER,
    }
    | {
        f"classes.teaching.{view}": who
        for who, views in (
            (OWN_STAFF, ("students", "student", "assignments", "view_as_student", "work", "comment", "conversations")),
            (
                OWN_STAFF,
                ("grant_extension", "withdraw_extension", "set_allowance", "set_override", "withdraw_override"),
            ),
            (OWN_STAFF, ("gradebook", "gradebook_csv", "code_zip", "grade_log", "insights")),
            (OWN_INSTRUCTOR, ("choose_roster", "preview_roster", "import_roster", "match_students", "invitations_csv")),
            (OWN_INSTRUCTOR, ("preview_with_domain",)),
            (OWN_INSTRUCTOR, ("renew_invitation", "undo_match", "reset_password", "remove_student", "move_to_section")),
            (OWN_INSTRUCTOR, ("edit_assignment", "save_assignment", "save_section_dates", "delete_assignment")),
            (OWN_INSTRUCTOR, ("regrades", "start", "regrade", "apply", "discard")),
            (OWN_INSTRUCTOR, ("settings", "save_settings", "renew_code", "copy", "delete")),
            (OWN_INSTRUCTOR, ("add_instructor", "add_assistant", "make_assistant", "remove_instructor")),
        )
        for view in views
    }
)


@pytest.fixture
def people(make_user, instructor, rival):
    learner = make_user(f"{PRIVATE}@example.test", name=PRIVATE)
    return dict(zip(PEOPLE, (None, learner, make_user(), rival, instructor, make_user(vouched=True)), strict=True))


@pytest.fixture
def values(app, people, token_for, client_for, taught, submit):
    """What fills each part of an address."""
    learner = people["learner"]
    taught.enrol(learner)
    taught.enrol(people["another learner"])
    taught.post("/assistants", email=people["own assistant"].email)
    submission = submit(learner, code=f"# {PRIVATE}")
    client_for(learner).put("/api/drafts/fetch", json={"code": PRIVATE, "version": 0})
    client_for(learner).post("/api/drafts/fetch/snapshots", json={"code": PRIVATE, "reason": "reset"})
    token_for(learner)
    taught.post("/regrades", exercise="fetch")
    assignment_id = taught.assign("2027-11-06", early_solutions="on")
    return {
        "state": store_launch(app, people["own instructor"], linked_to=(taught.id, assignment_id)),
        "context_id": 1,
        "column_id": 1,
        "class_id": taught.id,
        "code": taught.code,
        "student_id": taught.students(user_id=learner.id)[0].id,
        "assignment_id": assignment_id,
        "regrade_id": 1,
        "user_id": people["own instructor"].id,
        "submission_id": submission.id,
        "exercise_id": "fetch",
        "lesson_id": "asking",
        "quiz_id": "none",
        "token": "0" * 48,
        "name": "exercises/fetch/solution.py",
        "filename": "css/base.css",
        "locale": "en",
        "version": "any",
    }


@pytest.fixture
def attempt(app, app_context, settings, client_for, values):
    """Sends one request, then puts the database back. Returns the outcome, the text, and whether anything changed."""
    (token_id,) = [row.id for row in every_row()["tokens"] if row.purpose == "api"]
    bodies = {
        "accounts.revoke_token": {"data": {"id": token_id}},
        "submissions.run": {"json": {"exercise": "fetch", "code": "", "check": "secret_check"}},
    }

    def attempt(user, rule, method, **replaced):
        client = client_for(user) if user else app.test_client()
        path = rule.build({name: (values | replaced)[name] for name in rule.arguments})[1]
        with (
            closing(sqlite3.connect(make_url(settings.database_url).database)) as live,
            closing(sqlite3.connect(":memory:")) as saved,
        ):
            live.backup(saved)
            version = live.execute("PRAGMA data_version").fetchone()
            response = client.open(path, method=method, **bodies.get(rule.endpoint, {}))
            was_written = live.execute("PRAGMA data_version").fetchone() != version  # Much quicker than a dump.
            if changed := was_written and list(live.iterdump()) != list(saved.iterdump()):
                saved.backup(live)
        return outcome_of(response), response.get_data().decode(errors="replace"), changed

    return attempt


def outcome_of(response):
    if response.status_code == 401 or (response.location or "").startswith("/sign-in"):
        return SIGN_IN
    # Forms are sent empty, so a complaint about their content means that the guard let them in.
    return OK if response.status_code in (200, 302, 303, 400, 422) else response.status_code


def routes(app):
    return [
        (rule, method) for rule in app.url_map.iter_rules() for method in sorted(rule.methods - {"HEAD", "OPTIONS"})
    ]


def test_every_route_admits_exactly_whom_it_should(app, people, attempt):
    assert {rule.endpoint for rule, _ in routes(app)} == EXPECTED.keys()
    faults = []
    for rule, method in routes(app):
        for person, expected in zip(PEOPLE, EXPECTED[rule.endpoint], strict=True):
            outcome, text, changed = attempt(people[person], rule, method)
            if outcome != expected:
                faults.append(f"{method} {rule}: {person} {outcome}, expected {expected}")
            if changed and outcome != OK:
                faults.append(f"{method} {rule}: {person} was refused, yet changed the database")
            if PRIVATE in text and person not in ("learner", "own instructor", "own assistant"):
                faults.append(f"{method} {rule}: {person} sees the learner's data")
    assert not faults, "\n".join(faults)


def test_ones_own_class_is_no_door_to_anothers_students_assignments_or_regrades(app, attempt, class_of, rival):
    own = class_of(rival)
    ids = {"student_id", "assignment_id", "regrade_id", "context_id"}
    foreign = [route for route in routes(app) if route[0].arguments & ids]
    results = {attempt(rival, rule, method, class_id=own.id)[::2] for rule, method in foreign}
    assert results == {(UNSEEN, False)}


def test_an_assistant_is_never_shown_an_invitation(app, people, attempt, taught):
    token = taught.invite("new@example.test").rpartition("/")[2]
    line = taught.students(email="new@example.test")[0].id
    pages = [route for route in routes(app) if route[1] == "GET" and "class_id" in route[0].arguments]
    assert not [page for page in pages if token in attempt(people["own assistant"], *page, student_id=line)[1]]
