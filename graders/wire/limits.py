"""Every limit on learner code, and what the learner is told on reaching it."""

from typing import Literal

from graders.protocol import SECOND

KIB, MIB = 1 << 10, 1 << 20

# For a whole submission
TOTAL_CPU_SECONDS = 20
MEMORY_BYTES = 512 * MIB
BLOCKED_SECONDS = 2
WALL_SECONDS = 120
DATABASE_FILE_BYTES = 32 * MIB
DATABASE_BYTES = 4 * MIB
DATABASE_CONNECTIONS = 4
DATABASE_ROWS = 1_000

# For one run of one client
CPU_SECONDS = 3
CPU_SECONDS_PER_EXTRA_REQUEST = 0.005  # where a check allows more than the usual number
REQUESTS = 100
VIRTUAL_DAYS = 7
HORIZON = VIRTUAL_DAYS * 86_400 * SECOND
THREADS = 100
WAITS = 50_000
STATEMENTS = 2_000
OUTPUT_CHARACTERS = 256 * KIB
UPLOAD_BYTES = 4 * MIB
RESULT_BYTES = 1 * MIB
RESULT_VALUES = 100_000
RESULT_DEPTH = 50

# For one message from the sandbox
MESSAGE_BYTES = 8 * MIB
MESSAGE_ACTIONS = 5_000

Limit = Literal[
    "cpu", "memory", "blocked", "waits", "threads", "output", "upload", "actions", "result", "exit", "garbage"
]

MESSAGES: dict[Limit, str] = {
    "cpu": f"Your code reached the CPU time limit ({CPU_SECONDS} s for one scenario, {TOTAL_CPU_SECONDS} s in all). "
    "Look for a loop that never ends. Sleeping costs nothing here.",
    "memory": f"Your code asked for more than {MEMORY_BYTES // MIB} MiB of memory, the limit. "
    "Look for a list or string that grows without end.",
    "blocked": "Your code is blocked in a system call that nothing will end, and reached the time limit. "
    "Wait with time.sleep, threading or asyncio.",
    "waits": f"Your code waited more than {WAITS:,} times in one scenario, the limit. Look for a loop that never ends.",
    "threads": f"Your code started more than {THREADS} threads at once, the limit.",
    "output": f"Your code printed more than {OUTPUT_CHARACTERS // KIB} KiB of output, the limit. "
    "Look for a print in a loop that never ends.",
    "upload": f"Your code sent more than {UPLOAD_BYTES // MIB} MiB to the server, the limit.",
    "actions": f"Your code made more than {MESSAGE_ACTIONS:,} connections or requests without waiting, the limit.",
    "result": f"Your result is too large or contains itself. The limit is {RESULT_BYTES // MIB} MiB, "
    f"{RESULT_VALUES:,} values and {RESULT_DEPTH} levels of nesting.",
    "exit": "Your code exited or crashed before it finished. Return a value or raise an exception, "
    "and do not call exit().",
    "garbage": "Your code wrote to the grader's own channel, so its run cannot be judged.",
}


class LimitReached(Exception):
    """Ends the submission: the remaining checks are not run."""

    def __init__(self, limit: Limit, line: int | None = None) -> None:
        super().__init__(MESSAGES[limit])
        self.limit, self.line = limit, line
