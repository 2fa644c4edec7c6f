import json

from graders import URL, by_language, call, catalogue, check, one_step_each, reply, rules

WAYS = by_language(python="errors-and-retries#three-ways-to-fail", go="go-decoding-json#check-read-then-decode")
CAUSE = by_language(python="errors-and-retries#keep-the-cause", go="go-errors-and-retries#wrap-the-cause")
EVIDENCE = by_language(
    python="errors-and-retries#an-error-with-a-status-and-a-body",
    go="go-errors-and-retries#an-error-with-a-status-and-a-body",
)

PAGE = "<h1>Bad Gateway</h1>\n" + "<p>Please try again later.</p>\n" * 40
CATCH = by_language(
    python="Catch every kind of network fault.",
    go="The network can fail while you are sending the request, and also while you are reading the body.",
)
KEEP_STATUS = by_language(python="Keep `response.status_code`.", go="Keep `resp.StatusCode`.")
KEEP_BODY = by_language(python="Keep all of `response.text`.", go="Keep all the text of `resp.Body`.")
FALSY = "In `requests`, an error response counts as false in an `if`. Test it with `is None`."


def meeting(*steps):
    return one_step_each((call(f"{URL}/stock"), step) for step in steps)


def obeys(run):
    for made in run.calls:
        rules.tries_once(made, "GET", "Report the failure, and let the caller decide whether to retry.")
        attempt = made.attempts[0]
        with rules.about(made):
            if getattr(attempt.step, "ending", None) != "complete":
                fails_from_a_cause(made, "NetworkError", CATCH)
            elif attempt.status >= 400:
                carries(made, attempt.status, attempt.step.body)
            elif attempt.step.body in catalogue.NOT_JSON:
                fails_from_a_cause(made, "DecodeError", "The whole response arrived, but its body is not JSON.")
            else:
                rules.returns(made, json.loads(attempt.step.body))


def fails_with(made, kind, advice):
    rules.raises(made, kind, advice)
    assert made.error.is_a(by_language(python="ApiError", go="ErrAPI")), by_language(
        python=f"Your {kind} is not an ApiError. Declare it as `class {kind}(ApiError)`.",
        go=f"For your {kind}, `errors.Is(err, ErrAPI)` is false. Give the type an `Is` method.",
    )


def fails_from_a_cause(made, kind, advice):
    fails_with(made, kind, advice)
    # In Go, %v makes a cause that holds only text. The real one has a library's type, such as url.Error.
    # Go code may also notice an empty body by itself, and then it has no such error to wrap.
    is_wrapped = any("." in name for name in made.error.types)
    is_empty = kind == "DecodeError" and not made.attempts[0].step.body
    has_cause = by_language(python=bool(made.error.cause), go=is_wrapped or is_empty)
    assert has_cause, by_language(
        python=f"Your {kind} has no cause. Attach the exception that you caught, using `raise … from`.",
        go=f"Your {kind} has no cause. Return the cause from an `Unwrap` method. Wrap errors with `%w`, not `%v`.",
    )


def carries(made, status, content):
    fails_with(made, "StatusError", "Use this error for every status from 400 to 599, whatever the body holds.")
    fields, body = made.error.fields, content.decode(errors="replace")
    if "\ufffd" in body and fields.get("body") != body:  # a Latin-1 page, which code may also decode as it declares
        body = content.decode("latin-1")
    for name, sent, advice in (("status", status, KEEP_STATUS), ("body", body, KEEP_BODY)):
        assert name in fields, by_language(
            python=f"Your StatusError has no attribute `{name}`. Set `self.{name}` in `__init__`.",
            go="Your StatusError needs the exported fields `Status` and `Body`.",
        )
        kept = fields[name]
        if name == "body" and isinstance(kept, str) and 0 < len(kept) < len(body) and body.startswith(kept):
            rules.fail(f"The body has {rules.count(len(body), 'character')}, but your error kept {len(kept)}. {advice}")
        if by_language(python=sent and not kept, go=False):
            advice = f"{advice} {FALSY}"
        assert kept == sent, f"Your error holds {kept!r:.100}, but the server sent {sent!r:.100}. {advice}"
    message = made.error.text
    assert str(status) in message, f"Your error's message is {message!r}. Put the status {status} in it."


VALUES = ({"stock": catalogue.unguessable()}, *catalogue.FALSY_JSON, ["čaj"], "text", {"error": "none"})


@check(cases=meeting(*(reply(json=value, after=1) for value in VALUES), reply(json=[1, 2], chunked=True)), see=WAYS)
def returns_the_json(run):
    """Returns the JSON of a 200."""
    obeys(run)


@check(
    cases=meeting(
        reply(404, json={"error": "no such item"}),
        *(reply(502, body=body) for body in (PAGE, "", " Désolé 茶\r\n", "x" * catalogue.MANY_BYTES)),
        *(reply(400, json=body) for body in ([], None, "sorry")),
        reply(500, body="<h1>", headers={"Content-Type": "application/json"}),
        *catalogue.errors(catalogue.ERROR_STATUSES),
        *catalogue.errors_with_retry_after(),
    ),
    see=EVIDENCE,
)
def reports_an_error_status(run):
    obeys(run)


@check(cases=meeting(*catalogue.NETWORK_FAULTS), see=CAUSE)
def reports_a_network_fault(run):
    obeys(run)


KINDS = ({}, {"Content-Type": "application/json"})


@check(cases=meeting(*(reply(body=body, headers=kind) for kind in KINDS for body in catalogue.NOT_JSON)), see=CAUSE)
def reports_a_bad_body(run):
    """Reports a 200 that is not JSON."""
    obeys(run)


@check(
    cases=meeting(reply(json=7), catalogue.error(404), catalogue.INCOMPLETE[0]),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    obeys(run)
    rules.closes_bodies(run)


@check(
    cases=meeting(*(reply(status, body=f"Incident {catalogue.unguessable()}") for status in (457, 583))),
    hidden=True,
    see=EVIDENCE,
)
def reports_any_error_status(run):
    obeys(run)
