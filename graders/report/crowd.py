"""The load that a crowd's retries put on the server, beside what the same crowd would do with full jitter."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from random import Random

from msgspec import Struct

from graders.model.events import Timeline
from graders.report.language import say_all
from graders.report.quantities import seconds
from graders.words.templates import Plural, Template, translatable

Crowd = Sequence[Sequence[float]]

_MOST_BARS = 80
_MOMENT = 0.1  # Counted over longer, retries in step look no worse than spread ones.
_BAR_WIDTHS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 5, 10, 30, 60)
_SENTENCES: list[Template] = [
    Plural("clients", "{clients} client ran your code.", "{clients} clients ran your code."),
    # Translators: {peak} is a number of retries. {moment} and {at} are lengths of time, such as "0.1 s".
    translatable("Their retries peaked at {peak} within {moment}, {at} into the run."),
    translatable("With full jitter, as many retries peak at {jittered_peak}."),
]


class Load(Struct, frozen=True):
    """For each stretch of `width` seconds, the most retries within one `moment` of it.

    First attempts are left out: no client can spread those.
    """

    width: float
    moment: float
    yours: list[int]
    jittered: list[int]
    text: str


def load(timeline: Timeline) -> Load | None:
    crowd = timeline.crowd
    if not any(len(client) > 1 for client in crowd):
        return None
    jittered = _with_full_jitter(timeline)
    end = max(max(client) for client in (*crowd, *jittered) if client)
    width = next((width for width in _BAR_WIDTHS if end < width * _MOST_BARS), ceil(end / _MOST_BARS) + 1)
    moment = min(width, _MOMENT)
    own, spread = _retries_per_moment(crowd, moment), _retries_per_moment(jittered, moment)
    yours, theirs = (_peak_per_bar(per_moment, width, moment, end) for per_moment in (own, spread))
    [(busiest, _)] = own.most_common(1)
    facts = {"clients": len(crowd), "peak": max(yours), "jittered_peak": max(theirs)}
    text = say_all(_SENTENCES, facts | {"moment": seconds(moment), "at": seconds(busiest * moment)})
    return Load(width, moment, yours, theirs, text)


def _peak_per_bar(per_moment: Counter[int], width: float, moment: float, end: float) -> list[int]:
    bars = [0] * (_slot(end, width) + 1)
    for slot, retries in per_moment.items():
        bar = _slot(slot * moment, width)
        bars[bar] = max(bars[bar], retries)
    return bars


def _retries_per_moment(crowd: Crowd, moment: float) -> Counter[int]:
    return Counter(sorted(_slot(at, moment) for client in crowd for at in client[1:]))


def _slot(at: float, width: float) -> int:
    return int(round(at / width, 6))  # without the rounding, 0.3 / 0.1 is just under 3


def _with_full_jitter(timeline: Timeline) -> Crowd:
    """Each wait becomes uniform between nothing and twice the crowd's average, so the pace stays the learner's."""
    crowd, chance = timeline.crowd, Random(0)
    jittered = [list(client[:1]) for client in crowd]
    for retry in range(1, max(map(len, crowd))):
        gaps = {n: client[retry] - client[retry - 1] for n, client in enumerate(crowd) if len(client) > retry}
        least = min(_unavoidable_gap(timeline, retry - 1), *gaps.values())
        average_wait = round(sum(gaps.values()) / len(gaps) - least, 6) or min(2 ** (retry - 1), 30)
        for n in gaps:
            jittered[n].append(jittered[n][-1] + least + chance.uniform(0, 2 * average_wait))
    return jittered


def _unavoidable_gap(timeline: Timeline, index: int) -> float:
    """The time that the attempt itself took, and what Retry-After asked for."""
    if index >= len(timeline.attempts):
        return 0.0
    attempt = timeline.attempts[index]
    return attempt.end - attempt.start + (attempt.retry_after or 0.0)
