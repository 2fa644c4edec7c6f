"""An author writes plain literals and f-strings, and a verdict keeps their templates and values for translation.

`prose` decides which strings of a file are messages. `listing` gives their templates to translators, and `rewriting`
makes the file tell `recording` about each one that it builds.
"""

from graders.authoring.messages.listing import Message, messages_in

__all__ = ["Message", "messages_in"]
