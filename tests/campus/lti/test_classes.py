import jwt
import pytest
from msgspec import convert
from sqlalchemy import select

from course_app.campus.lti.claims import DEEP_LINKING, LTI, Person
from course_app.classes.classroom_models import Classroom, Role, Teacher
from tests.campus.lti.campus import on_postgresql
from tests.campus.lti.lms import ASSISTANT, INSTRUCTOR, LEARNER, MEMBERSHIP, PAGE_SIZE
from tests.classes.school import words
from tests.fixtures.forms import form_of
from tests.fixtures.site import PASSWORD, who_is

SCHOOL = "http://purl.imsglobal.org/vocab/lis/v2/institution/person"


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        ([*LEARNER, f"{SCHOOL}#Instructor", f"{SCHOOL}#Administrator"], Role.STUDENT),
        (["Learner"], Role.STUDENT),
        (["Instructor", "Learner"], Role.INSTRUCTOR),
        (ASSISTANT, Role.ASSISTANT),
        ([*INSTRUCTOR, f"{MEMBERSHIP}/instructor#TeachingAssistant"], Role.ASSISTANT),
        ([f"{MEMBERSHIP}#Mentor", f"{SCHOOL}#Instructor"], None),
        ([f"{MEMBERSHIP}/Learner#Instructor"], Role.STUDENT),
    ],
)
def test_only_roles_in_the_course_count(roles, role):
    assert convert({"roles": roles}, Person).role is role


def test_an_instructors_first_launch_makes_a_class_and_roles_hold_only_there(campus, taught):
    assert "has not opened Retry Lab" in words(campus.launch("ada"))
    linked = campus.open_class()
    (classroom,) = linked.stored(select(Classroom).filter_by(id=linked.id))
    assert (classroom.name, classroom.time_zone) == ("Networks 101", "Europe/Berlin")
    for path in (taught.path, "/queue"):
        assert linked.client.get(path).status_code == 403
    assert linked.client.post("/classes", data={"name": "Mine", "time_zone": "UTC"}).status_code == 403

    for roles, statuses in [(ASSISTANT, [200, 403]), (INSTRUCTOR, [200, 200]), (LEARNER, [403, 403])]:
        campus.lms.add("tim", roles)
        browser = campus.launch("tim").browser
        assert [browser.get(linked.path + path).status_code for path in ("/gradebook", "/lms")] == statuses
    (tim,) = linked.students()
    assert (tim.name, tim.user_id) == ("Tim", who_is(browser))
    assert linked.reset_link(f"/students/{tim.id}") is None


def test_an_instructor_links_a_class_of_her_own_after_proving_her_account(
    campus, taught, instructor, class_of, make_user
):
    campus.lms.add("grace", INSTRUCTOR, email=instructor.email)
    page = campus.launch("grace")
    browser, foreign = page.browser, class_of(make_user(is_instructor=True))
    assert who_is(browser) != instructor.id and "Link" not in words(page).split()
    browser.post("/account/join", data={"email": instructor.email, "password": PASSWORD})
    assert browser.post(page.request.path, data={"class_id": foreign.id}).status_code == 404
    assert form_of(browser.get(page.request.path)).send(browser).location == taught.path
    assert campus.user("ada").id == taught.students()[0].user_id


def test_a_link_leads_to_its_lesson_or_assignment_also_in_a_copied_course(campus):
    linked = campus.open_class()
    one, two = linked.assign("2099-01-01"), linked.assign("2099-01-02", ("again", "wait"), "Week 2")
    assert campus.link() == []
    assert "lineItem" not in campus.link(lesson="waiting")[0]
    assert [campus.link(assignment=each)[0]["lineItem"]["scoreMaximum"] for each in (one, two)] == [10, 20]
    reply = jwt.decode(campus.reply, options={"verify_signature": False})
    assert (reply["aud"], reply[f"{DEEP_LINKING}data"]) == (campus.lms.url, {"opaque": "value"})
    landings = [campus.launch("ada", link).request.path for link in range(3)]
    assert landings == ["/lessons/waiting", "/exercises/fetch", "/classes"]

    linked.post("/copy", name="Next term", first_due="2099-06-01")
    campus.lms.course = "course-2"
    page = campus.launch("grace")
    page.browser.post(page.request.path, data={"class_id": linked.id + 1})
    assert campus.launch("ada", 1).request.path == "/exercises/fetch"
    campus.lms.changed_claims = {f"{LTI}target_link_uri": "http://localhost/lti/launch?assignment=99"}
    assert "is not here" in words(campus.launch("ada"))


@on_postgresql
def test_the_roster_is_read_through_all_its_pages_and_follows_the_platform(campus):
    lms = campus.lms
    for number in range(2 * PAGE_SIZE):
        lms.add(f"s{number}")
    lms.add("twin", email="s0@school.test")
    lms.add("private", name=None, email=None)
    lms.add("inactive", status="Inactive")
    lms.add("parent", [f"{MEMBERSHIP}#Mentor"])
    lms.add("tim", ASSISTANT)
    linked = campus.open_class()
    linked.invite("ada@school.test", "From the file")
    tim = campus.user("tim")
    lms.add("admin", INSTRUCTOR)
    admin = campus.launch("admin").browser
    del lms.people["admin"]  # An administrator launches as an instructor, and is on no roster.
    assert campus.deliver() == []
    assert len(linked.students()) == 2 * PAGE_SIZE + 3
    assert campus.user("ada").id == linked.students(name="Ada")[0].user_id == linked.students()[0].user_id
    assert campus.user("twin").id == linked.students(name="Twin")[0].user_id

    del lms.people["s7"], lms.people["tim"]
    lms.faults["members"].extend([None, ("", 503)])
    linked.post("/lms/1/roster")
    assert len(campus.deliver()) == 1
    page = words(linked.get("/lms"))
    assert "error of its own" in page and "have left" not in page
    assert campus.deliver() == []
    assert admin.get(f"{linked.path}/lms").status_code == 200
    assert "until you remove them: S7 " in words(linked.get("/lms"))
    assert (len(linked.students()), linked.stored(select(Teacher).filter_by(user_id=tim.id))) == (2 * PAGE_SIZE + 3, [])


def test_an_address_takes_no_line_from_an_account_and_joining_the_two_keeps_the_score(
    campus, learner, client_for, submit
):
    campus.lms.add("ada", email=learner.email)
    linked = campus.open_class()
    client_for(learner).post(linked.invite(learner.email))
    campus.link(assignment=linked.assign("2099-01-01"))
    submit(learner)
    arrived = campus.user("ada", 0)
    assert [each.user_id for each in linked.students()] == [learner.id, arrived.id]
    arrived.browser.post("/account/join", data={"email": learner.email, "password": PASSWORD})
    assert (campus.user("ada", 0).id, len(linked.students())) == (learner.id, 1)
    assert (campus.deliver(), campus.lms.points()) == ([], {"ada": 10})
