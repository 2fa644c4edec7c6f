import pytest

from course_app.platform.storage.schema import all_tables
from graders.model.events import Timeline
from graders.model.failures import Assertion
from graders.model.verdict import CheckResult, Verdict
from tests.fixtures.rows import every_row, fill_every_table
from tests.fixtures.site import PASSWORD, on_both_databases, who_is

# Tables that hold nothing about any one user. A new table must either cascade from `users` or be named here.
SHARED = {
    "form_receipts",
    "lti_columns",
    "lti_contexts",
    "lti_keys",
    "lti_platforms",
    "site_secrets",
    "served_course",
    "live_workers",
    "classes",
    "assignments",
    "assigned_lessons",
    "section_dates",
    "regrades",
    "class_regrades",
}

pytestmark = pytest.mark.usefixtures("app_context")


@on_both_databases
def test_the_export_holds_every_table_of_the_user_and_nothing_of_others(client_for, learner, instructor):
    fill_every_table(learner)
    fill_every_table(instructor)
    reply = client_for(learner).get("/account/export")
    assert "attachment" in reply.headers["Content-Disposition"]
    assert {table for table, rows in reply.json.items() if rows} == set(all_tables().tables) - SHARED
    assert reply.json["submissions"][0]["code"] == f"{learner.email} code Núñez 重试"
    assert instructor.email not in reply.text


def test_the_export_holds_no_secret(client_for, learner):
    fill_every_table(learner)
    text = client_for(learner).get("/account/export").text
    for secret in ("argon2", "digest", "invitation", f"{learner.email} result"):
        assert secret not in text


def test_the_export_gives_no_more_of_a_hidden_check_than_the_page_does(client_for, learner):
    checks = (
        CheckResult("open", True),
        CheckResult("closed", False, Assertion("Rule 2 broke.", is_literal=True), hidden=True),
    )
    fill_every_table(learner, Verdict("failed", checks, (Timeline("open", 1), Timeline("closed", 1))))
    verdict = client_for(learner).get("/account/export").json["verdicts"][0]["body"]
    assert verdict["checks"][1]["message"] == "Rule 2 broke."
    assert [timeline["check"] for timeline in verdict["history"]] == ["open"]


@on_both_databases
def test_deletion_removes_the_users_rows_and_no_others(client_for, learner, instructor):
    fill_every_table(instructor)
    before = every_row()
    fill_every_table(learner)
    client = client_for(learner)
    assert client.post("/account/delete", data={"confirm": PASSWORD}).status_code == 302
    after = every_row()
    assert [user.id for user in after["users"]] == [instructor.id]
    for table in set(after) - SHARED - {"users"}:
        assert after[table] == before[table]
    assert who_is(client) is None


def test_deletion_takes_the_password(client_for, learner):
    client = client_for(learner)
    assert client.post("/account/delete", data={"confirm": "a guess"}).status_code == 422
    assert who_is(client) == learner.id


def test_a_deleted_accounts_id_is_not_used_again(client_for, learner, make_user):
    client_for(learner).post("/account/delete", data={"confirm": PASSWORD})
    assert make_user(learner.email).id != learner.id
