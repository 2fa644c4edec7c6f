import json
from urllib.parse import unquote

from graders import URL, by_language, call, catalogue, check, one_step_each, reply, rules, silence, stall_connect

HEADERS = by_language(python="timeouts-and-headers#headers", go="go-timeouts-and-headers#headers")
BODY = by_language(python="timeouts-and-headers#say-what-the-body-is", go="go-making-requests#methods-and-bodies")
RESPONSE_HEADERS = by_language(python="timeouts-and-headers#response-headers", go="go-timeouts-and-headers#headers")
TIMEOUTS = by_language(
    python="timeouts-and-headers#connect-and-read", go="go-timeouts-and-headers#a-timeout-for-the-client"
)

NUMBER = catalogue.unguessable()
TOKEN, ADDRESS = f"tok_{NUMBER:x}", f"{URL}/notes/{NUMBER}"
ENCODE = by_language(python="Pass a dict to `json=`.", go="Let json.Marshal write the body.")
READ = by_language(
    python="Read it from `response.headers`, which ignores letter case.",
    go="Read it with `resp.Header.Get`, which ignores letter case and returns the value unchanged.",
)


def note(text="Buy tea", token=TOKEN, name="Location", address=ADDRESS, **options):
    return call(f"{URL}/notes", token, text), reply(201, headers={name: address}, after=1, **options)


def posted(made):
    rules.tries_once(made, "POST", "Each POST creates a note, so send only one.")
    return made.attempts[0]


def has_the_body(made):
    request, body = posted(made), {"text": made.args[2]}
    if request.json != body:
        sent, wanted = request.body.decode(errors="replace"), json.dumps(body, ensure_ascii=False)
        rules.fail(f"The body was “{sent:.200}”, but it must be the JSON {wanted:.200}. {ENCODE}", request)


def has_the_headers(made):
    request, token = posted(made), made.args[1]
    wanted = {"Authorization": f"Bearer {token}", "Content-Type": "application/json", "Accept": "application/json"}
    with rules.about(request):
        assert token not in unquote(request.target), f"Your code asked for {request.target}. Put no token in the URL."
        assert request.path == "/notes", f"Your code posted to {request.target}. Do not change the URL."
        for name, value in wanted.items():
            assert name in request.headers, f"Your request had no {name} header. Send {value!r}."
            sent = request.headers[name]
            assert sent.partition(";")[0].strip() == value, f"Your {name} header was {sent!r}. Send {value!r}."


def has_the_ending(made):
    attempt = posted(made)
    if attempt.status == 201:
        name, address = attempt.step.headers[-1]
        rules.returns(made, address, f"The address came in the header {name}. {READ}")
    else:
        rules.raises(made)


@check(
    cases=one_step_each([note(), note(token=f"Key.{NUMBER:X}+a/b=="), note(token=f"earB{NUMBER}"), note("")]),
    see=HEADERS,
)
def sends_the_headers(run):
    for made in run.calls:
        has_the_headers(made)


TEXTS = ["Buy tea", 'Say "čaj"\n\ttwice\n', "C:\\notes\\u0041", "", "\x00\x1f", "long " * 4000, *catalogue.TEXTS]


@check(cases=one_step_each(map(note, TEXTS)), see=BODY)
def sends_a_json_body(run):
    """Sends a JSON body."""
    for made in run.calls:
        has_the_body(made)


@check(
    cases=one_step_each(
        [
            *(note(name=name, address=f"{ADDRESS}{len(name) * n}") for n, name in enumerate(["Location", "location"])),
            note(name="LOCATION", address=f"/Notes/a%20B/{NUMBER}/?v=1"),
            note(name="LoCaTiOn", json={"location": "/elsewhere"}),
        ]
    ),
    see=RESPONSE_HEADERS,
)
def returns_the_location(run):
    for made in run.calls:
        has_the_ending(made)


ERRORS = [reply(status, headers={"Location": ADDRESS}) for status in catalogue.ERROR_STATUSES]


@check(
    cases=one_step_each((note()[0], step) for step in (reply(401), silence(), stall_connect(), *ERRORS)),
    see=TIMEOUTS,
)
def raises_on_an_error_or_a_timeout(run):
    """Reports an error or a timeout."""
    for made in run.calls:
        has_the_ending(made)


@check(
    cases=one_step_each([note(body="Saved"), (note()[0], catalogue.error(404))]),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    for made in run.calls:
        has_the_ending(made)
    rules.closes_bodies(run)


@check(
    cases=one_step_each([note(f"{NUMBER} & 茶", f"key.{NUMBER + 1}", "LOCATION", f"{ADDRESS}7")]),
    hidden=True,
    see=HEADERS,
)
def saves_any_note(run):
    for rule in (has_the_headers, has_the_body, has_the_ending):
        rule(run.calls[0])
