"""Search by substring, which also works in scripts without spaces, widened to each word's other forms."""
