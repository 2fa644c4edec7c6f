"""Verdicts put into words, once, for the browser, the terminal and the tutor. Imports nothing of the web app."""
