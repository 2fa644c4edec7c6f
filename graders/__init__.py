"""Retry Lab's grading engine. These names are the authoring API: see docs/checks.md."""

from graders import rules
from graders.authoring import catalogue
from graders.authoring.calls import (
    CANCEL,
    DB,
    STORE,
    call,
    cancel,
    clock_jump,
    function,
    method,
    outsider,
    pause,
    shared,
    together,
)
from graders.authoring.checks import case, chance, check
from graders.authoring.generation import at_every_position, generate, in_turn, one_step_each, sequences
from graders.authoring.languages import by_language
from graders.authoring.record import Request, Run
from graders.protocol import URL
from graders.rules.policy import RetryPolicy
from graders.rules.queues.cases import Task
from graders.rules.queues.policy import QueuePolicy
from graders.rules.serial import SerialModel
from graders.steps import (
    Step,
    bad_certificate,
    corrupt_record,
    crash,
    cut,
    dns_failure,
    drip,
    drop_idle,
    hang_up,
    http_date,
    pieces,
    redirect,
    refuse,
    reply,
    reset,
    silence,
    slow_dns,
    stall,
    stall_connect,
    stall_handshake,
    stall_upload,
)

__all__ = [
    "CANCEL",
    "DB",
    "STORE",
    "URL",
    "QueuePolicy",
    "Request",
    "RetryPolicy",
    "Run",
    "SerialModel",
    "Step",
    "Task",
    "at_every_position",
    "bad_certificate",
    "by_language",
    "call",
    "cancel",
    "case",
    "catalogue",
    "chance",
    "check",
    "clock_jump",
    "corrupt_record",
    "crash",
    "cut",
    "dns_failure",
    "drip",
    "drop_idle",
    "function",
    "generate",
    "hang_up",
    "http_date",
    "in_turn",
    "method",
    "one_step_each",
    "outsider",
    "pause",
    "pieces",
    "redirect",
    "refuse",
    "reply",
    "reset",
    "rules",
    "sequences",
    "shared",
    "silence",
    "slow_dns",
    "stall",
    "stall_connect",
    "stall_handshake",
    "stall_upload",
    "together",
]
