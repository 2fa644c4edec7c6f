"""Faults as plain data, for a scenario that a learner puts together in the page."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from graders import steps

MAX_FAULTS = 20
_BODY_TO_INTERRUPT = '{"note": "a body to interrupt"}'


class TrialFault(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Literal[
        "reply",
        "dns_failure",
        "slow_dns",
        "refuse",
        "stall_connect",
        "stall_handshake",
        "bad_certificate",
        "silence",
        "reset",
        "hang_up",
        "corrupt_record",
        "cut",
        "stall",
        "drip",
    ]
    status: Annotated[int, Meta(ge=200, le=599)] = 200
    body: Annotated[str, Meta(max_length=2000)] = ""
    retry_after: Annotated[str, Meta(max_length=100, pattern=r"^[ -~]*\Z")] = ""
    after: Annotated[float, Meta(ge=0, le=3600)] = 0.0

    def step(self) -> steps.Step:
        match self.kind:
            case "reply":
                return self._reply(self.after)
            case "slow_dns":
                return steps.slow_dns(self._reply(0), seconds=self.after)
            case "bad_certificate":
                return steps.bad_certificate(then=self._reply(self.after))
            case "cut":
                return steps.cut(self._reply(self.after, _BODY_TO_INTERRUPT))
            case "stall":
                return steps.stall(self._reply(self.after, _BODY_TO_INTERRUPT))
            case "drip":
                return steps.drip(self._reply(self.after, _BODY_TO_INTERRUPT), every=1)
            case kind:
                return steps.NetworkFault(kind, self.after)

    def _reply(self, after: float, usual_body: str = "") -> steps.Reply:
        headers = {"Retry-After": self.retry_after} if self.retry_after else {}
        return steps.reply(self.status, body=self.body or usual_body, headers=headers, after=after)
