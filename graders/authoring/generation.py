"""Cases made from stories, so that a check covers a whole kind of scenario and a failure can be shrunk.

A story is a list of events: server steps, operations, or whatever the author's own function makes a case of.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, TypeVar

from msgspec.structs import replace

from graders.authoring.calls import Plan
from graders.authoring.checks import Case, case
from graders.steps import Responder, Step

T = TypeVar("T")
_CALLS_IN_A_RUN = 20


def generate(build: Callable[..., Case], stories: Iterable[Iterable[Any]]) -> list[Case]:
    """The case `build(*story)` for each story. If one fails, the shortest part of its story that fails is shown.

    Shrinking drops events from the story and from any list inside it, so `build` must accept what remains. A tuple
    stays whole.
    """
    return [replace(build(*story), story=story, build=build) for story in map(list, stories)]


def in_turn(*stories: Iterable[Plan]) -> list[Case]:
    """A case for each story, whose events are moves to make one after the other."""
    return generate(lambda *moves: case(calls=moves), stories)


def one_step_each(pairs: Iterable[tuple[Plan, Step | Responder]]) -> list[Case]:
    """For code that makes one request in each call: pairs of a call and the step that it meets.

    Several share a process, so that state which one call leaves behind shows in the next.
    """
    listed = list(pairs)

    def build(*story: tuple[Plan, Step | Responder]) -> Case:
        return case(calls=[invocation for invocation, _ in story], server=[step for _, step in story])

    return generate(
        build, (listed[start : start + _CALLS_IN_A_RUN] for start in range(0, len(listed), _CALLS_IN_A_RUN))
    )


def at_every_position(events: Sequence[T], length: int) -> list[list[T]]:
    """As many stories as events. Among them, every event stands once at every position."""
    # The gap between neighbours grows along the story, so that an event is not always followed by the same one.
    offsets = [position * (position + 1) // 2 for position in range(length)]
    return [[events[(first + offset) % len(events)] for offset in offsets] for first in range(len(events))]


def sequences(events: Sequence[T], *, length: int, count: int = 1, seed: str = "") -> list[list[T]]:
    """At least `count` stories, and as many more as it takes for every event to follow every other.

    They are the same for every answer, so that submitting again cannot bring an easier set. List an event twice to
    make it twice as frequent.
    """
    if length < 2:
        raise ValueError("length must be at least 2")
    draw, choices = random.Random(f"sequences {seed}"), range(len(events))
    unseen = list(product(choices, repeat=2))
    stories: list[list[T]] = []
    while unseen or len(stories) < count:
        story = [draw.choice(unseen)[0] if unseen else draw.choice(choices)]
        while len(story) < length:
            following = draw.choice([second for first, second in unseen if first == story[-1]] or choices)
            if (story[-1], following) in unseen:
                unseen.remove((story[-1], following))
            story.append(following)
        stories.append([events[index] for index in story])
    return stories


def shrink(story: list[Any], still_fails: Callable[[list[Any]], bool]) -> list[Any]:
    """Drops ever smaller stretches of the story, from its end first, and then does the same to each list in it."""
    size = max(1, len(story) // 2)
    while size:
        length = len(story)
        for end in range(len(story), 0, -size):
            if still_fails(shorter := story[: max(0, end - size)] + story[end:]):
                story = shorter
        # Dropping one event can make another needless, so single events are tried until none goes.
        size = size // 2 or int(len(story) < length)
    for index, part in enumerate(story):
        if isinstance(part, list):
            story = _with_shrunk_part(story, index, still_fails)
    return story


def _with_shrunk_part(story: list[Any], index: int, still_fails: Callable[[list[Any]], bool]) -> list[Any]:
    before, after = story[:index], story[index + 1 :]
    return [*before, shrink(story[index], lambda part: still_fails([*before, part, *after])), *after]
