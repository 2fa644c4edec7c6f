import json

from graders import URL, by_language, call, catalogue, check, one_step_each, reply, rules

OBJECTS = by_language(python="decoding-json#from-a-dict-to-an-object", go="go-decoding-json#structs-and-tags")
NOT_JSON = by_language(python="decoding-json#when-the-body-is-not-json", go="go-decoding-json#check-read-then-decode")
NO_BODY = by_language(python="decoding-json#when-there-is-no-body", go="go-decoding-json#check-read-then-decode")
TIMEOUTS = by_language(
    python="timeouts-and-headers#connect-and-read", go="go-timeouts-and-headers#a-timeout-for-the-client"
)

TEA = {"id": 7, "item": "tea", "note": "no milk"}
AS_JSON, AS_HTML = {"Content-Type": "application/json"}, {"Content-Type": "text/html"}


def meeting(*steps):
    return one_step_each((call(f"{URL}/orders/next"), step) for step in steps)


def order(**fields):
    return reply(body=json.dumps(fields, ensure_ascii=False).encode(), headers=AS_JSON, after=1)


def obeys(run):
    for made in run.calls:
        rules.tries_once(made, "GET", "One request is enough.")
        attempt = made.attempts[0]
        if attempt.outcome != "response" or attempt.step in catalogue.SILENCES:
            rules.raises(made)
        elif attempt.status == 204:
            rules.returns(made, None, "A 204 has no body, so do not decode it.")
        elif attempt.status >= 400:
            rules.reports_status(made, "Check the status before you decode the body.")
        elif attempt.step.body in catalogue.NOT_JSON:
            kind = by_language(python="ValueError", go="Exception")
            rules.raises(made, kind, "This body was not JSON, and only a 204 means that no order is waiting.")
        else:
            body = json.loads(attempt.step.body)
            fields = ", ".join(body)
            advice = f"The body's fields were {fields}. Copy `id`, `item` and `note` unchanged. The note is optional."
            if by_language(python=False, go=body["id"] > 2**53):
                advice = f"{advice} A float64 cannot hold this id."
            rules.builds(made, "Order", {name: body.get(name) for name in TEA}, advice)


@check(
    cases=meeting(
        order(**TEA),
        order(note="", item="", id=0),
        *(order(id=2**53 + 1, item=text, note=text) for text in catalogue.TEXTS),
        reply(json=TEA, chunked=True),
        reply(json=TEA, headers={"Content-Type": "application/json; charset=utf-8"}),
    ),
    see=OBJECTS,
)
def returns_an_order(run):
    obeys(run)


@check(
    cases=meeting(
        order(**TEA, table=4),
        order(id=8, item="čaj"),
        order(id=9, item="tea", note=None),
        order(table={"id": 1, "note": "window"}, error=None, id=9, item="tea"),
    ),
    see=OBJECTS,
)
def copes_with_absent_and_unknown_fields(run):
    """Handles missing and unknown fields."""
    obeys(run)


@check(cases=meeting(reply(204), order(**TEA), reply(204, headers=AS_JSON)), see=NO_BODY)
def returns_none_on_a_204(run):
    """Returns no order on a 204."""
    obeys(run)


@check(
    cases=meeting(
        *catalogue.errors((502, *catalogue.ERROR_STATUSES)),
        *catalogue.errors_with_retry_after(),
        *(reply(500, json=body) for body in (TEA, [], "sorry", None)),
        *(reply(404, body=body, headers=AS_JSON) for body in catalogue.NOT_JSON),
    ),
    see=NOT_JSON,
)
def reports_an_error_status(run):
    obeys(run)


@check(
    cases=meeting(*(reply(body=body, headers=kind) for kind in (AS_HTML, AS_JSON) for body in catalogue.NOT_JSON)),
    see=NOT_JSON,
)
def raises_on_a_bad_body(run):
    """Reports a 200 that is not JSON."""
    obeys(run)


@check(cases=meeting(*catalogue.SILENCES), see=TIMEOUTS)
def still_times_out(run):
    obeys(run)


@check(
    cases=meeting(order(**TEA), catalogue.error(404), reply(body=catalogue.NOT_JSON[0])),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    obeys(run)
    rules.closes_bodies(run)


@check(cases=meeting(order(extra=[], note="", item="blend", id=catalogue.unguessable())), hidden=True, see=OBJECTS)
def decodes_any_order(run):
    obeys(run)
