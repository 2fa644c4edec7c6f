import json

from graders import URL, call, catalogue, check, one_step_each, reply, rules

PAGE = "<h1>Bad Gateway</h1>\n" + "<p>Please try again later.</p>\n" * 40
WAYS, CAUSE = "errors-and-retries#three-ways-to-fail", "errors-and-retries#keep-the-cause"
EVIDENCE = "errors-and-retries#an-error-that-carries-its-evidence"


def meeting(*steps):
    return one_step_each((call(f"{URL}/stock"), step) for step in steps)


def obeys(run):
    for made in run.calls:
        rules.tries_once(made, "GET", "Report the failure, and leave retrying to the caller.")
        attempt = made.attempts[0]
        with rules.about(made):
            if getattr(attempt.step, "ending", None) != "complete":
                fails_from_a_cause(made, "NetworkError", "Catch every kind of network fault.")
            elif attempt.status >= 400:
                carries(made, attempt.status, attempt.step.body)
            elif attempt.step.body in catalogue.NOT_JSON:
                fails_from_a_cause(made, "DecodeError", "The response arrived whole, and is not JSON.")
            else:
                rules.returns(made, json.loads(attempt.step.body))


def fails_with(made, kind, advice):
    rules.raises(made, kind, advice)
    assert made.error.is_a("ApiError"), f"Your {kind} is not an ApiError. Declare it as class {kind}(ApiError)."


def fails_from_a_cause(made, kind, advice):
    fails_with(made, kind, advice)
    assert made.error.cause, f"Your {kind} has no cause. Raise it `from` the exception that you caught."


def carries(made, status, content):
    fails_with(made, "StatusError", "Raise it for any status from 400 up, whatever the body holds.")
    fields, body = made.error.fields, content.decode(errors="replace")
    if "\ufffd" in body and fields.get("body") != body:  # a Latin-1 page, which code may also decode as it declares
        body = content.decode("latin-1")
    for name, sent, source in (("status", status, "status_code"), ("body", body, "text")):
        assert name in fields, f"Your StatusError has no attribute {name}. Set self.{name} in __init__."
        kept = fields[name]
        if name == "body" and isinstance(kept, str) and 0 < len(kept) < len(body) and body.startswith(kept):
            rules.fail(f"Your error holds {len(kept)} of the body's {len(body)} characters. Keep all of response.text.")
        trap = " An error response is falsy in requests: test it with `is None`." if sent and not kept else ""
        assert kept == sent, (
            f"The {name} was {sent!r:.100}, but your error holds {kept!r:.100}. Keep response.{source}.{trap}"
        )
    assert str(status) in made.error.text, f"Your error's message is {made.error.text!r}. Put the {status} in it."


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
    cases=meeting(*(reply(status, body=f"Incident {catalogue.unguessable()}") for status in (457, 583))),
    hidden=True,
    see=EVIDENCE,
)
def reports_any_error_status(run):
    obeys(run)
