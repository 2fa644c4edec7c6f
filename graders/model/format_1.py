"""Reads the verdicts of the first release.

They hold sentences where later ones hold facts. Those sentences can no longer change, so this module may look at them.
"""

from collections import Counter
from typing import Any

from msgspec import convert

from graders.model.verdict import Verdict

Json = dict[str, Any]


def upgrade(old: Json) -> Verdict:
    verdict = {
        "status": old["status"],
        "checks": [_check(check) for check in old["checks"]],
        "history": [_timeline(timeline) for timeline in old["history"]],
        "defect": {"type": "WordedDefect", "text": old["error"]} if old.get("error") else None,
    }
    return convert(verdict, Verdict)


def _check(old: Json) -> Json:
    if old["passed"] or old.get("skipped"):
        return old
    return old | {"failure": {"type": "Worded", "message": old["message"], "traceback": old.get("traceback", "")}}


def _lane(old: Json) -> str:
    return "" if old.get("lane") == "Set-up" else str(old.get("lane", ""))


def _timeline(old: Json) -> Json:
    calls, made = [], Counter[str]()
    for call in old.get("calls", ()):
        name = call["label"].partition("(")[0]
        made[name] += 1
        calls.append(call | {"lane": _lane(call), "name": name, "number": made[name]})
    attempts = [
        attempt | {"shortened": "request" in attempt and "\n\n" not in attempt["request"]}
        for attempt in old.get("attempts", ())
    ]
    unsent = {index: calls[attempt["call"]]["lane"] for index, attempt in enumerate(attempts) if "request" in attempt}
    return old | {
        "calls": calls,
        "attempts": attempts,
        "steps": [_step(step, unsent) for step in old.get("steps", ())],
        "marks": [mark | {"kind": "authors"} for mark in old.get("marks", ())],
    }


def _step(old: Json, unsent: dict[int, str]) -> Json:
    """`unsent` has the lane of each attempt that no step has claimed yet."""
    step = old | {"lane": _lane(old), "kind": "worded", "detail_text": old["text"]}
    if old["text"].startswith("sent "):
        attempt = next((index for index, lane in unsent.items() if lane == step["lane"]), None)
        if attempt is not None:
            del unsent[attempt]
        return step | {"attempt": attempt}
    if old["text"].startswith("was killed"):
        left_open = {"was killed without committing": "changes", "was killed while holding the write lock": "lock"}
        return step | {"kind": "killed", "left_open": left_open.get(old["text"])}
    return step
