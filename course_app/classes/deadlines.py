"""Due dates are wall-clock times in the class's zone, so "one more day" survives a clock change."""

from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from course_app.platform.forms.refusals import Refused
from course_app.platform.words import date_and_time, say

END_OF_DAY = time(23, 59)
YEARS = range(2000, 2200)
MAX_EXTRA_DAYS = 365


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def parse_zone(text: str) -> str:
    for name in zone_names():
        if name.casefold() == text.strip().replace(" ", "_").casefold():
            return name
    raise Refused(
        "time_zone",
        say("{text} is not a time zone. Use a name such as America/New_York or Europe/Berlin.", text=repr(text)),
    )


def parse_due(text: str, *, field: str = "due", usual_time: time = END_OF_DAY) -> datetime:
    """Read an ISO date with an optional time. A date alone means the end of that day, unless told otherwise."""
    day, _, clock = text.strip().replace("T", " ").partition(" ")
    try:
        due = datetime.combine(date.fromisoformat(day), time.fromisoformat(clock.strip()) if clock else usual_time)
    except ValueError:
        raise Refused(
            field, say("{text} is not a due date. Write it as 2027-11-06 or 2027-11-06 20:00.", text=repr(text))
        ) from None
    if due.tzinfo:
        raise Refused(
            field, say("Leave the offset out of {text}: due dates are in the class's time zone.", text=repr(text))
        )
    if due.year not in YEARS:
        raise Refused(field, say("Check the year in {text}.", text=repr(text)))
    return due.replace(second=0, microsecond=0)


def parse_window(opens: str, closes: str) -> tuple[datetime | None, datetime | None]:
    """Either may be empty. A date alone opens at the start of its day, and closes at the end."""
    start = parse_due(opens, field="opens", usual_time=time.min) if opens.strip() else None
    return start, parse_due(closes, field="closes") if closes.strip() else None


def check_order(opens: datetime | None, due: datetime, closes: datetime | None) -> None:
    if opens and opens > due:
        raise Refused("opens", say("An assignment cannot open after it is due."))
    if closes and closes < due:
        raise Refused("closes", say("An assignment cannot close before it is due."))


def add_days(due: datetime, days: int) -> datetime:
    if not 1 <= days <= MAX_EXTRA_DAYS:
        raise Refused("days", say("An extension is from 1 to {limit} days.", limit=MAX_EXTRA_DAYS))
    if (later := due + timedelta(days=days)).year not in YEARS:
        raise Refused("days", say("An extension must end before the year {year}.", year=str(YEARS.stop)))
    return later


def instant(due: datetime, zone: str) -> datetime:
    """Where a clock change repeats or skips the time, take the reading that favours the student."""
    return max(due.replace(tzinfo=ZoneInfo(zone), fold=fold).astimezone(UTC) for fold in (0, 1))


@lru_cache(maxsize=4096)
def late_from(due: datetime, zone: str) -> datetime:
    """The first late instant: work due at 23:59 is on time at 23:59:59."""
    return instant(due, zone) + timedelta(minutes=1)


@lru_cache(maxsize=4096)
def open_from(opens: datetime, zone: str) -> datetime:
    """Where a clock change repeats or skips the time, the earlier reading favours the student."""
    return min(opens.replace(tzinfo=ZoneInfo(zone), fold=fold).astimezone(UTC) for fold in (0, 1))


def format_time(moment: datetime, zone: str) -> str:
    """Write an instant, or a wall-clock due date, as the class's clocks show it."""
    local = (moment if moment.tzinfo else instant(moment, zone)).astimezone(ZoneInfo(zone))
    return date_and_time(local)
