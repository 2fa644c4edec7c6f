"""Who goes next in one run of a race, and the record of the turns that were taken."""

from collections.abc import Sequence

from msgspec import Struct, field

# What callers share. Each key of the store is a resource too.
ROWS, WRITE_LOCK, SERVER, REQUEST_NUMBERS = range(4)
Resource = int | str


class CallerTurn(Struct, eq=False):
    """A caller's step, with any steps after it that no other caller could tell apart from it."""

    caller: int  # index into Run.calls
    at: int  # on the clock
    ready: Sequence[int]  # every caller that could have had this turn
    # Turns that could be taken here, and that an earlier run has shown to lead to nothing new.
    covered: "Sequence[CallerTurn]" = ()
    reads: set[Resource] = field(default_factory=set)
    writes: set[Resource] = field(default_factory=set)

    def conflicts_with(self, other: "CallerTurn") -> bool:
        """If not, both turns do the same in either order."""
        return bool(self.writes & (other.reads | other.writes) or self.reads & other.writes)


class Schedule(Struct):
    planned: tuple[int, ...] = ()  # the callers of the first turns
    covered: Sequence[CallerTurn] = ()  # at the last of those turns
    splits_transactions: bool = False  # others may go between a transaction's first write and its commit
    kill_after: int | None = None  # so many steps of the caller that is to be killed
    turns: list[CallerTurn] = field(default_factory=list)

    def begin_turn(self, ready: Sequence[int], at: int) -> CallerTurn:
        """After the planned turns, the first of the ready callers goes, unless its turn is covered."""
        number = len(self.turns)
        if number < len(self.planned) and self.planned[number] in ready:
            caller = self.planned[number]
        else:
            self.covered = [turn for turn in self.covered if not (number and turn.conflicts_with(self.turns[-1]))]
            passed_over = [turn.caller for turn in self.covered]
            caller = next((each for each in ready if each not in passed_over), ready[0])
        self.turns.append(CallerTurn(caller, at, ready, self.covered if number >= len(self.planned) else ()))
        return self.turns[-1]
