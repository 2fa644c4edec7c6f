"""Messages to other systems: written with the change that they report, and delivered in the background."""
