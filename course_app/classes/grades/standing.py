"""A grade in brief, as the gradebook shows it."""

from dataclasses import dataclass

from course_app.classes.models import Assignment
from course_app.classes.terms import Terms
from course_app.platform.storage.database import utc_now


@dataclass(slots=True)
class Standing:
    """One student on one assignment."""

    assignment: Assignment
    terms: Terms
    points: float
    on_time: int  # how many of its exercises and lessons were finished by the due date
    late: int

    @property
    def passed(self) -> int:
        return self.on_time + self.late

    @property
    def remaining(self) -> int:
        return self.assignment.size - self.passed

    @property
    def is_finished(self) -> bool:
        return not self.remaining

    @property
    def has_opened(self) -> bool:
        return self.terms.has_opened(utc_now())

    @property
    def is_past_due(self) -> bool:
        return self.terms.is_late(utc_now())

    @property
    def has_closed(self) -> bool:
        return self.terms.has_closed(utc_now())
