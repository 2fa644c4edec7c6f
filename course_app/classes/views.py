"""The class pages: the learner's side, and under it the instructor's."""

from flask import Flask
from werkzeug.routing import IntegerConverter

from course_app.accounts.addresses import address_chosen
from course_app.accounts.own_data import deleting_account
from course_app.classes import access, classrooms, comments, coursework, deadlines, places, sections
from course_app.classes.assignments import exercise_title, lesson_title
from course_app.classes.classroom_models import Role, Status
from course_app.classes.entries import plain_number, points_input
from course_app.classes.grades.formula import to_hundredths
from course_app.classes.grades.models import Cause
from course_app.classes.invitations import Address, invitation_link
from course_app.classes.joining import join_link, show_new_address
from course_app.classes.pages import (
    adjustments,
    assignments,
    grades,
    learners,
    own_work,
    regrades,
    settings,
    students,
    teaching,
    work,
)
from course_app.course.current import restrict_readers
from course_app.grading.intake import submission_stored
from course_app.grading.languages import asking_assigned_languages
from course_app.workbench.api import showing_solutions


class RowId(IntegerConverter):
    """A number that both databases can hold. Any other is a 404."""

    regex = "[0-9]{1,9}"


for pages in (students, assignments, adjustments, grades, work, regrades, settings):
    pages.add_routes(teaching.blueprint)
own_work.add_routes(learners.blueprint)
learners.blueprint.register_blueprint(teaching.blueprint)
deleting_account.connect(classrooms.stop_teaching)
address_chosen.connect(show_new_address)
submission_stored.connect(access.admit_submission)
asking_assigned_languages.connect(access.assigned_languages)
showing_solutions.connect(access.withhold_solutions)


def register(app: Flask) -> None:
    app.url_map.converters["row"] = RowId
    restrict_readers(app, access.restrictions_of_reader)
    for function in (
        coursework.own_grades,
        comments.latest_comments,
        places.student_view,
        sections.sections_of,
        coursework.unfinished_work,
        deadlines.zone_names,
        points_input,
        classrooms.classes_taught_alone,
    ):
        app.add_template_global(function)
    app.jinja_env.globals.update(Address=Address, Cause=Cause, Role=Role, Status=Status)
    for formatter in (deadlines.format_time, exercise_title, lesson_title, invitation_link, join_link):
        app.add_template_filter(formatter)
    app.add_template_filter(lambda value: plain_number(to_hundredths(value)), "figure")
    app.register_blueprint(learners.blueprint)
