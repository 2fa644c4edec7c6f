"""A feature hears a lower layer's signals in its `listeners` module. Every process that writes must load them all."""

from importlib import import_module

from course_app.platform.settings import PACKAGE
from course_app.platform.storage.schema import all_tables


def load_listeners() -> None:
    all_tables()  # Foreign keys cross features, so every model must be loaded before any is used.
    for path in sorted(PACKAGE.glob("*/listeners.py")):
        import_module(f"{PACKAGE.name}.{path.parent.name}.listeners")
