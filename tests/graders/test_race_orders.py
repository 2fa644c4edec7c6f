"""The search of a race skips orders and crash points, and must still find every way in which the race can end."""

import random

import pytest

from graders.judge.player import Player
from graders.judge.races import explorer
from graders.judge.races.schedule import Schedule
from graders.judge.races.turns import Turns

INTERPRETER = """
import socket, sqlite3, time

def solve(db, store, name, program):
    seen = []
    def sql(text, *values):
        cursor = db.execute(text, values)
        return cursor.fetchall(), cursor.rowcount
    def send():
        with socket.create_connection(("api.example.test", 80)) as connection:
            connection.sendall(f"GET /{name} HTTP/1.1\\r\\nHost: a\\r\\n\\r\\n".encode())
            return connection.recv(12)
    operations = {
        "read": lambda: sql("SELECT x FROM t"),
        "append": lambda: sql("UPDATE t SET x = x || ?", name),
        "claim": lambda: sql("UPDATE t SET x = ? WHERE x = ''", name),
        "insert": lambda: sql("INSERT INTO u VALUES (1)"),
        "begin": lambda: sql("BEGIN"),
        "lock": lambda: sql("BEGIN IMMEDIATE"),
        "no_wait": lambda: sql("PRAGMA busy_timeout = 0"),
        "commit": db.commit,
        "rollback": db.rollback,
        "get": lambda: store.get("k"),
        "set": lambda: store.set("k", name),
        "set_new": lambda: store.set("k", name, nx=True),
        "take": lambda: store.getdel("k"),
        "set_own": lambda: store.set(name, name),
        "send": send,
        "sleep": lambda: time.sleep(3),
    }
    for operation in program.split():
        try:
            seen.append(operations[operation]())
        except (sqlite3.Error, OSError) as error:
            seen.append(type(error).__name__)
    return name, program, seen
"""
CHECKS = """
def caller(name, program): return call(DB, STORE, name, program)
TABLES = "CREATE TABLE t (x); INSERT INTO t VALUES (''); CREATE TABLE u (x UNIQUE)"
@check(database=TABLES, store={{}}, server={server}, calls={calls}, crashes={crashes})
def anything(run): ...
"""
PIECES = (
    *("read", "append commit", "claim commit", "insert commit", "lock read commit", "begin read claim commit"),
    *("append rollback", "append", "no_wait claim commit", "append sleep commit", "append send commit", "sleep"),
    *("get", "set", "set_new", "take", "set_own", "send"),
)


def every_order(play):
    plans = [()]
    while plans:
        plan = plans.pop()
        yield play(schedule := Schedule(plan))
        callers = [turn.caller for turn in schedule.turns]
        for number, turn in list(enumerate(schedule.turns))[len(plan) :]:
            plans += [(*callers[:number], other) for other in turn.ready if other != turn.caller]


def every_crash(play, seed):
    yield (undisturbed := play(Schedule()))
    for point in range(undisturbed.steps_survived):
        yield play(Schedule(kill_after=point + 1))


@pytest.fixture
def endings(grade, monkeypatch):
    """How each run that was played ended. The exhaustive search gives every single step a turn of its own."""

    def play(calls, server="reply()", crashes=False, exhaustive=False):
        found = []

        def note(player, case, run):
            answers = sorted(repr((call.result, call.outcome, call.ended)) for call in run.calls)
            requests = sorted(repr((request.path, request.status, request.at)) for request in run.attempts)
            found.append(repr((answers, requests, run.tables, sorted(run.store.items()))))

        with monkeypatch.context() as patch:
            patch.setattr(Player, "_judge", note)
            if exhaustive:
                patch.setattr(explorer, "_orders", every_order)
                patch.setattr(explorer, "_crashes", every_crash)
                patch.setattr(explorer, "MOST_ORDERS", None)
                patch.setattr(Turns, "_turn_goes_on", lambda *_: False)
                patch.setattr(Turns, "starts_after", property(lambda _: {}, lambda *_: None), raising=False)
            verdict = grade(CHECKS.format(calls=calls, server=server, crashes=crashes), INTERPRETER)
        assert verdict.status == "passed", verdict.checks
        return found

    return play


def random_race(seed):
    draw = random.Random(seed)
    names = draw.choice(["ab", "ab", "aa", "abc", "aab"])
    while True:
        programs = {name: " ".join(draw.choices(PIECES, k=draw.randint(1, 2))) for name in sorted(set(names))}
        if sum(len(programs[name].split()) for name in names) <= (8 if len(names) == 2 else 6):
            break
    lanes = [f"caller({name!r}, {programs[name]!r})" for name in names]
    if draw.random() < 0.25:
        lanes[-1] = f"[{lanes[-1]}, caller('d', {draw.choice(['read', 'get', 'set'])!r})]"
    return f"together({', '.join(lanes)})", draw.choice(["reply()", "[reply(201), reply()]", "[refuse(), reply()]"])


@pytest.mark.parametrize("seed", range(20))
def test_the_search_finds_every_ending_that_an_exhaustive_one_does(endings, seed):
    race = random_race(seed)
    assert set(endings(*race)) == set(endings(*race, exhaustive=True)), race


@pytest.mark.parametrize(
    ("first", "second", "orders"),
    [
        ("'a', 'get get read'", "'b', 'read get get'", 1),
        ("'a', 'set_own set_own'", "'b', 'set_own get'", 1),
        ("'a', 'append commit'", "'b', 'append commit'", 2),
        ("'a', 'append commit'", "'a', 'append commit'", 1),
        ("'a', 'get set'", "'b', 'get set'", 4),
    ],
)
def test_steps_that_commute_and_callers_that_are_alike_need_no_second_order(endings, first, second, orders):
    assert len(endings(f"together(caller({first}), caller({second}))")) == orders


def test_a_writer_that_does_not_wait_meets_the_lock_of_a_short_transaction(endings):
    found = endings("together(caller('a', 'lock commit'), caller('b', 'no_wait claim commit'))")
    assert any("OperationalError" in ending for ending in found)


def test_each_state_that_a_crash_can_leave_is_played_once(endings):
    calls = "[caller('a', 'read get lock append commit read send get sleep read set get'), caller('b', 'read get')]"
    found = endings(calls, crashes=True)
    assert sorted(found) == sorted(set(endings(calls, crashes=True, exhaustive=True)))
