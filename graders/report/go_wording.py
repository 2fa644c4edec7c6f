"""What a sentence becomes when it is about Go, which returns errors and has no imports that run. The rest fit both."""

_TRY_IN_MAIN = "The checks make the calls: remove yours, or move it into `func main()`."

IN_GO = {
    "The file loads as Python": "The file compiles as Go",
    # Errors
    "Raised {text}": "Failed with {text}",
    "{caller} raised {text}": "{caller} failed with {text}",
    "It raised {text}": "It failed with {text}",
    "It should raise an exception.": "It should return an error.",
    "It should raise {expected}.": "It should return an error in which errors.Is or errors.As finds {expected}.",
    "Your code raised {got}, where {expected} was expected.": "Your code failed with {got}. Neither errors.Is nor "
    "errors.As finds {expected} in that. Return it, or wrap it with %w.",
    "After {met}, your code raised {got}, where {expected} was expected.": "After {met}, your code failed with {got}. "
    "Neither errors.Is nor errors.As finds {expected} in that. Return it, or wrap it with %w.",
    "After {met}, your code returned {got}.": "After {met}, your code returned {got} and no error.",
    "Your code returned {got}.": "Your code returned {got} and no error.",
    "Your code did not raise the exception that the task asks for.": "Your code did not return the error that the "
    "task asks for.",
    "Your code raised an exception where it should not.": "Your code panicked, or returned an error where it should "
    "not.",
    "That is not one of the faults to retry: raise at once.": "That is not one of the faults to retry: return an "
    "error at once.",
    "Its Retry-After asked for more than {limit} s: raise at once.": "Its Retry-After asked for more than {limit} s: "
    "return an error at once.",
    "After its last attempt ({met}), your code waited {wait} s and then raised.": "After its last attempt ({met}), "
    "your code waited {wait} s and then returned an error.",
    "After its last attempt your code waited {wait}, and then raised. No retry followed that wait, so it only delayed "
    "the error.": "After its last attempt your code waited {wait}, and then returned an error. No retry followed that "
    "wait, so it only delayed the error.",
    "The call ended the first time that it met {met}. If you meant to try again: HTTP libraries raise a different "
    "exception for each kind of fault, so catching some of them lets the others through.": "The call ended the first "
    "time that it met {met}. If you meant to try again: a fault can come from sending the request or from reading "
    "the body, and each kind has an error of its own.",
    "Attempt {attempt} was still waiting when the run ended. A silent server sends no error, so there is nothing to "
    "catch: only a timeout on your side ends that wait.": "Attempt {attempt} was still waiting when the run ended. A "
    "silent server sends no error, and an http.Client has no timeout unless you give it one: only its Timeout, or a "
    "context with a deadline, ends that wait.",
    # Advice
    "Use a longer timeout.": "Use a longer timeout. A Duration counts nanoseconds, so five seconds are "
    "`5 * time.Second`.",
    "Make a random key in each call, as uuid.uuid4() does.": "Make a random key in each call, as rand.Text() in "
    "crypto/rand does.",
    "Let a wait be any fraction of a second, as random.uniform does.": "Let a wait be any fraction of a second, as "
    "rand.N does with a Duration.",
    "It took a switch of threads to show this: one was stopped just before line {line}, and the others ran meanwhile. "
    "Lines that read shared state and then act on it need one lock around them all.": "It took a switch of goroutines "
    "to show this: one was stopped just before line {line}, and the others ran meanwhile. Lines that read shared "
    "state and then act on it need one mutex around them all.",
    "Nothing that it waits for can still happen: look for a lock, an event, a queue or a join.": "Nothing that it "
    "waits for can still happen: look for a mutex, a channel or a WaitGroup.",
    # Loading and limits
    "Your code has no function or class named {name}, which the checks call.": "Your code has no exported function "
    "or method named {name}, which the checks call.",
    "Line {line} makes a request while your file is being imported.": "Line {line} makes a request while your package "
    "is being initialised.",
    "Your file makes a request while it is being imported.": "Your package makes a request while it is being "
    "initialised.",
    "Line {line} ends the program while your file is being imported.": "Line {line} ends the program while your "
    "package is being initialised.",
    "The program ends while your file is being imported.": "The program ends while your package is being initialised.",
    'The checks make the calls: remove yours, or put it under `if __name__ == "__main__":`.': _TRY_IN_MAIN,
    'Put the code that runs it as a script under `if __name__ == "__main__":`.': _TRY_IN_MAIN,
    "This file is not UTF-8 text, nor in an encoding that a `# coding:` line names.": "This file is not UTF-8 text.",
    "Your code asked for more than {memory_mib} MiB of memory, the limit. Look for a list or string that grows "
    "without end.": "Your code asked for more than {memory_mib} MiB of memory, the limit. Look for a slice that "
    "grows, or goroutines that start, without end.",
    "Your code is blocked in a system call that nothing will end, and reached the time limit. Wait with time.sleep, "
    "threading or asyncio.": "Your code is blocked in a system call that nothing will end, and reached the time "
    "limit. Wait with time.Sleep, a channel or a context.",
    "Your code exited or crashed before it finished. Return a value or raise an exception, and do not call "
    "exit().": "Your code exited or crashed before it finished. Return a value or an error, and call neither os.Exit "
    "nor log.Fatal.",
}
