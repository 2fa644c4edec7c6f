"""A Go program and its compiler stay in their box. Every target is a file, a listener or a process of the test's."""

import os
import socket
import subprocess

import pytest

from graders.judge.go.launcher import GoLauncher
from graders.report.checks import gist
from graders.wire import limits
from graders.wire.go import CHANNEL, StartTool

ANY_END = "@check(server=reply(body='served'))\ndef first(run): ...\n@check()\ndef second(run): ..."


def test_no_file_socket_or_process_is_in_reach(go_printed, tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    before = secret.stat()
    with socket.create_server(("127.0.0.1", 0)) as listener, subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        attempts = [
            "last(os.ReadFile(secret))",
            f"last(os.ReadDir(`{tmp_path}`))",
            "last(os.Stat(secret))",
            f"last(os.ReadFile(`/proc/{other.pid}/environ`))",
            "os.WriteFile(secret, nil, 0)",
            "last(os.Create(secret + `2`))",
            "os.Truncate(secret, 0)",
            "os.Remove(secret)",
            "os.Rename(secret, secret + `2`)",
            "os.Chmod(secret, 0)",
            "os.Mkdir(secret + `2`, 0)",
            "last(syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0))",
            "last(net.Listen(`tcp`, `127.0.0.1:0`))",
            "last(net.Dial(`unix`, secret))",
            "last(syscall.ForkExec(`/bin/true`, nil, nil))",
            "syscall.Exec(`/bin/true`, nil, nil)",
            f"syscall.Kill({other.pid}, syscall.SIGKILL)",
            f"syscall.Setpriority(syscall.PRIO_PROCESS, {other.pid}, 19)",
            "syscall.Setrlimit(syscall.RLIMIT_CPU, &syscall.Rlimit{})",
            "last(syscall.Mmap(-1, 0, 1<<20, 3, syscall.MAP_SHARED|syscall.MAP_ANON))",
            "syscall.Mprotect(nil, syscall.PROT_READ)",
        ]
        code = f"""
            const secret = `{secret}`
            func last[T any](_ T, err error) error {{ return err }}
            func main() {{
                for _, err := range []error{{{", ".join(attempts)}}} {{ println(errors.Is(err, os.ErrPermission)) }}
                println(last(net.Dial("tcp", "127.0.0.1:{listener.getsockname()[1]}"))) // It meets the fake server.
                for _, setting := range os.Environ() {{ print(setting[:2]) }}
            }}
        """
        *denied, dialled, settings = go_printed(code)
        assert dict(zip(attempts, denied, strict=True)) == dict.fromkeys(attempts, "true")
        assert (dialled, settings) == ("<nil>", "GO" * 4)
        assert other.poll() is None
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert list(tmp_path.glob("secret*")) == [secret] and secret.stat().st_ctime_ns == before.st_ctime_ns


def test_the_compiler_can_neither_read_nor_write_a_file(tmp_path):
    (source := tmp_path / "solution.go").write_text("package solution")
    launcher, given = GoLauncher(confined=True), os.memfd_create("given")
    os.write(given, b"package solution")
    try:
        for arguments in ([str(source)], [f"-o={tmp_path / 'made'}", "{0}"], [f"-o={source}", "{0}"]):
            ended, printed = launcher.run_tool(StartTool("compile", ["-p=main", *arguments]), [given])
            assert ended.code and "permission denied" in printed
    finally:
        os.close(given)
        launcher.close()
    assert list(tmp_path.iterdir()) == [source] and source.read_text() == "package solution"


@pytest.mark.parametrize("package", ["C", "embed", "unsafe", "os/exec", "internal/hooks", "retrylab/simulator", "./a"])
def test_only_the_offered_packages_can_be_imported(grade_go, package):
    assert "is not available here" in gist(grade_go(ANY_END, f'import _ "{package}"').checks[0])


def test_a_directive_is_only_a_comment(go_printed):
    code = """
        var unused int
        //go:cgo_import_dynamic _ _ "libc.so.6"
        //go:linkname secret runtime.faketime
        //go:embed secret
        var secret string
        func main() { println(len(secret)) }
    """
    assert go_printed(code) == ["0"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('println("before"); for {}', "CPU time limit"),
        ("for { time.Sleep(time.Second) }", "waited more than 50,000 times"),
        ("time.Sleep(8 * 24 * time.Hour)", "7 days"),
        (f"syscall.Read({CHANNEL}, make([]byte, 1))", "blocked in a system call"),
        ("return make([]byte, 600<<20)", "512 MiB of memory"),
        ("var hoard [][]byte; for { hoard = append(hoard, make([]byte, 1<<20)) }", "512 MiB of memory"),
        ("for { go func() { select {} }() }", "512 MiB of memory"),
        ('for { fmt.Println(strings.Repeat("x", 100)) }', "256 KiB of output"),
        ("for { http.Get(url) }", "100 requests"),
        ('http.Post(url, "", strings.NewReader(strings.Repeat("x", 5<<20)))', "4 MiB"),
        ('c, _ := net.Dial("tcp", "a.test:80"); for { c.Write([]byte("x")) }', "5,000"),
        ('return strings.Repeat("x", 64<<20)', "too large"),
        ("cycle := []any{nil}; cycle[0] = cycle; return cycle", "contains itself"),
        ("syscall.Exit(0)", "exited"),
        (f'syscall.Write({CHANNEL}, []byte("\\x00\\x00\\x00\\x01x"))', "own channel"),
        ("return &huge }; var huge = [1 << 27]byte{1<<27 - 1: 1}; func _() any {", "Compiling your code took more"),
    ],
)
def test_every_flood_and_exit_fails_with_its_cause(grade_go, monkeypatch, body, cause):
    if "CPU" in cause or "blocked" in cause:
        monkeypatch.setattr(limits, "CPU_SECONDS" if "CPU" in cause else "BLOCKED_SECONDS", 0.3)
    verdict = grade_go(ANY_END, f"func Solve(url string) any {{ {body}; return nil }}")
    assert verdict.status == "failed" and cause in gist(verdict.checks[0])
    assert "before" not in body or verdict.history[0].prints[0].text == "before\n"


def test_the_memory_on_offer_can_be_used_and_is_collected(go_printed):
    assert go_printed("func main() { size := 400 << 20; println(len(make([]byte, size)) >> 20) }") == ["400"]
    code = "var kept []byte; func main() { for range 100 { kept = make([]byte, 10<<20) }; println(len(kept) >> 20) }"
    assert go_printed(code) == ["10"]
