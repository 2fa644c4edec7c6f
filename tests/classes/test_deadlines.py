from datetime import UTC, datetime

import pytest

from course_app.classes.deadlines import format_time, late_from, parse_due, parse_zone
from course_app.platform.forms.refusals import Refused

NEW_YORK = "America/New_York"


@pytest.mark.parametrize(
    ("due", "first_late"),
    [
        ("2027-07-01 20:00", datetime(2027, 7, 2, 0, 1, tzinfo=UTC)),
        ("2027-01-01T20:00", datetime(2027, 1, 2, 1, 1, tzinfo=UTC)),
        ("2027-01-01", datetime(2027, 1, 2, 5, 0, tzinfo=UTC)),
        ("2027-11-07 01:30", datetime(2027, 11, 7, 6, 31, tzinfo=UTC)),  # happens twice
        ("2027-03-14 02:30", datetime(2027, 3, 14, 7, 31, tzinfo=UTC)),  # never happens
    ],
)
def test_work_is_late_once_the_due_minute_has_passed_on_the_classes_clocks(due, first_late):
    assert late_from(parse_due(due), NEW_YORK) == first_late


@pytest.mark.parametrize(
    "text", ["", "06/11/2027", "2027-02-30", "2027-11-06 25:00", "2027-11-06 20:00Z", "0027-11-06"]
)
def test_a_date_that_could_be_misread_is_refused(text):
    with pytest.raises(Refused):
        parse_due(text)


def test_times_are_shown_with_their_zone():
    assert format_time(parse_due("2027-11-06 20:00"), NEW_YORK) == "Sat 6 Nov 2027, 20:00 EDT"
    assert format_time(datetime(2027, 11, 8, 0, 30, tzinfo=UTC), NEW_YORK) == "Sun 7 Nov 2027, 19:30 EST"


def test_zones_are_known_names_in_any_case():
    assert parse_zone(" america/new york") == NEW_YORK
    with pytest.raises(Refused, match="not a time zone"):
        parse_zone("../etc/passwd")
