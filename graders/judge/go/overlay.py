"""The files that turn an installed Go into the simulator: our own, and its own with a hook at the top of a function."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path

from graders import protocol
from graders.wire import handshake, limits
from graders.wire.go import CHANNEL

_SOURCES = Path(__file__).parents[2] / "runtimes" / "go" / "src"
_SOCKET = "if fd.Sysfd >= hooks.FirstSocket {{ {} }}".format
# By file, how a declaration begins and the statement to put first in its body. The functions that these call are in
# the file `simulated.go` of the same package, or are set by the simulator.
_HOOKS = {
    "runtime/debug.go": {"func GOMAXPROCS(": "n = 0", "func SetDefaultGOMAXPROCS(": "if true { return }"},
    "runtime/lock_futex.go": {"func beforeIdle(": "if simulatedIdle() { return nil, true }"},
    "runtime/mem_linux.go": {"func sysMapOS(": "if true { simulatedMap(v, n); return }"},
    "runtime/netpoll.go": {"func netpollGenericInit(": "if true { return }"},
    "runtime/panic.go": {
        "func preprintpanics(": "simulatedPanic(p.arg)",
        "func sync_fatal(": "simulatedPanic(s)",
        "func internal_sync_fatal(": "simulatedPanic(s)",
        "func throw(": "simulatedThrow(s)",
        "func fatal(": "simulatedThrow(s)",
    },
    "runtime/proc.go": {
        "func dolockOSThread(": "if true { return }",
        "func dounlockOSThread(": "if true { return }",
    },
    "runtime/rand.go": {"func randinit(": "startupRand = simulatedStartupRand[:]"},
    "runtime/time.go": {"func (ts *timers) check(": "if hooks.TimersWait { return now, 0, false }"},
    "syscall/syscall_unix.go": {"func Write(": "if fd == 1 || fd == 2 { hooks.Print(p); return len(p), nil }"},
    "time/time.go": dict.fromkeys(("func Now(", "func Since(", "func Until("), "hooks.ReadClock()"),
    "os/exec.go": {"func Getpid(": "if true { return hooks.Pid }"},
    "os/proc.go": {"func Exit(": "hooks.Exit()"},
    "os/sys.go": {"func Hostname(": 'if true { return "client", nil }'},
    "crypto/internal/sysrand/rand.go": {"func Read(": "if true { hooks.Entropy(b); return }"},
    "internal/poll/fd_unix.go": {
        "func (fd *FD) Read(": _SOCKET("return hooks.SocketAt(fd.Sysfd).Read(p)"),
        "func (fd *FD) Write(": _SOCKET("return hooks.SocketAt(fd.Sysfd).Write(p)"),
        "func (fd *FD) Close(": _SOCKET("return hooks.SocketAt(fd.Sysfd).Close()"),
    },
    "internal/poll/fd_poll_runtime.go": {"func setDeadlineImpl(": _SOCKET("return simulatedDeadline(fd, t, mode)")},
    "internal/poll/sockopt.go": {"func (fd *FD) SetsockoptInt(": _SOCKET("return nil")},
    "net/lookup_unix.go": {
        "func (r *Resolver) lookupHost(": "if true { return simulatedLookupHost(ctx, host) }",
        "func (r *Resolver) lookupIP(": "if true { return simulatedLookupIP(ctx, host) }",
    },
    "net/tcpsock_posix.go": {
        "func (sd *sysDialer) dialTCP(": "if true { return simulatedDial(ctx, sd.network, raddr) }"
    },
    "crypto/tls/handshake_client.go": {"func (c *Conn) clientHandshake(": "if true { return c.simulatedHandshake() }"},
    "crypto/tls/conn.go": {
        "func (c *Conn) Read(": "if true { return c.simulatedRead(b) }",
        "func (c *Conn) Write(": "if true { return c.simulatedWrite(b) }",
        "func (c *Conn) closeNotify(": "if true { return nil }",
    },
    "net/http/client.go": {
        "func setRequestCancel(": "defer simulatedTimeoutTest(&didTimeout, req.Context(), deadline)"
    },
    "net/http/transport.go": {
        "func (t *Transport) roundTrip(": "defer hooks.BeginRequest()()",
        "func (pc *persistConn) roundTrip(": "hooks.UseConnection(pc.conn.LocalAddr()); "
        "defer simulatedBodyOpened(&resp)",
        "func (es *bodyEOFSignal) Close(": "if !es.closed { hooks.OpenBodies-- }",
        "func (pc *persistConn) shouldRetryRequest(": "if simulatedShowsFault(err) { return false }",
        # A dial would outlive the request that gave up on it, and the judge would take that for a longer timeout.
        "func (w *wantConn) cancel(": "if w.cancelCtx != nil { defer w.cancelCtx() }",
    },
}
# Without its monitor thread, Go never takes a goroutine off the processor by real time.
_MONITOR = "runtime/proc.go", re.compile(r"^const haveSysmon = .*$", re.MULTILINE), "const haveSysmon = false"
_LIMITS = """MEMORY_BYTES HORIZON OUTPUT_CHARACTERS ECHO_CHARACTERS ECHOES_PER_LINE UPLOAD_BYTES RESULT_BYTES
    RESULT_VALUES RESULT_DEPTH MESSAGE_BYTES MESSAGE_ACTIONS HOST_CHARACTERS""".split()  # noqa: SIM905
_CONSTANTS: dict[str, int | str | bytes] = {
    "Channel": CHANNEL,
    "Epoch": protocol.EPOCH,
    "Booted": protocol.BOOTED,
    "UTCOffset": protocol.UTC_OFFSET,
    "FileName": protocol.GO_FILENAME,
    "NameFound": handshake.NAME_FOUND,
    "TryAgain": handshake.TRY_AGAIN,
    "Hello": handshake.HELLO,
    "CorruptRecord": handshake.CORRUPT_RECORD,
    **{
        f"{problem or 'valid'}_certificate".title().replace("_", ""): line
        for problem, line in handshake.CERTIFICATES.items()
    },
    **{name.title().replace("_", ""): getattr(limits, name) for name in _LIMITS},
}


class PatchFailed(Exception):
    """This release of Go has changed a function that the simulator relies on."""


def overlay(installed: Path) -> dict[str, str]:
    """The text of each file, by its path under the `src` folder of Go."""
    files = _own_files()
    for name, hooks in _HOOKS.items():
        text = (installed / name).read_text(encoding="utf-8")
        for start, statement in hooks.items():
            declaration = re.compile(rf"^{re.escape(start)}.*?\) [^{{\n]*\{{", re.MULTILINE)
            text = _changed(name, text, declaration, rf"\g<0> {statement};")
        if any("hooks." in statement for statement in hooks.values()):
            text = _changed(name, text, re.compile(r"^package \w+$", re.MULTILINE), r'\g<0>; import "internal/hooks"')
        files[name] = text
    name, pattern, replacement = _MONITOR
    return files | {name: _changed(name, files[name], pattern, replacement)}


@cache
def overlay_digest() -> str:
    return hashlib.sha256(repr((_own_files(), _HOOKS, _MONITOR)).encode()).hexdigest()


def _changed(name: str, text: str, pattern: re.Pattern[str], replacement: str) -> str:
    text, count = pattern.subn(replacement, text)
    if count != 1:
        raise PatchFailed(f"{name} has {count} matches for {pattern.pattern}")
    return text


def _own_files() -> dict[str, str]:
    files = {path.relative_to(_SOURCES).as_posix(): path.read_text("utf-8") for path in sorted(_SOURCES.rglob("*.go"))}
    texts = {name: value.decode("ascii") if isinstance(value, bytes) else value for name, value in _CONSTANTS.items()}
    constants = "".join(f"const {name} = {json.dumps(value)}\n" for name, value in texts.items())
    return files | {"internal/hooks/constants.go": f"package hooks\n\n{constants}"}
