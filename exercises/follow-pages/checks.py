from graders import URL, call, case, catalogue, check, generate, reply, rules

CURSOR = catalogue.unguessable()
THREE_PAGES = [("tea", "cocoa"), ("mate", "tea"), (CURSOR,)]
PAGES, SESSIONS = "making-requests#pages", "making-requests#sessions"


def target(number):
    """Only the server can make a page's address: it has escapes, repeats a parameter and changes its path."""
    return f"/v{number % 2}/items?after=c%2F{CURSOR + number}%3D%3D&tag=a+b&tag=c%26" if number else "/items?sort=name"


def shops(*calls):
    """Each call is a list of pages: a tuple of items, or the error status that ends the call."""
    server, served = [], []
    for pages in calls:
        end = next((number for number, page in enumerate(pages, 1) if isinstance(page, int)), None)
        served.append(pages := pages[:end] or [()])
        for number, page in enumerate(pages, 1):
            following = None if number == len(pages) else URL + target(number)
            status, items = (page, ()) if isinstance(page, int) else (200, page)
            server.append(reply(status, json={"items": items, "next": following}, chunked=number % 3 == 0))
    return case(server=[*server, reply(404)], calls=[call(URL + target(0))] * len(calls), served=served)


def obeys(run, served):
    for made, pages in zip(run.calls, served, strict=True):
        rules.sends(made, "GET")
        for number, request in enumerate(made.requests[: len(pages)]):
            if request.target != (wanted := target(number)):
                rules.fail(f"Your code asked for {request.target}. Ask for {wanted}, without changing it.", request)
        if isinstance(pages[-1], int) and len(made.requests) >= len(pages):
            rules.attempts(made, len(pages), why_stop="Ask for each page once, and stop at an error status.")
            rules.raises(made, advice="Check the status of every page, so that you never return an incomplete list.")
            continue
        with rules.about(made):
            assert len(made.requests) == len(pages), (
                f"Your code made {rules.count(len(made.requests), 'request')} for {rules.count(len(pages), 'page')}. "
                'Stop when "next" is None, and only then.'
            )
        advice = "Return the items of all pages, including the last page. Do not include items from an earlier call."
        rules.returns(made, [item for page in pages for item in page], advice)


def one_call_each(*calls):
    return generate(shops, ([pages] for pages in calls))


@check(
    cases=one_call_each(THREE_PAGES, [("tea",)], [("b", "a", "a"), ("b", "a", "a"), (*catalogue.FALSY_JSON, [1])]),
    see=PAGES,
)
def collects_every_page(run, served):
    obeys(run, served)


@check(cases=one_call_each([("tea",), (), ("cocoa",)], [()], [(), (), (), ("tea",), ()]), see=PAGES)
def reads_past_an_empty_page(run, served):
    obeys(run, served)


STATUSES = (500, 404, 400, 410, 429, 503, 599)


@check(
    cases=generate(shops, ([[("tea",)] * before + [status] for status in STATUSES] for before in (1, 0, 2))),
    see="making-requests#an-error-is-a-response",
)
def raises_on_an_error_status(run, served):
    obeys(run, served)


@check(cases=[shops(THREE_PAGES, THREE_PAGES)], see=SESSIONS)
def reuses_one_connection(run, served):
    for made in run.calls:
        rules.sends(made, "GET")
        opened = len({request.connection for request in made.requests})
        with rules.about(made):
            assert opened == 1, f"Your code opened {opened} connections for 3 pages. Send them all through one session."


@check(cases=[shops(pages) for pages in ([("tea",)], [()], THREE_PAGES)], see="making-requests#closing")
def closes_what_it_opens(run, served):
    rules.sends(run, "GET")
    assert not run.open_connections, (
        f"Your code left {rules.count(run.open_connections, 'connection')} open. "
        "Open the session inside the function, in a `with` block."
    )


@check(cases=generate(shops, [[[("tea",)], [("cocoa",), 500], THREE_PAGES, [("mate",)]]]), see=PAGES)
def starts_afresh_on_every_call(run, served):
    """Starts with an empty list in every call."""
    obeys(run, served)


LONG = [tuple(range(number % 4)) for number in range(catalogue.MANY)]


@check(cases=[shops(LONG), shops([tuple(range(12_000)), ("tea",)])], max_requests=2 * catalogue.MANY, see=PAGES)
def collects_any_catalogue(run, served):
    """Collects many pages, and a long page."""
    obeys(run, served)
    reuses = len({request.connection for request in run.requests}) == 1
    assert reuses, "Your code opened more than one connection. Send every request through one session."
