"""An author's message as a verdict keeps it: its templates and their values, so that any locale can word it later.

A plain `str` in their place is quoted text, such as a learner's result, and is never translated.
"""

from msgspec import Struct

from graders.model.kinds import LeftOpen, Met, StepKind

MESSAGE_CHARACTERS, EFFECT_CHARACTERS = 1500, 200


class Phrase(Struct, frozen=True, omit_defaults=True, tag=True):
    pass


class Sentence(Phrase, frozen=True):
    """A literal or an f-string of the author's."""

    template: str
    values: "dict[str, Text]" = {}


class Joined(Phrase, frozen=True):
    parts: "tuple[Text, ...]"
    is_list: bool = False  # so commas go between the parts


class Number(Phrase, frozen=True):
    value: float


class Count(Phrase, frozen=True):
    amount: int
    noun: str


class Fault(Phrase, frozen=True):
    met: Met


class StepTaken(Phrase, frozen=True):
    kind: StepKind
    rows: int
    subject: str
    detail_text: "Text"
    left_open: LeftOpen | None


Text = str | Sentence | Joined | Number | Count | Fault | StepTaken
