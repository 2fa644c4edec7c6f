"""A failure in words: what happened, with its numbers, and then what to try.

Each module here has the sentences for the module of the same name in graders.model.failures. A sentence's placeholders
are the failure's fields, and a sentence is left out if one of them is None. Advise only what those facts support.
"""

from msgspec.structs import asdict

from graders.model.failures import Failure
from graders.model.failures.compiling import CompileErrors
from graders.model.kinds import Met
from graders.model.phrases import Text
from graders.report import outcomes
from graders.report.failures import attempts, base, compiling, endings, races, results, tasks, tests, waiting  # noqa: F401 - they register
from graders.report.failures.base import NEW_LINE, templates
from graders.report.language import say_all
from graders.report.phrases import worded
from graders.wire import limits
from graders.words.templates import Template
from graders.words.writing import paragraph

LIMITS = {
    "cpu_seconds": limits.CPU_SECONDS,
    "test_cpu_seconds": limits.TEST_CPU_SECONDS,
    "total_cpu_seconds": limits.TOTAL_CPU_SECONDS,
    "memory_mib": limits.MEMORY_BYTES // limits.MIB,
    "compiler_seconds": limits.COMPILER_CPU_SECONDS,
    "program_mib": limits.PROGRAM_BYTES // limits.MIB,
    "most_waits": limits.WAITS,
    "most_threads": limits.THREADS,
    "output_kib": limits.OUTPUT_CHARACTERS // limits.KIB,
    "upload_mib": limits.UPLOAD_BYTES // limits.MIB,
    "most_actions": limits.MESSAGE_ACTIONS,
    "crossing_mib": limits.CROSSING_BYTES // limits.MIB,
    "result_mib": limits.RESULT_BYTES // limits.MIB,
    "database_rows": limits.DATABASE_ROWS,
    "table_kib": limits.RESULT_BYTES // 2 // limits.KIB,
    "result_values": limits.RESULT_VALUES,
    "result_depth": limits.RESULT_DEPTH,
}


def explain(failure: Failure) -> str:
    facts = {name: _named(value) for name, value in asdict(failure).items()}
    lines: list[list[Template]] = [[]]
    for template in templates(failure):
        if template == NEW_LINE:
            lines.append([])
        else:
            lines[-1].append(template)
    said = "\n".join(filter(None, (say_all(line, LIMITS | facts) for line in lines)))
    if isinstance(failure, CompileErrors):
        said = "\n".join([said, *compiling.listed(failure)])
    return paragraph([said, worded(failure.advice)]).strip()


def _named(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_named, value))
    if isinstance(value, Text):
        return worded(value)
    return outcomes.name(value) if isinstance(value, Met) else value
