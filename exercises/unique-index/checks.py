from graders import DB, SerialModel, call, case, catalogue, check, function, generate, outsider, rules, together

TABLE = "CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT NOT NULL, name TEXT NOT NULL);"
ADA, GRACE, ROOT, SAM = (f"{name}@example.test" for name in ("ada", "grace", "root", "sam"))
FIRST_USERS = [(0, ROOT, "Grace"), (catalogue.unguessable(), GRACE, "Grace")]
USERS = TABLE + "".join(f"INSERT INTO users VALUES {user};" for user in FIRST_USERS)
# A pattern, or an address that is tidied before it is compared, takes one of these for another.
NAMES = ("a.b", "a_b", "a%", "ab", "ab+c", "o'neill", "strasse", "straße")
SIMILAR = [*(f"{name}@example.test" for name in NAMES), "ab@example.test.test", "ab@other.test"]
SIMILAR += [f"{'a' * 64}@{'long.' * 35}{end}.test" for end in "ab"]
SEE, RACE = "idempotent-servers#a-unique-index", "idempotent-servers#check-then-insert"


class Users(SerialModel):
    def __init__(self, run):
        super().__init__(run)
        self.users = {row["email"]: tuple(row.values()) for row in run.first_tables["users"]}
        self.stored = rules.rows(run, "users", "id", "email")

    def judge_call(self, made):
        if made.name == "migrate":
            return
        email, name = made.args[-2:]
        ids, change = [user_id for user_id, address in self.stored if address == email], self.change(made, "users")
        if made.name == "importer" and email in self.users:
            if change:
                advice = "It never calls sign_up, so the database must refuse its row. Use a unique index on email."
                rules.fail(f"The importer was able to add {email}, a known address. {advice}", change)
        elif made.name == "importer":
            assert ids, f"The database refused the importer's row for {email}, which is a new address."
            self.users[email] = ids[0], email, name
        elif email in self.users:
            self.judge_repeat(made, email, ids, change)
        else:
            self.judge_new(made, email, name, ids)

    def judge_new(self, made, email, name, ids):
        if not ids:
            self.holds("users", ["id", "email"], [*self.stored, ("a new id", email)])
        # If another call wrote this address too, the table may no longer show which id this one got.
        writers = [each for each in self.run.calls if email in each.args and self.change(each, "users")]
        claimed = made.result.get("id") if isinstance(made.result, dict) else None
        user_id = claimed if len(writers) > 1 and isinstance(claimed, int) else ids[0]
        is_taken = any(claimed == other and address != email for other, address in self.stored)
        advice = "That id belongs to another user. Take the id from your own insert." if is_taken else ""
        self.returns(
            made, {"id": user_id, "created": True}, advice, at=self.last_step(made, "read") if is_taken else None
        )
        self.users[email] = user_id, email, name

    def judge_repeat(self, made, email, ids, change):
        user_id = self.users[email][0]
        if change and len(ids) > 1:
            rules.fail(f"More than one user has the address {email}. Let a unique index refuse the second.", change)
        if change and ids != [user_id]:
            fact = f"A repeated sign-up changed the user {user_id}, whose address is {email}."
            rules.fail(f"{fact} Change nothing.", change)
        looked = any(step.found for step in rules.steps_of(self.run, made))
        has_the_id = isinstance(made.result, dict) and made.result.get("id") == user_id
        advice = (
            f"The address {email} was already known."
            if looked or has_the_id
            else "Read the id with a SELECT. An insert that adds nothing does not set lastrowid."
        )
        self.returns(made, {"id": user_id, "created": False}, advice)

    def judge_end(self):
        advice = "The function migrate must keep every user, with the same id." if len(self.run.calls) == 1 else ""
        self.holds("users", ["id", "email", "name"], self.users.values(), advice)


def sign_up(email, name="Ada"):
    return call(DB, email, name)


def imports(email):
    return outsider("importer", "INSERT INTO users (email, name) VALUES (?, ?)", email, "Imported")


def after_migrate(*stories):
    return generate(lambda *moves: case(calls=[function("migrate", DB), *moves]), stories)


def judge(run):
    rules.no_call_raises(run)
    Users.judge(run)


@check(database=TABLE, cases=after_migrate([sign_up(ADA), sign_up(SAM, "Sam")]), see=SEE)
def adds_a_user(run):
    judge(run)


REPEATS = [sign_up(GRACE, "Grace"), sign_up(GRACE, "Mallory"), sign_up(ROOT), sign_up(ADA, ""), sign_up(ADA)]


@check(database=USERS, cases=after_migrate([], REPEATS), see=SEE)
def a_repeat_finds_the_same_user(run):
    """A repeated sign-up finds the same user."""
    judge(run)


@check(database=USERS, cases=after_migrate([together(sign_up(ADA), sign_up(ADA), sign_up(ADA, "Lady"))]), see=RACE)
def three_at_once_make_one_user(run):
    """Three sign-ups at the same time make one user."""
    judge(run)


IMPORTS = [imports(GRACE), imports(ROOT), sign_up(ADA), imports(ADA), imports(SAM), imports(SAM), sign_up(SAM)]


@check(database=USERS, cases=after_migrate(IMPORTS), see=SEE)
def the_importer_is_refused_too(run):
    judge(run)


PEOPLE = [
    sign_up(email, name) for email, name in zip(SIMILAR, ("Sam", "Sam", "é" * 300, "", *catalogue.TEXTS), strict=True)
]


@check(database=USERS, cases=after_migrate(PEOPLE * 2), see=SEE)
def namesakes_are_different_users(run):
    """Treats similar addresses as different, and stores any name unchanged."""
    judge(run)


@check(
    database=USERS, cases=after_migrate(*([together(sign_up(ADA), sign_up(email))] for email in (SAM, GRACE))), see=SEE
)
def strangers_at_once_get_their_own_ids(run):
    """Different people who sign up at the same time get their own ids."""
    judge(run)
