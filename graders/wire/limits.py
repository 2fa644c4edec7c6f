"""Every limit on learner code."""

from graders.model.failures.endings import Limit
from graders.protocol import SECOND

KIB, MIB = 1 << 10, 1 << 20

# For a whole submission
TOTAL_CPU_SECONDS = 20
MEMORY_BYTES = 512 * MIB
BLOCKED_SECONDS = 2
WALL_SECONDS = 120
CROSSING_BYTES = 128 * MIB  # of results and callbacks' arguments, for a test file or one run of a check
NESTED_CALLBACKS = 30
TESTER_MEMORY_BYTES = 1024 * MIB
COMPILER_CPU_SECONDS = 10  # for each of Go's tools
PROGRAM_BYTES = 64 * MIB
DATABASE_FILE_BYTES = 32 * MIB
DATABASE_BYTES = 4 * MIB
DATABASE_CONNECTIONS = 4
DATABASE_ROWS = 1_000

# For one run of one client
CPU_SECONDS = 3
TEST_CPU_SECONDS = 10  # for a test of a test file, whose author did not write it with this sandbox in mind
CPU_SECONDS_PER_EXTRA_REQUEST = 0.005  # where a check allows more than the usual number
REQUESTS = 100
VIRTUAL_DAYS = 7
HORIZON = VIRTUAL_DAYS * 86_400 * SECOND
THREADS = 100
WAITS = 50_000
STATEMENTS = 2_000
OUTPUT_CHARACTERS = 256 * KIB
ECHO_CHARACTERS = 4 * KIB  # of output that outlives the CPU or memory limit
ECHOES_PER_LINE = 3  # of the learner's code
UPLOAD_BYTES = 4 * MIB
RESULT_BYTES = 2 * MIB
RESULT_VALUES = 100_000
RESULT_DEPTH = 150  # Packing takes four frames for each level, and Python allows 1,000.
RESULT_SCALARS = 1_500_000  # numbers and strings in long containers of nothing else, which cross without a look at each

# For one simulated process
SCRATCH_BYTES = 8 * MIB
SCRATCH_FILES = 1_000
SCRATCH_OPEN_FILES = 256

# For one message from the sandbox
MESSAGE_BYTES = 8 * MIB
MESSAGE_ACTIONS = 5_000
HOST_CHARACTERS = 253  # as in DNS


class LimitReached(Exception):
    """Ends the submission: the remaining checks are not run."""

    def __init__(self, limit: Limit, line: int | None = None) -> None:
        super().__init__(limit)
        self.limit, self.line = limit, line
