"""A course in other locales. Each page is read again, with its passages taken from the .po file beside it."""
