"""The marker, the editor's line and the tutor's story are all on the event that broke the rule."""

from graders.report.presentation import present

USERS = "CREATE TABLE users (email TEXT)"
RACE = f"""
@check(database={USERS!r}, calls=together(call(DB, "ada"), call(DB, "ada")))
def once(run):
    if len(run.tables["users"]) > 1:
        rules.fail("Two users.", rules.last_change(run, "users"))
"""
RACY = """\
def solve(db, email):
    if not db.execute("SELECT 1 FROM users WHERE email = ?", [email]).fetchone():
        db.execute("INSERT INTO users VALUES (?)", [email])
        db.commit()
    return "skilled"
"""


def before_the_marker(timeline):
    story = timeline["story"]
    [position] = [position for position, line in enumerate(story) if line["kind"] == "broke"]
    assert story[position].get("lane") == story[position - 1].get("lane")
    return story[position - 1]["text"]


def test_a_race_is_marked_at_the_statement_that_did_the_harm(grade):
    shown = present(grade(RACE, RACY))
    [check], [timeline] = shown["checks"], shown["history"]
    assert before_the_marker(timeline).endswith(" inserted. Values: 'ada'.")
    assert check["line"] == 3
    assert check["gist"] == "Two users." and check["message"].startswith("Two users.\nStep by step: ")
    assert "INSERT INTO users" in timeline["diagnosis"][0] and "could not rely on" in timeline["diagnosis"][-1]
    assert "killed" not in " ".join(timeline["diagnosis"])


def test_a_plain_assertion_about_a_race_blames_nobody(grade):
    checks = RACE.replace('rules.fail("Two users.", rules.last_change(run, "users"))', 'assert False, "Two users."')
    [timeline] = present(grade(checks, RACY))["history"]
    assert "broke" not in [line["kind"] for line in timeline["story"]] and timeline["diagnosis"]


def test_the_message_the_row_and_the_tutor_give_a_call_one_number(grade):
    checks = """
        @check(calls=[call(), *(method("get", n) for n in (10, 20, 30))])
        def second(run):
            rules.returns(run.calls[2], 0)
    """
    shown = present(grade(checks, "class solve:\n    def get(self, n): return n"))
    [timeline] = shown["history"]
    assert shown["checks"][0]["message"].endswith("This was in call 2 of get().")
    assert timeline["calls"][timeline["broke_call"]]["title"] == "call 2"
    assert timeline["diagnosis"][0].startswith("This is about call 2 of get().")
    assert before_the_marker(timeline) == "Returned 20"


def test_about_gives_plain_assertions_their_cause(grade):
    checks = """
        @check(server=reply(), calls=[call(URL), call(URL)])
        def first(run):
            with rules.about(run.attempts[0]):
                assert False, "No."
    """
    shown = present(grade(checks, "import requests\ndef solve(url):\n    requests.get(url)"))
    assert (shown["checks"][0]["line"], shown["history"][0]["broke_attempt"]) == (3, 0)


def test_a_cancelled_request_is_not_drawn_as_a_timeout(grade):
    checks = "@check(server=silence(), calls=together(call(URL), [pause(2), cancel()]))\ndef stops(run): ..."
    code = "import httpx\nasync def solve(url):\n    await httpx.AsyncClient(timeout=TIMEOUT).get(url)"
    for timeout, badge in (("5", "cancelled"), ("1", "timeout")):
        [timeline] = present(grade(checks, code.replace("TIMEOUT", timeout)))["history"]
        assert timeline["attempts"][0]["badge"] == badge


def test_a_retry_after_date_has_a_label(grade):
    checks = "@check(server=reply(503, headers={'Retry-After': http_date(20)}))\ndef dated(run): ..."
    [timeline] = present(grade(checks, "import requests\ndef solve(url): requests.get(url)"))["history"]
    assert timeline["attempts"][0]["asked"] == "Retry-After: a date, 20 s away"
