"""The second confined process: a real SQLite database, out of reach of the learner's Python."""
