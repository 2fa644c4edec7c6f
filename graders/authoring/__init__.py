"""What an exercise is made of: checks, calls, the record that a check reads, and their loaders."""
