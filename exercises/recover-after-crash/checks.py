from itertools import pairwise

from graders import (
    DB,
    URL,
    call,
    case,
    chance,
    check,
    crash,
    drip,
    function,
    pause,
    reply,
    reset,
    rules,
    silence,
    together,
)
from graders.rules import workers

WORK, OK, SLOW = call(DB, URL), reply(200, after=1), reply(200, after=20)
LATER = [pause(61), WORK]
SEE = "a-scheduler-that-recovers#"
LEASES, LATE = SEE + "leases", SEE + "the-worker-that-was-only-slow"


def queue(*payloads):
    inserts = (f"INSERT INTO tasks (payload) VALUES ('{payload}');" for payload in payloads)
    return workers.tables("lease_until REAL NOT NULL DEFAULT 0") + "".join(inserts)


ONE, TWO = queue("tea"), queue("tea", "cake")


class Receiver:
    """Acts once for each key, whatever its sender comes to hear. The last of its answers repeats."""

    def __init__(self, *answers):
        self.answers, self.keys = answers, set()

    def __call__(self, request):
        if request.body == b"poison":
            return crash()
        key = request.headers.get("Idempotency-Key")
        if key is None or key not in self.keys:
            request.effect(f"acted on {request.body.decode(errors='replace')}")
        self.keys.add(key)
        return self.answers[min(request.number, len(self.answers)) - 1]


def ends(run, task, state, attempts=None, advice=""):
    """The task ended in this state, after so many attempts, and its effects and its log agree."""
    workers.behave(run, timeout=30, patience=20)
    row, times = workers.task(run, task), len(workers.sent(run, task))
    assert times <= 3, f"Task {task} was sent {times} times, and the limit is 3. {advice}"
    assert row["state"] != "running", (
        f"Task {task} is still 'running' at {rules.number(run.elapsed)} s, and nobody took it up. "
        "Once its lease has run out, make it pending, or failed if that was its third attempt."
    )
    workers.sent(run, task, attempts, advice)
    assert row["state"] == state, f"Task {task} ended as {row['state']!r}, not {state!r}. {advice}"
    acted, made = run.effects.count(f"acted on {row['payload']}"), row["attempts"]
    assert acted <= 1, (
        f"Task {task} took effect {acted} times. Send the same Idempotency-Key on every attempt, from any worker. "
        "A random value will not do, nor will hash() of a string, which differs in each process."
    )
    assert acted or state != "done", (
        f"Task {task} is done, and the receiver never acted on it. Give each task its own key, and send first."
    )
    assert made in ([attempts] if attempts else range(times, 4)), (
        f"Task {task} was sent {rules.count(times, 'time')}, and its attempts say {made}. Count each as you claim it."
    )
    workers.logged(run, task, list(range(1, int(made) + (state != "done"))))


def joined_after(seconds):
    return together(WORK, [pause(seconds), WORK])


@check(database=TWO, server=Receiver(SLOW), calls=[WORK, LATER], see=SEE + "claim-send-record")
def sends_each_task_once(run):
    for task in (1, 2):
        ends(run, task, "done", 1, "POST each payload once, as the body.")
    assert not run.calls[1].requests, "The first worker returned while a task was still due. Go on until none is."
    rules.one_at_a_time(run.requests, "Attempt one task at a time.")


FLAKY = [case(server=Receiver(reset(), silence(), OK), state="done"), case(server=Receiver(reply(503)), state="failed")]


@check(database=ONE, calls=[WORK, [pause(29), WORK, pause(17), WORK] * 3], cases=FLAKY, see=SEE + "retry-by-error-type")
def retries_up_to_three_attempts(run, state):
    ends(run, 1, state, 3, "A failed task is due again after 30 s, until it has had three attempts.")
    for before, retry in pairwise(run.requests):
        wait = retry.at - before.ended
        assert 30 <= wait <= 47, (
            f"Attempt {retry.number} came {rules.number(wait)} s after {rules.fault(before)}. It was due after 30 s."
        )


@check(database=TWO, server=Receiver(OK), calls=[WORK, LATER], crashes=True, see=LEASES)
def survives_a_kill_at_every_step(run):
    for task in (1, 2):
        ends(run, task, "done", advice="When its 60 s lease ends, a dead worker's task is due again at once.")


@check(
    database=queue("poison", "cake"), server=Receiver(OK), calls=[WORK, LATER * 5], see=SEE + "count-the-attempt-first"
)
def a_task_that_kills_its_worker_fails(run):
    ends(run, 1, "failed", 3, "A dead worker records nothing: count each attempt as you claim, and stop at 3.")
    ends(run, 2, "done", 1, "Claim one task at a time, so that a death counts only against its cause.")


FINISHED = TWO + "UPDATE tasks SET state = iif(id = 1, 'done', 'failed'), attempts = 3;"


@check(database=FINISHED, server=Receiver(OK), calls=[WORK, LATER], see=LEASES)
def leaves_finished_tasks_alone(run):
    rules.no_call_raises(run)
    tasks = rules.rows(run, "tasks", "state", "attempts")
    assert not run.requests and tasks == [("done", 3), ("failed", 3)] and not run.tables["errors"], (
        f"A done and a failed task ended as {tasks}, with {rules.count(len(run.requests), 'request')} and "
        f"{rules.count(len(run.tables['errors']), 'error')} logged. Recover only running tasks."
    )


def on_attempt(n, answer, *moves):
    """A case in which earlier attempts fail, and the next worker to start makes attempt `n`."""
    return case(server=Receiver(*[reset()] * (n - 1), answer), calls=[*[WORK, pause(61)] * (n - 1), *moves], n=n)


@check(database=ONE, cases=[on_attempt(n, SLOW, joined_after(19)) for n in (1, 3)], see=LEASES)
def leaves_a_live_worker_alone(run, n):
    ends(run, 1, "done", n, "Leave a running task alone until its lease has run out.")


@check(database=ONE, server=Receiver(crash(), OK), calls=[WORK, pause(61), together(WORK, WORK)], see=LEASES)
def two_workers_recover_a_task_once(run):
    ends(run, 1, "done", 2, "Exactly one worker should take it over, at once. Recover and claim in one step each.")


@check(database=ONE, server=Receiver(crash(), OK), calls=[WORK, pause(59), WORK, pause(2), WORK], see=LEASES)
def a_lease_lasts_a_minute(run):
    assert not run.calls[1].requests, "B took A's task over after 59 s. Leave it alone until its 60 s lease ends."
    ends(run, 1, "done", 2, "A's lease ended at 60 s, and the task was due again at once.")


@check(
    database=ONE,
    cases=[
        case(server=Receiver(reply(503), OK), calls=[WORK, LATER * 2]),
        # As set-up, the first worker dies on its own. The one that takes over is then killed at every step.
        case(server=Receiver(crash(), OK), calls=[function("work", DB, URL), LATER * 2]),
    ],
    crashes=True,
    see=SEE + "a-dead-end-and-a-log",
)
def the_log_survives_a_kill(run):
    """Survives a kill while it records a failure, or takes over from a dead worker."""
    ends(run, 1, "done", advice="It had attempts left, and is due again as soon as a lease ends.")


# These end after 70 s, and never trip a read timeout.
LATE_OK, LATE_503 = (drip(reply(status, body="One moment, please.."), every=3.5) for status in (200, 503))
FENCE = "Record an outcome, good or bad, only if the task is still running that attempt."


@check(
    database=ONE,
    calls=[joined_after(65), LATER * 2],
    cases=[
        *(case(server=Receiver(LATE_503, second, OK), attempts=2) for second in (SLOW, OK)),
        case(server=Receiver(LATE_OK, reply(503), OK), attempts=3),
    ],
    see=LATE,
)
def ignores_a_late_outcome(run, attempts):
    ends(run, 1, "done", attempts, f"A's answer came late, after B had taken over. {FENCE}")


@check(database=ONE, cases=[on_attempt(3, late, joined_after(65)) for late in (LATE_OK, LATE_503)], see=LATE)
def a_late_last_attempt_changes_nothing(run, n):
    # A design that writes 'failed' as it claims the last attempt leaves D nothing to take over.
    taken = any(step.lane == "D" and step.kind == "updated" and step.rows for step in run.steps)
    succeeded = run.requests and run.requests[-1].status == 200 and not taken
    ends(run, 1, "done" if succeeded else "failed", n, f"C's answer came after its lease had ended. {FENCE}")


PAYLOADS = [f"order {number}" for number in chance("orders").sample(range(1000), 4)]
MIDWAY = joined_after(chance("start").randint(62, 78))


@check(database=queue(*PAYLOADS), server=Receiver(SLOW), calls=MIDWAY, hidden=True, see=LEASES)
def each_task_gets_a_full_lease(run):
    advice = "Its lease ran out while its worker was busy. Read the clock for each claim, and claim one task at a time."
    for task in (1, 2, 3, 4):
        ends(run, task, "done", 1, advice)


@check(database=queue(*PAYLOADS[:1] * 2), server=Receiver(OK), calls=WORK, hidden=True, see=SEE + "no-second-effect")
def equal_payloads_are_different_tasks(run):
    rules.no_call_raises(run)
    assert len(run.effects) == 2, (
        f"Two tasks had one payload, and the receiver acted on {len(run.effects)}. Give each task its own key."
    )
