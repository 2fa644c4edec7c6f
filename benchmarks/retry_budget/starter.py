class Budget:
    """Allows one retry for every `per` calls, and saves up at most `most` of them."""
