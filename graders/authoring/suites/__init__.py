"""Pytest and unittest files as an exercise's checks: finding them, and starting the process that runs them."""
