"""Sentences for a call that returned or raised the wrong thing."""

from graders.model.failures import results
from graders.report.failures.base import word
from graders.words.templates import translatable

word(results.WrongResult, translatable("Your code returned {got}, where {expected} was expected."))
# Translators: "It" is the learner's code, and {expected} is a value as code.
word(results.RaisedInstead, translatable("It should have returned {expected}."))
word(
    results.DidNotRaise,
    lambda failure: (
        # Translators: {met} is an outcome such as "a 503", always in its dictionary form.
        translatable("After {met}, your code returned {got}.")
        if failure.met
        else translatable("Your code returned {got}.")
    ),
    lambda failure: (
        translatable("It should raise {expected}.")
        if failure.expected
        else translatable("It should raise an exception.")
    ),
)
word(
    results.WrongException,
    lambda failure: (
        translatable("After {met}, your code raised {got}, where {expected} was expected.")
        if failure.met
        else translatable("Your code raised {got}, where {expected} was expected.")
    ),
)
word(results.CrashedInstead, translatable("It should raise {expected}."))
word(
    results.StatusNotReported,
    translatable("The last response was a {status}, but your error does not say so: “{got}”."),
)
word(results.UnexpectedException)
word(results.Overran, translatable("The call took {took} s, and its deadline was {deadline} s."))
