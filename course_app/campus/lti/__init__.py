"""LTI 1.3 with Advantage: the site as a tool of an LMS, which the standard calls a platform.

`keys`, `verification`, `calls` and the modules that use them are slow to import, so views import them on first use.
"""
