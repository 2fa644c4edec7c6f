"""Faults as plain data, for a scenario that a learner puts together in the page."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from graders import steps

MAX_FAULTS = 20


class Fault(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Literal["reply", "refuse", "stall_connect", "silence", "reset", "hang_up", "cut", "stall", "drip"]
    status: Annotated[int, Meta(ge=200, le=599)] = 200
    body: Annotated[str, Meta(max_length=2000)] = ""
    retry_after: Annotated[str, Meta(max_length=100, pattern=r"^[ -~]*\Z")] = ""
    after: Annotated[float, Meta(ge=0, le=3600)] = 0.0

    def step(self) -> steps.Step:
        if self.kind in ("refuse", "stall_connect", "silence", "reset", "hang_up"):
            return steps.NetworkFault(self.kind, self.after)
        answer = steps.reply(
            self.status,
            body=self.body or ("" if self.kind == "reply" else '{"note": "a body to interrupt"}'),
            headers={"Retry-After": self.retry_after} if self.retry_after else {},
            after=self.after,
        )
        if self.kind == "drip":
            return steps.drip(answer, every=1)
        return {"reply": answer, "cut": steps.cut(answer), "stall": steps.stall(answer)}[self.kind]
