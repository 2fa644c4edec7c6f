"""Which statements a caller may run."""

import sqlite3

# These read and change rows, and leave nothing behind in the connection that ran them.
PLAIN_ACTIONS = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_INSERT,
    sqlite3.SQLITE_UPDATE,
    sqlite3.SQLITE_DELETE,
    sqlite3.SQLITE_TRANSACTION,
    sqlite3.SQLITE_SAVEPOINT,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
FORBIDDEN_ACTIONS = {sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_CREATE_VTABLE}
FORBIDDEN_FUNCTIONS = {"load_extension", "fts3_tokenizer"}

# Pragmas that change how one connection behaves. All are off in a new one.
SWITCHES = """case_sensitive_like defer_foreign_keys foreign_keys ignore_check_constraints legacy_alter_table
    query_only read_uncommitted recursive_triggers reverse_unordered_selects""".split()  # noqa: SIM905
# Pragmas about the database, which every run gets afresh.
ABOUT_THE_DATABASE = """application_id foreign_key_check foreign_key_list index_info index_list index_xinfo
    integrity_check optimize quick_check table_info table_list table_xinfo user_version""".split()  # noqa: SIM905
# Pragmas that would make the real connection sleep, or use the disk or more memory. They are only remembered.
TUNING = """analysis_limit automatic_index busy_timeout cache_size cache_spill fullfsync journal_size_limit mmap_size
    secure_delete synchronous temp_store trusted_schema wal_autocheckpoint wal_checkpoint""".split()  # noqa: SIM905
# Pragmas that may be read, and set to the value that they have.
FIXED = {"journal_mode": "wal", "locking_mode": "normal", "encoding": "utf-8"}


def allows(action: int, first: str, second: str | None) -> bool:
    """The arguments are those of an SQLite authorizer."""
    if action == sqlite3.SQLITE_PRAGMA:
        name = first.lower()
        if name in FIXED:
            return second is None or second.lower() == FIXED[name]
        return name in SWITCHES or name in ABOUT_THE_DATABASE
    if action == sqlite3.SQLITE_FUNCTION:
        return second not in FORBIDDEN_FUNCTIONS
    return action not in FORBIDDEN_ACTIONS
