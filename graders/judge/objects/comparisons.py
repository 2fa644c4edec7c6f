"""Comparing a stand-in with plain data. The learner's object would see the expected value, so it never has the say."""

import operator
from datetime import date, timedelta
from numbers import Number
from typing import TYPE_CHECKING, Any

from graders.wire.objects.stand_ins import COMPARISONS

if TYPE_CHECKING:
    from graders.judge.objects.exchange import Exchange

# `assertAlmostEqual` and `abs(got - expected) < 0.01` compare by subtracting.
_SUBTRACTIONS: dict[str, Any] = {"__sub__": operator.sub, "__rsub__": lambda mine, theirs: theirs - mine}
_MEASURES = {"__abs__", "__round__", "__float__", "__int__", "__index__", "__bool__", "__pow__", "__mul__"}


class Comparisons:
    def __init__(self, exchange: "Exchange") -> None:
        self.exchange = exchange
        self.differences: set[int] = set()  # the ids of stand-ins that came from a subtraction with a plain number

    def special(self, target: Any, name: str, args: tuple[Any, ...], ask: Any) -> Any:
        """`ask` puts the question to the learner's object."""
        exchange = self.exchange
        if id(target) in self.differences and name in _MEASURES:
            return self._refuse_difference(target)
        if len(args) != 1 or exchange.is_stand_in(other := args[0]):
            return ask()
        if name in COMPARISONS:
            if (plain := self._plain(target)) is not NotImplemented:
                return getattr(operator, name)(plain, other)
            exchange.obstacle = "compared", type(target).__name__
            return NotImplemented
        if name not in _SUBTRACTIONS or not isinstance(other, Number | date | timedelta):
            return ask()
        if (plain := self._plain(target)) is not NotImplemented:
            return _SUBTRACTIONS[name](plain, other)
        difference = ask()
        if difference is not NotImplemented and (
            not exchange.is_stand_in(difference) or isinstance(difference, Number)
        ):
            return self._refuse_difference(target)
        self.differences.add(id(difference))
        return difference

    def _plain(self, target: Any) -> Any:
        plain = NotImplemented if id(target) in self.differences else self.exchange.ask("plain", target)
        return NotImplemented if self.exchange.is_stand_in(plain) else plain

    def _refuse_difference(self, target: Any) -> Any:
        self.exchange.obstacle = "compared", type(target).__name__
        raise TypeError(f"{type(target).__name__} is not a plain number")
