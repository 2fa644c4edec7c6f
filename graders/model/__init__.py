"""The facts of grading, as typed values with no sentences: source, events, failures and the verdict."""
