import json

from graders import (
    DB,
    URL,
    bad_certificate,
    case,
    catalogue,
    check,
    corrupt_record,
    cut,
    dns_failure,
    function,
    generate,
    in_turn,
    outsider,
    pause,
    redirect,
    reply,
    reset,
    rules,
    stall,
    stall_handshake,
    together,
)

TABLES = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, item TEXT NOT NULL);
CREATE TABLE outbox (id INTEGER PRIMARY KEY, idempotency_key TEXT NOT NULL, payload TEXT NOT NULL);
"""
TARGET, BATCH = "/events?shop=7", 20
SAVE, SEND = "when-you-cannot-know#the-outbox", "when-you-cannot-know#the-relay"


def decoded(payload):
    try:
        return json.loads(payload)
    except ValueError:
        return None


def is_success(attempt):
    return 200 <= (attempt.status or 0) < 300


class Shop:
    """Follows a run step by step, and judges each commit, each request and each caller's end."""

    def __init__(self, run):
        self.run, self.tables = run, run.first_tables
        self.messages = self.outbox()  # It keeps deleted messages too, oldest first.
        self.confirmed_at = {}  # by key
        self.waiting_at_start, self.placed = {}, {}  # by call

    def outbox(self):
        return {row["idempotency_key"]: row for row in self.tables["outbox"]}

    def is_delivered(self, key, now):
        return key in self.confirmed_at and self.confirmed_at[key] <= now + 1e-6

    def was_locked_out(self, made):
        """Whether a statement failed in a run where another program keeps the lock for long."""
        is_backing_up = any(other.name == BACKUP.name for other in self.run.calls)
        return is_backing_up and any(step.kind == "found_locked" for step in rules.steps_of(self.run, made))

    def judge(self):
        for step in self.run.steps:
            made = self.run.calls[step.call]
            self.waiting_at_start.setdefault(made, self.tables["outbox"])
            with rules.about(step):
                if step.tables:
                    self.judge_commit(made, step)
                if step.kind == "sent":
                    self.judge_request(made, self.run.attempts[step.attempt])
                elif step.kind in ("returned", "raised") and made.name == "place_order":
                    self.judge_result(made)
                elif step.kind in ("returned", "raised") and made.name == "relay":
                    self.judge_relay(made)

    def judge_commit(self, made, step):
        old, self.tables = self.tables, step.tables
        orders, messages = (rows_only_in(self.tables, old, table) for table in ("orders", "outbox"))
        lost_orders, deleted = (rows_only_in(old, self.tables, table) for table in ("orders", "outbox"))
        if made.name == "relay":
            assert not (orders or messages or lost_orders), (
                f"Caller {made.lane} added or changed a row. A relay may only delete delivered messages."
            )
            for row in deleted:
                self.judge_deletion(made, step, row)
        elif made.name == "place_order":
            assert not (lost_orders or deleted), f"Caller {made.lane} changed or deleted a saved row. Only add rows."
            if orders or messages:
                self.judge_order(made, orders, messages)

    def judge_order(self, made, orders, messages):
        assert len(orders) == len(messages) == 1, (
            f"This commit saved {rules.count(len(orders), 'order')} and {rules.count(len(messages), 'message')}. "
            "Save one order and its message in one transaction, so that a crash cannot separate them."
        )
        assert made not in self.placed, f"Caller {made.lane} saved a second order. Save one in each call."
        (order,), (message,), item = orders, messages, made.args[1]
        key, payload, expected = message["idempotency_key"], message["payload"], {"order": order["id"], "item": item}
        assert order["item"] == item, f"The order's item is {order['item']!r}. Save {item!r} without changes."
        assert decoded(payload) == expected, f"The payload is “{payload}”. It must be “{json.dumps(expected)}”."
        assert isinstance(key, str) and len(key) >= 16, f"The key is {key!r}. Use random text of 16 characters or more."
        assert key not in self.messages, (
            f"An earlier message had the key {key!r} too, so the warehouse will ignore this one. Use a new random key."
        )
        self.messages[key], self.placed[made] = message, order["id"]

    def judge_deletion(self, made, step, row):
        if self.is_delivered(row["idempotency_key"], step.at):
            return
        advice = "Delete a message only after its own 2xx."
        for request in made.requests:
            sent = self.messages.get(rules.key_of(request))
            if request.number <= step.attempts_before and sent and sent["id"] == row["id"]:
                advice = "It is a new message with the id of the one that was sent. Delete by key."
                if sent == row:
                    advice = f"Its request met {rules.fault(request)}. Delete a message only after its own 2xx."
        rules.fail(f"Caller {made.lane} deleted message {row['id']}, which was not delivered. {advice}", step)

    def judge_request(self, made, request):
        self.judge_attempt(made, request)
        assert (request.method, request.target) == ("POST", TARGET), (
            f"The request was {request.method} {request.target}. Send POST {TARGET}."
        )
        key = rules.key_of(request)
        assert key, "The request has no Idempotency-Key header. Send the key that is stored with the message."
        assert key in self.messages, f"No saved message has the key {key!r}. Send the key that is stored in the row."
        message, body = self.messages[key], request.body[:120].decode(errors="replace")
        assert request.json == decoded(message["payload"]), (
            f"The body was “{body}”. Send the payload that is stored with this key: “{message['payload']}”."
        )
        assert request.headers.get("Content-Type", "").lower().startswith("application/json"), (
            "Send the header Content-Type: application/json."
        )
        oldest = next(other for other in self.messages if other == key or not self.is_delivered(other, request.at))
        assert oldest == key, (
            f"Caller {made.lane} sent message {message['id']} before the older message {self.messages[oldest]['id']} "
            "was delivered. Send one at a time, oldest first."
        )
        first = next(each for each in made.requests if rules.key_of(each) == key)
        assert first is request or self.was_locked_out(made), (
            f"Caller {made.lane} sent message {message['id']} again after its 2xx. Delete it, and commit."
        )
        if is_success(request):
            heard = request.at + request.step.after
            self.confirmed_at[key] = min(heard, self.confirmed_at.get(key, heard))

    def judge_attempt(self, made, attempt):
        with rules.about(attempt):
            assert made.name == "relay", "The function place_order made a request. Leave that to the relay."
            for before in made.attempts[: made.attempts.index(attempt)][-1:]:
                assert not 300 < (before.status or 0) < 400, (
                    f"Caller {made.lane} made another request after {rules.fault(before)}. "
                    "Do not follow redirects. Keep the message and return."
                )
                assert is_success(before), (
                    f"Caller {made.lane} made another request after {rules.fault(before)}. "
                    "After anything but a 2xx, send nothing more and return."
                )

    def judge_result(self, made):
        for attempt in made.attempts:
            self.judge_attempt(made, attempt)
        if made.error and (made.args[1] == REFUSED_ITEM or self.was_locked_out(made)):
            return
        if made.error:
            rules.no_call_raises(self.run)
        if made.args[1] == REFUSED_ITEM:
            rules.raises(made, advice="The database refused a row, so the caller must not think that it has an order.")
        assert made in self.placed, f"Caller {made.lane} returned, but no order was saved. Add both rows, and commit."
        rules.returns(made, self.placed[made], "Return the id of the order that this call added.")

    def judge_relay(self, made):
        for attempt in made.attempts:
            self.judge_attempt(made, attempt)
        if self.was_locked_out(made):
            assert not made.error, "Another program kept the database locked. A relay must not raise even then."
            return
        if made.error:
            rules.no_call_raises(self.run)
        outbox, last = self.outbox(), made.attempts[-1] if made.attempts else None
        # If the body of a 2xx was cut, the relay may take it for a success or for a network fault.
        has_failed = last and not (is_success(last) and last.outcome == "response")
        for request in made.requests:
            row = outbox.get(rules.key_of(request))
            assert not row or (has_failed and request is last), (
                f"Message {row['id']} met {rules.fault(request)}, but it is still in the outbox. "
                "After any 2xx, delete the row and commit."
            )
        for row in self.waiting_at_start[made]:
            assert has_failed or len(made.requests) >= BATCH or row["idempotency_key"] not in outbox, (
                f"Caller {made.lane} returned without sending message {row['id']}, although no request had failed."
            )


def rows_only_in(tables, other_tables, table):
    others = {row["id"]: row for row in other_tables[table]}
    return [row for row in tables[table] if others.get(row["id"]) != row]


def judge(run):
    rules.no_lock_across_requests(run)
    rules.times_out(run, within=10)
    rules.is_patient(run, seconds=8)
    Shop(run).judge()


def place(item="tea"):
    return function("place_order", DB, item)


def waiting(count, **scenario):
    """A case that begins with so many messages. Their keys and payloads are in no order, and some payloads repeat."""
    rows = [
        (
            index * 3 + 1,
            f"Key-{catalogue.unguessable(str(index))}",
            json.dumps({"order": 1 + index % 2 * 8, "item": "tea"}),
        )
        for index in range(count)
    ]
    return case(**scenario).with_rows("".join(f"INSERT INTO outbox VALUES {row};" for row in rows))


def meeting(*steps):
    """Relays meet these steps in turn. There is a relay to follow each failure."""
    failures = sum(step not in SUCCESSES for step in steps)
    return waiting(len(steps) - failures + 2, server=[*steps, OK], calls=[RELAY] * (failures + 1))


def shop_check(cases, see, **options):
    return check(database=TABLES, snapshots=True, cases=cases, see=see, **options)


RELAY, CLEAR = function("relay", DB, URL + TARGET), outsider("cleanup", "DELETE FROM orders")
BACKUP = outsider("backup", "BEGIN IMMEDIATE", seconds=132)
OK, SLOWLY, BUSY = reply(json={}), reply(json={}, after=8), catalogue.error(503, retry_after=1)
SUCCESSES = [OK, SLOWLY, *map(reply, catalogue.SUCCESS_STATUSES), reply(body=catalogue.NOT_JSON[-1])]
FAULTS = [
    *(*catalogue.NOT_CONNECTED, *catalogue.UNANSWERED, dns_failure(), corrupt_record(), cut(OK), stall(OK)),
    *(redirect("/sign-in", 302), redirect(TARGET, 307), reply(300), reply(304), *catalogue.errors_with_retry_after()),
    *catalogue.errors((400, 404, 409, 410, 422, 500, 502)),
    *(stall_handshake(), bad_certificate(then=BUSY), catalogue.undecodable(503)),
]
REFUSED_ITEM = "nothing"
REFUSE = "CREATE TRIGGER refuse BEFORE INSERT ON {} BEGIN SELECT RAISE(ABORT, 'refused'); END"


@shop_check(
    [
        *in_turn([*map(place, ("tea", *catalogue.TEXTS, "a\\b\n", ""))]),
        waiting(2, calls=[place(), place()]),
        case(calls=together(place(), place("milk"))),
        case(calls=together(place(), place())),
    ],
    SAVE,
)
def saves_an_order_with_its_message(run):
    judge(run)


@shop_check([case(calls=place(REFUSED_ITEM)).with_rows(REFUSE.format(table)) for table in ("outbox", "orders")], SAVE)
def saves_both_rows_or_neither(run):
    judge(run)


@shop_check([case(calls=[place(), CLEAR, place()])] * 2, SAVE)
def gives_each_message_a_random_key(run):
    judge(run)
    elsewhere = [row for other in run.other_cases for row in rules.rows(other, "outbox", "idempotency_key")]
    for made, (key,) in zip(run.calls[::2], rules.rows(run, "outbox", "idempotency_key"), strict=True):
        with rules.about(rules.last_change(run, "outbox", by=made)):
            assert (key,) not in elsewhere, f"Another shop with your code made the key {key!r} too. Use a random key."


@shop_check(
    [
        waiting(2, server=OK, calls=RELAY),
        case(server=OK, calls=[RELAY, place(catalogue.TEXTS[-1]), place(catalogue.TEXTS[3]), RELAY, RELAY]),
        *generate(meeting, [SUCCESSES]),
        waiting(BATCH + 1, server=OK, calls=RELAY),
    ],
    SEND,
)
def delivers_every_message_in_order(run):
    judge(run)


@shop_check(
    [
        *generate(meeting, [[step for fault in FAULTS for step in (fault, OK)], [reset(), *[BUSY] * 6, OK, OK]]),
        waiting(1, server=[BUSY, reset(), OK], calls=[RELAY, pause(6 * 86_400), RELAY, place(), RELAY]),
    ],
    SEND,
)
def keeps_a_message_after_a_failure(run):
    """Keeps the message and stops after a failure."""
    judge(run)


@shop_check(
    [
        *(waiting(2, server=[first, OK], calls=together(RELAY, RELAY)) for first in (SLOWLY, BUSY)),
        waiting(1, server=OK, calls=together(RELAY, place())),
        waiting(2, server=SLOWLY, calls=together(RELAY, [pause(1), place()])),
        waiting(1, server=[SLOWLY, OK], calls=together(RELAY, [pause(1), RELAY, place(), place("milk")])),
    ],
    SEND,
)
def overlapping_calls_lose_nothing(run):
    judge(run)


@shop_check(
    [case(server=OK, calls=[place(), RELAY]), waiting(2, server=[OK, BUSY, OK], calls=[RELAY] * 3)], SEND, crashes=True
)
def a_crash_loses_nothing(run):
    judge(run)


@shop_check(
    [
        waiting(2, server=OK, calls=[together(BACKUP, RELAY), RELAY]),
        case(calls=together(BACKUP, place())),
    ],
    SEND,
)
def handles_a_database_that_stays_locked(run):
    judge(run)
