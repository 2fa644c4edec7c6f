"""The class pages: the learner's side, and under it the instructor's."""

from flask import Flask
from werkzeug.routing import IntegerConverter

from course_app.accounts.addresses import address_chosen
from course_app.accounts.own_data import deleting_account
from course_app.classes import classrooms, coursework, deadlines
from course_app.classes.assignments import exercise_title
from course_app.classes.invitations import Address, invitation_link
from course_app.classes.joining import join_link, show_new_address
from course_app.classes.models import Status
from course_app.classes.pages import assignments, grades, learners, regrades, settings, students, teaching
from graders.report.quantities import count


class RowId(IntegerConverter):
    """A number that both databases can hold. Any other is a 404."""

    regex = "[0-9]{1,9}"


for pages in (students, assignments, grades, regrades, settings):
    pages.add_routes(teaching.blueprint)
learners.blueprint.register_blueprint(teaching.blueprint)
deleting_account.connect(classrooms.stop_teaching)
address_chosen.connect(show_new_address)


def register(app: Flask) -> None:
    app.url_map.converters["row"] = RowId
    for function in (
        coursework.own_gradebooks,
        coursework.unfinished_work,
        deadlines.zone_names,
        classrooms.classes_taught_alone,
    ):
        app.add_template_global(function)
    app.jinja_env.globals.update(Address=Address, Status=Status)
    for formatter in (deadlines.format_time, exercise_title, invitation_link, join_link):
        app.add_template_filter(formatter)
    app.add_template_filter(count, "counted")
    app.register_blueprint(learners.blueprint)
