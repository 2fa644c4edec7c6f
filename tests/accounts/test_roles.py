from urllib.parse import urlsplit

import pytest
from sqlalchemy import select

from course_app.accounts.links import first_instructor_link
from course_app.accounts.models import User
from course_app.platform.storage.database import db
from tests.fixtures.site import PASSWORD, sign_in, who_is

pytestmark = pytest.mark.usefixtures("app_context")


@pytest.mark.parametrize(("password", "is_same_account"), [(PASSWORD, True), ("another password", False)])
def test_the_setup_link_promotes_an_account_only_for_someone_who_knows_its_password(
    client, learner, password, is_same_account
):
    link = urlsplit(first_instructor_link("http://localhost")).path
    client.post(link, data={"email": learner.email, "name": "Ada", "password": password})
    client.post("/sign-out")
    sign_in(client, learner.email, password)
    user = db.get(User, who_is(client))
    assert (user.is_instructor, user.is_operator, user.id == learner.id) == (True, True, is_same_account)


def test_an_instructor_who_reuses_their_learners_password_still_signs_in_as_the_instructor(in_process, client, learner):
    link = in_process("user", "add", learner.email, "--instructor").stdout.strip()
    client.post(urlsplit(link).path, data={"password": PASSWORD})
    client.post("/sign-out")
    sign_in(client, learner.email)
    assert db.get(User, who_is(client)).is_instructor


def test_the_first_instructor_is_an_operator_and_later_ones_only_if_asked(in_process):
    for number, options in enumerate([[], ["--instructor"], ["--instructor"], ["--operator"]]):
        in_process("user", "add", f"user{number}@example.test", *options)
    roles = db.execute(select(User.is_instructor, User.is_operator).order_by(User.id)).all()
    assert roles == [(False, False), (True, True), (True, False), (True, True)]
