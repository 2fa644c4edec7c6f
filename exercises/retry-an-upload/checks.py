import io
import json
from dataclasses import dataclass

from graders import URL, RetryPolicy, call, case, catalogue, chance, check, reply, reset, rules, stall_upload

HEADER, ROWS = b"item,stock\n", b"tea,3\ncoffee,12\ncocoa,7\n"
BUSY = catalogue.error(503)
BODY, LOOP = "idempotency-keys#sending-a-file-again", "errors-and-retries#the-loop"


def describe_body(made, number, request, right_size):
    size = len(request.body)
    if size == right_size:
        return f"Attempt {number} sent the wrong bytes."
    if number == 1:
        return f"Attempt 1 sent {rules.count(size, 'byte')}."
    before = made.attempts[number - 2]
    return f"Attempt {number} sent {rules.count(size, 'byte')}, after {rules.fault(before)}."


@dataclass(frozen=True, kw_only=True)
class Upload(RetryPolicy):
    attempts: int = 3
    statuses: tuple = (503,)
    method: str = "PUT"
    target: str = "/files/stock.csv?version=2"
    # The calls take these in turn. Each is what the caller has read already, and the rest.
    files: tuple = ((b"", ROWS), (b"", HEADER + ROWS))

    def invocation(self, index):
        skipped, rest = self.files[index % len(self.files)]
        file = io.BytesIO(skipped + rest)
        file.seek(len(skipped))
        return call(URL + self.target, file)

    def success(self, index):
        return reply(json={"id": index, "size": catalogue.unguessable(str(index))}, after=index % 2)

    def judge_request(self, made, number, request):
        super().judge_request(made, number, request)
        start = made.args[1].tell()
        rest = made.args[1].getvalue()[start:]
        if request.body != rest:
            size = len(rest)
            sent = describe_body(made, number, request, size)
            advice = f"The body must be the rest of the file: {rules.count(size, 'byte')}, from position {start}."
            rules.fail(f"{sent} {advice}", request)

    def judge_answer(self, made, answer):
        rules.returns(made, json.loads(answer.body)["size"], 'Return the `"size"` that the server reports.')


def store(request):
    request.effect(f"stored {len(request.body)} bytes")
    return reply(json={"size": len(request.body)})


POLICY, PARTLY_READ = Upload(), Upload(files=((HEADER, ROWS), (HEADER + ROWS, ROWS[:6])))
AWKWARD_FILES = [
    (b"", b""),
    (HEADER, b""),
    (b"\n", b" caf\xe9\r\n\x00\xff\r\n\n"),
    (b"x" * 70_000, bytes(range(251)) * 4500),  # more than a block of 1 MiB
]


@check(
    cases=[
        case(server=[BUSY, store], calls=POLICY.invocation(0)),
        *POLICY.cases([], [reset()], [BUSY, BUSY], [reply(json={"size": 0})]),
        *POLICY.on_every_attempt(POLICY.faults),
    ],
    see=BODY,
)
def sends_it_all_again(run):
    """Sends the whole body on every attempt."""
    POLICY.judge(run)


@check(cases=PARTLY_READ.cases([], *([fault] for fault in POLICY.faults), [BUSY, reset()]), see=BODY)
def starts_where_the_caller_left_off(run):
    """Starts at the position that the file had."""
    POLICY.judge(run)


@check(
    cases=[
        *POLICY.ending_with([catalogue.error(429, retry_after=1), *POLICY.permanent_errors]),
        *POLICY.cases(*([reply(status, json={"size": 0})] * 3 for status in (413, 503, 507))),  # they look like results
    ],
    see=LOOP,
)
def knows_when_to_stop(run):
    """Stops after three attempts, and at once on other statuses."""
    POLICY.judge(run)


@check(
    cases=[
        *(each for file in AWKWARD_FILES for each in Upload(files=(file,)).cases([BUSY, reset()])),
        # The connection breaks while a part of the file is still unread.
        *Upload(files=((HEADER, bytes(range(251)) * 800),)).cases([stall_upload(reset_after=0.5)]),
    ],
    see=BODY,
)
def uploads_awkward_files(run):
    """Uploads an empty file, a binary one and a large one."""
    POLICY.judge(run)


RANDOM_FILES = tuple((chance(f"read {n}").randbytes(n), chance(f"rest {n}").randbytes(9 * n)) for n in (1, 500))


@check(cases=Upload(files=RANDOM_FILES).cases(POLICY.faults[3:5], POLICY.faults[6:8]), hidden=True, see=BODY)
def uploads_any_file(run):
    """Uploads any file."""
    POLICY.judge(run)
