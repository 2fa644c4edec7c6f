import uuid

import pytest

from tests.classes.school import class_of, taught  # noqa: F401
from tests.go.small_course import RIGHT, write_course
from tests.grading.queue.fixtures import api, api_for, prompt_worker, worker  # noqa: F401


@pytest.fixture(scope="session")
def course_folder(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def submit_go(api):  # noqa: F811
    def submit_go(code=RIGHT, key=None, **fields):
        body = {"exercise": "stock", "code": code, "language": "go"} | fields
        return api.post("submissions", key or uuid.uuid4().hex, json=body)

    return submit_go
