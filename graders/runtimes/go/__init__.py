"""Runs Go for learners. `src/` holds the simulator, which is built into a copy of the standard library."""
