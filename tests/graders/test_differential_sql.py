"""Each caller's `db` behaves as a new sqlite3 connection does in a real process of its own."""

import ast
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

SCHEMA = """
CREATE TABLE t (id INTEGER PRIMARY KEY, x, y DEFAULT 0 CHECK (y >= 0));
CREATE TABLE child (parent REFERENCES t (id) ON DELETE CASCADE);
INSERT INTO t (id, x) VALUES (7, 'seven'), (8, 'eight');
"""
# A caller evaluates its lines, and notes what each gave or raised, and the state that it left.
CALLER = """
import datetime, enum, sqlite3

def solve(db, lines):
    scope, seen = dict(globals(), db=db, q=lambda *arguments: db.execute(*arguments).fetchall()), []
    for line in lines:
        try:
            value = eval(line, scope) if not line.startswith("!") else exec(line[1:], scope)
            if isinstance(value, sqlite3.Cursor):
                value = value.rowcount, value.lastrowid, value.description, value.fetchall(), value.rowcount
        except Exception as error:
            value = error, vars(error)
        is_open = not scope.get("closed")
        seen.append(f"{line} -> {value!r} {is_open and (db.in_transaction, db.total_changes, db.isolation_level)}")
    return seen
"""
COUNTERS = "db.execute('SELECT last_insert_rowid(), changes(), total_changes()')"
INSERT, COMMIT, ROWS = "db.execute('INSERT INTO t (x) VALUES (1)')", "db.commit()", "q('SELECT * FROM t')"
UPSERT = "db.execute('INSERT INTO t (x) VALUES (1) ON CONFLICT (x) DO {}')"
VALUES = r"""None True 2**63 -2**63 0.1 float('nan') 'é\0' '\ud800' b'\xff' memoryview(b'a') [1] {} object()
    datetime.date(2030,1,2) enum.IntEnum('E','a').a enum.StrEnum('E','a').a"""
STORIES = {
    "a migration": [
        [ROWS, UPSERT.format("NOTHING")],
        ["db.execute('CREATE UNIQUE INDEX one ON t (x)')", "db.execute('ALTER TABLE t ADD z')"],
        [UPSERT.format("NOTHING"), UPSERT.format("NOTHING"), UPSERT.format("UPDATE SET z = 2"), COMMIT, ROWS],
        ["db.execute('BEGIN')", "db.execute('DROP INDEX one')", "db.execute('CREATE VIEW v AS SELECT x FROM t')"],
        [UPSERT.format("NOTHING"), "q('SELECT * FROM v')", "q('SELECT name FROM sqlite_master')"],
    ],
    "counters": [
        [COUNTERS, INSERT, COUNTERS, COMMIT],
        [
            COUNTERS,
            "db.execute('UPDATE t SET y = 1')",
            COUNTERS,
            "db.execute('INSERT OR IGNORE INTO t (id) VALUES (7)')",
        ],
        ["!c = db.cursor()", "c", "c.execute('REPLACE INTO t (id) VALUES (7)')", "c.execute('DELETE FROM t WHERE 0')"],
        ["!c = db.execute('INSERT INTO t (x) VALUES (1)')", "c.executemany('INSERT INTO t (x) VALUES (?)', 'ab')"],
        ["db.executemany('INSERT INTO t (id) VALUES (?)', [[1], [7]])", ROWS, COUNTERS],
    ],
    "returning": [
        ["db.execute('INSERT INTO t (x) VALUES (1) RETURNING id')", COMMIT],
        ["!c = db.execute('UPDATE t SET y = 0 WHERE 0 RETURNING id')", "c", COMMIT],
        ["db.execute('DELETE FROM t WHERE id = 7 RETURNING id').fetchone()", COMMIT, ROWS],
        ["!try:\n c = db.execute('UPDATE t SET y = 3 RETURNING id')\n db.commit()\nfinally: c.close()", COMMIT, ROWS],
    ],
    "transactions": [
        ["q('SAVEPOINT a')", INSERT, "q('SAVEPOINT b')", INSERT, "q('ROLLBACK TO b')", "q('RELEASE a')", ROWS],
        [INSERT, "q('BEGIN')", "!db.isolation_level = None", INSERT, "db.rollback()", "q('COMMIT')", ROWS],
        ["!db.isolation_level = 'immediate'", INSERT, "!db.isolation_level = 'serializable'"],
        [f"!with db: {INSERT}; 1 / 0", INSERT, "q('INSERT OR ROLLBACK INTO t (id) VALUES (7)')", ROWS],
        [
            "!c = db.cursor(); c.close()",
            "c.fetchone()",
            INSERT,
            "!db.close(); closed = True",
            ROWS,
            COMMIT,
            "db.close()",
        ],
        [ROWS],
    ],
    "scripts": [
        [INSERT, "db.executescript(\"INSERT INTO t (x) VALUES (';'); -- a; b\\n DELETE FROM t WHERE id = 7 -- c\")"],
        ["db.executescript('CREATE TRIGGER g AFTER INSERT ON t BEGIN UPDATE t SET y = 1; SELECT 1; END;')", INSERT],
        ["db.executescript('BEGIN; DELETE FROM t; nonsense; COMMIT')", ROWS],
        [ROWS, "q('SELECT 1; SELECT 2')", "db.execute('')"],
    ],
    "pragmas": [
        ["q('PRAGMA foreign_keys')", "q('PRAGMA foreign_keys = ON')", "q('INSERT INTO child VALUES (1)')"],
        [
            "q('INSERT INTO child VALUES (1)')",
            COMMIT,
            "q('PRAGMA foreign_key_check')",
            "q('PRAGMA query_only = 1')",
            INSERT,
        ],
        [
            "q('PRAGMA busy_timeout')",
            "q('PRAGMA busy_timeout = 9')",
            "q('pragma Synchronous = 1')",
            "q('PRAGMA synchronous')",
        ],
        ["q('PRAGMA busy_timeout')", "q('PRAGMA journal_mode = WAL')", "q('PRAGMA user_version = 3')", INSERT],
        ["q('PRAGMA user_version')", "q('PRAGMA table_info(t)')", "q('SELECT name FROM pragma_table_info(?)', 't')"],
        ["q('PRAGMA case_sensitive_like = 1')", "q(\"SELECT 'a' LIKE 'A'\")"],
        ["q(\"SELECT 'a' LIKE 'A'\")"],
    ],
    "temporary tables": [["q('CREATE TEMP TABLE t AS SELECT 1 AS x')", INSERT, COMMIT, ROWS], [ROWS, COUNTERS]],
    "rows": [
        ["!db.row_factory = sqlite3.Row", "[(dict(row), row['X'], row[0]) for row in db.execute('SELECT * FROM t')]"],
        ["!c = db.execute('SELECT * FROM t'); c.row_factory = lambda c, row: c.description[0][0] * row[0]", "c"],
        ["!c = db.execute('SELECT * FROM t, t')", "c.fetchone(), c.fetchmany(), next(c), c.fetchmany(5), c.fetchone()"],
        ["isinstance(db, sqlite3.Connection), db.cursor().connection is db, db.DataError"],
    ],
    "values": [
        [
            *(f"q('SELECT ?1, typeof(?1)', [{value}])" for value in VALUES.split()),
            *(f"q('SELECT :a', {given})" for given in ("{'a': 1, 'b': object()}", "{}", "()", "1", "'ab'", "{1}")),
            "q('SELECT value FROM json_each(?)', ['[1, 2]'])",
        ]
    ],
    "errors": [
        [
            *(f"q({sql!r})" for sql in ("SELEC", "SELECT z FROM t", "UPDATE t SET y = -1", "UPDATE t SET id = 'a'")),
            "q('UPDATE OR FAIL t SET id = 1')",
            "db.executemany('SELECT ?', [[1]])",
            "db.execute(b'SELECT 1')",
        ]
    ],
}


def in_real_processes(story, path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA journal_mode = WAL; {SCHEMA}")
    programs = [f"{CALLER}\nprint(solve(sqlite3.connect({str(path)!r}), {lines!r}))" for lines in story]
    outputs = [subprocess.check_output([sys.executable, "-IS", "-c", each], text=True) for each in programs]
    return [line for output in outputs for line in ast.literal_eval(output)]


@pytest.mark.parametrize("name", STORIES)
def test_callers_see_what_real_sqlite_shows_them(grade, tmp_path, name):
    # The second case shows whatever the first has left behind.
    checks = f"""
        @check(database={SCHEMA!r}, calls=[call(DB, lines) for lines in {STORIES[name]!r}], cases=[case()] * 2)
        def agrees(run):
            seen = [line for each in run.calls for line in each.result]
            for simulated, real in zip(seen, {in_real_processes(STORIES[name], tmp_path / "db")!r}, strict=True):
                assert simulated == real, f"{{simulated}}\\n{{real}}"
    """
    verdict = grade(checks, CALLER)
    assert verdict.status == "passed", verdict.checks[0].failure.message


@pytest.mark.parametrize(
    ("first", "meanwhile", "outcome"),
    [
        ("cursor = db.execute('SELECT * FROM t'); cursor.fetchone()", "db.commit()", ("SQLITE_BUSY_SNAPSHOT", 1)),
        ("db.execute('SELECT * FROM t').fetchone()", "db.commit()", ("written", 1)),
        ("db.execute('PRAGMA busy_timeout = 250')", "time.sleep(9)", ("SQLITE_BUSY", 1.25)),
        ("db.execute('PRAGMA busy_timeout = 30000')", "time.sleep(9)", ("written", 9.5)),
    ],
)
def test_a_writer_meets_another_as_in_sqlite(grade, first, meanwhile, outcome):
    checks = f"""
        @check(database={SCHEMA!r}, calls=together(call(DB), [pause(0.5), function("other", DB)]))
        def meets(run):
            assert (run.calls[0].result, run.calls[0].ended) == {outcome!r}
    """
    code = f"""
        import sqlite3, time
        def other(db):
            {INSERT}; {meanwhile}
        def solve(db):
            {first}; time.sleep(1)
            try:
                return {INSERT} and "written"
            except sqlite3.OperationalError as error:
                return error.sqlite_errorname
    """
    assert grade(checks, code).status == "passed"
