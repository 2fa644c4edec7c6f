"""What translation needs, for the engine, the site and a course alike. It holds no sentence of its own.

Babel is imported only for a locale other than English, so a command in English never waits for it.
"""
