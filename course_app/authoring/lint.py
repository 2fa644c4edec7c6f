"""Defects of a checks.py or its helpers that show in its text, and that a run would reveal only by luck."""

import ast
import builtins
import re
from collections.abc import Iterator
from pathlib import Path

from course_app.course.problems import Problem
from graders.authoring.exercise import Exercise
from graders.authoring.modules import PROVIDED

_UNREPEATABLE = re.compile(
    r"random\.(?!seed$)\w+|secrets\.(?!compare_digest)\w+|os\.urandom|uuid\.uuid[147]"
    r"|time\.(time|monotonic|perf_counter)(_ns)?|datetime\.date(time)?\.(now|utcnow|today)"
)


def lint_checks(exercise: Exercise) -> Iterator[Problem]:
    path, tree = exercise.checks_path, ast.parse(exercise.checks_source)
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for check in {check.name: check for each in exercise.languages for check in exercise.checks_in(each)}.values():
        function = functions.get(check.name)
        if function and not _can_fail(function, functions):
            remedy = 'Add `assert condition, "what the learner should know"`, or call a shared rule.'
            yield Problem(path, function.lineno, f"The check {check.name} has no assertion, so it cannot fail.", remedy)
    files = {path: tree} | {Path(each.path): ast.parse(each.source) for each in exercise.helpers}
    for path, tree in files.items():
        if not path.is_relative_to(exercise.folder / PROVIDED):  # Those are written to run in the sandbox.
            yield from _assertions_without_message(path, tree)
            yield from _unrepeatable_calls(path, tree)


def _assertions_without_message(path: Path, tree: ast.Module) -> Iterator[Problem]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert) and (node.msg is None or getattr(node.msg, "value", None) == ""):
            remedy = 'The message is the learner\'s feedback: write `assert condition, "what happened, what to try"`.'
            yield Problem(path, node.lineno, "This assertion has no message.", remedy)


def _can_fail(check: ast.FunctionDef, functions: dict[str, ast.FunctionDef]) -> bool:
    """Whether it asserts, itself or through the file's functions. Any other call made for its effect may be a rule."""
    harmless = {*vars(builtins), *functions, *(argument.arg for argument in check.args.args[:1])}
    reached = [check]
    for function in reached:
        for node in (node for statement in function.body for node in ast.walk(statement)):
            match node:
                case ast.Assert() | ast.Raise():
                    return True
                case ast.Expr(ast.Call(called)) if ast.unparse(called).partition(".")[0] not in harmless:
                    return True
                case ast.Return(ast.Call(ast.Attribute(ast.Name("rules")))):
                    return True
                case ast.Name(name) if name in functions and functions[name] not in reached:
                    reached.append(functions[name])
    return False


def called_names(tree: ast.Module) -> Iterator[tuple[ast.Call, str]]:
    """Each call, with its function's full name if that was imported."""
    imported: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}

    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            root, dot, rest = ast.unparse(node.func).partition(".")
            yield node, imported.get(root, "?") + dot + rest


def _unrepeatable_calls(path: Path, tree: ast.Module) -> Iterator[Problem]:
    for node, name in called_names(tree):
        if _UNREPEATABLE.fullmatch(name) and not (name == "random.Random" and node.args):
            message = f"{name}() differs from run to run, so the checks are not deterministic."
            yield Problem(path, node.lineno, message, "Take random values from `chance()`, and times from the run.")
