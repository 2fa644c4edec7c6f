"""The sentences of the `fake_network` fixture. No command has set their locale, so each takes the terminal's."""

from graders.model.events import Timeline
from graders.model.failures import Failure
from graders.model.failures.endings import Limit
from graders.report.failures import explain
from graders.report.language import say
from graders.report.quantities import moment
from graders.report.story import tell
from graders.wire.limits import MESSAGE_ACTIONS
from graders.words.locales import reading_in, terminal_locale
from graders.words.templates import Plural
from graders.words.writing import paragraph

_for_the_terminal = reading_in(terminal_locale)


@_for_the_terminal
def explanation(failure: Failure) -> str:
    return explain(failure)


@_for_the_terminal
def timeline_in_words(timeline: Timeline) -> str:
    """A call without a name is only the test itself, so its start and end are left out."""
    lines = [
        line for line in tell(timeline) if line.kind not in ("call", "end") or timeline.calls[line.index or 0].name
    ]
    width = max((len(moment(line.at)) for line in lines), default=0)
    rows = [f"{moment(line.at):>{width}}  {'>> ' * (line.kind == 'broke')}{line.text}" for line in lines]
    return "\n".join(rows) or say("No request was made.")


@_for_the_terminal
def broken_rule(rule: str, failure: Failure) -> str:
    return paragraph([say("The rule {rule} is broken.", rule=rule), explain(failure)])


@_for_the_terminal
def replay(seed: int) -> str:
    return say("To replay this run, pass --fake-network-seed={seed}", seed=str(seed))


@_for_the_terminal
def needs_many_runs() -> str:
    return say("This rule needs many runs to decide. Use it in the judge that you give to fake_network.play().")


@_for_the_terminal
def not_allowed(host: str) -> str:
    return say("fake_network keeps this test off real networks. To reach {host}, call fake_network.allow()", host=host)


@_for_the_terminal
def other_loop(library: str) -> str:
    return say(
        "fake_network cannot simulate the event loop of {library}. Use asyncio's own in this test.", library=library
    )


@_for_the_terminal
def over_limit(limit: Limit) -> str:
    if limit == "upload":
        return say("This test sent more than 1 GiB to the fake server, the limit.")
    return say(
        Plural(
            "most",
            "This test sent more than {most} time without waiting for an answer, the limit.",
            "This test sent more than {most} times without waiting for an answer, the limit.",
        ),
        most=MESSAGE_ACTIONS,
    )
