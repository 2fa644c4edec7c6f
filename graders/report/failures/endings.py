"""Sentences for code that could not be loaded, or whose run could not come to an end."""

from graders.model.failures import endings
from graders.model.kinds import Phase
from graders.report.failures.base import word

_TEST_CPU = (
    "Your code reached the CPU time limit ({test_cpu_seconds} s for one test, {total_cpu_seconds} s in all). "
    "Look for a loop that never ends, or for a faster method. Sleeping costs nothing here."
)
_LIMITS: dict[endings.Limit, str] = {
    "cpu": "Your code reached the CPU time limit ({cpu_seconds} s for one scenario, {total_cpu_seconds} s in all). "
    "Look for a loop that never ends. Sleeping costs nothing here.",
    "memory": "Your code asked for more than {memory_mib} MiB of memory, the limit. "
    "Look for a list or string that grows without end.",
    "blocked": "Your code is blocked in a system call that nothing will end, and reached the time limit. "
    "Wait with time.sleep, threading or asyncio.",
    "waits": "Your code waited more than {most_waits} times in one scenario, the limit. "
    "Look for a loop that never ends.",
    "threads": "Your code started more than {most_threads} threads at once, the limit.",
    "output": "Your code printed more than {output_kib} KiB of output, the limit. "
    "Look for a print in a loop that never ends.",
    "upload": "Your code sent more than {upload_mib} MiB to the server, the limit.",
    "actions": "Your code made more than {most_actions} connections or requests without waiting, the limit.",
    "result": "Your result is too large or contains itself. "
    "The limit is {result_mib} MiB, {result_values} values and {result_depth} levels of nesting.",
    "crossing": "Your code handed the checks more than {crossing_mib} MiB of data in all, the limit.",
    "exit": "Your code exited or crashed before it finished. Return a value or raise an exception, "
    "and do not call exit().",
    "garbage": "Your code wrote to the grader's own channel, so its run cannot be judged.",
}
_SILENT_SERVER: dict[Phase, str] = {
    "lookup": "On attempt {attempt} the lookup of the host's name never ends.",
    "handshake": "On attempt {attempt} the server accepted the connection but never answers the TLS handshake, and no "
    "timeout ends the wait. Give every request a timeout.",
    "connect": "On attempt {attempt} the server neither accepts nor refuses the connection, and no timeout ends the "
    "wait. Give every request a timeout.",
    "answer": "On attempt {attempt} the server took the request and stays silent, and no timeout ends the wait. "
    "Give every request a timeout.",
    "body": "On attempt {attempt} the server stopped partway through the body, and no timeout ends the wait. "
    "Give every request a timeout.",
}

word(endings.FileTooLarge, "This file is over the limit of {kibibytes} KiB.")
word(
    endings.NotText,
    "This file is not UTF-8 text, nor in an encoding that a `# coding:` line names.",
    "Save it as UTF-8.",
)
word(
    endings.MissingFunction,
    "Your code has no function or class named {name}, which the checks call.",
    "It defines {defined}.",
    "Keep the starter's name.",
)
word(
    endings.RequestAtImport,
    lambda failure: (
        "Line {line} makes a request while your file is being imported."
        if failure.line
        else "Your file makes a request while it is being imported."
    ),
    'The checks make the calls: remove yours, or put it under `if __name__ == "__main__":`.',
)
word(
    endings.RaisesAtImport,
    "Line {line} runs as soon as your file is imported, before any check.",
    'If it is only there to try your code, remove it or put it under `if __name__ == "__main__":`.',
)
word(
    endings.ExitsAtImport,
    lambda failure: (
        "Line {line} ends the program while your file is being imported."
        if failure.line
        else "The program ends while your file is being imported."
    ),
    'Put the code that runs it as a script under `if __name__ == "__main__":`.',
)
word(
    endings.OverLimit,
    lambda failure: _TEST_CPU if failure.in_test and failure.limit == "cpu" else _LIMITS[failure.limit],
    "It was on line {line}.",
)
word(
    endings.EndlessWait,
    lambda failure: "Your code waits for ever on line {line}." if failure.line else "Your code waits for ever.",
    lambda failure: (
        _SILENT_SERVER[failure.met.phase]
        if failure.met
        else "Nothing that it waits for can still happen: look for a lock, an event, a queue or a join."
    ),
)
word(
    endings.OutOfVirtualTime,
    "Your code was still waiting after {days} days of simulated time, the limit (its current wait lasts {wait} s).",
    "It was on line {line}.",
    "Put an upper bound on every wait.",
)
word(
    endings.RequestFlood,
    lambda failure: (
        "Your code made {limit} requests, the last ones after {met}, and was still going: that is the limit."
        if failure.met
        else "Your code made {limit} requests, and was still going: that is the limit."
    ),
    "Every path through a loop must count towards its end.",
)
word(
    endings.StatementFlood,
    "Your code ran {limit} statements and was still going: that is the limit.",
    "Look for a loop that never ends, or one that polls without sleeping.",
)
word(endings.NoService, "This check has no database or store.")
