"""What a sentence becomes when it is about Go, which returns errors and has no imports that run. The rest fit both."""

from graders.words.templates import translatable

_TRY_IN_MAIN = translatable("The checks make the calls: remove yours, or move it into `func main()`.")

IN_GO = {
    "The file loads as Python": translatable("The file compiles as Go"),
    # Errors
    "Raised {text}": translatable("Failed with {text}"),
    "{caller} raised {text}": translatable("{caller} failed with {text}"),
    "It raised {text}": translatable("It failed with {text}"),
    "It should raise an exception.": translatable("It should return an error."),
    "It should raise {expected}.": translatable(
        "It should return an error in which errors.Is or errors.As finds {expected}."
    ),
    "Your code raised {got}, where {expected} was expected.": translatable(
        "Your code failed with {got}. Neither errors.Is nor errors.As finds {expected} in that. Return it, or wrap it "
        "with %w."
    ),
    "After {met}, your code raised {got}, where {expected} was expected.": translatable(
        "After {met}, your code failed with {got}. Neither errors.Is nor errors.As finds {expected} in that. Return "
        "it, or wrap it with %w."
    ),
    "After {met}, your code returned {got}.": translatable("After {met}, your code returned {got} and no error."),
    "Your code returned {got}.": translatable("Your code returned {got} and no error."),
    "Your code did not raise the exception that the task asks for.": translatable(
        "Your code did not return the error that the task asks for."
    ),
    "Your code raised an exception where it should not.": translatable(
        "Your code panicked, or returned an error where it should not."
    ),
    "That is not one of the faults to retry: raise at once.": translatable(
        "That is not one of the faults to retry: return an error at once."
    ),
    "Its Retry-After asked for more than {limit} s: raise at once.": translatable(
        "Its Retry-After asked for more than {limit} s: return an error at once."
    ),
    "After its last attempt ({met}), your code waited {wait} s and then raised.": translatable(
        "After its last attempt ({met}), your code waited {wait} s and then returned an error."
    ),
    "After its last attempt your code waited {wait}, and then raised. No retry followed that wait, so it only delayed "
    "the error.": translatable(
        "After its last attempt your code waited {wait}, and then returned an error. No retry followed that wait, so "
        "it only delayed the error."
    ),
    "The call ended the first time that it met {met}. If you meant to try again: HTTP libraries raise a different "
    "exception for each kind of fault, so an `except` for some of them misses the others.": translatable(
        "The call ended the first time that it met {met}. If you meant to try again: a fault can come from sending "
        "the request or from reading the body, and each kind has an error of its own."
    ),
    "Attempt {attempt} was still waiting when the run ended. A silent server sends no error, so there is nothing to "
    "catch: only a timeout on your side ends that wait.": translatable(
        "Attempt {attempt} was still waiting when the run ended. A silent server sends no error, and an http.Client "
        "has no timeout unless you give it one: only its Timeout, or a context with a deadline, ends that wait."
    ),
    # Advice
    "Use a longer timeout.": translatable(
        "Use a longer timeout. A Duration counts nanoseconds, so five seconds are `5 * time.Second`."
    ),
    "Make a random key in each call, as uuid.uuid4() does.": translatable(
        "Make a random key in each call, as rand.Text() in crypto/rand does."
    ),
    "Let a wait be any fraction of a second, as random.uniform does.": translatable(
        "Let a wait be any fraction of a second, as rand.N does with a Duration."
    ),
    "This happened after a switch of threads: one was stopped just before line {line}, and the others ran meanwhile. "
    "Lines that read shared state and then act on it need one lock around them all.": translatable(
        "This happened after a switch of goroutines: one was stopped just before line {line}, and the others ran "
        "meanwhile. Lines that read shared state and then act on it need one mutex around them all."
    ),
    "Nothing that it waits for can still happen: look for a lock, an event, a queue or a join.": translatable(
        "Nothing that it waits for can still happen: look for a mutex, a channel or a WaitGroup."
    ),
    # Loading and limits
    "Your code has no function or class named {name}, which the checks call.": translatable(
        "Your code has no exported function or method named {name}, which the checks call."
    ),
    "Line {line} makes a request while your file is being imported.": translatable(
        "Line {line} makes a request while your package is being initialised."
    ),
    "Your file makes a request while it is being imported.": translatable(
        "Your package makes a request while it is being initialised."
    ),
    "Line {line} ends the program while your file is being imported.": translatable(
        "Line {line} ends the program while your package is being initialised."
    ),
    "The program ends while your file is being imported.": translatable(
        "The program ends while your package is being initialised."
    ),
    'The checks make the calls: remove yours, or put it under `if __name__ == "__main__":`.': _TRY_IN_MAIN,
    'Put the code that runs it as a script under `if __name__ == "__main__":`.': _TRY_IN_MAIN,
    "This file is not UTF-8 text, nor in an encoding that a `# coding:` line names.": translatable(
        "This file is not UTF-8 text."
    ),
    "Your code asked for more than {memory_mib} MiB of memory, the limit. Look for a list or string that grows "
    "without end.": translatable(
        "Your code asked for more than {memory_mib} MiB of memory, the limit. Look for a slice that grows, or "
        "goroutines that start, without end."
    ),
    "Your code is blocked in a system call that nothing will end, and reached the time limit. Wait with time.sleep, "
    "threading or asyncio.": translatable(
        "Your code is blocked in a system call that nothing will end, and reached the time limit. Wait with "
        "time.Sleep, a channel or a context."
    ),
    "Your code exited or crashed before it finished. Return a value or raise an exception, and do not call "
    "exit().": translatable(
        "Your code exited or crashed before it finished. Return a value or an error, and call neither os.Exit nor "
        "log.Fatal."
    ),
}
