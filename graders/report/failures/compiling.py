"""Sentences for a Go file that could not be made into a program that the checks can call."""

from graders.model.failures import compiling
from graders.report.failures.base import word
from graders.report.language import say


def listed(failure: compiling.CompileErrors) -> list[str]:
    return [say("Line {line}: {text}", line=line, text=text) for line, text in failure.errors]


word(compiling.CompileErrors, "Your code does not compile.")
word(
    compiling.Fenced,
    "Line {line} has three backticks, which mark code in Markdown and are not Go.",
    "Keep only the code between such lines.",
)
word(
    compiling.PackageNotOffered,
    "The package {package}, imported on line {line}, is not on offer.",
    "You can import the usual packages of the standard library, such as context, net/http, time and math/rand/v2.",
)
word(
    compiling.CompilerLimit,
    "Compiling your code took more than {compiler_seconds} s, {memory_mib} MiB of memory or {program_mib} MiB of "
    "output, the limits.",
    "Look for a huge array or constant.",
)
word(
    compiling.WrongSignature,
    "The checks cannot call {name}, because their arguments do not fit your {signature}.",
    "Keep the starter's parameters.",
)
