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
    together,
)
from graders.authoring.checks import case, chance, check
from graders.authoring.generation import at_every_position, generate, in_turn, one_step_each, sequences
from graders.authoring.record import Request, Run
from graders.protocol import URL
from graders.rules.policy import RetryPolicy
from graders.rules.serial import SerialModel
from graders.steps import (
    Step,
    crash,
    cut,
    drip,
    hang_up,
    http_date,
    redirect,
    refuse,
    reply,
    reset,
    silence,
    stall,
    stall_connect,
)

__all__ = [
    "CANCEL",
    "DB",
    "STORE",
    "URL",
    "Request",
    "RetryPolicy",
    "Run",
    "SerialModel",
    "Step",
    "at_every_position",
    "call",
    "cancel",
    "case",
    "catalogue",
    "chance",
    "check",
    "clock_jump",
    "crash",
    "cut",
    "drip",
    "function",
    "generate",
    "hang_up",
    "http_date",
    "in_turn",
    "method",
    "one_step_each",
    "outsider",
    "pause",
    "redirect",
    "refuse",
    "reply",
    "reset",
    "rules",
    "sequences",
    "silence",
    "stall",
    "stall_connect",
    "together",
]
