import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_app.classes.roster_file import MAX_BYTES, MAX_ROWS, decode_roster, read_roster
from course_app.platform.forms.refusals import Refused

ZOE, WEI = "zoe@example.edu", "wei@example.edu"
BOTH = [(ZOE, "Zoë Núñez"), (WEI, "伟 王")]
SAVED_AS = {
    "excel": f"\ufeffName,Email\r\nZoë Núñez,{ZOE}\r\n伟 王,{WEI}\r\n",
    "semicolons": f'sep=;\r\nE-MAIL;NAME\r\n"{ZOE}";"Zoë Núñez"\r\n{WEI};伟 王',
    "pasted cells": f"Email address\tFull name\n{ZOE}\tZoë Núñez\n{WEI}\t伟 王\n",
    "old mac": f"name,email\rZoë Núñez,{ZOE}\r伟 王,{WEI}\r",
    "titles and gaps": (
        f"Email list,,\nEmail,prof@example.edu,\n,,\n,Name,Email\n,Zoë Núñez,{ZOE}\n\n,,\n,伟 王,{WEI}\n,,\n"
    ),
    "padded": f" Name , Email \n Zoe\u0308\u00a0 Núñez , {ZOE.upper()}\u200b\n伟 王, mailto:{WEI}\n",
    "from a mail program": f"Name,Email\nZoë Núñez,Zo <{ZOE}>\n,伟 王 <{WEI}>\n",
    "printed in pages": f"Name,Email\nZoë Núñez,{ZOE}\nName,Email\n伟 王,{WEI}\n",
    "summed up": f"Name,Email,Score\nZoë Núñez,{ZOE},1\n伟 王,{WEI},2\nTotal,,3\n",
    "one row a section": f"Name,Email,Section\nZoë Núñez,{ZOE},A\nZoë Núñez,{ZOE},B\n伟 王,{WEI},A\n",
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Email etiquette (17)\n,,,,,Manual Posting\n"
        f'    Points Possible,,,,,10\nZoë Núñez,1,11,{ZOE},A,9\n伟 王,2,12,{WEI},A,\n"Student, Test",3,,9f2c,A,\n'
    ),
    "moodle": f'"First name","Last name","ID number","Email address",Groups\nZoë,Núñez,1,{ZOE},\n伟,王,2,{WEI},\n',
    "blackboard": f'"Last Name","First Name","Username","Student ID"\n"Núñez","Zoë","{ZOE}","1"\n王,伟,{WEI},2\n',
    "google classroom": (
        f"Last Name,First Name,Email Address,Quiz\nDate,,,1 May\nPoints,,,10\nNúñez,Zoë,{ZOE},9\n王,伟,{WEI},\n"
    ),
    "german": f"Name;Vorname;E-Mail-Adresse\nNúñez;Zoë;{ZOE}\n王;伟;{WEI}\n",
    "chinese": f"2027 秋季名单\n教师,prof@example.edu\n学号,姓名,电子邮箱\n1,Zoë Núñez,{ZOE}\n2,伟 王,{WEI}\n",
    "unknown headings": f"Orodha\nMwalimu;prof@example.edu\nNa.;Jina;Barua pepe\n1;Zoë Núñez;{ZOE}\n2;伟 王;{WEI}\n",
    "with a teacher on each row": f"Name,Mwalimu,Anwani\nZoë Núñez,p@example.edu,{ZOE}\n伟 王,p@example.edu,{WEI}\n",
    "logins beside addresses": f"Username,Name,Sähköposti\nzn,Zoë Núñez,{ZOE}\nww,伟 王,{WEI}\n",
    "no headings": f"1;Zoë Núñez;{ZOE}\n2;伟 王;{WEI}\n",
    "an @ in titles": (
        "Student,SIS Login ID,Lab @ home (1),Quiz@9.30 (2),help@example.edu\n    Points Possible,,1,1,1\n"
        f"Zoë Núñez,{ZOE},1,,\n伟 王,{WEI},,,\n"
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
        f"#01,#{ZOE},Núñez,Zoë,#\n#02,#{WEI},王,伟,#\n#D,#demo-7,ZZStudent,ZZDemo,#\n"
    ),
    "marked as text": f'Name,Email\nZoë Núñez,\'{ZOE}\n伟 王,="{WEI}"\n',
    "with parents": f"Parent email,Name,School email\nma@example.org,Zoë Núñez,{ZOE}\npa@example.org,伟 王,{WEI}\n",
}


def read(text):
    return read_roster(decode_roster(text.encode()))


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_every_usual_way_of_saving_gives_the_same_students(text):
    assert [(row.email, row.name, row.error) for row in read(text)] == [(*student, "") for student in BOTH]


def test_two_addresses_in_one_cell_are_not_taken_for_one():
    [row] = read(f"Name,Email\nZoë,Zoë <{ZOE}> Wei <{WEI}>\n")
    assert "not an email address" in row.error


def test_a_word_processors_apostrophe_gives_the_address_that_its_owner_types():
    assert read("Email\no\u2019neil@example.edu\n")[0].email == "o'neil@example.edu"


@pytest.mark.parametrize("headings", ["", "Jina,Barua pepe,Aina\n"])
def test_a_student_without_an_address_is_never_taken_for_the_headings(headings):
    rows = read(f"{headings}Zoë,{ZOE},Student\nIsmail,no mail,Student\n伟,{WEI},Student\n")
    assert [(row.name, bool(row.error)) for row in rows] == [("Zoë", False), ("Ismail", True), ("伟", False)]


def test_a_domain_completes_logins_and_ids_lose_their_marks():
    text = f"OrgDefinedId,Username,Email,Notes\n#007,#ZNunez,,\n#008,#{WEI},,\n#009,#al,,ma@example.org\n"
    assert [row.needs_domain for row in read(text)] == [True, False, True]
    assert [(row.email, row.sis_id, row.login) for row in read_roster(text, "example.edu")[:2]] == [
        ("znunez@example.edu", "007", "ZNunez"),
        (WEI, "008", WEI),
    ]


def test_a_domain_does_not_complete_a_mistyped_address():
    assert "not an email" in read_roster(f"Email\n{ZOE}\nbo.example.edu\n", "example.edu")[1].error


def test_names_are_optional():
    assert [(row.email, row.name) for row in read(f"Email\n{ZOE}\n")] == [(ZOE, "")]


def test_each_bad_row_is_named_by_its_line_and_spares_the_others():
    rows = read(
        f'Name,Email\n"Zoë\nNúñez",{ZOE}\nIsmail,\nBo,bo.example.edu\nNg, Al,al@example.edu\n'
        f"Eve,{ZOE}\n{'x' * 101},x@example.edu\n伟 王,{WEI}\n"
    )
    assert [(row.email, row.name) for row in rows if not row.error] == BOTH
    errors = {row.line: row.error for row in rows if row.error}
    causes = {4: "No email", 5: "not an email", 6: "More cells", 7: "Line 2 has this address", 8: "100 characters"}
    assert errors.keys() == causes.keys()
    assert all(causes[line] in error for line, error in errors.items())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (f"Name,Email\nZoë,{ZOE}".encode("cp1252"), "CSV UTF-8"),
        (f"Name,Email\nZoë,{ZOE}".encode("utf-16"), "CSV UTF-8"),
        (f"Name,Email\nZoe,{ZOE}".encode("utf-16-le"), "CSV UTF-8"),
        (b"PK\x03\x04\x14\x00\x06\x00\xb5U", "CSV UTF-8"),
        (b"", "No column holds email addresses"),
        (b"Name,Mark\nZoe,9", "No column holds email addresses"),
        (f"Name,Parent email\nZoe,{ZOE}".encode(), "No column holds email addresses"),
        (f"Name,Kazini,Nyumbani\nZoe,{ZOE},{WEI}".encode(), "'Kazini' and 'Nyumbani'"),
        (b"Name,Email\n,\n", "no students"),
        (f"Work email,Home email\n{ZOE},{WEI}".encode(), "'Work email' and 'Home email'"),
        (f'Name,Email\n"Zoe,{ZOE}\nWei,{WEI}\n'.encode(), "Line 2 has a stray quotation mark"),
        (b"x" * (MAX_BYTES + 1), "over 2 MB"),
        (b"Email\n" + b"a@b.c\n" * (MAX_ROWS + 1), "over 10,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_the_cause(data, cause):
    with pytest.raises(Refused, match=cause):
        read_roster(decode_roster(data))


@given(st.lists(st.text("aZñ王,;|\"'=", min_size=1, max_size=9), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_name_that_a_spreadsheet_writes_is_read_back(names, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(
        [("Name", "Email"), *((name, f"s{number}@example.edu") for number, name in enumerate(names))]
    )
    assert [row.name for row in read(file.getvalue())] == names


@given(st.lists(st.sampled_from(["Email", "Name", "a@b.c", ",", ";", '"', "\n", "\r", " ", "\0", "\x1b", "é"])))
def test_no_text_crashes_the_reader_or_yields_a_bad_address(pieces):
    with suppress(Refused):
        assert all(row.error or row.email.count("@") == 1 for row in read("".join(pieces)))
