"""What a learner's Go program may do, and the tools that compile it. Every file that they write is in memory."""

import fcntl
import mmap
import os
import resource
from collections.abc import Iterable
from pathlib import Path

from graders.runtimes.isolation import SystemCalls, isolate, landlock_ruleset
from graders.wire import limits

MAP_FIXED, MAP_GROWSDOWN = 0x10, 0x100
RESERVED_BYTES = 1280 * limits.MIB  # of addresses, which Go's allocator takes at its start and leaves unused
STACK_BYTES = 8 * limits.MIB

# Nothing here can open a file, reach a network, or start or signal a process.
ALWAYS = """read write close munmap madvise futex sched_yield nanosleep gettid arch_prctl sigaltstack rt_sigaction
    rt_sigprocmask rt_sigreturn restart_syscall exit exit_group""".split()  # noqa: SIM905
FOR_TOOLS = """execve mmap mprotect brk pread64 pwrite64 lseek fstat newfstatat getcwd fcntl ftruncate fallocate msync
    sched_getaffinity getpid getrandom clock_gettime epoll_create1 epoll_ctl epoll_pwait eventfd2
    set_tid_address set_robust_list rseq""".split()  # noqa: SIM905
# Some distributions link the tools to the C library.
SYSTEM_LIBRARIES = [Path(each) for each in ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/nix/store")]


def _calls_of_a_program() -> bytes:
    calls = SystemCalls([*ALWAYS, "execveat"])  # It starts from memory, and Landlock lets it execute no file.
    calls.allow_threads()
    calls.allow_if("fcntl", 1, fcntl.F_GETFD)
    # The limit on data counts only private, writable memory. So no other kind is given, and none may stop being so.
    calls.allow_if("mmap", 3, 0, mask=mmap.MAP_SHARED | MAP_FIXED | MAP_GROWSDOWN)
    calls.allow_if("mprotect", 2, mmap.PROT_READ | mmap.PROT_WRITE)
    return calls.compiled()


def _calls_of_a_tool() -> bytes:
    calls = SystemCalls(ALWAYS + FOR_TOOLS)
    calls.allow_threads()
    # Landlock refuses writing, but older versions let a file that is opened for reading be truncated.
    calls.allow_if("openat", 2, 0, mask=os.O_TRUNC | os.O_PATH)
    for writing in (os.O_WRONLY, os.O_RDWR):
        calls.allow_if("openat", 2, writing, mask=os.O_ACCMODE | os.O_PATH)
    return calls.compiled()


def _limits(cpu_seconds: int, file_bytes: int) -> dict[int, int]:
    return {
        resource.RLIMIT_DATA: limits.MEMORY_BYTES,
        resource.RLIMIT_AS: limits.MEMORY_BYTES + RESERVED_BYTES,
        resource.RLIMIT_STACK: STACK_BYTES,
        resource.RLIMIT_CPU: cpu_seconds,
        resource.RLIMIT_FSIZE: file_bytes,
    }


class Confinement:
    """Prepared once in the template, so that each child only has to apply it."""

    def __init__(self, library: Path, tools: Iterable[Path]) -> None:
        executable = [*tools, *(path for path in SYSTEM_LIBRARIES if path.exists())]
        self.program = _limits(limits.TOTAL_CPU_SECONDS + 2, 0), landlock_ruleset([]), _calls_of_a_program()
        for_compiling = _limits(limits.COMPILER_CPU_SECONDS, limits.PROGRAM_BYTES)
        self.tool = for_compiling, landlock_ruleset([library], executable), _calls_of_a_tool()

    def apply(self, for_tool: bool) -> None:
        isolate(*(self.tool if for_tool else self.program))
