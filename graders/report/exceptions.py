"""An exception from the learner's code, in words."""

import sys
import unicodedata
from difflib import get_close_matches

from graders.model.exceptions import LearnerException
from graders.protocol import ON_OFFER
from graders.report.language import say, say_all
from graders.words.templates import translatable
from graders.words.writing import paragraph


def offer(libraries: tuple[str, ...] = ()) -> str:
    """`libraries` are the exercise's own, and the modules that it provides."""
    *others, last = dict.fromkeys((*ON_OFFER, *libraries))
    # Translators: {others} is a list of libraries, and {last} is one more.
    return say("You can import the standard library, {others} and {last}.", others=tuple(others), last=last)


def explain(error: LearnerException) -> str:
    values = {"line": error.line, "name": error.name, "subject": error.subject, "text": error.text[:300]}
    match error.kind:
        case "tabs":
            return say_all(
                [
                    translatable("Syntax error on line {line}: its indentation mixes tabs and spaces."),
                    translatable("Replace each tab with four spaces."),
                ],
                values,
            )
        case "character":
            return _foreign_character(error.subject, error.line)
        case "fence":
            return say(
                "Line {line} has three backticks, which mark code in Markdown and are not Python. "
                "Keep only the code between such lines.",
                line=error.line,
            )
        case "returned":
            template = (
                translatable("Your code returned an error on line {line}: {text}")
                if error.line
                else translatable("Your code returned an error: {text}")
            )
            return say(template, **values)
        case "panic":
            if error.line:
                return say("Your code panicked on line {line}: {text}", **values)
            return say("Your code panicked: {text}", **values)
        case "input":
            return say("Line {line} reads from the keyboard, but nobody types while your code is run.", line=error.line)
        case "debugger":
            return say("Your code starts the debugger, which cannot run here. Remove `breakpoint()`, and use `print`.")
        case "syntax":
            reason = error.subject if error.subject.endswith("?") else f"{error.subject.rstrip('.')}."
            template = (
                translatable("Syntax error on line {line}: {reason}")
                if error.line
                else translatable("Syntax error: {reason}")
            )
            return say(template, line=error.line, reason=reason)
        case "module":
            template = (
                translatable("The module '{subject}', imported on line {line}, is not available here.")
                if error.line
                else translatable("The module '{subject}' is not available here.")
            )
            return paragraph(
                [say(template, **values), _similar_module(error.subject, error.libraries) or offer(error.libraries)]
            )
    raised = say(_RAISED[bool(error.line), bool(error.text)], **values)
    if error.kind == "denied":
        return "\n".join([raised, say(_DENIED)])
    return raised


def _foreign_character(character: str, line: int | None) -> str:
    plain = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
    if plain == " ":
        advice = translatable("Type an ordinary space in its place.")
    elif plain.isascii() and plain.isprintable():
        advice = translatable("Type `{plain}` in its place.")
    else:
        advice = translatable("Delete it, or put it inside a string or a comment.")
    values = {
        "line": line,
        "character": character if character.isprintable() else ascii(character)[1:-1],
        "code": f"{ord(character):04X}",
        "called": unicodedata.name(character, "").lower() or say("control character"),
        "plain": plain,
    }
    # Translators: {called} is the character's name in Unicode, which exists only in English.
    refusal = translatable(
        "Syntax error on line {line}: Python does not accept the character {character} (U+{code}, {called})."
    )
    return say_all([refusal, advice], values)


def _similar_module(name: str, libraries: tuple[str, ...]) -> str:
    known = {*ON_OFFER, *libraries, *(each for each in sys.stdlib_module_names if not each.startswith("_"))} - {name}
    similar = get_close_matches(name.lower(), sorted(known), n=1, cutoff=0.85)
    return say("Did you mean `{name}`?", name=similar[0]) if similar else ""


# What word processors and input methods put in place of a plain character, where Unicode does not map it back.
_LOOK_ALIKES = {
    foreign: plain
    for plain, foreigners in {
        '"': "\u201c\u201d\u201e\xab\xbb\u300c\u300d",
        "'": "\u2018\u2019\u201a\xb4",
        "-": "\u2010\u2011\u2013\u2014\u2212",
        ".": "\u3002",
        ",": "\u3001",
        "[": "\u3010",
        "]": "\u3011",
        "*": "\xd7",
        "<=": "\u2264",
        ">=": "\u2265",
        "!=": "\u2260",
    }.items()
    for foreign in foreigners
}
_DENIED = translatable(
    "The sandbox allows no processes or real network connections, and files only in the working folder and /tmp."
)
# By whether the exception has a line, and whether it has a message.
_RAISED = {
    (False, False): translatable("Your code raised {name}."),
    (False, True): translatable("Your code raised {name}: {text}"),
    (True, False): translatable("Your code raised {name} on line {line}."),
    (True, True): translatable("Your code raised {name} on line {line}: {text}"),
}


def traceback(error: LearnerException) -> str:
    """In Python's own form, or with the innermost frame first as in Go. It is never translated."""
    if error.kind in ("returned", "panic"):
        places = [f"{frame.function}, line {frame.line}\n    {frame.code}" for frame in reversed(error.frames)]
        return "\n".join([f"{error.name}: {error.text}", *places])
    frames = [f"  line {frame.line}, in {frame.function}\n    {frame.code}" for frame in error.frames]
    last = f"{error.name}: {error.text}" if error.text else error.name
    return "\n".join(["Traceback (most recent call last):", *frames, last])
