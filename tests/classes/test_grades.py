from datetime import UTC, datetime, timedelta
from fractions import Fraction
from itertools import count
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from course_app.accounts.models import User
from course_app.classes.assignments import Rules, save_assignment
from course_app.classes.classrooms import create_class, describe_class
from course_app.classes.coursework import grades_of
from course_app.classes.extensions import grant_extension, withdraw_extension
from course_app.classes.gradebook import Gradebook
from course_app.classes.grades.exports import Format, gradebook_table
from course_app.classes.grades.models import ClassRegrade, GradeChange
from course_app.classes.grades.overrides import set_override, withdraw_override
from course_app.classes.grades.updates import grades_changed
from course_app.classes.joining import join_class, student_of
from course_app.classes.regrades import apply_to_class
from course_app.course.current import current_course
from course_app.grading.models import Regrade, Submission
from course_app.grading.queue.worker import Worker
from course_app.grading.verdicts import add_verdict, record_verdict
from course_app.platform.storage.database import db
from graders.model.verdict import CheckResult, Verdict
from tests.classes.school import new_york, words
from tests.fixtures.site import on_both_databases
from tests.grading.queue.fixtures import drain

DUE = datetime(2027, 11, 5, 20)  # New York's clocks change two days later.
ZONES = st.sampled_from(["America/New_York", "Australia/Lord_Howe", "UTC"])
EIGHTHS = st.integers(0, 8)
# Submissions fall on, just before and just after the hours at which any of those zones may have a deadline.
TIMES = st.builds(
    lambda days, hour, seconds: datetime(2027, 11, 5, hour, tzinfo=UTC) + timedelta(days=days, seconds=seconds),
    st.integers(-2, 5),
    st.sampled_from([0, 1, 9, 20]),
    st.sampled_from([-1, 59, 60]),
)
CHANGES = st.one_of(
    st.tuples(st.just("extension"), st.integers(0, 3)),
    st.tuples(st.just("override"), st.none() | st.integers(0, 12)),
    st.tuples(st.just("zone"), ZONES),
    st.tuples(st.just("regrade"), EIGHTHS),
)


@st.composite
def terms(draw):
    """Rules, the times and scores of some submissions, and their verdicts shuffled among other changes."""
    rules = Rules(
        DUE,
        opens=draw(st.sampled_from([None, DUE - timedelta(days=1)])),
        closes=draw(st.sampled_from([None, DUE + timedelta(days=3)])),
        attempts=draw(st.sampled_from([None, 2])),
        is_all_or_nothing=draw(st.booleans()),
        late_penalty=draw(st.sampled_from([0, 15, 40])),
        is_penalty_daily=draw(st.booleans()),
    )
    work = sorted(draw(st.lists(st.tuples(TIMES, EIGHTHS), min_size=1, max_size=4)))
    events = [("verdict", number) for number in range(len(work))] + draw(st.lists(CHANGES, max_size=4))
    return rules, work, draw(st.permutations(events))


def by_hand(rules, zone, extra_days, work):
    """The rules of the manual, in exact arithmetic and on the wall clock."""
    due = DUE + timedelta(days=extra_days)
    closes = rules.closes and max(rules.closes, due)
    local = [(at.astimezone(ZoneInfo(zone)).replace(tzinfo=None, second=0), eighths) for at, eighths in work]
    in_window = [(at, eighths) for at, eighths in local if (rules.opens or at) <= at <= (closes or at)]
    best = Fraction(0)
    for at, eighths in in_window[: rules.attempts]:
        days = next(days for days in count() if at <= due + timedelta(days=days))
        kept = max(0, 100 - rules.late_penalty * (days if rules.is_penalty_daily else min(days, 1)))
        share = Fraction(eighths == 8) if rules.is_all_or_nothing else Fraction(eighths, 8)
        best = max(best, 7 * share * kept / 100)
    return int(best * 100 + Fraction(1, 2)) / 100


def verdict(eighths):
    checks = tuple(CheckResult(f"check_{number}", number < eighths, None) for number in range(8))
    return Verdict("passed" if eighths == 8 else "failed", checks, ())


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(term=terms())
def test_page_files_log_and_signal_agree_with_the_rules_whatever_the_order(app_context, term):
    db.rollback()
    rules, work, events = term
    zone, extra_days, override, scores, announced = "America/New_York", 0, None, {}, [0]
    version = current_course().exercises["fetch"].spec.version
    db.add(user := User(email="ada@example.test", name="Ada"))
    join_class(classroom := create_class("Networks", zone, []), user)
    student, week = student_of(user.id, classroom.id), save_assignment(classroom, None, "Week", rules, {"fetch": 7}, {})
    db.add_all(rows := [Submission(user_id=user.id, exercise="fetch", code="", created_at=at) for at, _ in work])
    db.flush()

    with grades_changed.connected_to(lambda _, updates: announced.extend(each.after for each in updates)):
        for kind, value in events:
            if kind == "verdict":
                scores[value] = work[value][1]
                record_verdict(db, rows[value].id, verdict(scores[value]), version)
            elif kind == "extension" and value:
                grant_extension(week, student, days=value, until=None)
                extra_days += value
            elif kind == "extension":
                withdraw_extension(week, student)
                extra_days = 0
            elif kind == "zone":
                describe_class(classroom, "Networks", zone := value)
            elif kind == "override" and (override := value) is not None:
                set_override(week, student, "fetch", str(value), "By hand")
            elif kind == "override":
                withdraw_override(week, student, "fetch")
            else:
                db.add(regrade := Regrade(exercise="fetch"))
                db.flush()
                db.add(ClassRegrade(regrade_id=regrade.id, class_id=classroom.id))
                for number in scores:
                    scores[number] = (value + 3 * number) % 9
                    add_verdict(db, rows[number].id, verdict(scores[number]), version, regrade_id=regrade.id)
                apply_to_class(classroom, regrade)

            so_far = [(at, scores.get(number, 0)) for number, (at, _) in enumerate(work)]
            expected = by_hand(rules, zone, extra_days, so_far) if override is None else override
            assert (grades_of(student)[0].points, announced[-1]) == (expected, expected)

    book, log = Gradebook(classroom, [student]), db.scalars(select(GradeChange).order_by(GradeChange.id)).all()
    assert [gradebook_table(book, [student], kind)[-1][-1] for kind in Format] == [expected] * 3
    assert [*(each.before for each in log), expected] == [0, *(each.after for each in log)]


@on_both_databases
def test_a_student_sees_the_instructors_number_and_how_it_came_about(client_for, taught, learner, submit):
    page = taught.enrol(learner)
    week = taught.assign("2020-03-01 20:00", ["fetch", "wait"], late_penalty=10, per_day="on", **{"exercises:wait": 5})
    submit(learner, failing=["secret_check"], at=new_york("2020-03-01 12:00"))
    submit(learner, at=new_york("2020-03-03 09:00"))
    taught.post(f"{page}/overrides/{week}", exercise="wait", points="2.5", reason="Shown on <paper>")
    assert taught.points() == [10.5]
    for shown in (words(client_for(learner).get("/classes")), words(taught.get(page))):
        assert "10.5 of 15 points" in shown
        assert "earns 100% of the points. That is 2 days late, so it loses 20%" in shown
        assert "Grace Instructor set these points" in shown and "Shown on <paper>" in shown
    assert "Week 1 8 10.5 Grace Instructor An override Shown on <paper>" in words(taught.get("/log"))
    assert "Week 1 0 6.67 Ada Learner Their work" in words(taught.get(f"/log?student={taught.students()[0].id}"))


def test_quick_checks_share_their_lessons_points(tmp_path, request):
    quiz = "\n> [!QUIZ] {}\n> Yes?\n>\n> - [x] Yes.\n> - [ ] No.\n>   - It is.\n"
    request.getfixturevalue("course_folder")
    (tmp_path / "course/lessons/03-asked.md").write_text("# Asked\n" + "".join(map(quiz.format, "abcd")))
    taught, learner, client_for = map(request.getfixturevalue, ("taught", "learner", "client_for"))
    client_for(learner).post("/api/lessons/asked/quizzes/a", json={"choices": [0]})
    taught.enrol(learner)
    taught.assign("2199-01-01", [], lessons="asked", **{"lessons:asked": 2})
    assert taught.points() == [0.5]
    for quiz, choice in (("b", 0), ("c", 1)):
        client_for(learner).post(f"/api/lessons/asked/quizzes/{quiz}", json={"choices": [choice]})
    assert taught.points() == [1]


@on_both_databases
def test_a_regrade_previews_points_and_lowers_them_only_in_its_own_class(
    request, grader, taught, class_of, rival, learner, submit
):
    other = class_of(rival, "Other")
    for each in (taught, other):
        each.enrol(learner)
        each.assign("2199-01-01")
    submit(learner, failing=["secret_check"], code="def fetch(url): pass")
    taught.post("/regrades", exercise="fetch")
    drain(Worker(request.getfixturevalue("settings"), grader))
    assert "Ada Learner 6.67 0" in words(taught.get("/regrades/1"))
    taught.post("/regrades/1/apply")
    assert (taught.points(), other.points()) == ([0], [6.67])
    assert "1 with an older version" in words(other.get("/regrades"))


def test_a_grade_follows_the_account_through_a_match_and_back(taught, learner, submit):
    taught.invite(learner.email, "Listed")
    page, week = taught.enrol(learner), taught.assign("2199-01-01", ["fetch", "wait"])
    submit(learner)
    taught.post(f"{page}/overrides/{week}", exercise="wait", points=3, reason="Oral")
    listed, joined = taught.students()
    taught.post("/roster/match", pair=f"{joined.id}:{listed.id}")
    assert taught.points() == [13]
    taught.post(f"/students/{listed.id}/unmatch", account=learner.id)
    assert taught.points() == [13, 0]
