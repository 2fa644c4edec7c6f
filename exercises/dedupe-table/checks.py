from graders import DB, SerialModel, call, catalogue, check, in_turn, pause, sequences, together

SEPARATORS = " -_:|,;/"
# Run together, or joined by a separator, two pairs of these look alike.
SIMILAR = ["Bob", "bob3", *(name for mark in ("", *SEPARATORS) for name in (f"ada{mark}eve", f"eve{mark}bob"))]
BALANCES = dict.fromkeys(["ada", "bob", "eve", *SIMILAR], 100) | {"fund": 2**53 + catalogue.unguessable()}
BANK = f"""
CREATE TABLE accounts (name TEXT PRIMARY KEY, balance INTEGER NOT NULL);
CREATE TABLE requests (key TEXT PRIMARY KEY, fingerprint TEXT, answer TEXT);
INSERT INTO accounts VALUES {", ".join(map(str, BALANCES.items()))};
"""
SEE, RACE, COMMIT = (
    f"idempotent-servers#{heading}" for heading in ("a-dedupe-table", "check-then-insert", "one-commit")
)
CONFLICT = {"status": 422}


class Bank(SerialModel):
    def __init__(self, run):
        super().__init__(run)
        self.balances, self.first_calls, self.answers = dict(BALANCES), {}, {}

    def judge_call(self, made):
        _, key, source, target, amount = made.args
        first, moved = self.first_calls.setdefault(key, made), self.change(made, "accounts")
        if first is made:
            can_pay = self.balances[source] >= amount
            self.balances[source] -= amount * can_pay
            self.balances[target] += amount * can_pay
            self.answers[key] = {"status": 201 if can_pay else 402, "balance": self.balances[source]}
            advice, blamed = self.after_crash() or (f"The key {key!r} was new, so this was a new transfer.", None)
            self.returns(made, self.answers[key], advice, at=blamed)
        elif first.args == made.args:
            advice, blamed = self.after_crash() or (self.repeat_advice(first, made), moved)
            self.returns(made, self.answers[key], advice, at=blamed)
        else:
            earlier, asked = first.args[2:], made.args[2:]
            advice = f"Caller {first.lane} had used the key {key!r} for {earlier}, and this transfer was {asked}."
            self.returns(made, CONFLICT, f"{advice} Compare the source, target and amount exactly.", at=moved)

    def judge_end(self):
        self.holds("accounts", ["name", "balance"], self.balances.items())

    def repeat_advice(self, first, made):
        fact = f"This call was an exact repeat of the transfer of caller {first.lane}."
        if made.result == CONFLICT:
            advice = "Do not make a fingerprint from hash(), the time or a balance."
            return f"{fact} Equal transfers need equal fingerprints in every process. {advice}"
        if not self.change(first, "requests"):
            advice = "A 402 is an answer too: store it." if self.answers[made.args[1]]["status"] == 402 else ""
            return f"{fact} Caller {first.lane} had stored nothing in `requests`. {advice}"
        if self.change(made, "accounts") and self.overlap(first, made):
            return f"{fact} Insert the key before you move the money, in the same transaction."
        return f"{fact} Return the first answer as it was stored."

    def overlap(self, first, made):
        lanes = [step.lane for step in self.run.steps]
        return first.lane in lanes[lanes.index(made.lane) :]

    def after_crash(self):
        """If a killed caller had committed anything: the advice, and that commit."""
        killed = self.run.calls[0]
        paid, noted = self.change(killed, "accounts"), self.change(killed, "requests")
        if killed.outcome != "killed" or not (paid or noted):
            return None
        if paid and noted:
            advice = "Commit the key, the work and the answer together."
        elif paid:
            advice = "When caller A was killed, the work was committed without its key. Commit them together."
        else:
            advice = "When caller A was killed, the key was committed without the work. Commit them together."
        return advice, self.last_step(killed, "committed") or noted or paid


def pay(key="k1", source="ada", target="bob", amount=30):
    return call(DB, key, source, target, amount)


TOO_MUCH, REFUND = pay(amount=120), pay("k2", "bob", "ada", 50)
# The whole balance, nothing, and a transfer from an account to itself.
EDGES = [pay("all", amount=100), pay("none", amount=0), pay("self", "eve", "eve", 7)]


@check(database=BANK, cases=in_turn([pay(), pay("large", "fund", "eve", 2**53 + 1)]), see=SEE)
def moves_the_money(run):
    Bank.judge(run)


LATER = pause(6 * 86_400), pay()


@check(database=BANK, cases=in_turn([pay(), pay("k2"), pay(), pay(), LATER], [*EDGES, REFUND, *EDGES]), see=SEE)
def replays_the_first_answer(run):
    Bank.judge(run)


@check(database=BANK, cases=in_turn([TOO_MUCH, REFUND, TOO_MUCH, pay(), TOO_MUCH, pay("k3", amount=120)]), see=SEE)
def replays_a_refusal(run):
    Bank.judge(run)


OTHERS = [
    pay(amount=45),
    pay(target="eve"),
    pay(source="eve"),
    pay(source="bob", target="ada"),
    pay(amount=0),
    TOO_MUCH,
]


@check(database=BANK, cases=in_turn([pay(), *OTHERS, pay(amount=45), pay()]), see=SEE)
def refuses_a_key_with_another_payload(run):
    Bank.judge(run)


KEYS = ["ab", "AB", "a_", "a%", "ab ", "007", "7", "", "o'k", "чай", "k" * 300, "k" * 301]


@check(
    database=BANK,
    cases=in_turn(
        [pay(amount=35), pay(target="bob3", amount=5), pay(target="Bob", amount=35), pay(amount=35 + 2**61 - 1)],
        [pay(source="fund", amount=2**53), pay(source="fund", amount=2**53 + 1)],
        [pay("lower", "bob", "eve", 3), pay("upper", "Bob", "eve", 5)],
        [(pay(f"k{m}", f"ada{m}eve", "bob", 1), pay(f"k{m}", "ada", f"eve{m}bob", 1)) for m in ("", *SEPARATORS)],
        [pay(key, amount=1) for key in KEYS] * 2,
    ),
    see=SEE,
)
def tells_similar_payloads_apart(run):
    """Treats similar keys and transfers as different."""
    Bank.judge(run)


@check(
    database=BANK,
    cases=in_turn([together(pay(), pay()), pay()], [together(TOO_MUCH, TOO_MUCH)], [together(pay(), pay(), pay())]),
    see=RACE,
)
def duplicates_at_once_pay_once(run):
    """Duplicates at the same time move the money once."""
    Bank.judge(run)


BIG = pay(amount=70)
RIVALS = [(BIG, pay(amount=60)), (BIG, pay("k2", amount=60)), (BIG, REFUND), (TOO_MUCH, REFUND), (TOO_MUCH, BIG)]


@check(database=BANK, cases=in_turn(*([together(*pair), *pair] for pair in RIVALS)), see=COMMIT)
def rivals_take_turns(run):
    """If two different transfers run at the same time, the second sees the result of the first."""
    Bank.judge(run)


@check(
    database=BANK,
    cases=in_turn([pay(), REFUND, pay(), pay()], [TOO_MUCH, REFUND, TOO_MUCH], [together(pay(), pay()), pay()]),
    crashes=True,
    see=COMMIT,
)
def survives_a_crash_at_every_step(run):
    """Stays correct after a crash at any step."""
    Bank.judge(run)


@check(database=BANK, cases=in_turn(*sequences([BIG, TOO_MUCH, REFUND, EDGES[0]], length=9)), hidden=True, see=SEE)
def keeps_the_books_in_any_sequence(run):
    """Gives the right answers in any sequence of transfers."""
    Bank.judge(run)
