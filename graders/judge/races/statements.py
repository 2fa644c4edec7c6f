"""What an SQL statement did, from its first words and its outcome."""

import re
from functools import lru_cache
from typing import Literal

from graders.authoring.race_steps import RaceStep
from graders.model.kinds import StepKind
from graders.wire import sql

SQLITE_BUSY = 5
_COMMENT = re.compile(r"--[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TABLE = r"\s+(?:OR\s+\w+\s+)?[\"`\[]?(?:main\.)?(\w+)"
_WRITE = re.compile(rf"\b(?:(INSERT|REPLACE)\s+(?:OR\s+\w+\s+)?INTO|(UPDATE)|(DELETE)\s+FROM){_TABLE}", re.IGNORECASE)
_READ = re.compile(rf"\bFROM{_TABLE}", re.IGNORECASE)
_STORED_PRAGMA = re.compile("user_version|application_id|optimize", re.IGNORECASE)
# "edit" changes nothing unless it finds rows. "write" may change the database without a count of rows to show it.
Purpose = Literal["begin", "lock", "end", "read", "edit", "write", "setting"]
_PURPOSES: dict[str, Purpose] = {
    **dict.fromkeys(("BEGIN", "SAVEPOINT"), "begin"),
    **dict.fromkeys(("COMMIT", "END", "ROLLBACK", "RELEASE"), "end"),
    **dict.fromkeys(("SELECT", "VALUES", "WITH", "EXPLAIN", ""), "read"),
    **dict.fromkeys(("UPDATE", "DELETE"), "edit"),
}
_KINDS: dict[str, StepKind] = {
    "INSERT": "inserted",
    "REPLACE": "inserted",
    "UPDATE": "updated",
    "DELETE": "deleted",
    "COMMIT": "committed",
    "END": "committed",
    "ROLLBACK": "rolled_back",
}


@lru_cache(maxsize=64)
def _keywords(statement: str) -> list[str]:
    return [*_COMMENT.sub(" ", statement[:2000]).replace(";", " ").upper().split(None, 2), "", ""][:2]


@lru_cache(maxsize=64)
def _verb_and_table(statement: str) -> tuple[str, str]:
    """The table is the one that it writes, or else the first that it reads."""
    text, verb = _COMMENT.sub(" ", statement[:2000]), _keywords(statement)[0]
    if verb in ("WITH", "INSERT", "REPLACE", "UPDATE", "DELETE") and (write := _WRITE.search(text)):
        return (write[1] or write[2] or write[3]).upper(), write[4].lower()
    read = _READ.search(text)
    return verb, read[1].lower() if read else ""


@lru_cache(maxsize=64)
def purpose_of(statement: str) -> Purpose:
    verb = _verb_and_table(statement)[0]
    if verb == "BEGIN" and _keywords(statement)[1] in ("IMMEDIATE", "EXCLUSIVE"):
        return "lock"
    if verb == "PRAGMA" and not _STORED_PRAGMA.search(statement):
        return "setting"
    return _PURPOSES.get(verb, "write")


def step_of(statement: str, outcome: sql.Outcome) -> RaceStep:
    verb, table = _verb_and_table(statement)
    rows = outcome.table.rows if outcome.table else []
    if outcome.error == "IntegrityError":
        return RaceStep("hit_constraint", subject=table, detail_text=outcome.message)
    if outcome.error:
        is_locked = outcome.code & 0xFF == SQLITE_BUSY  # the low byte of an extended code is its family
        return RaceStep("found_locked" if is_locked else "failed", subject=table, detail_text=outcome.message)
    if verb == "BEGIN":
        return RaceStep("took_lock" if purpose_of(statement) == "lock" else "began")
    if verb in _KINDS:
        # `changes` also counts what triggers did, and sqlite3 gives no rowcount after WITH.
        changed = outcome.rowcount if outcome.rowcount > 0 else outcome.changes
        return RaceStep(_KINDS[verb], changed, table, found=rows)
    if outcome.table and outcome.table.columns:
        return RaceStep("read", len(rows), table, found=rows)
    return RaceStep("ran", detail_text=verb[:20])
