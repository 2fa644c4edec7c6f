"""The judge's side of Go: it prepares the standard library, compiles an answer and starts its program."""
