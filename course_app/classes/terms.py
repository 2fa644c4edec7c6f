"""When one student may work on an assignment, and how often: the class's terms, their section's, and their own."""

from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from course_app.classes.deadlines import late_from, open_from
from course_app.classes.models import Allowance, Assignment


class Terms(NamedTuple):
    """The dates are on the class's clocks, and the methods take instants."""

    zone: str
    due: datetime
    opens: datetime | None = None
    closes: datetime | None = None
    attempts: int | None = None  # for each exercise
    is_extended: bool = False

    def has_opened(self, moment: datetime) -> bool:
        return self.opens is None or moment >= open_from(self.opens, self.zone)

    def has_closed(self, moment: datetime) -> bool:
        return self.closes is not None and moment >= late_from(self.closes, self.zone)

    def is_late(self, moment: datetime) -> bool:
        return moment >= late_from(self.due, self.zone)

    def days_late(self, moment: datetime) -> int:
        """The calendar days begun since the due date: the days of extension that would make the work on time."""
        if not self.is_late(moment):
            return 0
        days = max(1, (moment.astimezone(ZoneInfo(self.zone)).date() - self.due.date()).days - 1)
        while moment >= late_from(self.due + timedelta(days=days), self.zone):
            days += 1
        return days


def terms_of(
    assignment: Assignment,
    zone: str,
    section: str = "",
    extended_due: datetime | None = None,
    allowance: Allowance | None = None,
) -> Terms:
    """An extension never shortens the time, and nothing closes before it is due."""
    opens, due, closes, attempts = assignment.opens, assignment.due, assignment.closes, assignment.attempts
    if dates := assignment.section_dates.get(section):
        opens, due, closes = dates.opens or opens, dates.due, dates.closes or closes
    if allowance:
        opens = allowance.opens or opens
        closes = closes and max(closes, allowance.closes or closes)
        attempts = attempts and attempts + allowance.extra_attempts
    own_due = max(due, extended_due or due)
    return Terms(zone, own_due, opens, closes and max(closes, own_due), attempts, is_extended=own_due > due)
