"""How any runtime locks a process down: no privileges, rlimits, Landlock and a seccomp allow-list. Linux only."""

import ctypes
import errno
import os
import resource
import signal
import struct
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from graders.model.errors import SandboxUnavailable

PR_SET_PDEATHSIG, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 1, 22, 2
CAPABILITY_VERSION = 0x20080522
CLONE_THREAD = 0x10000

libc = ctypes.CDLL(None, use_errno=True)


def landlock_ruleset(readable: Iterable[Path], executable: Iterable[Path] = ()) -> Any:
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
    for path in executable:
        ruleset.allow(path, rules=FSAccess.READ_FILE | FSAccess.EXECUTE)
    return ruleset


class SystemCalls:
    """A seccomp filter. Every call that it does not allow fails with EPERM."""

    def __init__(self, allowed: Iterable[str]) -> None:
        try:
            import pyseccomp
        except (RuntimeError, OSError) as error:
            raise SandboxUnavailable(
                "libseccomp is not installed. Install the package libseccomp2 (Debian, Ubuntu) or libseccomp (others)."
            ) from error
        self.seccomp, self.rules = pyseccomp, pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
        for name in allowed:
            self.rules.add_rule(pyseccomp.ALLOW, name)

    def allow_if(self, name: str, argument: int, value: int, mask: int | None = None) -> None:
        test = (self.seccomp.EQ, value) if mask is None else (self.seccomp.MASKED_EQ, mask, value)
        self.rules.add_rule(self.seccomp.ALLOW, name, self.seccomp.Arg(argument, *test))

    def allow_threads(self) -> None:
        self.allow_if("clone", 0, CLONE_THREAD, mask=CLONE_THREAD)
        # A filter cannot read clone3's flags. This answer makes the C library fall back on clone.
        self.rules.add_rule(self.seccomp.ERRNO(errno.ENOSYS), "clone3")

    def compiled(self) -> bytes:
        reading, writing = os.pipe()  # which holds far more than a filter can be
        with os.fdopen(reading, "rb") as program:
            with os.fdopen(writing, "wb") as sink:
                self.rules.export_bpf(sink)
            return program.read()


def isolate(limits: Mapping[int, int], ruleset: Any, system_calls: bytes) -> None:
    """Applies to this process, and cannot be undone."""
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    for kind, most in {resource.RLIMIT_NOFILE: 64, resource.RLIMIT_CORE: 0, **limits}.items():
        resource.setrlimit(kind, (most, most))
    _check(libc.capset(struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24)))
    ruleset.apply()  # also forbids new privileges
    os.close(ruleset._fd)
    program = ctypes.create_string_buffer(system_calls, len(system_calls))
    header = ctypes.create_string_buffer(struct.pack("HP", len(program) // 8, ctypes.addressof(program)))
    _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(header))


def _prctl(option: int, first: int, second: int = 0) -> None:
    _check(libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))


def _check(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
