"""What git hosts add to markdown. Each module rewrites parsed tokens, and reports what cannot be shown."""
