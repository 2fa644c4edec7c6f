from graders import (
    STORE,
    URL,
    SerialModel,
    call,
    case,
    catalogue,
    check,
    generate,
    pause,
    reply,
    rules,
    sequences,
    together,
)

SHOP, LEASE = "tea", 30
SEE, RUNS_OUT = "locks-and-tokens#a-lock-across-machines", "locks-and-tokens#when-the-lease-runs-out"
TAKE_IN_ONE_STEP = "Check and take the lock in one step, with nx=True."


class Locks(SerialModel):
    def __init__(self, run):
        super().__init__(run)
        self.holders = {}

    def judge_call(self, made):
        shop = made.args[2]
        if holder := self.holder(shop, made.at):
            self.judge_busy(made, holder)
            return
        earlier, self.holders[shop] = self.holders.get(shop), made
        if not made.attempts:
            advice, blamed = self.why_free(made, earlier)
            self.returns(made, "done", advice, at=blamed if made.result == "busy" else None)
            if made.outcome == "killed":
                return
        rules.tries_once(made, "POST", "Run one rebuild.", timeout=float("inf"), patience=50)
        if (request := made.attempts[0]).method and request.json != {"shop": shop}:
            rules.fail(f"The request was for {request.json}. Call run_rebuild for {shop!r}.", request)
        if request.outcome == "waiting":  # It was killed.
            return
        yield request
        holder = self.holder(shop, request.ended)
        if holder is made:
            del self.holders[shop]
        elif holder:
            self.leaves_alone(made, holder)
        if made.outcome == "killed":
            return
        if request.status != 200 or request.outcome != "response":
            rules.lets_error_through(
                made, "run_rebuild", "Let the error reach your caller, even if the lease has ended."
            )
        elif holder is made:
            self.returns(made, "done", "Its lease had not ended.")
        else:
            since = f"Caller {holder.lane} had then taken the lock." if holder else "Nobody else took the lock."
            self.returns(made, "overran", f"Its lease had ended at {rules.number(self.lease_end(made))} s. {since}")

    def judge_busy(self, made, holder):
        self.leaves_alone(made, holder)
        if made.attempts:
            at = rules.number(made.at)
            fact = f"Caller {made.lane} began a rebuild at {at} s, while caller {holder.lane} should have had the lock."
            taken = [step for step in self.writes(made) if step.operation == "set"]
            is_atomic = any(step.values[2] for step in taken)
            advice = f"Use one key for each shop, with a lease of {LEASE} s." if is_atomic else TAKE_IN_ONE_STEP
            rules.fail(f"{fact} {advice}", made.attempts[0])
        self.returns(made, "busy")
        assert not made.elapsed, f"Caller {made.lane} waited {rules.number(made.elapsed)} s. Return 'busy' immediately."

    def leaves_alone(self, made, holder):
        taken = self.writes(holder)[:1]
        for step in self.writes(made):
            if taken and step.subject == taken[0].subject and self.position(step) > self.position(taken[0]):
                rules.fail(self.harm(step, made.lane, holder.lane), step)

    def harm(self, step, caller, holder):
        """What the step did to another caller's lock, and how to avoid that."""
        if step.operation == "set":
            return f"Caller {caller} overwrote the lock of caller {holder}. {TAKE_IN_ONE_STEP}"
        if step.operation == "expire":
            return f"Caller {caller} changed the expiry of the lock of caller {holder}. Change only your own lock."
        fact = f"Caller {caller} released the lock of caller {holder}."
        if step.operation == "delete_if":
            return f"{fact} Both stored the same value. Make the owner new for every call."
        return f"{fact} Use delete_if, to release only your own lock."

    def why_free(self, made, earlier):
        """Why the lock should have been free, and the step that kept it taken."""
        if earlier:
            end = rules.number(self.lease_end(earlier))
            fact = f"The lease of caller {earlier.lane} should have ended at {end} s."
            if earlier.outcome == "killed":
                fact = f"{fact} A killed holder cannot release its lock. Set ex=30 in the same step that takes it."
            return fact, next(reversed(self.writes(earlier)), None)
        before = [each for each in self.run.calls if each.attempts and each.at <= made.at]
        if not before:
            return "Nobody was rebuilding this shop.", None
        if (last := before[-1]).args[2] != made.args[2]:
            return "Nobody held this shop's lock. Put the shop in the key, exactly as it is given.", None
        advice = "Release it in a `finally`." if last.error else "Release it when the rebuild ends."
        return f"Caller {last.lane} had ended without releasing the lock. {advice}", rules.steps_of(self.run, last)[-1]

    def holder(self, shop, now):
        made = self.holders.get(shop)
        return made if made and now < self.lease_end(made) else None

    def lease_end(self, made):
        """A holder may renew its lease while it lasts. That of a killed one may not last longer than usual."""
        end, writes = made.at + LEASE, self.writes(made)
        for step in writes:
            if made.at < step.at < end and step.subject == writes[0].subject and step.kind != "deleted_key":
                seconds = step.values[-1] or LEASE
                end = step.at + (min(seconds, LEASE) if made.outcome == "killed" else seconds)
        return end

    def writes(self, made):
        return [step for step in rules.steps_of(self.run, made) if step.is_change]

    def position(self, step):
        return self.run.steps.index(step)


def takes(seconds, status=200):
    return reply(status, json={}, after=seconds)


def rebuild(shop=SHOP):
    return call(STORE, URL, shop)


def starting_at(*times):
    return together(*([pause(seconds), rebuild()] if seconds else rebuild() for seconds in times))


@check(store={}, server=[takes(5), takes(0), takes(29.5)], calls=[rebuild()] * 3, see=SEE)
def rebuilds_and_releases(run):
    """Runs the rebuild and releases the lock."""
    Locks.judge(run)


# With an answer at once, one caller's whole call can come between two steps of another.
CROWDED = [(takes(5), (0, 0, 0)), (takes(5), (0, 5, 7)), ([takes(0), takes(5)], (0, 0, 1))]


@check(store={}, cases=[case(server=server, calls=starting_at(*times)) for server, times in CROWDED], see=SEE)
def one_of_three_gets_the_lock(run):
    """Only one of three callers gets the lock."""
    Locks.judge(run)


@check(store={}, server=takes(29.75), calls=starting_at(0, 11, 29.5), see=SEE)
def the_lock_holds_for_its_lease(run):
    """The lock lasts for the whole lease."""
    Locks.judge(run)


SHOPS = [SHOP, SHOP.upper(), f"{SHOP}0", f"{SHOP}:a", f"{SHOP} a", f"{SHOP}_a", f"x{SHOP}", "чай", "茶"]
SHOPS += [f"{'long-' * 60}{end}" for end in "ab"]


def overlapping(*shops):
    return case(calls=together(*([pause(number), rebuild(shop)] for number, shop in enumerate(shops))))


@check(store={}, server=takes(20.5), cases=generate(overlapping, [SHOPS * 2]), see=SEE)
def each_shop_has_its_own_lock(run):
    Locks.judge(run)


@check(
    store={},
    cases=[
        case(server=takes(5), calls=starting_at(0, 30.5)),
        case(server=[takes(45), takes(5)], calls=starting_at(0, 15.5, 29.5, 30.5, 71)),
        case(server=[takes(5, 500), takes(5)], calls=starting_at(0, 35.5)),
    ],
    crashes=True,
    see=SEE,
)
def a_dead_holder_loses_the_lock(run):
    """The lock becomes free after its holder crashes."""
    Locks.judge(run)


FAULTS = [*catalogue.errors((500, 404, 409, 503)), *catalogue.NETWORK_FAULTS, takes(45, 500)]


def failing(*faults):
    return case(server=[*faults, takes(5)], calls=[rebuild()] * (len(faults) + 1))


@check(store={}, cases=generate(failing, [FAULTS]), see=SEE)
def a_failure_releases_the_lock(run):
    Locks.judge(run)


@check(
    store={},
    cases=[
        *(case(server=[takes(45, status), takes(20)], calls=starting_at(0, 35, 51, 56)) for status in (200, 500)),
        case(server=[takes(50), takes(5)], calls=starting_at(0, 30.5, 51)),
        case(server=[takes(30.25), takes(5)], calls=starting_at(0, 30.25, 31)),
    ],
    see=RUNS_OUT,
)
def a_slow_holder_leaves_the_next_lock_alone(run):
    """A slow holder does not release the lock of the next holder."""
    Locks.judge(run)


@check(store={}, server=[takes(45), takes(30.25), takes(50), takes(5)], calls=[rebuild()] * 4, see=RUNS_OUT)
def reports_an_overrun_that_nobody_saw(run):
    """Reports that the lease ended, even if nobody else took the lock."""
    Locks.judge(run)


@check(
    store={}, server=[takes(5), takes(5, 500), takes(45), catalogue.UNANSWERED[0]], calls=[rebuild()] * 4, see=RUNS_OUT
)
def releases_in_one_step(run):
    """Releases the lock in one step."""
    locks = {step.subject for step in run.steps if step.operation == "set" and step.at == 0}
    for step in run.steps:
        if step.operation in ("delete", "getdel") and step.subject in locks:
            advice = "Even if you read the key first, the lease can end between the read and the delete. Use delete_if."
            rules.fail(f"Your code called {step.detail}. {advice}", step)
    Locks.judge(run)


def arriving(*replies):
    return case(server=replies, calls=starting_at(*(17.3 * number for number in range(len(replies) + 2))))


REBUILDS = sequences([takes(8), takes(25), takes(48), takes(40, 503)], length=6)


@check(store={}, cases=generate(arriving, REBUILDS), hidden=True, see=RUNS_OUT)
def keeps_the_lease_in_any_sequence(run):
    """Gives the right answers in any sequence of quick, slow and failed rebuilds."""
    Locks.judge(run)
