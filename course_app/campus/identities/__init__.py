"""People whom another system vouches for, and joining the accounts of one person."""
