"""What spreadsheets and LMS exports call the columns of a roster. Where a file has several of a kind, the first wins.

A column of addresses is found under any heading. Its headings here only settle which of several holds the student's.
"""

import re
import unicodedata


def heading_key(heading: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading).casefold()))


def _keys(*headings: str) -> tuple[str, ...]:
    return tuple(heading_key(heading) for group in headings for heading in group.split(","))


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(_keys(words)))


EMAIL = _keys("email, email address, student email, student email address, primary email, mail")
# These two are parts of headings, such as "Campus e-mail", "E-Mail-Adresse" and "Parent's email".
OTHER_EMAIL = _any_of("mail, correo, courriel, почт, пошт, 邮箱, 邮件, 郵件, メール, 메일")
NOT_STUDENT = _any_of(
    "parent, guardian, teacher, instructor, adviser, advisor, tutor, Eltern, Lehrer, Dozent, enseignant, profesor, "
    "padres, родител, преподавател, 家长, 教师, 导师, 保護者"
)
# The grade exports of Canvas, Blackboard and Brightspace may have logins and no addresses.
LOGIN = _keys(
    "SIS login ID, login ID, login, username, NetID, Benutzername, Anmeldename, nom d'utilisateur, identifiant",
    "nombre de usuario, usuario, nome de usuário, nome utente, gebruikersnaam, логин, имя пользователя, 用户名",
    "ユーザ名, ユーザー名",
)
FULL_NAME = _keys(
    "full name, student name, name, display name, student, sortable name, nombre completo, nom complet, nom, nombre",
    "nome completo, nome, naam, namn, navn, nimi, imię i nazwisko, ad soyad, adı soyadı, họ và tên, họ tên, ФИО, ПІБ",
    "студент, ονοματεπώνυμο, 姓名, 学生姓名, 氏名, 名前, 이름, 성명, الاسم, שם מלא, नाम",
)
FIRST_NAME = _keys(
    "first name, given name, given names, forename, first, Vorname, prénom, nombre, nome, voornaam, förnamn, fornavn",
    "etunimi, imię, jméno, ad, adı, имя, ім'я, όνομα, 名, 名字, שם פרטי",
)
LAST_NAME = _keys(
    "last name, surname, family name, last, Nachname, nom de famille, apellidos, apellido, sobrenome, cognome",
    "achternaam, efternamn, etternavn, efternavn, sukunimi, nazwisko, příjmení, soyad, soyadı, фамилия, прізвище",
    "επώνυμο, 姓, 姓氏, שם משפחה",
)
# The columns that are kept beside name and address, by the attribute of `Student` that holds each.
DETAILS = {
    "section": _keys("section, sections, section name, group, groups, Gruppe, groupe, grupo, группа, 班级"),
    "lms_id": _keys("ID, Canvas user ID, Canvas ID, LMS ID"),
    "sis_id": _keys("SIS user ID, SIS ID, student ID, ID number, student number, OrgDefinedId, Matrikelnummer, 学号"),
    "login": LOGIN,
}
