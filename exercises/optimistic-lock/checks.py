from graders import DB, SerialModel, call, case, catalogue, check, generate, rules, sequences, together

STOCK, VERSION = catalogue.unguessable("stock"), catalogue.unguessable("version")
FIRST_ITEMS = {1: (STOCK, VERSION), 2: (STOCK, VERSION), 0: (0, 0)}
MISSING = 3
ITEMS = "CREATE TABLE items (id INTEGER PRIMARY KEY, stock INTEGER NOT NULL, version INTEGER NOT NULL);" + "".join(
    f"INSERT INTO items VALUES {item, *row};" for item, row in FIRST_ITEMS.items()
)
SEE, REREAD = "locks-and-tokens#a-version-column", "locks-and-tokens#whose-version"


class Items(SerialModel):
    def __init__(self, run):
        super().__init__(run)
        self.items = dict(FIRST_ITEMS)

    def judge_call(self, made):
        _, item, change, version = made.args
        if item not in self.items:
            self.returns(made, {"status": 404}, f"There is no item {item}.")
        elif version == self.items[item][1]:
            self.items[item] = self.items[item][0] + change, version + 1
            advice, blamed = self.why_fresh(made)
            self.returns(made, {"status": 200, "version": version + 1}, advice, at=blamed)
        else:
            advice = self.stale_advice(made, self.items[item][1])
            yield  # It may look up the current version after another caller has changed it.
            self.returns(made, {"status": 409, "version": self.items[item][1]}, advice, at=self.change(made, "items"))

    def judge_end(self):
        advice = "A 200 adds the whole change to the stock and 1 to the version, in one commit."
        self.holds("items", ["id", "stock", "version"], [(item, *row) for item, row in self.items.items()], advice)

    def why_fresh(self, made):
        kinds = [step.kind for step in rules.steps_of(self.run, made)]
        if self.change(made, "items") and kinds[-2:] == ["read", "returned"] and self.has_rivals(made):
            return "After your commit, the table may already hold another caller's version.", self.last_step(
                made, "read"
            )
        return "Its form had the right version, so accept it, with any value of `change`.", None

    def has_rivals(self, made):
        return rules.last_change(self.run, "items") is not self.change(made, "items")

    def stale_advice(self, made, current):
        fact = f"Its form had version {made.args[3]}, but the item had version {current}."
        if self.change(made, "items"):
            return f"{fact} In the UPDATE itself, check the version from the form, and not one that you have read."
        if isinstance(made.result, dict) and made.result.get("status") == 200:
            return f"{fact} An update that matches no row raises no error. Read its rowcount."
        return fact


def form(item=1, change=5, version=VERSION):
    return call(DB, item, change, version)


def submitting(*forms):
    """Each form is (item, change, how far its version is from the item's)."""
    versions, calls = {item: version for item, (_, version) in FIRST_ITEMS.items()} | {MISSING: VERSION}, []
    for item, change, gap in forms:
        calls.append(form(item, change, versions[item] + gap))
        versions[item] += gap == 0
    return case(calls=calls)


CHANGES = [(1, 5, 0), (1, -2 * STOCK, 0), (0, 0, 0), (0, -1, 0), (0, 1, 0), (2, 2**53 + 1, 0)]


@check(database=ITEMS, cases=generate(submitting, [CHANGES[:1], CHANGES]), see=SEE)
def applies_a_fresh_form(run):
    """Accepts a form with the current version."""
    Items.judge(run)


STALE = [(1, 5, -1), (1, 5, -2), (1, 5, 1), (1, 0, -1), (1, -5, -VERSION), (0, 5, 1)]


@check(database=ITEMS, cases=generate(submitting, [STALE]), see=SEE)
def refuses_another_version(run):
    Items.judge(run)


@check(database=ITEMS, cases=[case(calls=[each] * 2) for each in (form(), form(0, 0, 0))], see=REREAD)
def a_form_sent_twice_counts_once(run):
    """A form that is sent twice changes the stock once."""
    Items.judge(run)


NO_ITEM = [(MISSING, 5, 0), (MISSING, 0, 0), (MISSING, -5, -VERSION)]


@check(database=ITEMS, cases=generate(submitting, [NO_ITEM]), see=SEE)
def a_missing_item_is_not_a_conflict(run):
    Items.judge(run)


RIVALS = [(form(), form(change=-3)), (form(change=0), form(change=0)), (form(), form(2)), (form(), form(), form())]


@check(database=ITEMS, cases=[case(calls=together(*forms)) for forms in RIVALS], see=SEE)
def rivals_have_one_winner(run):
    """If several forms have the same version, only one is accepted."""
    Items.judge(run)


@check(database=ITEMS, cases=[case(calls=together(form(), form(1, -3, VERSION + gap))) for gap in (1, -1)], see=REREAD)
def reports_its_own_version(run):
    """Reports the version that its own change made."""
    Items.judge(run)


@check(database=ITEMS, cases=[case(calls=[each] * 2) for each in (form(), form(0, -1, 0))], crashes=True, see=SEE)
def survives_a_crash_at_every_step(run):
    """Stays correct after a crash at any step."""
    Items.judge(run)


FORMS = [(0, 7, 0), (0, -7, 0), (0, 7, -1), (2, 0, 0)]


@check(database=ITEMS, cases=generate(submitting, sequences(FORMS, length=9)), hidden=True, see=SEE)
def keeps_count_in_any_sequence(run):
    """Gives the right answers in any sequence of forms."""
    Items.judge(run)
