from graders import STORE, URL, call, case, chance, check, pause, reply, reset, rules, together

SHOP, OTHER_SHOP = (f"shop-{number}" for number in chance("shops").sample(range(100), 2))
REBUILD = call(STORE, URL, SHOP)
SEE, LEASE = "locks-and-tokens#a-lock-across-machines", "locks-and-tokens#when-the-lease-runs-out"


def takes(seconds):
    return reply(200, json={}, after=seconds)


def starting_at(*times):
    return together(*([pause(seconds), REBUILD] for seconds in times))


def ends(run, *results, advice=""):
    rules.no_call_raises(run)
    rules.answers(run, *results, advice=advice)
    for each in run.calls:
        if each.outcome == "returned":
            sent = [request.json for request in each.requests]
            wanted = [] if each.result == "busy" else [{"shop": each.args[2]}]
            assert sent == wanted, (
                f"Caller {each.lane} returned {each.result!r} after sending {sent}. It should send {wanted}."
            )
            assert sent or not each.elapsed, (
                f"Caller {each.lane} waited {rules.number(each.elapsed)} s. Say 'busy' at once."
            )


@check(store={}, server=takes(5), calls=[REBUILD, REBUILD], see=SEE)
def rebuilds_and_releases(run):
    ends(run, "done", "done", advice="Release the lock as soon as the rebuild ends.")


@check(store={}, server=takes(5), calls=together(REBUILD, REBUILD, REBUILD), see=SEE)
def one_of_three_gets_the_lock(run):
    rules.one_at_a_time(
        run.requests, "Test and take the lock in one step, with nx=True. Only its holder may release it."
    )
    assert run.requests, "Nobody rebuilt the index. One of the three callers should get the lock."
    ends(run, *("done" if each.requests else "busy" for each in run.calls))


@check(store={}, server=takes(29), calls=starting_at(0, 10, 28), see=SEE)
def the_lock_holds_for_its_lease(run):
    rules.one_at_a_time(
        run.requests, "The lease should last 30 s, and a caller that finds it taken must leave it alone."
    )
    ends(run, "done", "busy", "busy")


@check(store={}, server=takes(5), calls=[REBUILD, pause(30.5), REBUILD], crashes=True, see=SEE)
def a_dead_holder_loses_the_lock(run):
    advice = "A killed holder never frees its lock, and B came after 30 s. Set ex=30 in the same step that takes it."
    ends(run, ..., "done", advice=advice)


@check(
    store={},
    calls=[REBUILD, REBUILD],
    cases=[case(server=[fault, takes(5)]) for fault in (reply(500), reset(), reply(500, after=45))],
    see=SEE,
)
def a_failure_releases_the_lock(run):
    rules.raises(run.calls[0], advice="Let the error through, even if the lease has run out.")
    rules.answers(run, ..., "done", advice="A's rebuild had failed and ended. Release the lock in a `finally`.")


@check(store={}, server=[takes(45), takes(20)], calls=starting_at(0, 35, 50), see=LEASE)
def a_slow_holder_leaves_the_next_lock_alone(run):
    compares = any(step.operation == "delete_if" for step in run.steps)
    cure = "Make the owner new for every call." if compares else "Use delete_if, to release only your own."
    rules.one_at_a_time(run.requests[1:], f"A outlived its lease and released B's lock. {cure}")
    if run.calls[1].requests:
        ends(run, "overran", "done", "busy", advice="A's lease had run out, and B had taken the lock.")
    else:  # A renewed its lease
        ends(run, "done", "busy", "done")


@check(store={}, server=takes(45), calls=REBUILD, see=LEASE)
def reports_an_overrun_that_nobody_saw(run):
    renewed = any(step.at > 0 and step.operation in ("set", "expire") for step in run.steps)
    ends(run, ... if renewed else "overran", advice="Its lease ended at 30 s, though nobody else took the lock.")


@check(store={}, server=takes(5), calls=REBUILD, see=LEASE)
def releases_in_one_step(run):
    for step in run.steps:
        assert step.operation not in ("delete", "getdel"), (
            f"Your code called {step.detail}. Even if it looked first, the lease can run out between the look and the "
            "delete, and the lock be somebody else's. Use delete_if."
        )
    ends(run, "done")


@check(
    store={},
    server=takes(chance("time").randint(2, 20)),
    calls=together(REBUILD, call(STORE, URL, OTHER_SHOP)),
    hidden=True,
    see=SEE,
)
def each_shop_has_its_own_lock(run):
    ends(run, "done", "done", advice="These were different shops: put the shop in the key.")
