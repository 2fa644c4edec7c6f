"""Telling the LMS about grades, from whichever process changes them."""

from course_app.campus.lti.scores import post_changed_scores
from course_app.classes.grades.updates import grades_changed

grades_changed.connect(post_changed_scores)
