"""Standard output and error, reported to the judge at the virtual time of each write.

Output travels with the next turn, but an endless loop or a crash never takes one. So the first lines are also echoed
to the judge at once. How often a loop goes round before the CPU limit depends on the machine, and a verdict must not:
that is why each line of the learner's code gets only a few echoes.
"""

import io
from collections import Counter

from graders.model.text import encodable
from graders.runtimes.python.simulator.link import learner_line
from graders.runtimes.python.simulator.scheduler import scheduler
from graders.wire.limits import ECHO_CHARACTERS, ECHOES_PER_LINE, OUTPUT_CHARACTERS
from graders.wire.messages import Echo, Output

JOINED_CHARACTERS = 4096  # Writes that follow one another share an action, up to this length.
AND_SO_ON = "…\n"


class Console(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.begin_run()

    def begin_run(self) -> None:
        self.room, self.echo_room = OUTPUT_CHARACTERS, ECHO_CHARACTERS
        self.not_echoed = ""  # As on a terminal, text appears at the end of its line, or when it is flushed.
        self.flushes: Counter[int | None] = Counter()  # by line of the learner's code

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        kept = encodable(text[: self.room + 1])
        self._report(kept[: self.room])
        self.room -= len(kept)
        if self.room < 0:
            scheduler.link.breach("output")
        if len(self.not_echoed) < self.echo_room:
            self.not_echoed += kept
        if "\n" in kept:
            self.flush()
        return len(text)

    def flush(self) -> None:
        text, self.not_echoed = self.not_echoed, ""
        if not text:
            return
        self.flushes[line := learner_line()] += 1
        if self.flushes[line] <= ECHOES_PER_LINE + 1:
            text = (text if self.flushes[line] <= ECHOES_PER_LINE else AND_SO_ON)[: self.echo_room]
            self.echo_room -= len(text)
            scheduler.link.echo(Echo(scheduler.now, text))

    @staticmethod
    def _report(text: str) -> None:
        actions = scheduler.link.actions
        if actions and isinstance(last := actions[-1], Output) and len(last.text) < JOINED_CHARACTERS:
            last.text += text
        else:
            scheduler.link.report(Output(text))


console = Console()
