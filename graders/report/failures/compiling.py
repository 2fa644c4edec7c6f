"""Sentences for a Go file that could not be made into a program that the checks can call."""

from graders.model.failures import compiling
from graders.report.failures.base import word
from graders.report.language import say
from graders.words.templates import translatable


def listed(failure: compiling.CompileErrors) -> list[str]:
    return [say("Line {line}: {text}", line=line, text=text) for line, text in failure.errors]


word(compiling.CompileErrors, translatable("Your code does not compile."))
word(
    compiling.Fenced,
    translatable("Line {line} has three backticks, which mark code in Markdown and are not Go."),
    translatable("Keep only the code between such lines."),
)
word(
    compiling.PackageNotOffered,
    translatable("The package {package}, imported on line {line}, is not available here."),
    translatable(
        "You can import the usual packages of the standard library, such as context, net/http, time and math/rand/v2."
    ),
)
word(
    compiling.CompilerLimit,
    translatable(
        "Compiling your code took more than {compiler_seconds} s, {memory_mib} MiB of memory or {program_mib} MiB of "
        "output, the limits."
    ),
    translatable("Look for a huge array or constant."),
)
word(
    compiling.WrongSignature,
    translatable("The checks cannot call {name}, because their arguments do not fit your {signature}."),
    translatable("Keep the starter's parameters."),
)
