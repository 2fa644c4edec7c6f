from graders import (
    DB,
    URL,
    SerialModel,
    call,
    case,
    catalogue,
    chance,
    check,
    generate,
    in_turn,
    reply,
    rules,
    silence,
    together,
)

EMPTY = "CREATE TABLE invoices (number INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, signature TEXT NOT NULL);"
OLD_INVOICES = [(number, 1000 - number, f"old-{number % 7}") for number in range(1, catalogue.MANY)]
FILLED = f"{EMPTY} INSERT INTO invoices VALUES {', '.join(map(str, OLD_INVOICES))};"
ONE, TWO, THREE = sorted(map(catalogue.unguessable, "abc"), reverse=True)
SEE, MEMORY = "locks-and-tokens#lock-before-you-read", "locks-and-tokens#a-lock-remembers-nothing"


def signature(request):
    """Later ones sort lower, so that the greatest is never the latest by luck."""
    return f"{255 - request.number:02x}'Sig+{chance(str(request.number)).getrandbits(48):012X}="


def number_in(request):
    return request.json.get("number") if isinstance(request.json, dict) else "?"


def device(request, seconds=0.5):
    request.effect(f"signed invoice {number_in(request)}")
    return reply(201, json={"signature": signature(request)}, after=seconds)


class Invoices(SerialModel):
    def __init__(self, run):
        super().__init__(run)
        self.invoices = [tuple(row.values()) for row in run.first_tables["invoices"]]

    def judge_call(self, made):
        order, number = made.args[2], len(self.invoices) + 1
        if known := [number for number, invoiced, _ in self.invoices if invoiced == order]:
            if made.attempts:
                fact = f"Order {order} had invoice {known[0]}, but caller {made.lane} asked for another signature."
                rules.fail(f"{fact} {self.why_unseen(made)}", made.attempts[0])
            return self.returns(made, known[0])
        if made.outcome == "killed" and not made.attempts:
            return None
        if made.error and not made.attempts:
            self.returns(made, number)
        rules.tries_once(made, "POST", "Ask for one signature. If that fails, raise an error.", timeout=2, patience=0.5)
        request, previous = made.attempts[0], self.invoices[-1][2] if self.invoices else ""
        if request.method and request.json != (wanted := {"number": number, "order": order, "previous": previous}):
            rules.fail(f"Caller {made.lane} asked for the signature of {request.json} instead of {wanted}.", request)
        if not request.effects:
            return rules.raises(made, advice="Signing failed, so raise an error and store nothing.")
        if made.outcome == "killed":
            yield  # It may have died before it stored the invoice.
        self.invoices.append((number, order, signature(request)))
        return self.returns(made, number)

    def judge_end(self):
        self.holds("invoices", ["number", "order_id", "signature"], self.invoices)

    def why_unseen(self, made):
        kinds = [step.kind for step in rules.steps_of(self.run, made)]
        if "took_lock" in kinds and "read" in kinds[: kinds.index("took_lock")]:
            return "Look for the order's invoice after you have the lock. It may have been added while you waited."
        return "A lock does not detect a repeat. Look for the order's invoice before you make one."


def why_no_turns(run):
    steps = {step.kind for step in run.steps}
    if "took_lock" in steps:
        return "The lock began too late or ended too early. Take it before you read, and hold it until the insert."
    if "began" in steps:
        return "A plain BEGIN takes no lock. Use BEGIN IMMEDIATE."
    return "Take the write lock first, with BEGIN IMMEDIATE. Callers are separate processes, and share no memory."


def judge(run):
    signed = set()
    for request in run.requests:
        if signed.intersection(request.effects):
            stored = any(rules.last_change(run, "invoices", by=made) for made in run.calls)
            advice = why_no_turns(run) if stored else "No invoice was committed."
            rules.fail(f"The device signed invoice {number_in(request)} twice. {advice}", request)
        if run.calls[request.call].outcome != "killed":
            signed.update(request.effects)
    rules.no_lock_left_held(run)
    Invoices.judge(run)


def issue(order):
    return call(DB, URL, order)


@check(database=EMPTY, server=device, cases=in_turn([issue(ONE), issue(TWO), issue(1), issue(0)]), see=SEE)
def chains_two_invoices(run):
    """Numbers the invoices, and signs each with the previous signature."""
    judge(run)


@check(database=EMPTY, server=device, calls=together(issue(ONE), issue(TWO), issue(THREE)), see=SEE)
def tills_take_turns(run):
    """Callers create invoices one after another."""
    judge(run)


@check(database=FILLED, server=device, cases=in_turn([issue(order) for order in (ONE, 0, ONE, 0, 999, 99)]), see=MEMORY)
def a_repeat_gets_the_same_invoice(run):
    judge(run)


PAIRS = [together(issue(ONE), issue(order)) for order in (ONE, TWO, 999)]

# With an answer at once, two whole calls can come between two steps of another.
OVERTAKEN = case(server=lambda request: device(request, 0), calls=together(issue(ONE), [issue(ONE), issue(TWO)]))


@check(database=FILLED, server=device, cases=[*(case(calls=pair) for pair in PAIRS), OVERTAKEN], see=MEMORY)
def duplicates_at_once_get_one_invoice(run):
    """Duplicates at the same time get one invoice."""
    judge(run)


def failing(*faults):
    """The faults come between two invoices, and the order that met them is then tried again."""
    return case(server=[device, *faults, device], calls=[issue(ONE), *[issue(TWO)] * (len(faults) + 1)])


NO_SIGNATURE = [reply(200, body=catalogue.NOT_JSON[0]), reply(200, json={}), reply(200, json=[])]
FAULTS = [reply(503), reply(400, json={"signature": "void"}), *catalogue.NETWORK_FAULTS, *NO_SIGNATURE]


@check(
    database=EMPTY,
    cases=[
        case(server=[reply(503), device], calls=[issue(ONE), issue(TWO)]),
        *generate(failing, [FAULTS]),
        *(case(server=[silence(), device], calls=pair) for pair in PAIRS[:2]),
        case(server=[silence(), silence(), device], calls=together(*[issue(ONE)] * 3)),
    ],
    see=SEE,
)
def a_failure_leaves_no_gap(run):
    """No number is missing after a failure."""
    judge(run)


@check(
    database=EMPTY,
    server=device,
    cases=[case(calls=calls) for calls in (issue(ONE), [issue(ONE), issue(TWO), issue(ONE)], PAIRS[0])],
    crashes=True,
    see=SEE,
)
def a_crash_leaves_no_gap(run):
    """No number is missing after a crash."""
    judge(run)
