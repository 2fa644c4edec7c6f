"""Numbers as they read in a sentence."""


def number(value: float) -> str:
    """As a person would say it: 7, 0.4, 12.35, 0.002."""
    if 0 < abs(value) < 0.01:
        return f"{value:.9f}".rstrip("0") if abs(value) < 0.001 else f"{value:.3f}"
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" if amount == 1 else f"{amount:,} {noun}s"
