"""Submissions and their verdicts, the queue that grades them, progress, regrading, and the API over them."""
