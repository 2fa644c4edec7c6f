import io
import zipfile

import pytest
import xlsxwriter

from course_app.classes.roster_file import decode_roster, read_roster
from course_app.platform.forms.refusals import Refused

STUDENTS = {"B2": ["Networks"], "B4": ["Student ID", "Full\nname", "Osoite"], "B5": [1042, "Zoë", "zoe@example.edu"]}


def workbook(**sheets):
    """Each sheet gives its rows by their first cell. One whose name begins with _ is hidden."""
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name.startswith("_"):
                sheet.hide()
            for start, cells in rows.items():
                sheet.write_row(start, cells)
    return file.getvalue()


def with_a_huge_text():
    """It is under 1 MB, and unpacks to more than the reader may allocate."""
    source = zipfile.ZipFile(io.BytesIO(workbook(Class=STUDENTS)))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            with target.open(name, "w") as part:
                before, found, after = source.read(name).partition(b"Networks")
                part.writelines([before, *[b"x" * 2**20] * (300 if found else 0), after])
    return file.getvalue()


def test_the_one_visible_sheet_of_students_is_read_with_its_row_numbers():
    data = workbook(Notes={"A1": ["Ask", "prof@example.edu"]}, Empty={}, _Old=STUDENTS, Class=STUDENTS)
    [row] = read_roster(decode_roster(data))
    assert (row.line, row.email, row.name, row.sis_id) == (5, "zoe@example.edu", "Zoë", "1042")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: workbook(Monday=STUDENTS, Friday=STUDENTS), "'Monday' and 'Friday' each hold students"),
        (lambda: workbook(Class={}), "No column holds email addresses"),
        (lambda: workbook(Class=STUDENTS)[:-200], "damaged"),
        (lambda: workbook(Class=STUDENTS | {"XFD1048576": [1]}), "far from the others"),
        (lambda: workbook(Class={"XFD1048576": [1]}), "far from the others"),
        (lambda: workbook(Class=STUDENTS | {"ZZ100000": [1]}), "far from the others"),  # calamine aborts on this one.
        (with_a_huge_text, "too large"),
    ],
)
def test_a_workbook_that_cannot_be_used_is_refused_with_the_cause(make, cause):
    with pytest.raises(Refused, match=cause):
        decode_roster(make())


def test_the_command_imports_a_workbook_of_logins_once_it_has_their_domain(in_process, taught, tmp_path):
    (file := tmp_path / "class.xlsx").write_bytes(workbook(Class={"A1": ["Name", "Username"], "A2": ["Al", 1042]}))

    refused = in_process("roster", "import", "Networks", file)
    assert (refused.returncode, "--domain example.edu" in refused.stderr) == (2, True)
    assert in_process("roster", "import", "Networks", file, "--domain", "example.edu").returncode == 0
    assert [student.email for student in taught.students()] == ["1042@example.edu"]
