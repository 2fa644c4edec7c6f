"""Measuring the strength of checks: a mutant is a right answer with one small change, which they ought to catch."""
