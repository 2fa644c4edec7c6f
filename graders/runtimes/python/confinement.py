"""The isolation policy: no privileges, rlimits, Landlock and a seccomp allow-list. Linux only."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from graders.model.errors import SandboxUnavailable
from graders.wire import limits

PR_SET_PDEATHSIG, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 1, 22, 2
CAPABILITY_VERSION = 0x20080522
CLONE_THREAD = 0x10000
M_ARENA_MAX = -8

# Nothing here can create or change a file, reach a network, or start or signal a process.
ALWAYS = """read write readv writev pread64 lseek close fstat newfstatat statx mmap munmap mremap mprotect madvise brk
    futex sched_yield set_robust_list rseq gettid getpid rt_sigaction rt_sigprocmask rt_sigreturn restart_syscall
    getrandom clock_gettime clock_getres gettimeofday exit exit_group""".split()  # noqa: SIM905
FOR_PYTHON = ["stat", "lstat", "getdents64", "getcwd"]
FOR_SQL = ["pwrite64", "ftruncate", "fallocate", "fcntl", "fsync", "fdatasync"]  # on the files it already holds


def _landlock_ruleset(readable: Iterable[Path]) -> Any:
    from landlock import FSAccess, Ruleset  # type: ignore[import-untyped]

    try:
        ruleset = Ruleset()
    except (OSError, ValueError) as error:
        raise SandboxUnavailable(
            "Landlock is not available. It needs Linux 5.13 or newer, with landlock among the kernel's "
            f"security modules, and a container that permits it ({error})."
        ) from error
    for path in readable:
        ruleset.allow(path, rules=FSAccess.READ_FILE | FSAccess.READ_DIR if path.is_dir() else FSAccess.READ_FILE)
    return ruleset


def _seccomp_program(for_sql: bool) -> bytes:
    try:
        import pyseccomp as seccomp
    except (RuntimeError, OSError) as error:
        raise SandboxUnavailable(
            "libseccomp is not installed. Install the package libseccomp2 (Debian, Ubuntu) or libseccomp (others)."
        ) from error

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in ALWAYS + (FOR_SQL if for_sql else FOR_PYTHON):
        rules.add_rule(seccomp.ALLOW, name)
    if not for_sql:
        # Older Landlock lets a file be truncated, and every version lets it be opened as a bare path.
        unsafe = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_PATH
        rules.add_rule(seccomp.ALLOW, "openat", seccomp.Arg(2, seccomp.MASKED_EQ, unsafe, 0))
        rules.add_rule(seccomp.ALLOW, "open", seccomp.Arg(1, seccomp.MASKED_EQ, unsafe, 0))
        for command in (fcntl.F_GETFD, fcntl.F_SETFD):
            rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
        rules.add_rule(seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
        # A filter cannot read clone3's flags. This answer makes the C library fall back on clone.
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    reading, writing = os.pipe()  # which holds far more than a filter can be
    with os.fdopen(reading, "rb") as program:
        with os.fdopen(writing, "wb") as sink:
            rules.export_bpf(sink)
        return program.read()


class Confinement:
    """Prepared once in the template, so that each child only has to apply it."""

    def __init__(self, readable: Iterable[Path]) -> None:
        self.libc = ctypes.CDLL(None, use_errno=True)
        if hasattr(self.libc, "mallopt"):  # glibc would reserve 64 MiB of the address limit for each thread
            self.libc.mallopt(M_ARENA_MAX, 1)
        self.ruleset = _landlock_ruleset(readable)
        self.programs = {for_sql: _seccomp_program(for_sql) for for_sql in (False, True)}

    def apply(self, for_sql: bool) -> None:
        self._prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        for kind, most in {
            resource.RLIMIT_DATA: limits.MEMORY_BYTES,
            # Bounds shared mappings too, and leaves the stack room to grow when the heap is full.
            resource.RLIMIT_AS: limits.MEMORY_BYTES * 3 // 2,
            resource.RLIMIT_CPU: limits.TOTAL_CPU_SECONDS + 2,  # behind the judge's own, finer watch
            resource.RLIMIT_FSIZE: limits.DATABASE_FILE_BYTES if for_sql else 0,
            resource.RLIMIT_NOFILE: 64,
            resource.RLIMIT_CORE: 0,
        }.items():
            resource.setrlimit(kind, (most, most))
        self._check(self.libc.capset(struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24)))
        self.ruleset.apply()  # also forbids new privileges
        os.close(self.ruleset._fd)
        program = ctypes.create_string_buffer(self.programs[for_sql], len(self.programs[for_sql]))
        header = ctypes.create_string_buffer(struct.pack("HP", len(program) // 8, ctypes.addressof(program)))
        self._prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(header))

    def _prctl(self, option: int, first: int, second: int = 0) -> None:
        self._check(self.libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))

    @staticmethod
    def _check(result: int) -> None:
        if result != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
