"""What the sandbox offers and refuses, in words."""

from graders.protocol import ON_OFFER

OFFER_IN_WORDS = f"You can import the standard library, {', '.join(ON_OFFER[:-1])} and {ON_OFFER[-1]}."
