from graders import DB, URL, call, case, chance, check, reply, rules, silence, together

EMPTY = "CREATE TABLE invoices (number INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, signature TEXT NOT NULL);"
ONE, TWO, THREE = chance("orders").sample(range(100, 999), 3)
SEE, MEMORY = "locks-and-tokens#lock-before-you-read", "locks-and-tokens#a-lock-remembers-nothing"


def signature(request):
    """Later ones sort lower, so that the greatest is never the latest by luck."""
    return f"{255 - request.number:02x}{chance(str(request.number)).getrandbits(24):06x}"


def device(request):
    request.effect(f"signed invoice {request.json.get('number') if isinstance(request.json, dict) else '?'}")
    return reply(201, json={"signature": signature(request)}, after=0.5)


def issue(order):
    return call(DB, URL, order)


def chain(run, orders, advice=""):
    """These orders have one invoice each, in an unbroken chain. Returns each order's number."""
    rules.times_out(run, within=2)
    for each in run.calls:
        assert each.outcome == "killed" or not each.in_transaction, (
            f"Caller {each.lane} still held the write lock when it ended. Commit or roll back on every path."
        )
    invoices = rules.rows(run, "invoices", "number", "order_id", "signature")
    found = [order for _, order, _ in invoices]
    assert sorted(found, key=str) == sorted(orders), f"The invoices are for orders {found}, not {orders}. {advice}"
    signed, previous = {signature(request): request.json for request in run.requests}, ""
    for place, (number, order, stored) in enumerate(invoices, 1):
        assert number == place, f"Invoice {place} is missing, and {number} exists. Use a number only once it is signed."
        wanted = {"number": number, "order": order, "previous": previous}
        assert signed.get(stored) == wanted, (
            f"Invoice {number} holds {stored!r}, which is not the signature of {wanted}."
        )
        previous = stored
    return {order: number for number, order, _ in invoices}


def why_no_turns(run):
    steps = {step.kind for step in run.steps}
    if "took_lock" in steps:
        return "The lock came too late, or ended too soon. Take it before you read, and hold it until the insert."
    if "began" in steps:
        return "A plain BEGIN takes no lock. Use BEGIN IMMEDIATE."
    return "Take the write lock first, with BEGIN IMMEDIATE. Tills are separate processes, and share no threading.Lock."


def served(run, advice):
    """With no fault, each caller gets its order's invoice, and no signature is wasted."""
    for effect in run.effects:
        times = run.effects.count(effect)
        assert times == 1, f"The device {effect} {'twice' if times == 2 else f'{times} times'}. {why_no_turns(run)}"
    rules.no_call_raises(run)
    orders = [each.args[2] for each in run.calls]
    numbers = chain(run, sorted(set(orders)), advice)
    assert len(run.effects) == len(numbers), (
        f"Your code had {len(run.effects)} signatures made, and needed {len(numbers)}."
    )
    rules.answers(run, *(numbers[order] for order in orders))


@check(database=EMPTY, server=device, calls=[issue(ONE), issue(TWO)], see=SEE)
def chains_two_invoices(run):
    served(run, "Store each invoice, and commit.")


@check(database=EMPTY, server=device, calls=together(issue(ONE), issue(TWO), issue(THREE)), see=SEE)
def tills_take_turns(run):
    served(run, "Each caller should wait for its turn.")


@check(database=EMPTY, server=device, calls=[issue(ONE), issue(TWO), issue(ONE)], see=MEMORY)
def a_repeat_gets_the_same_invoice(run):
    served(run, "A lock remembers nothing: look for the order's invoice before you make one.")


@check(database=EMPTY, server=device, calls=together(issue(ONE), issue(ONE)), see=MEMORY)
def duplicates_at_once_get_one_invoice(run):
    served(run, "Look for the order's invoice after you have the lock: it may have appeared while you waited.")


@check(
    database=EMPTY,
    calls=[issue(ONE), issue(TWO)],
    cases=[case(server=[fault, device]) for fault in (reply(503), silence())],
    see=SEE,
)
def a_failure_leaves_no_gap(run):
    rules.raises(run.calls[0])
    chain(run, [TWO], "When signing fails, store nothing.")
    rules.answers(run, ..., 1)


@check(database=EMPTY, server=device, calls=[issue(ONE), issue(TWO), issue(ONE)], crashes=True, hidden=True, see=SEE)
def a_crash_leaves_no_gap(run):
    rules.no_call_raises(run)
    numbers = chain(run, [ONE, TWO], "Each order needs exactly one, also when its first call was killed.")
    rules.answers(run, ..., numbers[TWO], numbers[ONE])
