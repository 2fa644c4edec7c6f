"""The record of forms that have taken effect."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from course_app.platform.storage.database import Base


class Receipt(Base):
    """The reply to one form. It may hold a login or a link, so it is encrypted with a key that only the browser has."""

    __tablename__ = "form_receipts"

    digest: Mapped[str] = mapped_column(primary_key=True)
    encrypted_reply: Mapped[str]
    expires_at: Mapped[datetime] = mapped_column(index=True)
