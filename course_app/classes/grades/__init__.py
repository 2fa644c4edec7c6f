"""Grades: `formula` computes one, `records` reads what it needs, and `updates` is the one place where one changes."""
