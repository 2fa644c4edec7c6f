"""What a process that runs Python or SQL for a learner may do. Linux only."""

import fcntl
import os
import resource
from collections.abc import Iterable
from pathlib import Path

from graders.runtimes.isolation import SystemCalls, isolate, landlock_ruleset, libc
from graders.wire import limits

M_ARENA_MAX = -8

# Nothing here can create or change a file, reach a network, or start or signal a process.
ALWAYS = """read write readv writev pread64 lseek close fstat newfstatat statx mmap munmap mremap mprotect madvise brk
    futex sched_yield set_robust_list rseq gettid getpid rt_sigaction rt_sigprocmask rt_sigreturn restart_syscall
    getrandom clock_gettime clock_getres gettimeofday exit exit_group""".split()  # noqa: SIM905
FOR_PYTHON = ["stat", "lstat", "getdents64", "getcwd"]
FOR_SQL = ["pwrite64", "ftruncate", "fallocate", "fcntl", "fsync", "fdatasync"]  # on the files it already holds


def _seccomp_program(for_sql: bool) -> bytes:
    calls = SystemCalls(ALWAYS + (FOR_SQL if for_sql else FOR_PYTHON))
    if not for_sql:
        # Older Landlock lets a file be truncated, and every version lets it be opened as a bare path.
        unsafe = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_PATH
        calls.allow_if("openat", 2, 0, mask=unsafe)
        calls.allow_if("open", 1, 0, mask=unsafe)
        for command in (fcntl.F_GETFD, fcntl.F_SETFD):
            calls.allow_if("fcntl", 1, command)
        calls.allow_threads()
    return calls.compiled()


class Confinement:
    """Prepared once in the template, so that each child only has to apply it."""

    def __init__(self, readable: Iterable[Path]) -> None:
        if hasattr(libc, "mallopt"):  # glibc would reserve 64 MiB of the address limit for each thread
            libc.mallopt(M_ARENA_MAX, 1)
        self.ruleset = landlock_ruleset(readable)
        self.programs = {for_sql: _seccomp_program(for_sql) for for_sql in (False, True)}

    def apply(self, for_sql: bool) -> None:
        most = {
            resource.RLIMIT_DATA: limits.MEMORY_BYTES,
            # Bounds shared mappings too, and leaves the stack room to grow when the heap is full.
            resource.RLIMIT_AS: limits.MEMORY_BYTES * 3 // 2,
            resource.RLIMIT_CPU: limits.TOTAL_CPU_SECONDS + 2,  # behind the judge's own, finer watch
            resource.RLIMIT_FSIZE: limits.DATABASE_FILE_BYTES if for_sql else 0,
        }
        isolate(most, self.ruleset, self.programs[for_sql])
