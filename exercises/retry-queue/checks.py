from itertools import cycle

from graders import DB, URL, QueuePolicy, Task, call, catalogue, check, pause, reply, reset, silence, together

WAITS = {429: 60, **dict.fromkeys((408, 500, 502, 503, 504), 10)}
POLICY = QueuePolicy(attempts=5, wait=10, growth=2, statuses=WAITS, names_errors=True)
WORK, OK = call(DB, URL), reply(200, after=5)
QUEUE = {"database": POLICY.tables, "calls": WORK, "snapshots": True}
SEE = "a-scheduler-that-recovers#"
RETRY, CLAIM = SEE + "retry-by-error-type", SEE + "claim-send-record"

FAULTS = [*catalogue.errors(WAITS), *(fault for fault in catalogue.BREAKS if fault not in catalogue.NOT_CONNECTED)]
SILENCES = [fault for fault in catalogue.SILENCES if fault not in catalogue.NOT_CONNECTED]
HOPELESS = [status for status in (300, 302, 304, 307, *catalogue.ERROR_STATUSES) if status not in WAITS]
NOT_DUE = [Task(attempts=1, due_in=3600), *(Task(state=state, attempts=1) for state in ("running", "done", "failed"))]


def each_fault(attempts):
    """Each fault meets a task that has had so many attempts, and other tasks wait behind it."""
    task, success = lambda fault: Task(fault, attempts=attempts), Task(attempts=attempts)
    yield from POLICY.cases([*map(task, FAULTS), success], *([task(fault), success] for fault in SILENCES))
    for fault in catalogue.NOT_CONNECTED:
        yield from POLICY.cases([success, success], outage=fault)


PAYLOADS = (*catalogue.TEXTS, "", '{"n":1}', "twin", "twin")
DUE = [
    [Task(OK), *NOT_DUE, Task(reply(204), attempts=2)],
    [Task(due_in=2), *(Task(reply(s), payload=text) for s, text in zip(cycle(catalogue.SUCCESS_STATUSES), PAYLOADS))],
]


@check(**QUEUE, cases=POLICY.cases(*DUE), see=SEE + "tasks-are-rows")
def sends_what_is_due(run):
    """Sends the tasks that are due."""
    POLICY.judge(run)


@check(**QUEUE, cases=each_fault(attempts=0), see=RETRY)
def schedules_a_retry(run):
    POLICY.judge(run)


BACKOFFS = [[Task(reply(status, after=2), attempts=n) for n in range(4)] for status in (503, 429)]


@check(**QUEUE, cases=POLICY.cases(*BACKOFFS, [Task(reset(after=2), attempts=2)]), see=RETRY)
def backs_off_by_error_type(run):
    """Chooses the wait by the type of error."""
    POLICY.judge(run)


COMMON = (400, 404, 422, 501, 300, 302, 401, 409, 425, 505)


@check(**QUEUE, cases=POLICY.cases([Task(catalogue.error(s), attempts=s % 3) for s in COMMON]), see=RETRY)
def gives_up_on_a_hopeless_task(run):
    """Marks a task as failed after a permanent error."""
    POLICY.judge(run)


LIVES = [Task(reply(503)), Task(reset(), reply(429)), Task(reply(429), silence(), reply(500), reset(), OK)]
TO_THE_END = POLICY.cases(LIVES, calls=[WORK, pause(3600)] * 6)


@check(**QUEUE, cases=[*each_fault(attempts=4), *TO_THE_END], hidden=True, see=SEE + "failed-tasks-and-the-error-log")
def stops_after_five_attempts(run):
    POLICY.judge(run)


@check(
    **QUEUE,
    cases=POLICY.cases([Task(OK)] * 2, [Task(reply(503))], [Task(reply(200))], calls=together(WORK, WORK)),
    see=CLAIM,
)
def two_workers_share_the_tasks(run):
    POLICY.judge(run)


OVERTAKEN = [[Task(OK), Task(answer)] for answer in (reply(503), reply(404), reply(200), OK)]


@check(**QUEUE, cases=POLICY.cases(*OVERTAKEN, calls=together(WORK, [pause(1), WORK])), see=CLAIM)
def two_workers_respect_a_backoff(run):
    """A second worker does not retry a task too early."""
    POLICY.judge(run)


ANSWERS = [*catalogue.errors(HOPELESS), *FAULTS * 4]
BACKLOG = [Task(answer, attempts=number % 4) for number, answer in enumerate(ANSWERS)]
LONG_QUEUE = POLICY.cases(BACKLOG[:1], BACKLOG)  # A pass stores the first case's run, so that one is short.


@check(database=POLICY.tables, calls=WORK, cases=LONG_QUEUE, max_requests=200, hidden=True, see=RETRY)
def works_through_a_long_queue(run):
    """Handles a long queue."""
    POLICY.judge(run)
