"""A plain model of one call at a time judges callers that overlap or are killed."""

import pytest

from graders.report.presentation import present

COUNTER = """
class Counter(SerialModel):
    count = 0

    def judge_call(self, made):
        self.count += 1
        self.returns(made, 1 if made.name == "cron" else self.count, at=self.change(made, "counter"))

    def judge_end(self):
        self.holds("counter", ["n"], [(self.count,)])

@check(database="CREATE TABLE counter (n); INSERT INTO counter VALUES (0)", {options})
def counts(run):
    Counter.judge(run)
"""
RACE, CRASH = "calls=[together(call(DB), call(DB)), call(DB)]", "calls=[call(DB), call(DB)], crashes=True"
CRON = "calls=[call(DB), outsider('cron', 'UPDATE counter SET n = n + ?', 1), call(DB)]"
ATOMIC = """
def solve(db):
    with db:
        return db.execute("UPDATE counter SET n = n + 1 RETURNING n").fetchall()[0][0]
"""
READS_FIRST = """\
def solve(db):
    (n,) = db.execute("SELECT n FROM counter").fetchone()
    db.execute("UPDATE counter SET n = ?", [n + 1])
    db.commit()
    return n + 1
"""
TWO_COMMITS = """
def solve(db):
    db.executescript("UPDATE counter SET n = n + 100")
    with db:
        return db.execute("UPDATE counter SET n = n - 99 RETURNING n").fetchall()[0][0]
"""


@pytest.mark.parametrize("options", [RACE, CRASH, CRON])
def test_some_order_explains_an_atomic_call(grade, options):
    assert grade(COUNTER.format(options=options), ATOMIC).status == "passed"


def test_a_lost_update_is_blamed_on_the_second_write(grade):
    shown = present(grade(COUNTER.format(options=RACE), READS_FIRST))
    [check], [timeline] = shown["checks"], shown["history"]
    writes = [index for index, step in enumerate(timeline["steps"]) if step["kind"] == "updated"]
    assert check["gist"].endswith("returned 1, where 2 was expected.")
    assert (check["line"], timeline["broke_step"]) == (3, writes[1])


def test_a_killed_call_counts_wholly_or_not_at_all(grade):
    [check] = present(grade(COUNTER.format(options=CRASH), TWO_COMMITS))["checks"]
    assert check["gist"].startswith("Caller B returned 101, where")


def test_a_change_that_was_never_committed_is_missing_from_the_table(grade):
    code = "def solve(db):\n    db.execute('UPDATE counter SET n = 1')\n    return 1"
    shown = present(grade(COUNTER.format(options="calls=call(DB)"), code))
    [check], [timeline] = shown["checks"], shown["history"]
    assert check["gist"].startswith("In the end, counter (n) held (0,), where it should hold (1,). Caller A ended")
    assert timeline["steps"][timeline["broke_step"]]["left_open"] == "changes"


TWO_PARTS = """
class Job(SerialModel):
    state = "new"

    def judge_call(self, made):
        if made.name == "look":
            return self.returns(made, self.state)
        self.state = "running"
        yield made.requests[0]
        self.state = "done"

@check(database="CREATE TABLE job (state)", server=reply(after=2),
       calls=together(call(DB, URL), [pause(1), function("look", DB)]))
def runs(run):
    Job.judge(run)
"""


@pytest.mark.parametrize(("meanwhile", "status"), [("running", "passed"), ("done", "failed"), ("new", "failed")])
def test_others_see_the_first_part_of_a_call_while_its_request_is_under_way(grade, meanwhile, status):
    code = f"import requests\ndef look(db): return {meanwhile!r}\ndef solve(db, url): requests.post(url)"
    assert grade(TWO_PARTS, code).status == status


def test_a_wrong_answer_among_many_overlapping_callers_is_found_without_trying_every_order(grade):
    checks = """
        class Jobs(SerialModel):
            def judge_call(self, made):
                yield made.requests[0]

            def judge_end(self):
                rules.fail("No order explains it.")

        @check(store={}, server=reply(after=20), calls=together(*([pause(n), call(URL)] for n in range(12))))
        def runs(run):
            Jobs.judge(run)
    """
    [check] = present(grade(checks, "import requests\ndef solve(url): requests.post(url)"))["checks"]
    assert check["gist"] == "No order explains it."


def test_an_outsider_keeps_its_lock_for_as_long_as_it_stays(grade):
    checks = """
        BACKUP = outsider("backup", "BEGIN IMMEDIATE", seconds=7)
        @check(database="CREATE TABLE counter (n)", calls=together(BACKUP, [call(DB), call(DB)]))
        def locked(run):
            seen = [(made.outcome, made.ended) for made in run.calls]
            assert seen == [("returned", 7), ("raised", 5), ("returned", 7)], seen
    """
    assert grade(checks, "def solve(db): db.execute('INSERT INTO counter VALUES (1)')").status == "passed"
