"""What a learner gets of an exercise, to work on it in their own editor. The server and its client share this."""

from typing import Annotated

from msgspec import Meta, Struct

from graders.model.source import Language


class ProvidedFile(Struct):
    # The client writes to this path, so it must not lead out of the learner's folder.
    path: Annotated[str, Meta(pattern=r"^([^./\\\x00]+/)*[^./\\\x00]+\.py\Z")]
    source: str


class Handout(Struct):
    id: str
    title: str
    task_html: str
    offer: str  # the sentence that names the libraries on offer
    starter: str
    provided: list[ProvidedFile]
    language: Language = "python"
