"""An exception from the learner's code, in words."""

import unicodedata

from graders.model.exceptions import LearnerException
from graders.protocol import ON_OFFER
from graders.report.language import say, say_all


def offer() -> str:
    return say("You can import the standard library, {others} and {last}.", others=ON_OFFER[:-1], last=ON_OFFER[-1])


def explain(error: LearnerException) -> str:
    values = {"line": error.line, "name": error.name, "subject": error.subject, "text": error.text[:300]}
    match error.kind:
        case "tabs":
            return say_all(
                [
                    "Syntax error on line {line}: its indentation mixes tabs and spaces.",
                    "Replace each tab with four spaces.",
                ],
                values,
            )
        case "character":
            return say(
                "Syntax error on line {line}: Python does not accept the character {subject} (U+{code}, {called}). "
                "It often comes from pasting out of a document. Type it again as a plain quote, dash or space.",
                **values | {"subject": error.subject if error.subject.isprintable() else ascii(error.subject)[1:-1]},
                code=f"{ord(error.subject):04X}",
                called=unicodedata.name(error.subject, say("control character")).lower(),
            )
        case "syntax":
            reason = error.subject if error.subject.endswith("?") else f"{error.subject.rstrip('.')}."
            template = "Syntax error on line {line}: {reason}" if error.line else "Syntax error: {reason}"
            return say(template, line=error.line, reason=reason)
        case "module":
            template = (
                "The module '{subject}', imported on line {line}, is not on offer."
                if error.line
                else "The module '{subject}' is not on offer."
            )
            return f"{say(template, **values)} {offer()}"
    raised = say(_RAISED[bool(error.line), bool(error.text)], **values)
    if error.kind == "denied":
        return "\n".join([raised, say("The sandbox allows no files, processes or real network connections.")])
    return raised


# By whether the exception has a line, and whether it has a message.
_RAISED = {
    (False, False): "Your code raised {name}.",
    (False, True): "Your code raised {name}: {text}",
    (True, False): "Your code raised {name} on line {line}.",
    (True, True): "Your code raised {name} on line {line}: {text}",
}


def traceback(error: LearnerException) -> str:
    """In Python's own form, which is the same in every language."""
    frames = [f"  line {frame.line}, in {frame.function}\n    {frame.code}" for frame in error.frames]
    last = f"{error.name}: {error.text}" if error.text else error.name
    return "\n".join(["Traceback (most recent call last):", *frames, last])
