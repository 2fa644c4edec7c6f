"""Live objects across the sandbox's edge. Both sides run this code, and the judge trusts nothing that it receives.

Plain data is copied, and lists and dicts are kept in step. Any other object stays where it is, and the other side gets
a stand-in that asks for each operation on it. docs/test-files.md has the rules as an author meets them.
"""
