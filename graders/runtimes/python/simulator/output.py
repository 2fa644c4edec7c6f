"""Standard output and error, reported to the judge at the virtual time of each write."""

import io

from graders.model.text import encodable
from graders.runtimes.python.simulator.scheduler import scheduler
from graders.wire.limits import OUTPUT_CHARACTERS
from graders.wire.messages import Output


class Console(io.TextIOBase):
    encoding = "utf-8"
    written = 0

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self.written += len(text)
        if self.written > OUTPUT_CHARACTERS:
            scheduler.link.breach("output")
        actions = scheduler.link.actions
        if actions and isinstance(last := actions[-1], Output) and len(last.text) < 4096:
            last.text += encodable(text)
        else:
            scheduler.link.report(Output(encodable(text)))
        return len(text)


console = Console()
