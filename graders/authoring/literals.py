"""A value as the learner would write it, in the language of their answer."""

import json
from collections.abc import Mapping

from graders.model.source import answer_language
from graders.wire.values import Handle, Instance


def literal(value: object) -> str:
    return _in_go(value) if answer_language.get() == "go" else repr(value)


def object_literal(kind: str, fields: Mapping[str, object]) -> str:
    if answer_language.get() == "go":
        return f"{kind}{{{', '.join(f'{name}: {_in_go(value)}' for name, value in fields.items())}}}"
    return f"{kind}({', '.join(f'{name}={value!r}' for name, value in fields.items())})"


def _in_go(value: object) -> str:
    """Slices and maps are as in JSON, since their types would only be in the way."""
    match value:
        case None:
            return "nil"
        case bool() | str():
            return json.dumps(value, ensure_ascii=False)
        case bytes():
            return f"[]byte({_in_go(value.decode(errors='replace'))})"
        case list() | tuple():
            return f"[{', '.join(map(_in_go, value))}]"
        case dict():
            return f"{{{', '.join(f'{_in_go(key)}: {_in_go(item)}' for key, item in value.items())}}}"
        case Handle():
            return "ctx"
        case Instance() if value.fields and not value.is_a("error"):
            return object_literal(value.types[0], value.fields)
    return repr(value)
