"""Sentences for code that could not be loaded, or whose run could not come to an end."""

from graders.model.failures import endings
from graders.model.kinds import Phase
from graders.report.failures.base import word
from graders.words.templates import Plural, Template, translatable

_TEST_CPU = translatable(
    "Your code reached the CPU time limit ({test_cpu_seconds} s for one test, {total_cpu_seconds} s in all). Look for "
    "a loop that never ends, or for a faster method. Sleeping does not count towards this limit."
)
_LIMITS: dict[endings.Limit, Template] = {
    "cpu": translatable(
        "Your code reached the CPU time limit ({cpu_seconds} s for one scenario, {total_cpu_seconds} s in all). Look "
        "for a loop that never ends. Sleeping does not count towards this limit."
    ),
    "memory": translatable(
        "Your code asked for more than {memory_mib} MiB of memory, the limit. Look for a list or string that grows "
        "without end."
    ),
    "blocked": translatable(
        "Your code is blocked in a system call that nothing will end, and reached the time limit. Wait with "
        "time.sleep, threading or asyncio."
    ),
    "waits": Plural(
        "most_waits",
        "Your code waited more than {most_waits} time in one scenario, the limit. Look for a loop that never ends.",
        "Your code waited more than {most_waits} times in one scenario, the limit. Look for a loop that never ends.",
    ),
    "threads": Plural(
        "most_threads",
        "Your code started more than {most_threads} thread at once, the limit.",
        "Your code started more than {most_threads} threads at once, the limit.",
    ),
    "output": translatable(
        "Your code printed more than {output_kib} KiB of output, the limit. Look for a print in a loop that never ends."
    ),
    "upload": translatable("Your code sent more than {upload_mib} MiB to the server, the limit."),
    "actions": Plural(
        "most_actions",
        "Your code made more than {most_actions} connection or request without waiting, the limit.",
        "Your code made more than {most_actions} connections or requests without waiting, the limit.",
    ),
    "result": translatable(
        "Your result is too large or contains itself. The limit is {result_mib} MiB, {result_values} values and "
        "{result_depth} levels of nesting."
    ),
    "crossing": translatable("Your code handed the checks more than {crossing_mib} MiB of data in all, the limit."),
    "exit": translatable(
        "Your code exited or crashed before it finished. Return a value or raise an exception, and do not call exit()."
    ),
    "garbage": translatable("Your code wrote to the grader's own channel, so its run cannot be judged."),
}
_SILENT_SERVER: dict[Phase, str] = {
    "lookup": translatable("On attempt {attempt} the lookup of the host's name never ends."),
    "handshake": translatable(
        "On attempt {attempt} the server accepted the connection but never answers the TLS handshake, and no timeout "
        "ends the wait. Give every request a timeout."
    ),
    "connect": translatable(
        "On attempt {attempt} the server neither accepts nor refuses the connection, and no timeout ends the wait. "
        "Give every request a timeout."
    ),
    "upload": translatable(
        "On attempt {attempt} the server stopped reading the request, and no timeout ends the wait. Give every "
        "request a timeout."
    ),
    "answer": translatable(
        "On attempt {attempt} the server took the request and stays silent, and no timeout ends the wait. Give every "
        "request a timeout."
    ),
    "body": translatable(
        "On attempt {attempt} the server stopped partway through the body, and no timeout ends the wait. Give every "
        "request a timeout."
    ),
}

word(endings.FileTooLarge, translatable("This file is over the limit of {kibibytes} KiB."))
word(
    endings.NotText,
    translatable("This file is not UTF-8 text, nor in an encoding that a `# coding:` line names."),
    translatable("Save it as UTF-8."),
)
word(
    endings.MissingFunction,
    translatable("Your code has no function or class named {name}, which the checks call."),
    translatable("It defines {defined}."),
    translatable("Keep the starter's name."),
)
word(
    endings.RequestAtImport,
    lambda failure: (
        translatable("Line {line} makes a request while your file is being imported.")
        if failure.line
        else translatable("Your file makes a request while it is being imported.")
    ),
    translatable('The checks make the calls: remove yours, or put it under `if __name__ == "__main__":`.'),
)
word(
    endings.RaisesAtImport,
    translatable("Line {line} runs as soon as your file is imported, before any check."),
    translatable('If it is only there to try your code, remove it or put it under `if __name__ == "__main__":`.'),
)
word(
    endings.ExitsAtImport,
    lambda failure: (
        translatable("Line {line} ends the program while your file is being imported.")
        if failure.line
        else translatable("The program ends while your file is being imported.")
    ),
    translatable('Put the code that runs it as a script under `if __name__ == "__main__":`.'),
)
word(
    endings.OverLimit,
    lambda failure: _TEST_CPU if failure.in_test and failure.limit == "cpu" else _LIMITS[failure.limit],
    translatable("It was on line {line}."),
)
word(
    endings.EndlessWait,
    lambda failure: (
        translatable("Your code waits for ever on line {line}.")
        if failure.line
        else translatable("Your code waits for ever.")
    ),
    lambda failure: (
        _SILENT_SERVER[failure.met.phase]
        if failure.met
        else translatable("Nothing that it waits for can still happen: look for a lock, an event, a queue or a join.")
    ),
)
word(
    endings.OutOfVirtualTime,
    Plural(
        "days",
        "Your code was still waiting after {days} day of simulated time, the limit (its current wait lasts {wait} s).",
        "Your code was still waiting after {days} days of simulated time, the limit (its current wait lasts {wait} s).",
    ),
    translatable("It was on line {line}."),
    translatable("Give every wait an upper limit."),
)
word(
    endings.RequestFlood,
    lambda failure: (
        # Translators: {met} is an outcome such as "a 503", always in its dictionary form.
        Plural(
            "limit",
            "Your code made {limit} request, the last ones after {met}, and had not finished: that is the limit.",
            "Your code made {limit} requests, the last ones after {met}, and had not finished: that is the limit.",
        )
        if failure.met
        else Plural(
            "limit",
            "Your code made {limit} request, and had not finished: that is the limit.",
            "Your code made {limit} requests, and had not finished: that is the limit.",
        )
    ),
    translatable("Count every attempt, on every path through your loop, and stop at a limit."),
)
word(
    endings.StatementFlood,
    Plural(
        "limit",
        "Your code ran {limit} statement and had not finished: that is the limit.",
        "Your code ran {limit} statements and had not finished: that is the limit.",
    ),
    translatable("Look for a loop that never ends, or one that polls without sleeping."),
)
word(endings.NoService, translatable("This check has no database or store."))
