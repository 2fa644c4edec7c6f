"""Makes a program of a learner's Go file, with the sandboxed tools. No file touches a disk."""

import os
import re
import signal
from typing import BinaryIO

from msgspec import Struct, json

from graders.judge.blame import FENCE, Unloadable
from graders.judge.go.launcher import GoLauncher
from graders.model.errors import PlatformError
from graders.model.failures.compiling import CompileErrors, CompilerLimit, Fenced, PackageNotOffered
from graders.protocol import GO_FILENAME, GO_ON_OFFER
from graders.wire import limits
from graders.wire.go import StartTool, Tool

# Optimising takes longer than it could save.
_COMPILE = ["-p=main", "-complete", "-N", "-l", "-dwarf=false", "-importcfg=importcfg", "-pack", "-o={1}", "{0}"]
_LINK = ["-s", "-w", "-buildmode=exe", "-linkmode=internal", "-importcfg=importcfg", "-o={1}", "{0}"]
_ERROR = re.compile(rf"^\S*/{re.escape(GO_FILENAME)}:(\d+)\S*: (.*(?:\n\t.*)*)", re.MULTILINE)
_PLACE = re.compile(rf"\S*/({re.escape(GO_FILENAME)}:\d+)\S*")
_EXHAUSTED = re.compile(r"out of memory|cannot allocate memory|too large|too much data|stack overflow")
MOST_ERRORS = 5


class _Remark(Struct):
    line: int
    text: str


class _Instrumented(Struct):
    syntax_error: _Remark | None
    source: str
    imports: list[_Remark] = []


def _in_memory(content: bytes = b"") -> BinaryIO:
    file = os.fdopen(os.memfd_create("submission"), "w+b", buffering=0)
    file.write(content)
    return file


class Compiler:
    def __init__(self, launcher: GoLauncher, source: str) -> None:
        self.launcher, self.source, self.lines = launcher, source, source.split("\n")
        self.cpu_seconds = 0.0

    def build(self) -> BinaryIO:
        """The caller closes the program. Raises Unloadable for what the source is to blame for."""
        with self._run("instrument", ["{0}", "{1}"], _in_memory(self.source.encode())) as answer:
            instrumented = json.decode(answer.read(), type=_Instrumented)
        if error := instrumented.syntax_error:
            if fence := next((number for number, line in enumerate(self.lines, 1) if FENCE.match(line)), None):
                raise Unloadable(Fenced(fence), line=fence)
            raise self._errors([(error.line, error.text)])
        for each in instrumented.imports:
            if each.text not in GO_ON_OFFER:
                raise Unloadable(PackageNotOffered(each.text, each.line), line=each.line)
        return self._run("link", _LINK, self._run("compile", _COMPILE, _in_memory(instrumented.source.encode())))

    def _run(self, tool: Tool, arguments: list[str], given: BinaryIO) -> BinaryIO:
        """Closes the file that it is given, and returns the one that the tool makes of it."""
        with given, _in_memory() as made:
            ended, printed = self.launcher.run_tool(StartTool(tool, arguments), [given.fileno(), made.fileno()])
            self.cpu_seconds += ended.cpu_seconds
            if ended.code == 0:
                return os.fdopen(os.dup(made.fileno()), "rb")
        if errors := _ERROR.findall(printed):
            raise self._errors([(int(line), _PLACE.sub(r"\1", text)) for line, text in errors])
        is_out_of_time = ended.code == -signal.SIGKILL and ended.cpu_seconds > limits.COMPILER_CPU_SECONDS * 0.9
        if is_out_of_time or ended.code == -signal.SIGXFSZ or _EXHAUSTED.search(printed):
            raise Unloadable(CompilerLimit())
        raise PlatformError(f"Go's {tool} ended with status {ended.code}: {printed[:1000]}")

    def _errors(self, errors: list[tuple[int, str]]) -> Unloadable:
        shown = tuple((min(max(line, 1), len(self.lines)), text) for line, text in errors[:MOST_ERRORS])
        return Unloadable(CompileErrors(shown), line=shown[0][0])
