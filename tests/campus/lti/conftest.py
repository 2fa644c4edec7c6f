from tests.campus.lti.campus import campus  # noqa: F401
from tests.classes.school import class_of, course_folder, submit, taught  # noqa: F401
