import csv
import io

import pytest

from course_app.platform.spreadsheet import csv_file, csv_text


def cells(text, delimiter=","):
    return [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) for cell in row]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", "  =1", "\tx", "\rx", "\uff1d1+1"])
def test_text_that_would_run_is_marked_as_text(text):
    assert cells(csv_text([[text]])) == ["'" + text]


@pytest.mark.parametrize("text", ["Ann;=1+1", "Ann\n=1+1", 'Ann;"=1+1'])
def test_nothing_runs_where_excel_splits_on_semicolons(text):
    assert not any(cell.lstrip('"').startswith("=") for cell in cells(csv_text([["id", text]]), ";"))


def test_names_and_numbers_are_left_alone():
    row = ["Núñez, Zoë", 'Jean-Luc "JL"', "a+b@example.org", -1.5, None]
    assert cells(csv_text([row])) == ["Núñez, Zoë", 'Jean-Luc "JL"', "a+b@example.org", "-1.5", ""]


def test_a_file_tells_excel_its_encoding():
    assert csv_file([["Zoë", 1]]) == b"\xef\xbb\xbfZo\xc3\xab,1\r\n"
