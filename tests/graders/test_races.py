"""Callers that meet in a real database, under every order and every crash."""

import pytest

from graders.report.checks import gist, message
from graders.report.defects import explain_with_place

TWO_AT_ONCE = """
@check(database="CREATE TABLE users (email TEXT)", server=reply(after=2), calls=together(call(DB, URL), call(DB, URL)))
def one_user(run):
    assert len(run.tables["users"]) == 1, "Two users."
    assert not any(each.error for each in run.calls), "One raised."
"""
CHECK_THEN_INSERT = """
def solve(db, url):
    {before}
    if not db.execute("SELECT 1 FROM users").fetchone():
        {between}
        db.execute("INSERT INTO users VALUES ('ada')")
    db.commit()
"""
ONE_CALL = """
TABLE = "CREATE TABLE t (id INTEGER PRIMARY KEY, x UNIQUE, at DEFAULT CURRENT_TIMESTAMP)"
@check(database=TABLE, store={"k": "v"}, calls=call(DB, STORE))
def shows(run):
    assert False, (run.result, run.error, run.tables, run.store)
"""


def register(grade, before="pass", between="pass"):
    return grade(TWO_AT_ONCE, CHECK_THEN_INSERT.format(before=before, between=between))


def one_call(grade, body):
    verdict = grade(ONE_CALL, f"import sqlite3, time\ndef solve(db, store):\n    {body}")
    assert verdict.status == "failed", explain_with_place(verdict.defect)
    return message(verdict.checks[0], verdict.timeline_of(verdict.checks[0]))


def test_a_race_is_found_and_told_step_by_step(grade):
    verdict = register(grade)
    assert message(verdict.checks[0], verdict.history[0]).startswith(
        "Two users.\nStep by step: A read no row, B read no row, "
    )
    assert {step.line for step in verdict.history[0].steps} == {4, 6, 7, None}
    assert verdict == register(grade)


def test_a_lock_in_memory_does_not_reach_another_process(grade):
    code = """
        import threading
        lock = threading.Lock()
        def solve(db, url):
            with lock, db:
                if not db.execute("SELECT 1 FROM users").fetchone():
                    db.execute("INSERT INTO users VALUES ('ada')")
    """
    assert "Two users." in gist(grade(TWO_AT_ONCE, code).checks[0])


def test_a_writer_waits_for_the_lock_in_virtual_time(grade):
    verdict = register(grade, "db.execute('BEGIN IMMEDIATE')", "__import__('requests').get(url)")
    assert verdict.status == "passed"
    assert "waited_for_lock" in [step.kind for step in verdict.history[0].steps]


def test_a_writer_gives_up_after_five_seconds(grade):
    verdict = register(grade, "db.execute('BEGIN IMMEDIATE')", "__import__('time').sleep(60)")
    assert [step.at for step in verdict.history[0].steps if step.kind == "found_locked"] == [5]


def test_a_transaction_that_has_read_cannot_wait_to_write(grade):
    assert "database is locked" in gist(register(grade, "db.execute('BEGIN')").checks[0])


def test_each_run_starts_from_the_first_schema(grade):
    code = """
        def solve(db, url):
            db.execute("INSERT OR IGNORE INTO users VALUES ('ada')")
            db.commit()
        def migrate(db):
            db.execute("CREATE UNIQUE INDEX one_each ON users (email)")
    """
    checks = TWO_AT_ONCE.replace(
        "calls=together(call(DB, URL), call(DB, URL))",
        "calls=[function('migrate', DB), together(call(DB, URL), call(DB, URL))]",
    )
    assert gist(grade(checks, code).checks[0]) == ""


def test_a_write_that_changes_nothing_holds_the_lock(grade):
    assert "while holding the write lock" in one_call(grade, "db.execute('UPDATE t SET x = 1')")


def test_a_case_can_have_its_own_first_rows_and_keys(grade):
    checks = """
        CASES = [
            case(database=[1], store="v").with_rows("INSERT INTO t VALUES (1)"),
            case(database=[], store="w").with_keys({"k": "w"}),
        ]
        @check(database="CREATE TABLE t (x) -- no rows", store={"k": "v"}, calls=call(DB, STORE), cases=CASES)
        def sees_them(run, database, store):
            assert run.result == ([x for (x,) in rules.rows(run, "t", "x")], store) == (database, store)
    """
    code = "def solve(db, store):\n    return [x for (x,) in db.execute('SELECT x FROM t')], store.get('k')"
    assert grade(checks, code).status == "passed"


def test_snapshots_show_the_rows_after_each_commit(grade):
    checks = """
        @check(database="CREATE TABLE t (x); INSERT INTO t VALUES (1)", calls=call(DB), snapshots=True)
        def shows(run):
            assert False, [run.first_tables, *((step.kind, step.tables) for step in run.steps if step.tables)]
    """
    code = "def solve(db):\n    for old in (1, 1):\n        with db: db.execute('UPDATE t SET x = 2 WHERE x = 1')"
    assert gist(grade(checks, code).checks[0]) == "[{'t': [{'x': 1}]}, ('committed', {'t': [{'x': 2}]})]"


def test_a_kill_runs_no_finally_and_loses_uncommitted_work(grade):
    checks = """
        seen = []
        @check(database="CREATE TABLE t (x)", server=reply(), calls=call(DB, URL), crashes=True)
        def collects(run):
            seen.append((run.calls[0].outcome, len(run.requests), [row["x"] for row in run.tables["t"]]))
        @check(store={}, calls=function("nothing"))
        def shows(run):
            assert False, seen
    """
    code = """
        import requests
        def nothing(): ...
        def solve(db, url):
            try:
                db.execute("INSERT INTO t VALUES (1)")
                requests.post(url)
            finally:
                db.commit()
    """
    seen = gist(grade(checks, code).checks[1]).partition("\n")[0]
    assert seen == "[('returned', 1, [1]), ('killed', 0, []), ('killed', 1, []), ('killed', 1, [1])]"


def test_hundreds_of_kills_exhaust_nothing(grade):
    checks = """
        @check(store={}, cases=[case()] * 6, calls=[call(STORE, 60), call(STORE, 0)], crashes=True)
        def survives(run): ...
    """
    assert gist(grade(checks, "def solve(store, n):\n    for _ in range(n): store.get('k')").checks[0]) == ""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "return [db.execute('INSERT OR IGNORE INTO t (x) VALUES (1)').rowcount for _ in 'ab']",
            "([1, 0], None, {'t': []}",
        ),
        ("db.executemany('INSERT INTO t (x) VALUES (?)', [[1], [1]])", "IntegrityError: UNIQUE constraint failed: t.x"),
        (
            "time.sleep(60); db.execute('INSERT INTO t (x) VALUES (:x)', {'x': 1}); db.commit()",
            "'at': '2030-01-15 12:01:00'",
        ),
        (
            "return db.execute(\"SELECT datetime('now', '+1 day'), strftime('%s')\").fetchall()",
            "('2030-01-16 12:00:00', '1894708800')",
        ),
        ("db.row_factory = sqlite3.Row; return dict(db.execute('SELECT 1 AS one').fetchone())", "({'one': 1},"),
        ("db.isolation_level = None; db.execute('INSERT INTO t (x) VALUES (7)')", "'x': 7"),
        (
            "return db.execute('INSERT INTO t (x) VALUES (7) RETURNING id').fetchone(), db.in_transaction",
            "(((1,), True),",
        ),
        ("for old, new in ('tu', 'ut'): db.execute(f'ALTER TABLE {old} RENAME TO {new}')", "(None, None, {'t': []}"),
        ("db.execute('SELECT ?', [object()])", "ProgrammingError"),
        (
            "return store.set('k', 1, nx=True), store.delete_if('k', 'w'), store.getdel('k'), store.get('k')",
            "((False, False, 'v', None),",
        ),
        (
            "store.set('k', 1, ex=5); time.sleep(5); return store.set('k', 2, nx=True)",
            "(True, None, {'t': []}, {'k': '2'})",
        ),
    ],
)
def test_the_database_and_the_store_behave_like_real_ones(grade, body, expected):
    assert expected in one_call(grade, body)


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("ATTACH '{file}' AS other", "not authorized"),
        ("VACUUM INTO '{file}'", "Error"),
        ("SELECT load_extension('{file}')", "not authorized"),
        ("PRAGMA writable_schema = ON", "not authorized"),
        ("PRAGMA journal_mode = OFF", "not authorized"),
        ("DROP TABLE t", "dropped the table t"),
        ("SELECT zeroblob(1e9)", "too big"),
        ("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n", "more than 1,000 rows"),
        (
            "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
            "INSERT INTO t (at) SELECT zeroblob(9999) FROM n LIMIT 9999",
            "is full",
        ),
        (
            "SELECT instr(printf('%.*c', 1000000, 'a'), printf('%.*c', 500000, 'a') || 'b'), "
            "instr(printf('%.*c', 1000000, 'c'), printf('%.*c', 500000, 'c') || 'b')",
            "CPU time limit",
        ),
    ],
)
def test_sql_is_confined(grade, tmp_path, sql, cause):
    assert cause in one_call(grade, f"db.execute({sql.format(file=tmp_path / 'made')!r})")
    assert not (tmp_path / "made").exists()


def test_a_statement_flood_is_cut_short(grade):
    assert "2,000 statements" in one_call(grade, "while True: db.execute('SELECT 1')")
