"""Give grades: points, windows, sections, assistants, overrides, comments and the log of changes"""

from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _add_columns()
    _create_tables()
    op.execute(
        """
        INSERT INTO kept_scores (class_id, submission_id, status, score)
        SELECT kept.class_id, submissions.id, 'passed', 1 FROM kept_passes AS kept
        JOIN submissions ON submissions.user_id = kept.user_id AND submissions.exercise = kept.exercise
            AND submissions.created_at = kept.passed_at
        """
    )
    _grade_existing_assignments()


def _add_columns() -> None:
    """The defaults give an existing assignment its old meaning: a pass counts, late or not, and opens the solutions."""
    for table, name, kind, default in (
        ("teachers", "role", sa.String(), "instructor"),
        ("students", "section", sa.String(), ""),
        ("students", "lms_id", sa.String(), ""),
        ("students", "sis_id", sa.String(), ""),
        ("students", "login", sa.String(), ""),
        ("assignments", "points", sa.JSON(), "{}"),
        ("assignments", "is_all_or_nothing", sa.Boolean(), sa.true()),
        ("assignments", "late_penalty", sa.Double(), "0"),
        ("assignments", "is_penalty_daily", sa.Boolean(), sa.false()),
        ("assignments", "opens", sa.DateTime(), None),
        ("assignments", "closes", sa.DateTime(), None),
        ("assignments", "attempts", sa.Integer(), None),
        ("assignments", "has_hints", sa.Boolean(), sa.true()),
        ("assignments", "has_tutor", sa.Boolean(), sa.true()),
        ("assignments", "withholds_solutions", sa.Boolean(), sa.false()),
    ):
        op.add_column(table, sa.Column(name, kind, nullable=default is None, server_default=default))


def _create_tables() -> None:
    def required(**kinds: Any) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]

    def link(name: str, table: str, **options: Any) -> sa.Column[int]:
        return sa.Column(name, sa.Integer(), sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)

    def create_numbered(table: str, *columns: sa.Column[Any]) -> None:
        op.create_table(table, sa.Column("id", sa.Integer(), primary_key=True), *columns, sqlite_autoincrement=True)

    def about_student() -> list[sa.Column[int]]:
        return [link("student_id", "students", index=True), link("user_id", "users", index=True)]

    def window() -> list[sa.Column[datetime]]:
        return [sa.Column("opens", sa.DateTime()), sa.Column("closes", sa.DateTime())]

    op.create_table(
        "assigned_lessons",
        link("assignment_id", "assignments", primary_key=True),
        sa.Column("lesson", sa.String(), primary_key=True),
        *required(points=sa.Double, quizzes=sa.JSON),
    )
    op.create_table(
        "section_dates",
        link("assignment_id", "assignments", primary_key=True),
        sa.Column("section", sa.String(), primary_key=True),
        *required(due=sa.DateTime),
        *window(),
    )
    op.create_table(
        "grades",
        link("student_id", "students", primary_key=True),
        link("assignment_id", "assignments", primary_key=True, index=True),
        *required(points=sa.Double, on_time=sa.Integer, late=sa.Integer),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "kept_scores",
        link("class_id", "classes", primary_key=True),
        link("submission_id", "submissions", primary_key=True, index=True),
        *required(status=sa.String, score=sa.Double),
    )
    create_numbered(
        "allowances",
        *about_student(),
        link("assignment_id", "assignments", nullable=False, index=True),
        *window(),
        *required(extra_attempts=sa.Integer),
    )
    create_numbered(
        "overrides",
        *about_student(),
        link("assignment_id", "assignments", nullable=False, index=True),
        sa.Column("exercise", sa.String()),
        *required(points=sa.Double, reason=sa.String, author=sa.String, created_at=sa.DateTime),
    )
    create_numbered(
        "grade_changes",
        *about_student(),
        link("class_id", "classes", nullable=False, index=True),
        *required(title=sa.String, before=sa.Double, after=sa.Double, cause=sa.String, reason=sa.String),
        *required(author=sa.String, created_at=sa.DateTime),
    )
    create_numbered(
        "comments",
        link("class_id", "classes", nullable=False, index=True),
        link("submission_id", "submissions", nullable=False, index=True),
        sa.Column("line", sa.Integer()),
        *required(text=sa.String, author=sa.String, is_from_staff=sa.Boolean, created_at=sa.DateTime),
    )


_ASSIGNMENTS = sa.text(
    "SELECT a.id, a.class_id, a.due, a.exercises, c.time_zone FROM assignments a JOIN classes c ON c.id = a.class_id"
).columns(due=sa.DateTime, exercises=sa.JSON)
_PASSES = sa.text(
    """
    SELECT students.id, extensions.due, min(submissions.created_at) AS passed_at FROM students
    JOIN submissions ON submissions.user_id = students.user_id AND submissions.exercise = :exercise
    LEFT JOIN kept_scores AS kept ON kept.submission_id = submissions.id AND kept.class_id = students.class_id
    LEFT JOIN extensions ON extensions.student_id = students.id AND extensions.assignment_id = :assignment
    WHERE students.class_id = :class AND coalesce(kept.status, submissions.status) = 'passed'
    GROUP BY students.id, extensions.due
    """
).columns(due=sa.DateTime, passed_at=sa.DateTime)


def _grade_existing_assignments() -> None:
    """Each exercise is worth one point, so a student's points are the passes that the gradebook already counted."""
    connection = op.get_bind()
    set_points = sa.text("UPDATE assignments SET points = :points WHERE id = :id")
    set_points = set_points.bindparams(sa.bindparam("points", type_=sa.JSON))
    add_grade = sa.text(
        "INSERT INTO grades (student_id, assignment_id, points, on_time, late)"
        " VALUES (:student, :assignment, :points, :on_time, :late)"
    )
    for assignment, class_id, due, exercises, zone in connection.execute(_ASSIGNMENTS).all():
        connection.execute(set_points, {"id": assignment, "points": dict.fromkeys(exercises, 1.0)})
        passed, late = Counter[int](), Counter[int]()
        for exercise in exercises:
            wanted = {"exercise": exercise, "assignment": assignment, "class": class_id}
            for student, extended, passed_at in connection.execute(_PASSES, wanted).all():
                passed[student] += 1
                late[student] += passed_at.replace(tzinfo=UTC) >= _late_from(max(due, extended or due), zone)
        for student, number in passed.items():
            counts = {"points": float(number), "on_time": number - late[student], "late": late[student]}
            connection.execute(add_grade, {"student": student, "assignment": assignment} | counts)


def _late_from(due: datetime, zone: str) -> datetime:
    return max(due.replace(tzinfo=ZoneInfo(zone), fold=fold).astimezone(UTC) for fold in (0, 1)) + timedelta(minutes=1)
