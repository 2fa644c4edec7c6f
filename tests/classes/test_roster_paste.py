import io

import pytest

from course_app.classes.roster_paste import read_pasted
from tests.fixtures.forms import form_of

AL, ZOE = ("al@example.edu", "Al Ng"), ("zoe@example.edu", "Zoë Núñez")


@pytest.mark.parametrize("above", ["", "Name,Email\n"])
@pytest.mark.parametrize(
    "text",
    [
        "Al Ng\tal@example.edu\r\nZoë Núñez\tzoe@example.edu\r\n",
        "al@example.edu\tAl Ng\nzoe@example.edu\tZoë Núñez",
        "1001\tAl\tNg\tal@example.edu\n1002\tZoë\tNúñez\tzoe@example.edu",
        "Al Ng, al@example.edu\n\nZoë Núñez\tzoe@example.edu",
        "Al Ng;al@example.edu\nZoë Núñez zoe@example.edu",
        'Al Ng <al@example.edu>,\n"Zoë Núñez" <zoe@example.edu>',
        "Surname\tFirst name\tEmail\tCity\nNg\tAl\tal@example.edu\tRome\nNúñez\tZoë\tzoe@example.edu\tOslo",
        "Name\tOsoite\tLab @ home\nAl Ng\tal@example.edu\tgood\nZoë Núñez\tzoe@example.edu\tfair",
        "#1,#al,Al,Ng,al@example.edu,#\n#2,#zn,Zoë,Núñez,#zoe@example.edu,#",
        "Email,Name\nal@example.edu\tAl Ng\nzoe@example.edu\tZoë Núñez",
    ],
)
def test_rows_are_read_in_any_shape_that_people_paste(above, text):
    assert [(row.email, row.name, row.error) for row in read_pasted(above + text)] == [(*AL, ""), (*ZOE, "")]


def test_bare_addresses_need_no_name_and_bad_rows_are_named_by_line():
    rows = read_pasted("Name,Email\nal@example.edu\nIsmail Khan\na@example.edu, b@example.edu")
    assert [(row.line, row.email, bool(row.error)) for row in rows] == [(2, AL[0], False), (3, "", True), (4, "", True)]


def test_a_first_row_without_an_address_is_not_taken_for_headings():
    assert [(row.name, bool(row.error)) for row in read_pasted("Ismail Khan\t\nAl Ng\tal@example.edu")] == [
        ("Ismail Khan", True),
        ("Al Ng", False),
    ]


def test_pasted_rows_are_previewed_and_imported(taught):
    preview = form_of(taught.get("/roster")).send(taught.client, typed="Al Ng\tal@example.edu")
    form_of(preview, "/import").send(taught.client)
    assert [(student.email, student.name) for student in taught.students()] == [AL]


@pytest.mark.parametrize("as_file", [False, True])
def test_the_preview_asks_for_the_domain_of_logins_and_keeps_the_roster_meanwhile(taught, as_file):
    text = "Student,SIS Login ID\nAl Ng,al\n"
    page = taught.post("/roster", **{"file": (io.BytesIO(text.encode()), "a.csv")} if as_file else {"typed": text})
    refused = form_of(page, "/domain").send(taught.client, domain="al@example.edu")
    assert (refused.status_code, "Enter the domain alone" in refused.text) == (422, True)
    form_of(form_of(refused, "/domain").send(taught.client, domain=" @Example.edu"), "/import").send(taught.client)
    assert [(student.email, student.name) for student in taught.students()] == [AL]
