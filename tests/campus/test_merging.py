from datetime import datetime

import pytest
from sqlalchemy import UniqueConstraint, select

from course_app.accounts.models import User
from course_app.campus.identities.collisions import RULES
from course_app.campus.identities.merging import columns_naming_users, merge_accounts
from course_app.campus.identities.models import Identity
from course_app.classes.classroom_models import Student
from course_app.classes.classrooms import create_class
from course_app.classes.models import Assignment, Extension
from course_app.grading.models import Progress, Submission
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.storage.schema import all_tables
from course_app.workbench.models import Draft, Snapshot
from tests.fixtures.site import on_both_databases

pytestmark = pytest.mark.usefixtures("app_context")


def unique_keys(table):
    constraints = [each for each in table.constraints if isinstance(each, UniqueConstraint)]
    return [table.primary_key, *constraints, *(index for index in table.indexes if index.unique)]


def test_every_table_in_which_two_accounts_can_collide_has_a_rule():
    colliding = {
        column.table.name
        for column in columns_naming_users()
        if any(column.name in key.columns for key in unique_keys(column.table))
    }
    assert colliding == {model.__tablename__ for model in RULES}


def test_a_merge_knows_every_column_that_names_a_user():
    columns = [column for table in all_tables().tables.values() for column in table.columns]
    suspects = {str(column) for column in columns if column.name.endswith(("user_id", "_by", "account_id"))}
    assert suspects - set(map(str, columns_naming_users())) == {"extensions.brought_by"}  # See classes/merging.py.


@on_both_databases
def test_the_work_of_both_accounts_stays(learner, make_user, instructor):
    other = make_user(password_hash=None)
    classroom = create_class("Networks", "UTC", [instructor])
    week = Assignment(class_id=classroom.id, title="Week 1", due=datetime(2027, 1, 1), exercises=["first-request"])
    db.add(week)
    for user, status, day in ((learner, "failed", 9), (other, "passed", 5)):
        work = {"user_id": user.id, "exercise": "first-request", "code": status}
        place = Student(class_id=classroom.id, email=user.email, name="Ada", is_listed=user is other, user_id=user.id)
        db.add_all([place, Submission(**work, idempotency_key="same", status=status), Draft(**work, version=3)])
        db.flush()
        db.add(Extension(assignment_id=week.id, student_id=place.id, due=datetime(2027, 1, day)))
    db.commit()

    assert merge_accounts(other, learner).id == learner.id
    db.commit()

    def rows(*columns):
        return sorted(map(tuple, db.execute(select(*columns))))

    assert db.get(User, other.id) is None
    assert rows(Submission.user_id, Submission.code) == [(learner.id, "failed"), (learner.id, "passed")]
    assert rows(Progress.user_id, Progress.attempts, Progress.passed_at.is_not(None)) == [(learner.id, 2, True)]
    assert rows(Draft.user_id, Draft.code, Draft.version > 3) == [(learner.id, "passed", True)]
    assert rows(Snapshot.user_id, Snapshot.code) == [(learner.id, "failed")]
    assert rows(Student.user_id, Student.is_listed) == [(learner.id, True)]
    assert rows(Extension.due) == [(datetime(2027, 1, 9),)]


def test_an_instructor_does_not_come_to_hold_an_address_that_someone_typed(learner, instructor):
    assert merge_accounts(learner, instructor).email == instructor.email


def test_two_people_of_one_school_are_not_merged(learner, make_user):
    other = make_user()
    db.add_all(Identity(issuer="https://lms.test", subject=user.email, user_id=user.id) for user in (learner, other))
    with pytest.raises(Refused, match="two different people"):
        merge_accounts(learner, other)
