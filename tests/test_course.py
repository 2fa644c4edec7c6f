"""The proof of `retrylab check` on the bundled course: a test for each lesson and each exercise."""

import pytest

from course_app.authoring.checking import prove
from course_app.authoring.translation_proof import translation_problems
from course_app.course.loading import load_course
from course_app.platform.settings import BUNDLED_COURSE

COURSE = load_course(BUNDLED_COURSE)


def assert_none(problems):
    assert not problems, "\n".join(map(str, problems))


def test_every_file_is_well_formed_and_every_link_resolves():
    assert_none(COURSE.problems)


@pytest.mark.parametrize("lesson_id", COURSE.lessons)
def test_snippets_print_what_the_lesson_shows(grader, lesson_id):
    assert_none(prove(grader, COURSE.lessons[lesson_id]))


@pytest.mark.usefixtures("only_named_checks")
@pytest.mark.parametrize("exercise_id", COURSE.exercises)
def test_the_starter_fails_right_answers_pass_and_each_mistake_gets_its_message(grader, exercise_id):
    assert_none(prove(grader, COURSE.exercises[exercise_id]))


def test_every_translation_fits_its_original():
    assert_none(list(translation_problems(COURSE)))
