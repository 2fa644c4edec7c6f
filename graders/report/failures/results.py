"""Sentences for a call that returned or raised the wrong thing."""

from graders.model.failures import results
from graders.report.failures.base import word

word(results.WrongResult, "Your code returned {got}, where {expected} was expected.")
word(results.RaisedInstead, "It should have returned {expected}.")
word(
    results.DidNotRaise,
    lambda failure: "After {met}, your code returned {got}." if failure.met else "Your code returned {got}.",
    lambda failure: "It should raise {expected}." if failure.expected else "It should raise an exception.",
)
word(
    results.WrongException,
    lambda failure: (
        "After {met}, your code raised {got}, where {expected} was expected."
        if failure.met
        else "Your code raised {got}, where {expected} was expected."
    ),
)
word(results.CrashedInstead, "It should raise {expected}.")
word(results.StatusNotReported, "The last response was a {status}, but your error does not say so: “{got}”.")
word(results.UnexpectedException)
word(results.Overran, "The call took {took} s, and its deadline was {deadline} s.")
