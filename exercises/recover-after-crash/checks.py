from graders import (
    DB,
    URL,
    QueuePolicy,
    Task,
    call,
    catalogue,
    check,
    crash,
    drip,
    function,
    pause,
    reply,
    reset,
    silence,
    together,
)

POLICY = QueuePolicy(attempts=3, wait=30, timeout=30, patience=20, lease=60)
QUEUE = {"database": POLICY.tables, "snapshots": True}
WORK, OK, SLOW = call(DB, URL), reply(200, after=1), reply(200, after=20)
LATER = [pause(61), WORK]
SEE = "a-scheduler-that-recovers#"
LEASES, LATE, LOG = SEE + "leases", SEE + "the-worker-that-was-only-slow", SEE + "failed-tasks-and-the-error-log"


def joined_after(seconds):
    return together(WORK, [pause(seconds), WORK])


DUE = [Task(SLOW), Task(due_in=3600), Task(reply(204), payload=""), Task(reply(299), payload="O'Neill: чай")]


@check(**QUEUE, cases=POLICY.cases(DUE, calls=WORK), see=SEE + "claim-send-record")
def sends_each_task_once(run):
    POLICY.judge(run)


FAULTS = [*catalogue.errors((302, 404, 429, 500)), *(f for f in catalogue.BREAKS if f not in catalogue.NOT_CONNECTED)]
FLAKY = [
    *POLICY.cases([Task(reset(), silence(), OK), Task(reply(503))], calls=[WORK, pause(29), WORK, LATER * 3]),
    *POLICY.cases([*map(Task, FAULTS), Task(reset(), attempts=2), Task(reply(400), attempts=2)], calls=WORK),
    *(POLICY.cases([Task()], calls=WORK, outage=fault)[0] for fault in catalogue.NOT_CONNECTED),
]


@check(**QUEUE, cases=FLAKY, see=SEE + "retry-by-error-type")
def retries_up_to_three_attempts(run):
    """Makes at most three attempts."""
    POLICY.judge(run)


@check(**QUEUE, cases=POLICY.cases([Task(OK)] * 2, calls=[WORK, LATER]), crashes=True, see=LEASES)
def survives_a_kill_at_every_step(run):
    """Recovers after a crash at any step."""
    POLICY.judge(run)


@check(
    **QUEUE,
    cases=POLICY.cases([Task(OK), Task(crash()), Task(OK)], calls=[WORK, LATER * 4]),
    see=SEE + "count-the-attempt-first",
)
def a_task_that_kills_its_worker_fails(run):
    """A task that always crashes its worker becomes 'failed'."""
    POLICY.judge(run)


FINISHED = [Task(state=state, attempts=attempts) for state in ("done", "failed") for attempts in (1, 3)]


@check(**QUEUE, cases=POLICY.cases(FINISHED, calls=WORK), see=LEASES)
def leaves_finished_tasks_alone(run):
    """Does not change finished tasks."""
    POLICY.judge(run)


@check(**QUEUE, cases=POLICY.cases([Task(SLOW)], [Task(SLOW, attempts=2)], calls=joined_after(19)), see=LEASES)
def leaves_a_live_worker_alone(run):
    """Does not take a task before its lease ends."""
    POLICY.judge(run)


ORPHANS = [Task(crash(), OK)], [Task(crash(), attempts=2)]


@check(**QUEUE, cases=POLICY.cases(*ORPHANS, calls=[WORK, pause(61), together(WORK, WORK)]), see=LEASES)
def two_workers_recover_a_task_once(run):
    POLICY.judge(run)


# Two workers die, one after the other, so the last has two tasks to recover.
TWO_DEATHS = [WORK, WORK, pause(59), WORK, pause(2), WORK]


@check(**QUEUE, cases=POLICY.cases(ORPHANS[0] * 2, calls=TWO_DEATHS), see=LEASES)
def a_lease_lasts_a_minute(run):
    POLICY.judge(run)


# As set-up, the first worker dies on its own. The one that takes over is then killed at every step.
TAKING_OVER = POLICY.cases(*ORPHANS, calls=[function("work", DB, URL), LATER * 2])


@check(**QUEUE, cases=[*POLICY.cases([Task(reply(503), OK)], calls=[WORK, LATER]), *TAKING_OVER], crashes=True, see=LOG)
def the_log_survives_a_kill(run):
    """Keeps the log correct after a crash during logging or recovery."""
    POLICY.judge(run)


# These end after 70 s, and never trip a read timeout.
LATE_OK, LATE_503 = (drip(reply(status, body="Ok.."), every=17.5) for status in (200, 503))
OVERTAKEN = (
    [Task(LATE_503, SLOW)],
    [Task(LATE_503, OK)],
    [Task(LATE_OK, reply(503))],
    [Task(LATE_OK, reply(503, after=20))],
)


@check(**QUEUE, cases=POLICY.cases(*OVERTAKEN, calls=joined_after(65)), see=LATE)
def ignores_a_late_outcome(run):
    POLICY.judge(run)


GIVEN_UP = [Task(LATE_OK, attempts=2)], [Task(LATE_503, attempts=2)]


@check(**QUEUE, cases=POLICY.cases(*GIVEN_UP, calls=joined_after(65)), see=LATE)
def a_late_last_attempt_changes_nothing(run):
    """A last attempt that ends too late changes nothing."""
    POLICY.judge(run)


@check(**QUEUE, cases=POLICY.cases([Task(SLOW)] * 4, calls=joined_after(70)), hidden=True, see=LEASES)
def each_task_gets_a_full_lease(run):
    POLICY.judge(run)


@check(**QUEUE, cases=POLICY.cases([Task(payload="tea")] * 2, calls=WORK), hidden=True, see=SEE + "no-second-effect")
def equal_payloads_are_different_tasks(run):
    POLICY.judge(run)
