"""Any failure or defect, for Hypothesis. Its text has braces and no letters."""

from typing import get_type_hints

from hypothesis import strategies as st

from graders.model.kinds import AttemptOutcome, Met, Phase
from graders.model.phrases import Sentence, Text

PLAIN = {str: st.text("123 {}", min_size=1).filter(str.strip), float: st.floats(0, 1e6), int: st.integers(0, 10**6)}
PLAIN[Met] = st.builds(Met, st.from_type(AttemptOutcome), st.integers(200, 599), st.from_type(Phase))
PLAIN[Text] = PLAIN[str] | st.builds(Sentence, st.just("{value}."), st.fixed_dictionaries({"value": PLAIN[str]}))


def values_of(hint):
    if hint in PLAIN:
        return PLAIN[hint]
    if hasattr(hint, "__struct_fields__"):
        hints = get_type_hints(hint)
        return st.builds(hint, **{name: values_of(hints[name]) for name in hint.__struct_fields__})
    if getattr(hint, "__origin__", None) is tuple:
        if ... not in hint.__args__:
            return st.tuples(*map(values_of, hint.__args__))
        return st.lists(values_of(hint.__args__[0]), max_size=3).map(tuple)
    if type(None) in getattr(hint, "__args__", ()):
        return st.none() | values_of(hint.__args__[0])
    return st.from_type(hint)
