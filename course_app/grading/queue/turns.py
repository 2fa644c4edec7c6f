"""The order of the queue, which shares the workers by the CPU time that each account has used.

Every job has a turn: it stands in line as if it had arrived at that time. Using CPU time puts an account in debt, and
the turns of its jobs are no earlier than the time when that debt is repaid. Callers commit.
"""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Integer, bindparam, case, exists, insert, select, update
from sqlalchemy.orm import Session

from course_app.grading.progress import lock_learners
from course_app.grading.queue.models import CpuDebt, Job, Kind
from course_app.platform.storage.database import UtcDateTime, utc_now

DEBT_PER_CPU_SECOND = timedelta(seconds=20)
MAX_DEBT = timedelta(minutes=2)
# These are delays and not strict priorities, so that no flood of other work can keep a job waiting for ever.
RUN_DELAY = timedelta(seconds=2)
SLOW_DELAY = 2 * MAX_DEBT  # Slow work goes behind even the busiest account's other work.
REGRADE_TURN = datetime(9999, 1, 1, tzinfo=UTC)


class AccountStanding(NamedTuple):
    """What decides the turns of an account's jobs."""

    repaid_at: datetime
    is_slow: bool

    def turn_of(self, kind: Kind) -> datetime:
        turn = max(self.repaid_at, utc_now()) + SLOW_DELAY * self.is_slow
        return turn + RUN_DELAY if kind == Kind.RUN else turn


_OWNER = bindparam("owner", type_=Integer)
_OWN_JOBS = (Job.user_id == _OWNER) & (Job.kind != Kind.REGRADE)
_STANDING = select(CpuDebt.repaid_at, exists().where(_OWN_JOBS, Job.is_slow, Job.result.is_(None))).where(
    CpuDebt.user_id == _OWNER
)
_SET_DEBT = update(CpuDebt).where(CpuDebt.user_id == _OWNER)
_MOVE_JOBS = (
    update(Job)
    .where(_OWN_JOBS, Job.ready_at.is_not(None))
    .values(
        turn_at=case(
            (Job.kind == Kind.RUN, bindparam("run_turn", type_=UtcDateTime)),
            else_=bindparam("submission_turn", type_=UtcDateTime),
        )
    )
)


def standing_of(session: Session, user_id: int | None) -> AccountStanding:
    """Visitors have no debt, because they may run only the lessons' own snippets."""
    if user_id is not None:
        if standing := _stored_standing(session, user_id):
            return standing
        session.connection().execute(insert(CpuDebt), {"user_id": user_id, "repaid_at": utc_now()})
    return AccountStanding(utc_now(), is_slow=False)


def charge(session: Session, user_id: int, cpu_seconds: float) -> None:
    """Add to the account's debt, and move its waiting jobs back. If one of its jobs is slow, they all become slow."""
    if (before := _stored_standing(session, user_id)) is None:  # The account has been deleted.
        return
    now = utc_now()
    repaid_at = min(max(before.repaid_at, now) + cpu_seconds * DEBT_PER_CPU_SECOND, now + MAX_DEBT)
    after = AccountStanding(repaid_at, before.is_slow)
    turns = {"run_turn": after.turn_of(Kind.RUN), "submission_turn": after.turn_of(Kind.SUBMISSION)}
    session.connection().execute(_SET_DEBT, {"owner": user_id, "repaid_at": repaid_at})
    session.connection().execute(_MOVE_JOBS, {"owner": user_id, "is_slow": after.is_slow} | turns)


def _stored_standing(session: Session, user_id: int) -> AccountStanding | None:
    lock_learners(session, [user_id])
    row = session.connection().execute(_STANDING, {"owner": user_id}).first()
    return AccountStanding._make(row) if row else None
