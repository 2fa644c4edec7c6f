"""A Go file could not be made into a program that the checks can call."""

from graders.model.failures.base import Failure


class CompileErrors(Failure, frozen=True):
    rule = "no_exception"
    errors: tuple[tuple[int, str], ...]  # the line, and the compiler's own words


class Fenced(Failure, frozen=True):
    """It has a syntax error, and Markdown's three backticks."""

    rule = "no_exception"
    line: int


class PackageNotOffered(Failure, frozen=True):
    rule = "no_exception"
    package: str
    line: int


class CompilerLimit(Failure, frozen=True):
    rule = "limit"


class WrongSignature(Failure, frozen=True):
    rule = "no_exception"
    name: str
    signature: str
