"""Holds the database and answers the judge.

It opens its connections and unlinks the file before it is locked down, and can then open nothing at all.
"""

import sqlite3
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

from msgspec import msgpack

from graders.runtimes.python.simulator.link import receive, send
from graders.runtimes.python.sql.callers import CallerConnection, Usage, failure
from graders.runtimes.python.sql.connections import Functions, connect, read_table
from graders.wire.limits import DATABASE_CONNECTIONS
from graders.wire.messages import frame
from graders.wire.sql import Disconnect, Dump, Execute, Outcome, Reset

TABLE_NAMES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"


class Database:
    def __init__(self) -> None:
        self.functions, self.usage = Functions(), Usage()
        self.first_state = lru_cache(self._build)
        with tempfile.TemporaryDirectory() as folder:
            self.own, *others = [connect(Path(folder, "db"), self.functions) for _ in range(DATABASE_CONNECTIONS + 1)]
        self.callers = [CallerConnection(connection, self.usage) for connection in others]

    def serve(self, channel: int) -> NoReturn:
        decode = msgpack.Decoder(Reset | Execute | Disconnect | Dump).decode
        while True:
            message = decode(receive(channel))
            try:
                outcome = self._answer(message)
            except Exception as error:
                outcome = failure(error)
            send(channel, frame(outcome))

    def _answer(self, message: Reset | Execute | Disconnect | Dump) -> Outcome:
        match message:
            case Execute():
                self.functions.now = message.now
                return self.callers[message.connection].execute(message.statement)
            case Disconnect():
                self.callers[message.connection].release()
                return Outcome()
            case Reset():
                self._reset(message)
        names = [name for (name,) in self.own.execute(TABLE_NAMES)]
        queries = {name: 'SELECT * FROM "{}"'.format(name.replace('"', '""')) for name in names}
        return Outcome(tables={name: read_table(self.own.execute(query)) for name, query in queries.items()})

    def _reset(self, message: Reset) -> None:
        for caller in self.callers:
            caller.release()
        self.functions.restart(message.now)
        self.first_state(message.schema).backup(self.own)
        # A backup raises this number, and every connection would then parse the schema and its statements again.
        self.own.execute("PRAGMA schema_version = 1")
        self.own.execute("PRAGMA writable_schema = RESET")
        self.usage.script = message.schema

    def _build(self, script: str) -> sqlite3.Connection:
        connection = connect(":memory:", self.functions)
        connection.executescript(script)
        connection.commit()
        return connection
