from datetime import datetime

from blinker import Signal
from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from course_app.platform.storage.database import Base, utc_now

# Sent with the session, `lesson` and `user_id`, in the transaction that stores the answer.
quiz_solved = Signal()


class SolvedQuiz(Base):
    """A quick check that a learner has answered rightly. It names the lesson by id, so it outlives any renumbering."""

    __tablename__ = "solved_quizzes"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    lesson: Mapped[str] = mapped_column(primary_key=True)
    quiz: Mapped[str] = mapped_column(primary_key=True)
    solved_at: Mapped[datetime] = mapped_column(default=utc_now)
